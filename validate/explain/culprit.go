package explain

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// A culprit looks for the directive that made another fail.
type culprit struct {
	*Call
	step  *filecheck.Step
	probe *filecheck.Probe

	earlier []*align.Check // of the failed directive's block
	aligned *align.Check   // the failed directive, or nil
}

func (c *culprit) see(block *align.Block) {
	i := slices.IndexFunc(block.Checks, func(check *align.Check) bool { return check.Index == c.step.Index })
	if i >= 0 && !block.Holds {
		last := min(i+c.step.Repetition, len(block.Checks)) - 1
		c.earlier, c.aligned = block.Checks[:i], block.Checks[last]
	}
}

// find returns the likely cause, if that is another directive, and the output that the failed one was meant for.
func (c *culprit) find(due source.Span) (*Blame, *Comparison) {
	for _, try := range []func(source.Span) (*Blame, source.Span){c.longCapture, c.misled, c.takenByDAG, c.passedOver, c.otherValue, c.pastLabel} {
		blame, evidence := try(due)
		if blame != nil {
			return blame, c.compareStep(c.step, source.LineAround(c.result.Input.Text, evidence.Start))
		}
	}
	kind := c.step.Directive.Kind
	switch {
	case kind == syntax.Next || kind == syntax.Same:
		return nil, c.compareStep(c.step, due)
	case c.aligned != nil && c.aligned.Placed():
		return nil, c.compareStep(c.step, source.LineAround(c.result.Input.Text, c.aligned.Match.Start))
	}
	return nil, nil
}

// search looks for a step's pattern, with the values that it had but for any that are given.
func (c *culprit) search(step *filecheck.Step, region source.Span, others ...*filecheck.Capture) (match source.Span, found bool) {
	maps.Copy(c.probe.Values, c.valuesOf(step))
	for _, other := range others {
		c.probe.Values[other.Name] = other
	}
	again := c.probe.Find(step.Origin, region)
	return again.Match, again.Outcome.Found() && again.Match.Len() > 0
}

// misled blames the first earlier directive whose own line has changed, and that matched another instead.
func (c *culprit) misled(due source.Span) (*Blame, source.Span) {
	if c.aligned == nil || !c.aligned.Placed() {
		return nil, due
	}
	for _, check := range c.earlier {
		step := c.last[check.Index]
		if check.Fate != align.Differs || step == nil || step.Outcome != filecheck.Matched {
			continue
		}
		meant, matched := c.outputLine(check.Match.Start), c.outputLine(step.Match.Start)
		if meant != matched {
			return c.blame(Misled, step.Origin, "this line was meant for output line %d, which has changed, and matched line %d instead", meant, matched), c.aligned.Match
		}
	}
	return nil, due
}

func (c *culprit) blame(reason Reason, origin filecheck.Origin, format string, args ...any) *Blame {
	return &Blame{reason, c.lineOfOrigin(origin), fmt.Sprintf(format, args...)}
}

// variables lists those that the pattern uses and that a directive bound.
func (c *culprit) variables() (used []*filecheck.Capture) {
	for _, use := range c.step.Uses {
		if use.From != nil && use.From.Index >= 0 && !use.From.Numeric() && !slices.Contains(used, use.From) && len(used) < maxTries {
			used = append(used, use.From)
		}
	}
	return used
}

// maxTries bounds each kind of search for a culprit.
const maxTries = 16

// longCapture tries each variable with only the start or the end of its value.
func (c *culprit) longCapture(due source.Span) (*Blame, source.Span) {
	for _, variable := range c.variables() {
		for _, shorter := range shorterValues(variable.Value) {
			match, found := c.search(c.step, due, &filecheck.Capture{Name: variable.Name, Value: shorter})
			if found {
				return c.blame(Swallowed, variable.Origin, "%s swallowed too much: it took %.200q, and with %q this would match",
					variable.Name, variable.Value, shorter), match
			}
		}
	}
	return nil, due
}

// shorterValues cuts a value at the separators that lie outside its own brackets, the longest first.
func shorterValues(value []byte) (values [][]byte) {
	depth := 0
	add := func(part []byte) {
		if part = bytes.Trim(part, " ,:="); bytes.ContainsFunc(part, func(c rune) bool { return c < 0x80 && align.IsWordByte(byte(c)) }) && len(part) < len(value) {
			values = append(values, part)
		}
	}
	for at := 0; at < len(value) && len(values) < 2*maxTries; at++ {
		closes := strings.IndexByte(")]>}", value[at]) >= 0
		if depth == 0 && (closes || strings.IndexByte(" ,:=", value[at]) >= 0) {
			add(value[:at])
			add(value[at+1:])
		}
		if strings.IndexByte("([<{", value[at]) >= 0 {
			depth++
		} else if closes {
			depth = max(depth-1, 0)
		}
	}
	slices.SortStableFunc(values, func(a, b []byte) int { return len(b) - len(a) })
	return values
}

