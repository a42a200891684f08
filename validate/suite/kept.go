// Package suite chooses tests, runs many at once and keeps their results, and
// tells whether a kept result still stands. Only Plan.Run and Rerun execute tests, and
// only Select with a build tree executes lit's configuration.
package suite

import (
	"encoding/json"
	"slices"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
)

// State is what is known of a test as it is now.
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
		if state := stateOf(s.Status, outdated); state != None {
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

// settingsDigest leaves out the settings that no run reads.
func settingsDigest(c *corpus.Corpus, path string) uint64 {
	s := c.Settings.For(path)
	text, _ := json.Marshal([]any{s.FileCheckOptions, s.Features, s.Substitutions})
	return xxhash.Sum64(text)
}

// Kept is the last run of a test, judged when it was loaded.
type Kept struct {
	*results.Record
	State State
	// toolsStand says that nothing changed but the test and its check files.
	toolsStand bool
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
	checkFiles := map[string]bool{c.Abs(path): true}
	for _, call := range record.Result.Calls {
		if call.File != "" && call.Part == "" {
			checkFiles[c.Abs(call.File)] = true
		}
	}
	outdated := record.Settings != settingsDigest(c, path)
	kept := &Kept{Record: record, toolsStand: !outdated}
	var stamper execute.Stamper
	for _, d := range record.Result.Dependencies {
		if stamper.Changed(d) {
			outdated, kept.toolsStand = true, kept.toolsStand && checkFiles[d.Path]
		}
	}
	kept.State = stateOf(record.Result.Status, outdated)
	return kept, nil
}

// OnlyChecksChanged reports whether the tools would give the kept output again
// for this text of the test, saved or not. Its calls can then be matched again with no tool.
func (k *Kept) OnlyChecksChanged(test *corpus.Test) bool {
	return k.toolsStand && k.Result.Shape == execute.ShapeOf(test)
}

// HasOutput reports whether the input of every call is still kept.
func (k *Kept) HasOutput() bool {
	return !slices.ContainsFunc(k.Result.Calls, func(call results.Call) bool { return call.Dropped })
}
