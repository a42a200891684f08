package explain

import (
	"context"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/execute"
)

// A Call is one FileCheck call, matched against the output that it read. It describes
// a directive only when asked, and is safe for concurrent use.
type Call struct {
	*results.Call
	Holds bool // every directive is met; unlike Passed, this is of the text given to Match
	// Rejections say why FileCheck would refuse the check file. With any, nothing was matched.
	Rejections []Rejection
	Output     *source.Lines // of Input

	checks *execute.CheckFile
	result *filecheck.Result // nil with any rejection
	last   []*filecheck.Step // for each directive
}

// A Rejection is a fault in a check file. Line is 0 for one in the flags.
type Rejection struct {
	Line    int
	Message string
}

// Match explains a call against a text of its check file, saved or not, which many calls may share. It starts no tool.
func Match(ctx context.Context, ran *results.Call, checks *execute.CheckFile) (*Call, error) {
	if ran.Dropped {
		return nil, results.ErrDropped
	} else if ran.File == "" {
		checks = execute.NewCheckFile(ran.Checks)
	}
	file, err := checks.Parse(ran)
	if err != nil {
		return nil, err
	}
	c := &Call{Call: ran, Output: source.NewLines(ran.Input), checks: checks}
	if c.reject(file); len(c.Rejections) > 0 {
		return c, nil
	}
	if c.result, err = filecheck.Match(ctx, file, ran.Input); err != nil {
		return nil, err
	}
	c.Holds, c.last = c.result.Passed, c.result.Last()
	return c, nil
}

func (c *Call) reject(file *syntax.File) {
	for _, fault := range file.Diagnostics {
		c.Rejections = append(c.Rejections, Rejection{c.lineAt(fault.Span.Start), fault.Message})
	}
	for _, fault := range file.Defines.Diagnostics {
		c.Rejections = append(c.Rejections, Rejection{Message: fault.Message})
	}
	for _, prefix := range file.Unused {
		c.Rejections = append(c.Rejections, Rejection{Message: "no directive has the prefix " + prefix})
	}
	if len(c.Rejections) == 0 && len(c.Input) == 0 && !file.Options.AllowEmpty {
		c.Rejections = []Rejection{{Message: "the tool printed nothing, and the call lacks --allow-empty"}}
	}
}

// lineAt counts in the whole check file, where a directive's own Line may count in a part.
func (c *Call) lineAt(offset int) int { return c.checks.Lines().Position(offset).Line }

// lineOfOrigin is 0 for a flag.
func (c *Call) lineOfOrigin(origin filecheck.Origin) int {
	if origin.Index < 0 {
		return 0
	}
	return c.lineAt(origin.Directive.Prefix.Start)
}

// rangeOf takes a span of the text that the matcher saw, in which blanks are squeezed.
func (c *Call) rangeOf(seen source.Span) Range {
	span := c.result.Input.Original(seen)
	return Range{span, c.Output.Position(span.Start), c.Output.Position(max(span.End-1, span.Start))}
}

func (c *Call) outputLine(seen int) int {
	return c.Output.Position(c.result.Input.OriginalOffset(seen)).Line
}

// matches yields, in the order they were found, the good matches of directives, each with its
// step. A -COUNT has the step of its last repetition.
func (c *Call) matches(yield func(*filecheck.Step, source.Span) bool) {
	for i := range c.result.Steps {
		step := &c.result.Steps[i]
		for _, match := range step.Earlier {
			if !yield(step, match) {
				return
			}
		}
		if step.Outcome == filecheck.Matched && step.Index >= 0 && !yield(step, step.Match) {
			return
		}
	}
}

// Constraint is how firmly the directives hold a line of the output.
type Constraint uint8

// The constraints.
const (
	Free    Constraint = iota // the line could say anything
	Guarded                   // only a -NOT searches it
	Checked                   // a directive matched some of it
)

// Constraints has an entry for each line of the output, the first at index 0.
func (c *Call) Constraints() []Constraint {
	lines := make([]Constraint, c.Output.Count())
	if len(c.Input) == 0 || c.Input[len(c.Input)-1] == '\n' {
		lines = lines[:len(lines)-1]
	}
	if c.result == nil {
		return lines
	}
	hold := func(span source.Span, constraint Constraint) {
		r := c.rangeOf(span)
		for line := r.From.Line; line <= min(r.To.Line, len(lines)); line++ {
			lines[line-1] = max(lines[line-1], constraint)
		}
	}
	var guarded source.Span
	for i := range c.result.Steps {
		if step := &c.result.Steps[i]; step.Outcome == filecheck.Absent && step.Searched != guarded { // neighbours share a range
			guarded = step.Searched
			hold(guarded, Guarded)
		}
	}
	for _, match := range c.matches {
		hold(match, Checked)
	}
	return lines
}
