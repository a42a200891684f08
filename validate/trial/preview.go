package trial

import (
	"context"
	"errors"

	"litscope/corpus"
	"litscope/validate/execute"
	"litscope/validate/suite"
)

var errNeedsRun = errors.New("kept output can't tell; only a run can")

// FromKept returns a trial that starts no tool, or nil unless each test that reads the file has a kept result
// that still stands. Where its tools are only likely to skip comments, a text can fail, and is at best Likely.
func FromKept(ctx context.Context, c *corpus.Corpus, file *corpus.Test) *Trial {
	t := &Trial{corpus: c, path: file.Path, files: files{file.Path: file}}
	for _, path := range t.files.readers() {
		kept, _ := suite.Load(c, path) // what can't be read shows nothing
		if kept == nil || !kept.StandsApartFrom([]string{file.Path}) {
			return nil
		}
		run, err := t.derive(ctx, Run{Job: execute.Job{Corpus: c, Path: path}, Result: kept.Result}, t.files)
		if err != nil {
			return nil
		}
		t.Runs = append(t.Runs, run)
	}
	return t
}

// mayRun is false for a trial from FromKept.
func (t *Trial) mayRun() bool { return t.tools != nil }
