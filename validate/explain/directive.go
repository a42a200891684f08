package explain

import (
	"fmt"
	"iter"
	"slices"
	"sort"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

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
	Kind     syntax.Kind
	Outcome  Outcome
	Matches  []Range // each repetition of a -COUNT, or its first if it failed; for a failed -NOT, what it forbids
	Searched Range
	Captures []Capture

	step *filecheck.Step // its last
}

// A Range is a stretch of a call's Input. To is the position of its last byte.
type Range struct {
	source.Span
	From, To source.Position
}

// Lines names the range's lines, as in "output lines 3-9".
func (r Range) Lines() string {
	if r.From.Line == r.To.Line {
		return fmt.Sprintf("output line %d", r.From.Line)
	}
	return fmt.Sprintf("output lines %d-%d", r.From.Line, r.To.Line)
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

// Within yields, in order, the directives that start in a span of the check file.
func (c *Call) Within(span source.Span) iter.Seq[*Directive] {
	return func(yield func(*Directive) bool) {
		for i, end := c.firstFrom(span.Start), c.firstFrom(span.End); i < end && yield(c.describe(i)); i++ {
		}
	}
}

// All yields the directives of the check file in order, then each --implicit-check-not that failed.
func (c *Call) All(yield func(*Directive) bool) {
	for i := range c.last {
		if !yield(c.describe(i)) {
			return
		}
	}
	c.failedFlags(yield)
}

// Failed yields those of All whose outcome is Failed.
func (c *Call) Failed(yield func(*Directive) bool) {
	for i, step := range c.last {
		if step != nil && step.Outcome.Failed() && !yield(c.describe(i)) {
			return
		}
	}
	c.failedFlags(yield)
}

func (c *Call) failedFlags(yield func(*Directive) bool) {
	for i := 0; c.result != nil && i < len(c.result.Steps); i++ {
		if step := &c.result.Steps[i]; step.Implicit > 0 && step.Outcome.Failed() {
			d := &Directive{Text: "--implicit-check-not=" + string(step.Directive.Pattern.In(step.Text(c.result.File))), Kind: syntax.Not}
			if c.apply(d, step); !yield(d) {
				return
			}
		}
	}
}

// OnLines yields the directives on the lines of the check file from first to last.
func (c *Call) OnLines(first, last int) iter.Seq[*Directive] {
	var span source.Span
	if lines := c.checks.Lines(); max(first, 1) <= min(last, lines.Count()) {
		span = source.Span{Start: lines.Span(max(first, 1)).Start, End: lines.Span(min(last, lines.Count())).End}
	}
	return c.Within(span)
}

// At returns the directive on a line of the check file, or nil.
func (c *Call) At(line int) *Directive {
	for d := range c.OnLines(line, line) {
		return d
	}
	return nil
}

// CutOffBy returns the failure for which a directive was NotReached: one in its own block, or else that of a label.
// It may come later in the file, since a label is sought before its block, and a -NOT after the match that ends its range.
func (c *Call) CutOffBy(d *Directive) *Directive {
	directives, i := c.result.File.Directives, c.firstFrom(d.Span.Start)
	for i > 0 && (directives[i-1].Kind != syntax.Label || c.last[i-1] == nil || c.last[i-1].Outcome.Failed()) {
		i--
	}
	for ; i < len(directives); i++ {
		if step := c.last[i]; step != nil && step.Outcome.Failed() {
			return c.describe(i)
		} else if step != nil && directives[i].Kind == syntax.Label {
			break
		}
	}
	return nil // an --implicit-check-not
}

// firstFrom returns the index of the first directive that starts at or after an offset.
func (c *Call) firstFrom(offset int) int {
	return sort.Search(len(c.last), func(i int) bool { return c.result.File.Directives[i].Prefix.Start >= offset })
}

func (c *Call) describe(i int) *Directive {
	parsed, step := &c.result.File.Directives[i], c.last[i]
	span := parsed.Span()
	d := &Directive{Line: c.lineAt(span.Start), Span: span, Text: string(span.In(c.checks.Text)), Kind: parsed.Kind, Outcome: NotReached}
	if step != nil {
		c.apply(d, step)
	}
	return d
}

func (c *Call) apply(d *Directive, step *filecheck.Step) {
	d.step, d.Searched, d.Captures = step, c.rangeOf(step.Searched), c.capturesOf(step)
	earlier := step.Earlier
	if step.Outcome.Failed() {
		earlier = earlier[:min(len(earlier), 1)]
	}
	d.Matches = make([]Range, 0, len(earlier)+1)
	for _, match := range earlier {
		d.Matches = append(d.Matches, c.rangeOf(match))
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

func (c *Call) capturesOf(step *filecheck.Step) (captures []Capture) {
	add := func(name source.Span, from *filecheck.Capture, defines bool) {
		capture := Capture{Name: string(name.In(step.Text(c.result.File))), Span: name, Defines: defines, Bound: from != nil}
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
