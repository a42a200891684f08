// Package repair works out the edits by which hand-written CHECK lines come to
// match a changed output. It runs no tool and writes no file.
//
// Each failing call is aligned with its output and gets a plan: which checks to reword, move,
// remove and add, and which values to capture. Writing the plan out tries each pattern as
// FileCheck would. What the calls want is then merged, by prefix where they differ.
package repair

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"litscope/corpus"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/diff"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/compose"
	"litscope/validate/execute"
)

// A Subject is a check file and all the FileCheck calls that read it, failing or not.
type Subject struct {
	Corpus   *corpus.Corpus
	File     *corpus.Test // with the calls that other tests make on it
	Readings []Reading
	Force    bool // repair even what looks like a bug in the tool
}

// A Reading is a FileCheck call with the output that it reads now.
type Reading struct {
	Test *corpus.Test // that makes the call
	Call *results.Call
	// Untransformed returns what the same tool prints with the passes taken out, or nil.
	// It is called only for a block whose ops have changed, and may itself be nil.
	Untransformed func() []byte
}

// Repaired has either the edits with which every call holds, or a refusal. It has neither if the calls already hold.
type Repaired struct {
	Edits   []source.Edit // of whole lines of File.Text, in order and apart
	Refusal *Refusal
}

// A Refusal says why the file must be left as it is.
type Refusal struct {
	Reason  Reason
	Line    int // in the check file, or 0
	Message string
}

// Reason is a kind of refusal.
type Reason string

// The reasons. Force overrides the first three.
const (
	NotMatches   Reason = "not-matches"   // a -NOT now matches
	FunctionGone Reason = "function-gone" // a labelled function is gone
	PassIdle     Reason = "pass-idle"     // the pass has stopped changing a function
	Unlike       Reason = "unlike"        // the output is nothing like what the checks describe
	NeedsPrefix  Reason = "needs-prefix"  // calls that no prefix tells apart now differ
	Invalid      Reason = "invalid"       // FileCheck rejects the file or the output
	Unsolved     Reason = "unsolved"      // no edit that keeps the checks' worth makes them hold
)

// Forceable reports whether Subject.Force overrides the reason.
func (r Reason) Forceable() bool { return r == NotMatches || r == FunctionGone || r == PassIdle }

// maxRounds bounds how often the edited text is repaired again. A second round is rare: it
// follows an edit that moved a [[@LINE]], or one for another call.
const maxRounds = 4

// Repair repairs a check file. Its only error is the context's.
func Repair(ctx context.Context, subject Subject) (Repaired, error) {
	text := subject.File.Text
	for round := 0; ; round++ {
		calls, refusal := matchAll(ctx, subject.Readings, text)
		failing := slices.IndexFunc(calls, func(c *call) bool { return !c.result.Passed })
		if refusal == nil && failing < 0 {
			return Repaired{Edits: diff.Edits(subject.File.Text, text)}, nil
		}
		if refusal == nil && round == maxRounds {
			refusal = unsolved(calls[failing])
		}
		var next []byte
		if refusal == nil {
			next, refusal = repairOnce(ctx, &subject, calls, text)
		}
		if refusal == nil && bytes.Equal(next, text) {
			refusal = unsolved(calls[failing])
		}
		if refusal != nil {
			refusal.Line = diff.LineBefore(subject.File.Text, text, refusal.Line)
			return Repaired{Refusal: refusal}, ctx.Err()
		}
		text = next
	}
}

// A call is a reading, matched against one text of the check file.
type call struct {
	*Reading
	result *filecheck.Result
	script script // what it wants done; nil if it holds
}

// matchAll leaves out the calls that are meant to fail, and those that must come out like an earlier one.
func matchAll(ctx context.Context, readings []Reading, text []byte) (calls []*call, refusal *Refusal) {
	checks := execute.NewCheckFile(text)
	for i := range readings {
		ran := readings[i].Call
		isRepeated := slices.ContainsFunc(calls, func(other *call) bool {
			return other.Call.Part == ran.Part && slices.Equal(other.Call.Args, ran.Args) && bytes.Equal(other.Call.Input, ran.Input)
		})
		if ran.Negated || isRepeated {
			continue
		}
		file, err := checks.Parse(ran)
		switch {
		case err != nil:
			return nil, &Refusal{Invalid, 0, err.Error()}
		case len(file.Diagnostics) > 0:
			return nil, &Refusal{Invalid, lineOf(text, file.Diagnostics[0].Span.Start), "FileCheck rejects the file: " + file.Diagnostics[0].Message}
		case len(file.Unused) > 0:
			return nil, &Refusal{Invalid, 0, "no directive would have the prefix " + file.Unused[0]}
		case len(ran.Input) == 0 && !file.Options.AllowEmpty:
			return nil, &Refusal{Unlike, 0, fmt.Sprintf("the RUN line at line %d prints nothing", ran.Line)}
		}
		result, err := filecheck.Match(ctx, file, ran.Input)
		if err != nil {
			return nil, &Refusal{Invalid, 0, err.Error()}
		}
		calls = append(calls, &call{Reading: &readings[i], result: result})
	}
	return calls, nil
}

// repairOnce asks each failing call what it wants, and returns the text that gives all of them that.
func repairOnce(ctx context.Context, subject *Subject, calls []*call, text []byte) ([]byte, *Refusal) {
	var directives []syntax.Directive
	for _, c := range calls {
		directives = append(directives, c.result.File.Directives...)
	}
	style := compose.Learn(text, subject.File.Language, directives)
	for _, c := range calls {
		style.ReadBy(c.result.File.Options)
	}
	for _, c := range calls {
		if c.result.Passed {
			continue
		}
		p, refusal := newPlan(ctx, c, style, subject.Force)
		if refusal != nil {
			return nil, refusal
		}
		c.script = p.script()
	}
	m := merger{calls: calls, style: style, text: text}
	common, disputed := m.common()
	if !disputed || common != nil && allHold(ctx, subject.Readings, common) {
		return common, nil
	}
	return m.split()
}

func allHold(ctx context.Context, readings []Reading, text []byte) bool {
	calls, refusal := matchAll(ctx, readings, text)
	return refusal == nil && !slices.ContainsFunc(calls, func(c *call) bool { return !c.result.Passed })
}

func unsolved(c *call) *Refusal {
	refusal := &Refusal{Unsolved, 0, "no edit was found that makes the checks hold and keeps what they check"}
	for _, step := range c.result.Steps {
		if step.Outcome.Failed() && step.Index >= 0 {
			refusal.Line = lineOf(c.result.File.Text, step.Directive.Prefix.Start)
			break
		}
	}
	return refusal
}

func lineOf(text []byte, offset int) int { return bytes.Count(text[:offset], []byte{'\n'}) + 1 }
