package ide

import (
	"context"
	"errors"
	"fmt"
	"time"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/trial"
	"litscope/validate/update"
	"litscope/validate/update/add"
)

// OffersUpdate reports whether a span lies in a block whose checks fail against
// the last run, or on a RUN line or an expected diagnostic of a test that failed.
func (d *Document) OffersUpdate(ctx context.Context, span source.Span) bool {
	if !d.keptOutputStands() {
		return false
	}
	failing, _ := d.rematch().Failing(ctx) // it has none once the request is cancelled
	place := d.Test.PlaceAt(d.lineAround(span.Start).End - 1)
	if place == corpus.InRun || place == corpus.InDiagnostic {
		return len(failing) > 0 || d.around.Kept.Result.Status == results.Fail && !d.around.Kept.Result.Complete
	}
	for _, call := range failing {
		for directive := range call.Failed {
			if directive.Line > 0 && d.Test.BlockAt(d.lines().Span(directive.Line).End-1) == d.Test.BlockAt(span.Start) {
				return true
			}
		}
	}
	return false
}

// UncheckedLine returns the line of an offset if that lies in a function with no checks, or else 0.
func (d *Document) UncheckedLine(offset int) int {
	if len(d.Test.Calls) == 0 || d.Test.Generator() != "" || d.around.Corpus.Root == "" {
		return 0
	}
	function := add.FunctionAt(d.Test, offset)
	if function == nil || function.HasChecks(d.Test) {
		return 0
	}
	return d.lineOf(offset)
}

// Update runs the document's text, saved or not, and returns the changes with which it passes. With a line, it also
// writes checks for the function there. With a nil setup, the test runs the way it last did. A refusal is an error.
func (d *Document) Update(ctx context.Context, setup *results.Setup, timeout time.Duration, line int) ([]corpus.Change, error) {
	c := d.around.Corpus
	_, err := c.Stat(d.Test.Path)
	if c.Root == "" || err != nil {
		return nil, errors.New("save the test to a file first")
	}
	tools := &trial.Tools{Timeout: timeout}
	if setup != nil {
		tools.Setup = *setup
	} else if d.around.Kept != nil {
		tools.Setup = d.around.Kept.Setup
	}
	updater := update.Updater{Corpus: c, Tools: tools, Add: line > 0, Line: line}
	proposal, err := updater.Propose(ctx, d.Test)
	switch {
	case err != nil:
		return nil, err
	case proposal.Status == update.Skipped:
		return nil, errors.New("the test is unsupported here, or expected to fail")
	case proposal.Refusal == nil:
		return proposal.Changes, nil
	}
	refusal := proposal.Refusal
	message := clip(refusal.Message, 2*maxQuoted)
	if refusal.Line > 0 {
		message = fmt.Sprintf("%s:%d: %s", refusal.Path, refusal.Line, message)
	}
	if refusal.Forceable() {
		message += "; 'litscope update --force' accepts this"
	}
	return nil, errors.New(message)
}
