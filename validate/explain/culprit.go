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

// A culprit looks for the directive that made another fail.
type culprit struct {
	*Call
	step  *filecheck.Step
	probe probe
	input *ere.Text
}

// find also returns the text that the failed directive would have matched.
func (c *culprit) find(due source.Span) (*Blame, source.Span) {
	for _, try := range []func(source.Span) (*Blame, source.Span){c.longCapture, c.takenByDAG, c.passedOver, c.otherValue, c.pastLabel} {
		if blame, evidence := try(due); blame != nil {
			return blame, evidence
		}
	}
	return nil, source.Span{}
}

func (c *culprit) blame(reason Reason, origin filecheck.Origin, format string, args ...any) *Blame {
	return &Blame{reason, c.lineOfOrigin(origin), fmt.Sprintf(format, args...)}
}

// variables lists those that the pattern uses and that a directive bound.
func (c *culprit) variables() (used []*filecheck.Capture) {
	for _, piece := range c.probe.pieces {
		if piece.from != nil && piece.from.Index >= 0 && !slices.Contains(used, piece.from) && len(used) < maxTries {
			used = append(used, piece.from)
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
			if match, _, found := c.probe.with(variable, piece{text: shorter}).find(due); found {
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
		if part = bytes.Trim(part, " ,:="); bytes.ContainsFunc(part, func(c rune) bool { return c < 0x80 && isWordByte(byte(c)) }) && len(part) < len(value) {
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
	} else if _, _, found := c.probeOf(owner).find(source.Span{Start: owner.Match.Start, End: text.Start}); !found {
		return nil
	}
	for _, capture := range owner.Captures {
		if overlap(capture.Matched, text) {
			return c.blame(Swallowed, owner.Origin, "%s swallowed too much: it took %.200q, and so the text that the failing line needs", capture.Name, capture.Value)
		}
	}
	return c.blame(Swallowed, owner.Origin, "a regex swallowed too much: this line matched %.200q, and so the text that the failing line needs", owner.Match.In(c.input.Bytes))
}

// passedOver looks between the last label and the start of the search.
func (c *culprit) passedOver(due source.Span) (*Blame, source.Span) {
	region := source.Span{End: source.LineAround(c.input.Bytes, c.step.Searched.Start).End}
	for step, match := range c.matches {
		if step.Directive.Kind == syntax.Label && match.End <= c.step.Searched.Start {
			region.Start = max(region.Start, match.Start)
		}
	}
	var found []source.Span
	for match, _, ok := c.probe.find(region); ok && match.Start < c.step.Searched.Start; match, _, ok = c.probe.find(region) {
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

// otherValue tries each variable as any one word.
func (c *culprit) otherValue(due source.Span) (*Blame, source.Span) {
	for _, variable := range c.variables() {
		if len(c.probe.pieces) == 1 {
			break
		}
		if match, value, found := c.probe.with(variable, piece{regex: []byte(`[^][ ,:(){}<>]+`)}).find(due); found {
			return c.blame(OtherValue, variable.Origin, "this line bound %s to %.200q, but output line %d has %.200q in its place",
				variable.Name, variable.Value, c.outputLine(match.Start), value.In(c.input.Bytes)), match
		}
	}
	return nil, due
}

// pastLabel blames the next label, but only for text that is nowhere else: common text is under every label.
func (c *culprit) pastLabel(due source.Span) (*Blame, source.Span) {
	match, _, found := c.probe.find(source.Span{End: len(c.input.Bytes)})
	if !found || match.Start < c.step.Searched.End || c.owner(match) != nil {
		return nil, due
	} else if _, _, again := c.probe.find(source.Span{Start: match.End, End: len(c.input.Bytes)}); again {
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
