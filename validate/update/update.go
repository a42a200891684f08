// Package update brings the checks of failing tests into line with their tools' output, and writes
// checks where there are none. It proposes changes that are proved to pass, and writes no file of the corpus.
package update

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/trial"
)

// An Updater works on the tests of one corpus. It is safe for concurrent use.
type Updater struct {
	Corpus *corpus.Corpus
	Tools  *trial.Tools
	// Force takes even the changes that look like a bug in the tool.
	Force bool
	// Add writes checks for the functions that have none. With Line, it is for the one at that line alone.
	Add  bool
	Line int

	readers    trial.Readers
	neighbours neighbours
}

// A Proposal is what to do about a test.
type Proposal struct {
	// Tests has several paths where they share a check file.
	Tests   []string
	Status  Status
	Changes []corpus.Change // by path; with them all, the tests pass
	Refusal *Refusal
	Script  string // the path of the script that wrote the new checks, if one did
	Added   bool   // some functions have checks for the first time

	trial *trial.Trial
}

// Status is the kind of a proposal.
type Status string

// The statuses.
const (
	Unchanged Status = "unchanged" // it passes, and lacks nothing
	Skipped   Status = "skipped"   // it is unsupported, or expected to fail
	Updated   Status = "updated"
	Refused   Status = "refused"
)

// Keep records the tests as passing, so that they need not run again. Call it once all the changes are saved.
func (p *Proposal) Keep() error { return p.trial.Keep() }

// Release frees the tools' output, which only Keep needs.
func (p *Proposal) Release() { p.trial = nil }

// A draft is the files of some tests on their way to passing.
type draft struct {
	*Updater
	trial *trial.Trial
	tests []string
	saved map[string]*corpus.Test // the tests and their check files as they were, by path
	files map[string]*corpus.Test // likewise, as edited so far
	runs  []trial.Run             // of those
	added bool                    // some checks are new
}

// mostRounds bounds the runs of one test. Each round shows more: the tool stops at
// unexpected diagnostics, and output that quotes line numbers changes with every new check.
const mostRounds = 6

// Propose works out the changes for a test, saved or not. More are the tests with which it shares check files.
// The error is the context's, or says why no test could be started.
func (u *Updater) Propose(ctx context.Context, test *corpus.Test, more ...*corpus.Test) (*Proposal, error) {
	d := &draft{Updater: u, saved: map[string]*corpus.Test{}}
	for _, one := range append([]*corpus.Test{test}, more...) {
		d.tests, d.saved[one.Path] = append(d.tests, one.Path), one
	}
	err := d.start(ctx)
	if err != nil {
		return nil, err
	}
	p := &Proposal{Tests: d.tests, Status: Unchanged}
	failing := slices.ContainsFunc(d.runs, failed)
	switch {
	case !failing && !slices.ContainsFunc(d.runs, passed):
		p.Status = Skipped
		return p, nil
	case !failing && !u.Add:
		return p, nil
	}
	err = d.widen(ctx)
	if err != nil {
		return nil, err
	}
	p.trial = d.trial
	p.Script, p.Refusal = d.regenerate(ctx)
	if p.Refusal == nil {
		p.Refusal, err = d.settle(ctx, p.Script != "")
	}
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if p.Refusal != nil {
		p.Status = Refused
		return p, nil
	}
	p.Changes, p.Added = d.changes(), d.added
	if len(p.Changes) > 0 {
		p.Status = Updated
	}
	return p, nil
}

func failed(run trial.Run) bool { return run.Result.Status.Failed() }
func passed(run trial.Run) bool { return run.Result.Status == results.Pass }

func (d *draft) start(ctx context.Context) (err error) {
	var others []*corpus.Test
	for _, path := range slices.Sorted(maps.Keys(d.saved)) {
		if path != d.tests[0] {
			others = append(others, d.saved[path])
		}
	}
	d.trial, err = trial.Start(ctx, d.Corpus, d.saved[d.tests[0]], d.Tools, others...)
	if err != nil {
		return err
	}
	d.files, d.runs = maps.Clone(d.saved), d.trial.Runs
	return nil
}

// widen takes in the tests' check files, and every other test that reads a file that may be edited.
func (d *draft) widen(ctx context.Context) error {
	paths := slices.Clone(d.tests)
	for _, run := range d.runs {
		for i := range run.Result.Calls {
			paths = append(paths, run.Result.Calls[i].File)
		}
	}
	slices.Sort(paths)
	wider := false
	for _, path := range slices.Compact(paths) {
		if path == "" {
			continue
		}
		known := d.saved[path]
		calls, err := d.readers.CallsTo(ctx, d.Corpus, path, d.tests)
		if err != nil {
			return err
		}
		switch {
		case known == nil:
			text, err := d.Corpus.Read(path)
			if err != nil {
				return err
			}
			d.saved[path], wider = d.Corpus.NewTest(path, text, calls), true
		case len(calls) > len(known.ForeignCalls()):
			d.saved[path], wider = d.Corpus.NewTest(path, known.Text, calls), true
		}
	}
	if !wider {
		return nil
	}
	return d.start(ctx)
}

// settle edits and tries until the tests pass. The work of a script is only tried.
func (d *draft) settle(ctx context.Context, scripted bool) (*Refusal, error) {
	complete := !d.Add || scripted
	for round := 1; ; round++ {
		before := d.texts()
		if !scripted {
			refusal, err := d.mend(ctx)
			if refusal != nil || err != nil {
				return refusal, err
			}
		}
		mended := !maps.EqualFunc(before, d.texts(), bytes.Equal)
		if !complete && !mended {
			complete = true
			refusal := d.add(ctx)
			if refusal != nil {
				return refusal, nil
			}
		}
		unchanged := maps.EqualFunc(before, d.texts(), bytes.Equal)
		result, err := d.trial.TryAll(ctx, d.texts(), nil)
		if err != nil || result.Verdict == trial.Holds && complete {
			return nil, err
		}
		if result.Verdict == trial.Unverified || result.Verdict == trial.Fails && (unchanged || round >= mostRounds) {
			return d.unproved(result), nil
		}
		d.runs = result.Runs
	}
}

func (d *draft) unproved(result trial.Result) *Refusal {
	refusal := &Refusal{Reason: Unproved, Path: d.tests[0], Message: "the new checks can't be tried: " + result.Reason}
	switch {
	case len(d.changes()) == 0:
		refusal.Message = "no edit of the checks would make it pass: " + result.Reason
	case result.Verdict == trial.Fails:
		refusal.Message = fmt.Sprintf("with the new checks, %s still fails: %s", d.called(result.Test), result.Reason)
	}
	return refusal
}

// called names a test in a message about the first.
func (d *draft) called(path string) string {
	if path == d.tests[0] {
		return "it"
	}
	return path
}

func (d *draft) texts() map[string][]byte {
	texts := map[string][]byte{}
	for _, change := range d.changes() {
		texts[change.Path] = change.New
	}
	return texts
}

func (d *draft) set(path string, text []byte) { d.files[path] = d.Corpus.WithText(d.files[path], text) }

func (d *draft) changes() (changes []corpus.Change) {
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		old, now := d.saved[path].Text, d.files[path].Text
		if !bytes.Equal(old, now) {
			changes = append(changes, corpus.Change{Corpus: d.Corpus, Path: path, Old: old, New: now})
		}
	}
	return changes
}
