package update

import (
	"context"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/update/repair"
)

// Preview returns the text that an update would give a test's own checks, from the calls of a
// kept run. It starts no tool, so the text is not proved. It is nil if there is a refusal.
func Preview(ctx context.Context, c *corpus.Corpus, test *corpus.Test, kept *results.Result) ([]byte, *Refusal, error) {
	if test.Generator() != "" {
		return nil, &Refusal{Reason: NoScript, Path: test.Path, Message: test.Generator() + " wrote these checks, and litscope update gives them to it"}, nil
	}
	failure := blocker(kept)
	if failure != nil {
		return nil, &Refusal{ToolFailed, test.Path, failure.Line, failure.Message}, nil
	}
	subject := repair.Subject{Corpus: c, File: test}
	for i, call := range kept.Calls {
		if call.File == test.Path && !call.Dropped {
			subject.Readings = append(subject.Readings, repair.Reading{Test: test, Call: &kept.Calls[i]})
		}
	}
	repaired, err := repair.Repair(ctx, subject)
	if err != nil {
		return nil, nil, err
	}
	refusal := repaired.Refusal
	if refusal != nil {
		return nil, &Refusal{refusal.Reason, test.Path, refusal.Line, refusal.Message}, nil
	}
	return source.Apply(test.Text, repaired.Edits), nil, nil
}
