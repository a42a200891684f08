package update

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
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
	for _, paths := range u.sharing(u.withoutTwins(plan)) {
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
	refuse := func(path, message string) (*Proposal, error) {
		return &Proposal{Tests: paths, Status: Refused, Refusal: &Refusal{Reason: NotEditable, Path: path, Message: message}}, nil
	}
	tests := make([]*corpus.Test, len(paths))
	for i, path := range paths {
		raw, err := os.ReadFile(u.Corpus.Abs(path)) // a run follows links, which the corpus does not
		if err != nil {
			return refuse(path, corpus.NewProblem(path, err).Cause)
		}
		tests[i] = u.Corpus.NewTest(path, corpus.Decode(raw), nil)
	}
	proposal, err := u.Propose(ctx, tests[0], tests[1:]...)
	if err != nil {
		return nil, err
	}
	for _, change := range proposal.Changes {
		target := u.linkTarget(change.Path)
		if target != "" {
			return refuse(change.Path, "it is a link; update "+target)
		}
	}
	return proposal, nil
}

// linkTarget returns the file that a symbolic link stands for, or "" if the path is no link.
func (u *Updater) linkTarget(path string) string {
	_, err := os.Readlink(u.Corpus.Abs(path))
	if err != nil {
		return ""
	}
	target, _ := filepath.EvalSymlinks(u.Corpus.Abs(path)) // reading a broken link says what is wrong
	return target
}

// withoutTwins returns the paths of a plan's tests, but for links to others of them.
func (u *Updater) withoutTwins(plan *suite.Plan) (paths []string) {
	chosen := map[string]bool{}
	for _, test := range plan.Tests {
		chosen[u.Corpus.Abs(test.Path)] = true
	}
	for _, test := range plan.Tests {
		if !chosen[u.linkTarget(test.Path)] {
			paths = append(paths, test.Path)
		}
	}
	return paths
}

// sharing puts together the tests that have a check file in common.
func (u *Updater) sharing(tests []string) (sets [][]string) {
	leaders := map[string]string{} // from a file to another of its set, unless it leads that
	leader := func(path string) string {
		for leaders[path] != "" {
			path = leaders[path]
		}
		return path
	}
	for _, test := range tests {
		text, _ := u.Corpus.Read(test) // its proposal will say why not
		if !corpus.MayNameAFile(text) {
			continue
		}
		for _, file := range u.Corpus.NewTest(test, text, nil).CheckFiles() {
			if leader(file) != leader(test) {
				leaders[leader(test)] = leader(file)
			}
		}
	}
	places := map[string]int{}
	for _, test := range tests {
		place, found := places[leader(test)]
		if !found {
			place, sets = len(sets), append(sets, nil)
			places[leader(test)] = place
		}
		sets[place] = append(sets[place], test)
	}
	for _, set := range sets {
		slices.Sort(set)
	}
	return sets
}
