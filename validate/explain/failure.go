package explain

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"litscope/filecheck"
	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A Failure says why a directive failed.
type Failure struct {
	Summary string
	Nearest *Comparison // nil where no output line is worth showing
	Blame   *Blame      // nil unless another directive is the likely cause
}

// Reason is a way in which one directive makes another fail.
type Reason string

// The reasons.
const (
	Swallowed  Reason = "swallowed"    // a capture or a regex took too much
	OutOfOrder Reason = "out-of-order" // the text is there, but not where the search went
	Taken      Reason = "taken"        // the text is there, but another directive matched it
	OtherValue Reason = "other-value"  // the text is there, but with another value for a capture
)

// Blame names the directive to look at.
type Blame struct {
	Reason  Reason
	Line    int // in the check file
	Message string
}

// Why explains a directive whose outcome is Failed. It searches the output several times.
func (c *Call) Why(d *Directive) Failure {
	step := d.step
	switch step.Outcome {
	case filecheck.Unusable:
		var faults []string
		for _, fault := range step.Faults {
			faults = append(faults, fault.Message)
		}
		return Failure{Summary: strings.Join(faults, "; "), Blame: c.laterDefinition(step)}
	case filecheck.Forbidden:
		return Failure{
			Summary: fmt.Sprintf("output line %d has the text that this forbids", d.Matches[0].From.Line),
			Nearest: c.markMatch(c.probeOf(step), step.Match),
		}
	}
	p, due := c.probeOf(step), c.dueLine(step)
	failure := Failure{Summary: "nothing in " + d.Searched.Lines() + " matches"}
	if step.Repetition > 1 {
		failure.Summary = fmt.Sprintf("the output has %d of the %d matches that this needs", step.Repetition-1, step.Directive.Times)
	}
	if d.Kind == syntax.Next {
		failure.Summary = fmt.Sprintf("output line %d does not match", c.outputLine(due.Start))
	} else if d.Kind == syntax.Same {
		failure.Summary = fmt.Sprintf("the rest of output line %d does not match", c.outputLine(due.Start))
	}
	if step.Outcome == filecheck.WrongLine {
		failure.Summary = fmt.Sprintf("this must match output line %d, but first matches line %d", c.outputLine(due.Start), d.Matches[0].From.Line)
	}
	if d.Kind == syntax.Empty {
		failure.Summary = fmt.Sprintf("output line %d is not empty", c.outputLine(due.Start))
		failure.Nearest = c.markMatch(p, due)
		return failure
	}
	input := c.result.Input.Text
	culprit := culprit{Call: c, step: step, probe: p, input: &ere.Text{Bytes: input}}
	var evidence source.Span
	if failure.Blame, evidence = culprit.find(due); failure.Blame != nil {
		failure.Nearest = c.compare(p, []source.Span{source.LineAround(input, evidence.Start)})
	} else if d.Kind == syntax.Next || d.Kind == syntax.Same {
		failure.Nearest = c.compare(p, []source.Span{due})
	} else {
		failure.Nearest = c.compare(p, likelyLines(p, input, step.Searched))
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
