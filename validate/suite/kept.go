// Package suite chooses tests, runs many at once and keeps their results, and
// tells whether a kept result still stands. Only Plan.Run and Rerun execute tests, and
// only Select with a build tree executes lit's configuration.
package suite

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/internal/version"
	"litscope/store/results"
	"litscope/validate/execute"
)

// State is what is known of a test as it is now. It leaves out the asker's PATH and other variables,
// since a server or an editor seldom has those of the terminal that ran the test.
type State string

// The states, as the query language spells them.
const (
	Pass     State = "pass"     // PASS or XFAIL
	Fail     State = "fail"     // FAIL, XPASS, UNRESOLVED or TIMEOUT
	Outdated State = "outdated" // the test, an input, a tool or its settings changed since
	None     State = "none"     // never run, or UNSUPPORTED
)

// States gives the state of each test at or below a path whose state is not
// None. It may list tests that have since been removed.
func States(c *corpus.Corpus, path string) (map[string]State, error) {
	db, err := results.Open(c)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	summaries, err := db.Summaries(path)
	states := make(map[string]State, len(summaries))
	var stamper execute.Stamper
	for _, s := range summaries {
		outdated := s.Settings != settingsDigest(c, s.Path) || slices.ContainsFunc(s.Dependencies, stamper.Changed)
		state := stateOf(s.Status, outdated)
		if state != None {
			states[s.Path] = state
		}
	}
	return states, err
}

func stateOf(status results.Status, outdated bool) State {
	switch {
	case outdated:
		return Outdated
	case status == results.Unsupported:
		return None
	case status.Failed():
		return Fail
	}
	return Pass
}

var release = sync.OnceValue(version.String)

// settingsDigest leaves out the settings that no run reads. It has the release, whose shell and FileCheck are among each test's tools.
func settingsDigest(c *corpus.Corpus, path string) uint64 {
	s := c.Settings.For(path)
	text, _ := json.Marshal([]any{s.FileCheckOptions, s.Features, s.Substitutions, s.Lit.Sum, s.Supported, release()})
	return xxhash.Sum64(text)
}

// Kept is the last run of a test, judged when it was loaded.
type Kept struct {
	*results.Record
	State State

	corpus          *corpus.Corpus
	changed         []string // the absolute paths of what has changed since, and "" for what was not observed
	settingsChanged bool
}

// Load returns the last run of a test with its tool output, or nil if it has had none.
func Load(c *corpus.Corpus, path string) (*Kept, error) {
	db, err := results.Open(c)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	record, err := db.Get(path)
	if record == nil {
		return nil, err
	}
	kept := &Kept{Record: record, corpus: c, settingsChanged: record.Settings != settingsDigest(c, path)}
	var stamper execute.Stamper
	for _, d := range record.Result.Dependencies {
		if stamper.Differs(d) {
			kept.changed = append(kept.changed, d.Path)
		}
	}
	kept.State = stateOf(record.Result.Status, !kept.Current())
	return kept, nil
}

// Current reports whether nothing that the run rests on has changed.
func (k *Kept) Current() bool { return k.StandsApartFrom(nil) }

// StandsApartFrom reports whether nothing has changed but some files of the corpus.
func (k *Kept) StandsApartFrom(paths []string) bool {
	for _, abs := range k.changed {
		if !slices.ContainsFunc(paths, func(path string) bool { return k.corpus.Abs(path) == abs }) {
			return false
		}
	}
	return !k.settingsChanged
}

// OnlyChecksChanged reports whether the tools are likely to give the kept output again for this text of the
// test or of a check file, saved or not. That is good for a preview; only a trial says that a text holds.
func (k *Kept) OnlyChecksChanged(file *corpus.Test) bool {
	abs := k.corpus.Abs(file.Path)
	for _, changed := range k.changed {
		if changed == "" {
			continue
		}
		view := k.Result.View(changed)
		if changed != abs && (view == nil || view.Sight != results.SeesNothing && view.Sight != results.SeesUnknown || changed == k.corpus.Abs(k.Path)) {
			return false
		}
	}
	view := k.Result.View(abs)
	return !k.settingsChanged && view != nil && execute.LikelySameOutput(view, file)
}

// HasOutput reports whether the input of every call is still kept.
func (k *Kept) HasOutput() bool {
	return !slices.ContainsFunc(k.Result.Calls, func(call results.Call) bool { return call.Dropped })
}
