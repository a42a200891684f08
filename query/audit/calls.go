package audit

import (
	"fmt"
	"strings"

	"litscope/corpus"
	"litscope/corpus/check"
	"litscope/corpus/source"
)

// trusted reports whether a call surely reads this text as its options say, and is meant to pass.
func (p *pass) trusted(call *corpus.Call) bool {
	return p.Reads(call) && (call.Test != p.Path || !p.isInput()) && call.PrefixesKnown && !call.Guessed && !call.Negated && call.Err == nil && !p.testsFileCheck(call)
}

// testsFileCheck reports whether a call's own messages are the subject of the test.
func (p *pass) testsFileCheck(call *corpus.Call) bool {
	if call.Test != p.Path || call.Line == 0 {
		return false
	}
	for _, pipeline := range p.Commands[call.Command].Pipelines {
		for i, stage := range pipeline.Stages {
			for j, arg := range stage.Args {
				if arg.Span == call.Program.Span {
					return i+1 < len(pipeline.Stages) || j > 0 && (stage.Args[0].Unknown || stage.Args[j-1].Text == "not")
				}
			}
		}
	}
	return false
}

// maxReread bounds the bytes that the calls of one test may read between them, since each is followed by itself.
const maxReread = 128 << 20

// distinctCalls returns the trusted calls, one of each that read the test in the same way.
func (p *pass) distinctCalls() (calls []int) {
	seen := map[string]bool{}
	for i := range p.Calls {
		if call := &p.Calls[i]; len(calls)*len(p.Text) < maxReread && p.trusted(call) {
			key := fmt.Sprint(call.Part, call.Options.PrefixNames(), call.Options.CommentNames(), call.Options.EnableVarScope, call.Options.StrictWhitespace)
			for _, define := range call.Options.Defines {
				name, _, _ := strings.Cut(define.Value, "=")
				key += " " + name
			}
			if !seen[key] {
				seen[key], calls = true, append(calls, i)
			}
		}
	}
	return calls
}

// diagnostics returns all for which a call would reject the test, the first on each line.
func (p *pass) diagnostics() (all []check.Diagnostic) {
	seen := map[int]bool{}
	for _, i := range p.distinctCalls() {
		scope := p.Scope(&p.Calls[i])
		for _, d := range check.Parse(scope.In(p.Text), &p.Calls[i].Options).Diagnostics {
			d.Span = source.Span{Start: d.Span.Start + scope.Start, End: d.Span.End + scope.Start}
			if line := p.lineOf(d.Span.Start); !seen[line] {
				seen[line], all = true, append(all, d)
			}
		}
	}
	return all
}
