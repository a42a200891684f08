package explain

import (
	"context"
	"slices"

	"litscope/corpus/check"
	"litscope/corpus/filecheck"
	"litscope/corpus/run"
	"litscope/corpus/source"
)

// A Call is one FileCheck call, matched against the output that it read.
type Call struct {
	*run.Call
	Holds bool // every directive is met; unlike Passed, this is of the text given to Match
	// Rejections say why FileCheck would refuse the check file. With any, nothing was matched.
	Rejections []Rejection
	// Directives are in the order of the check file, then each --implicit-check-not that failed.
	Directives []Directive
	Output     *source.Lines // of Input

	result *filecheck.Result
	checks *source.Lines
}

// A Rejection is a fault in a check file. Line is 0 for one in the flags.
type Rejection struct {
	Line    int
	Message string
}

// Outcome is how a directive fared.
type Outcome string

// The outcomes.
const (
	Matched    Outcome = "matched"
	Absent     Outcome = "absent" // a -NOT found nothing
	Failed     Outcome = "failed"
	NotReached Outcome = "not reached" // a failure before it cut it off
)

// A Directive is one CHECK line and what it did.
type Directive struct {
	Line     int         // in the check file; 0 for an --implicit-check-not
	Span     source.Span // likewise
	Text     string
	Kind     check.Kind
	Outcome  Outcome
	Matches  []Range // one for each repetition of a -COUNT; for a failed -NOT, what it forbids
	Searched Range
	Captures []Capture

	step *filecheck.Step // its last
}

// A Range is a stretch of a call's Input. To is the position of its last byte.
type Range struct {
	source.Span
	From, To source.Position
}

// A Capture is a variable that a directive binds or uses.
type Capture struct {
	Name    string
	Span    source.Span // of the name in the check file
	Value   string
	Defines bool // the directive binds it
	Bound   bool // it has a value
	Line    int  // of the directive that bound it; 0 for a -D flag
	Output  int  // the line of the output that its value came from; 0 for a -D flag
}

// Match explains a call against a text of its check file, saved or not. It starts no tool.
func Match(ctx context.Context, ran *run.Call, text []byte) (*Call, error) {
	if ran.Dropped {
		return nil, run.ErrDropped
	}
	file, err := ran.Parse(text)
	if err != nil {
		return nil, err
	}
	if ran.File == "" {
		text = ran.Checks
	}
	c := &Call{Call: ran, Output: source.NewLines(ran.Input), checks: source.NewLines(text)}
	if c.reject(file); len(c.Rejections) > 0 {
		return c, nil
	}
	if c.result, err = filecheck.Match(ctx, file, ran.Input); err != nil {
		return nil, err
	}
	c.Holds = c.result.Passed
	c.Directives = make([]Directive, 0, len(file.Directives))
	for i := range file.Directives {
		d := &file.Directives[i]
		c.Directives = append(c.Directives, Directive{
			Line: c.lineOf(d), Span: d.Span(), Text: string(d.Span().In(file.Text)), Kind: d.Kind, Outcome: NotReached,
		})
	}
	for i := range c.result.Steps {
		c.apply(&c.result.Steps[i])
	}
	return c, nil
}

func (c *Call) reject(file *check.File) {
	for _, fault := range file.Diagnostics {
		c.Rejections = append(c.Rejections, Rejection{c.checks.Position(fault.Span.Start).Line, fault.Message})
	}
	for _, fault := range file.Defines.Diagnostics {
		c.Rejections = append(c.Rejections, Rejection{Message: fault.Message})
	}
	for _, prefix := range file.Unused {
		c.Rejections = append(c.Rejections, Rejection{Message: "no directive has the prefix " + prefix})
	}
	switch {
	case len(c.Rejections) > 0:
	case !file.Valid():
		c.Rejections = []Rejection{{Message: filecheck.ErrInvalid.Error()}}
	case len(c.Input) == 0 && !file.Options.AllowEmpty:
		c.Rejections = []Rejection{{Message: "the tool printed nothing, and the call lacks --allow-empty"}}
	}
}

