package update

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"litscope/corpus"
	"litscope/validate/suite"
)

// All makes the proposals for a plan's tests, jobs at a time or one for each CPU, and
// calls report for one at a time, as they are ready. No two change the same file.
func (u *Updater) All(ctx context.Context, plan *suite.Plan, jobs int, report func(*Proposal)) error {
	workers, stoppable := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(jobs, runtime.NumCPU()))
	var reporting sync.Mutex
	for _, paths := range u.sharing(plan) {
		if stoppable.Err() != nil {
			break
		}
		workers.Go(func() error {
			proposal, err := u.proposeFor(stoppable, paths)
			if err != nil {
				return err
			}
			reporting.Lock()
			defer reporting.Unlock()
			report(proposal)
			return nil
		})
	}
	err := workers.Wait()
	return cmp.Or(ctx.Err(), err)
}

func (u *Updater) proposeFor(ctx context.Context, paths []string) (*Proposal, error) {
	tests := make([]*corpus.Test, len(paths))
	for i, path := range paths {
		text, err := u.Corpus.Read(path)
		if err != nil {
			refusal := &Refusal{Reason: NotEditable, Path: path, Message: corpus.NewProblem(path, err).Cause}
			return &Proposal{Tests: paths, Status: Refused, Refusal: refusal}, nil
		}
		tests[i] = u.Corpus.NewTest(path, text, nil)
	}
	return u.Propose(ctx, tests[0], tests[1:]...)
}

// sharing puts together the tests that have a check file in common.
func (u *Updater) sharing(plan *suite.Plan) (sets [][]string) {
	leaders := map[string]string{} // from a file to another of its set, unless it leads that
	leader := func(path string) string {
		for leaders[path] != "" {
			path = leaders[path]
		}
		return path
	}
	for _, test := range plan.Tests {
		text, _ := u.Corpus.Read(test.Path) // its proposal will say why not
		if !corpus.MayNameAFile(text) {
			continue
		}
		for _, file := range u.Corpus.NewTest(test.Path, text, nil).CheckFiles() {
			if leader(file) != leader(test.Path) {
				leaders[leader(test.Path)] = leader(file)
			}
		}
	}
	places := map[string]int{}
	for _, test := range plan.Tests {
		place, found := places[leader(test.Path)]
		if !found {
			place, sets = len(sets), append(sets, nil)
			places[leader(test.Path)] = place
		}
		sets[place] = append(sets[place], test.Path)
	}
	for _, set := range sets {
		slices.Sort(set)
	}
	return sets
}
