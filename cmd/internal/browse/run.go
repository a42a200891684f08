package browse

import (
	"context"
	"slices"

	"litscope/cmd/internal/ide"
	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/explain"
	"litscope/validate/suite"
	"litscope/validate/trial"
)

// A Run is the last run of a test. Showing it starts no tool.
type Run struct {
	*suite.Kept
	// CallLines are the RUN lines whose output is kept and still stands.
	CallLines []int
	// Failed are the lines of the directives that this output does not meet.
	Failed []int

	calls []*explain.Call
}

// A Check is what one directive did in one call.
type Check struct {
	*explain.Directive
	CallLine int
	// Output is the line in which its match starts, and Match counts from the start of that.
	Output     []byte
	OutputLine int
	Match      source.Span
	Why        *explain.Failure
}

// loadRun matches a test against the kept output of the calls on one RUN line or, given 0, on all.
func loadRun(ctx context.Context, c *corpus.Corpus, document *ide.Document, runLine int) (*Run, error) {
	test := document.Test
	kept, err := suite.Load(c, test.Path)
	if kept == nil {
		return nil, err
	}
	r := &Run{Kept: kept}
	if !kept.OnlyChecksChanged(test) {
		return r, nil
	}
	var chosen []results.Call
	for _, ran := range kept.Result.Calls {
		if ran.File != test.Path || ran.Dropped {
			continue
		}
		if r.CallLines = append(r.CallLines, ran.Line); runLine == 0 || ran.Line == runLine {
			chosen = append(chosen, ran)
		}
	}
	r.calls, err = trial.NewOutputs(chosen, test.Path).Against(test.Text).All(ctx)
	if err != nil {
		return nil, err
	}
	for _, call := range r.calls {
		for directive := range call.Failed {
			if directive.Line > 0 && !call.Negated {
				r.Failed = append(r.Failed, directive.Line)
			}
		}
	}
	r.CallLines, r.Failed = slices.Compact(r.CallLines), slices.Compact(slices.Sorted(slices.Values(r.Failed)))
	return r, nil
}

// explain gives each directive among some lines its check. Of the calls that read
// it, that is the first in which it fails, or else the first that reached it.
func (r *Run) explain(ctx context.Context, lines []Line) {
	explained := 0
	for _, call := range r.calls {
		for directive := range call.OnLines(lines[0].Number, lines[0].Number+len(lines)-1) {
			if ctx.Err() != nil {
				return
			}
			at := directive.Line - lines[0].Number
			fails := directive.Outcome == explain.Failed && !call.Negated
			if known := lines[at].Check; known == nil || known.Outcome == explain.NotReached || fails && known.Outcome != explain.Failed {
				lines[at].Check = checkOf(call, directive)
				if fails && explained < ide.MaxExplained {
					lines[at].Check.Why = new(call.Why(directive))
					explained++
				}
			}
		}
	}
}

func checkOf(call *explain.Call, directive *explain.Directive) *Check {
	check := &Check{Directive: directive, CallLine: call.Line}
	if len(directive.Matches) > 0 {
		match := directive.Matches[0]
		line := call.Output.Span(match.From.Line)
		check.Output, check.OutputLine = line.In(call.Input), match.From.Line
		check.Match = source.Span{Start: min(match.Start, line.End) - line.Start, End: min(match.End, line.End) - line.Start}
	}
	return check
}