func (c *Call) lineOf(d *check.Directive) int { return c.checks.Position(d.Prefix.Start).Line }

// lineOfOrigin is 0 for a flag.
func (c *Call) lineOfOrigin(origin filecheck.Origin) int {
	if origin.Index < 0 {
		return 0
	}
	return c.lineOf(origin.Directive)
}

// textOf returns the text in which the spans of a step count.
func (c *Call) textOf(step *filecheck.Step) []byte {
	if step.Implicit > 0 {
		return c.result.File.ImplicitNots[step.Implicit-1].Text
	}
	return c.result.File.Text
}

func (c *Call) apply(step *filecheck.Step) {
	index := step.Index
	if step.Implicit > 0 && step.Outcome.Failed() {
		index = len(c.Directives)
		text := "--implicit-check-not=" + string(step.Directive.Pattern.In(c.textOf(step)))
		c.Directives = append(c.Directives, Directive{Text: text, Kind: check.Not})
	}
	if index < 0 || step.Outcome == filecheck.Discarded {
		return
	}
	d := &c.Directives[index]
	d.step, d.Searched, d.Captures = step, c.rangeOf(step.Searched), c.capturesOf(step)
	if step.Repetition <= 1 {
		d.Matches = nil // a -LABEL is sought twice
	}
	if step.Outcome.Found() {
		d.Matches = append(d.Matches, c.rangeOf(step.Match))
	}
	switch step.Outcome {
	case filecheck.Matched:
		d.Outcome = Matched
	case filecheck.Absent:
		d.Outcome = Absent
	default:
		d.Outcome = Failed
	}
}

// rangeOf takes a span of the text that the matcher saw, in which blanks are squeezed.
func (c *Call) rangeOf(seen source.Span) Range {
	span := c.result.Input.Original(seen)
	return Range{span, c.Output.Position(span.Start), c.Output.Position(max(span.End-1, span.Start))}
}

func (c *Call) outputLine(seen int) int {
	return c.Output.Position(c.result.Input.OriginalOffset(seen)).Line
}

func (c *Call) capturesOf(step *filecheck.Step) (captures []Capture) {
	add := func(name source.Span, from *filecheck.Capture, defines bool) {
		capture := Capture{Name: string(name.In(c.textOf(step))), Span: name, Defines: defines, Bound: from != nil}
		if from != nil {
			capture.Value, capture.Line = string(from.Value), c.lineOfOrigin(from.Origin)
		}
		if capture.Line > 0 {
			capture.Output = c.outputLine(from.Matched.Start)
		}
		captures = append(captures, capture)
	}
	for _, use := range step.Uses {
		add(use.Place, use.From, false)
	}
	for _, capture := range step.Captures {
		add(capture.Place, capture, true)
	}
	slices.SortFunc(captures, func(a, b Capture) int { return a.Span.Start - b.Span.Start })
	return captures
}

// At returns the directive on a line of the check file, or nil.
func (c *Call) At(line int) *Directive {
	if i := slices.IndexFunc(c.Directives, func(d Directive) bool { return d.Line == line }); i >= 0 {
		return &c.Directives[i]
	}
	return nil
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
	var previous source.Span
	for _, step := range c.result.Steps {
		span, constraint := step.Match, Checked
		if step.Outcome == filecheck.Absent {
			span, constraint = step.Searched, Guarded
		}
		if step.Directive == nil || step.Outcome != filecheck.Absent && step.Outcome != filecheck.Matched || span == previous {
			continue
		}
		r := c.rangeOf(span)
		for line := r.From.Line; line <= min(r.To.Line, len(lines)); line++ {
			lines[line-1] = max(lines[line-1], constraint)
		}
		previous = span
	}
	return lines
}