func (c *culprit) takenByDAG(due source.Span) (*Blame, source.Span) {
	for _, step := range c.result.Steps {
		if step.Directive != c.step.Directive || step.Outcome != filecheck.Discarded {
			continue
		}
		if owner := c.owner(step.Match); owner != nil {
			if blame := c.swallower(owner, step.Match); blame != nil {
				return blame, step.Match
			}
			return c.blame(Taken, owner.Origin, "the text at output line %d is already matched by this line, and two -DAG can't share it",
				c.outputLine(step.Match.Start)), step.Match
		}
	}
	return nil, due
}

// owner returns the step of the match that overlaps a span, or nil.
func (c *culprit) owner(span source.Span) *filecheck.Step {
	for step, match := range c.matches {
		if overlap(match, span) {
			owner := *step
			owner.Match = match
			return &owner
		}
	}
	return nil
}

func overlap(a, b source.Span) bool { return a.Start < b.End && b.Start < a.End }

// swallower blames the owner of some text if its pattern would also have matched without it.
func (c *culprit) swallower(owner *filecheck.Step, text source.Span) *Blame {
	if text.Start <= owner.Match.Start {
		return nil
	}
	_, found := c.search(owner, source.Span{Start: owner.Match.Start, End: text.Start})
	if !found {
		return nil
	}
	for _, capture := range owner.Captures {
		if overlap(capture.Matched, text) {
			return c.blame(Swallowed, owner.Origin, "%s swallowed too much: it took %.200q, and so the text that the failing line needs", capture.Name, capture.Value)
		}
	}
	return c.blame(Swallowed, owner.Origin, "a regex swallowed too much: this line matched %.200q, and so the text that the failing line needs", owner.Match.In(c.result.Input.Text))
}

// passedOver looks between the last label and the start of the search.
func (c *culprit) passedOver(due source.Span) (*Blame, source.Span) {
	if c.aligned != nil && c.aligned.Fate == align.Differs && !c.aligned.Moved {
		return nil, due // its own line has changed, and others that match are beside the point
	}
	region := source.Span{End: source.LineAround(c.result.Input.Text, c.step.Searched.Start).End}
	for step, match := range c.matches {
		if step.Directive.Kind == syntax.Label && match.End <= c.step.Searched.Start {
			region.Start = max(region.Start, match.Start)
		}
	}
	var found []source.Span
	for match, ok := c.search(c.step, region); ok && match.Start < c.step.Searched.Start; match, ok = c.search(c.step, region) {
		found, region.Start = append(found[max(len(found)-maxTries+1, 0):], match), match.End
	}
	for _, match := range slices.Backward(found) {
		if owner := c.owner(match); owner != nil {
			if blame := c.swallower(owner, match); blame != nil {
				return blame, match
			}
			continue
		}
		for step, later := range c.matches {
			if step.Index < c.step.Index && later.Start >= match.End && later.End <= c.step.Searched.Start {
				return c.blame(OutOfOrder, step.Origin, "the text is there but out of order: it is at output line %d, and this line had moved the search past it, to line %d",
					c.outputLine(match.Start), c.outputLine(later.Start)), match
			}
		}
	}
	return nil, due
}

// otherValue blames a capture if the line that the pattern was meant for differs only in that variable's value.
func (c *culprit) otherValue(due source.Span) (*Blame, source.Span) {
	if c.aligned == nil || !c.aligned.Placed() {
		return nil, due
	}
	var blame *Blame
	input := c.result.Input.Text
	for _, piece := range align.Fit(c.result, c.step.Index, c.valuesOf(c.step), source.LineAround(input, c.aligned.Match.Start)) {
		if !piece.Differs {
			continue
		}
		if piece.Part == nil || piece.Part.Kind != syntax.Use || piece.Output.Len() == 0 {
			return nil, due
		}
		variable := c.valuesOf(c.step)[string(piece.Part.Name.In(c.result.File.Text))]
		if variable == nil || variable.Index < 0 || len(piece.Expected) < len(variable.Value) || blame != nil && blame.Line != c.lineOfOrigin(variable.Origin) {
			return nil, due
		}
		blame = c.blame(OtherValue, variable.Origin, "this line bound %s to %.200q, but output line %d has %.200q in its place",
			variable.Name, variable.Value, c.outputLine(piece.Output.Start), piece.Output.In(input))
	}
	return blame, c.aligned.Match
}

// pastLabel blames the next label, but only for text that is nowhere else: common text is under every label.
func (c *culprit) pastLabel(due source.Span) (*Blame, source.Span) {
	match, found := c.search(c.step, source.Span{End: len(c.result.Input.Text)})
	if !found || match.Start < c.step.Searched.End || c.owner(match) != nil {
		return nil, due
	}
	_, again := c.search(c.step, source.Span{Start: match.End, End: len(c.result.Input.Text)})
	if again {
		return nil, due
	}
	for step := range c.matches {
		if step.Directive.Kind == syntax.Label && step.Match.End == c.step.Searched.End {
			return c.blame(OutOfOrder, step.Origin, "the text is there but out of order: it is at output line %d, and this label ends the search at line %d",
				c.outputLine(match.Start), c.outputLine(step.Match.Start)), match
		}
	}
	return nil, due
}
