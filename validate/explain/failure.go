package explain

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// A Failure says why a directive failed.
type Failure struct {
	Summary string
	Nearest *Comparison // nil where no output line is worth showing
	Blame   *Blame      // nil unless another directive is the likely cause
	// Mismatches are all those of the directive's block, of which FileCheck stops at one.
	Mismatches []Mismatch
}

// Reason is a way in which one directive makes another fail.
type Reason string

// The reasons.
const (
	Swallowed  Reason = "swallowed"    // a capture or a regex took too much
	OutOfOrder Reason = "out-of-order" // the text is there, but not where the search went
	Taken      Reason = "taken"        // the text is there, but another directive matched it
	OtherValue Reason = "other-value"  // the text is there, but with another value for a capture
	Misled     Reason = "misled"       // an earlier directive matched other text than it was meant for
)

// Blame names the directive to look at.
type Blame struct {
	Reason  Reason
	Line    int // in the check file
	Message string
}

// Summary says in a line why a directive whose outcome is Failed did so. It is far cheaper than Why.
func (c *Call) Summary(d *Directive) string {
	step := d.step
	switch {
	case step.Outcome == filecheck.Unusable:
		var faults []string
		for _, fault := range step.Faults {
			faults = append(faults, fault.Message)
		}
		return strings.Join(faults, "; ")
	case step.Outcome == filecheck.Forbidden:
		return fmt.Sprintf("output line %d has the text that this forbids", d.Matches[0].From.Line)
	}
	due := c.outputLine(c.dueLine(step).Start)
	switch {
	case d.Kind == syntax.Empty:
		return fmt.Sprintf("output line %d is not empty", due)
	case step.Outcome == filecheck.WrongLine:
		return fmt.Sprintf("this must match output line %d, but first matches line %d", due, d.Matches[0].From.Line)
	case d.Kind == syntax.Next:
		return fmt.Sprintf("output line %d does not match", due)
	case d.Kind == syntax.Same:
		return fmt.Sprintf("the rest of output line %d does not match", due)
	case step.Repetition > 1:
		return fmt.Sprintf("the output has %d of the %d matches that this needs", step.Repetition-1, step.Directive.Times)
	}
	return "nothing in " + d.Searched.Lines() + " matches"
}

// Why explains a directive whose outcome is Failed. It aligns the directive's whole block with the output.
func (c *Call) Why(d *Directive) Failure {
	step, failure := d.step, Failure{Summary: c.Summary(d)}
	switch {
	case step.Outcome == filecheck.Unusable:
		failure.Blame = c.laterDefinition(step)
		return failure
	case step.Outcome == filecheck.Forbidden:
		failure.Nearest = c.markMatch(step, step.Match)
	case d.Kind == syntax.Empty:
		failure.Nearest = c.markMatch(step, c.dueLine(step))
	}
	if step.Index < 0 {
		return failure
	}
	culprit := culprit{Call: c, step: step, probe: c.result.Probe(context.Background())}
	alignment, block, err := align.Around(context.Background(), c.result, step.Index)
	if err == nil { // else the lines are too long to compare
		failure.Mismatches = c.mismatches(alignment.Output, block)
		culprit.see(block)
	}
	if failure.Nearest == nil {
		failure.Blame, failure.Nearest = culprit.find(c.dueLine(step))
	}
	return failure
}

// laterDefinition looks, up to the next label, for the directive that binds a variable which a step lacked.
func (c *Call) laterDefinition(step *filecheck.Step) *Blame {
	lacking := slices.IndexFunc(step.Uses, func(use filecheck.Use) bool { return use.From == nil })
	if lacking < 0 || step.Index < 0 {
		return nil
	}
	file := c.result.File
	name := step.Uses[lacking].Place.In(file.Text)
	var pattern syntax.Pattern
	for i := step.Index + 1; i < len(file.Directives) && file.Directives[i].Kind != syntax.Label; i++ {
		pattern.Parse(file.Text, &file.Directives[i])
		if slices.ContainsFunc(pattern.Parts, func(part syntax.Part) bool { return part.Defines() && bytes.Equal(part.Name.In(file.Text), name) }) {
			return &Blame{OutOfOrder, c.lineAt(file.Directives[i].Prefix.Start), fmt.Sprintf("the lines are out of order: this one binds %s, but only after its use", name)}
		}
	}
	return nil
}

// dueLine returns where a directive had to match: the next line, the rest of this one, or anywhere it searched.
func (c *Call) dueLine(step *filecheck.Step) source.Span {
	input, start := c.result.Input.Text, step.Searched.Start
	switch step.Directive.Kind {
	case syntax.Next, syntax.Empty:
		start = min(source.LineAround(input, start).End+1, len(input))
	case syntax.Same:
	default:
		return step.Searched
	}
	return source.Span{Start: start, End: source.LineAround(input, start).End}
}
