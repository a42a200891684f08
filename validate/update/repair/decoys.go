package repair

import (
	"bytes"
	"fmt"
	"slices"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// maxDecoys bounds the checks that are added to get one past lines that look like its own.
const maxDecoys = 8

// avoidDecoys sees that no earlier line takes an entry's match, where that would matter. It returns the match.
func (w *writer) avoidDecoys(e *entry, later []*entry, captures *[]align.Capture) source.Span {
	isLengthened := false
	for range maxDecoys {
		step := w.search(e)
		line := w.Output.LineAt(step.Match.Start)
		if step.Outcome.Failed() {
			break
		}
		if line >= e.line || e.kind == syntax.Label || !w.matters(e, later, step, *captures) {
			return step.Match
		}
		if w.hoist(e, later, func(other *entry) bool { return other.line == line }) {
			continue
		}
		if !isLengthened && w.lengthen(e, captures, line) {
			isLengthened = true
			continue
		}
		if len(w.onLine[line]) > 0 {
			break
		}
		if w.capturesID(e.check) {
			e.flaw = fmt.Sprintf("nothing in this check would tell output line %d from line %d", e.line+1, line+1)
			break
		}
		decoy := w.add(line, 0)
		decoy.extendTo(step.Match)
		if e.kind == syntax.DAG {
			decoy.kind = syntax.DAG
		}
		w.write(decoy, nil)
	}
	return e.match
}

// search finds an entry's pattern as FileCheck will.
func (w *writer) search(e *entry) *filecheck.Step {
	region := source.Span{Start: w.cursor, End: max(e.block.Region.End, e.match.End)}
	if e.kind == syntax.Label {
		region.End = w.Output.Lines[e.line].End
	}
	for {
		step := w.try(e, w.patternNow(e), region)
		i := slices.IndexFunc(w.claimed, func(claim source.Span) bool { return overlap(claim, step.Match) })
		if step.Outcome.Failed() || i < 0 || w.File.Options.AllowDAGOverlap {
			return step
		}
		region.Start = w.claimed[i].End
	}
}

// matters reports whether it is of any consequence on which line an entry matches.
func (w *writer) matters(e *entry, later []*entry, step *filecheck.Step, captures []align.Capture) bool {
	next := slices.IndexFunc(later, func(other *entry) bool { return !other.removed })
	if next >= 0 && (isNext(later[next].kind) || later[next].kind == syntax.Same || later[next].kind == syntax.Not) {
		return true
	}
	for i, capture := range step.Captures[:min(len(step.Captures), len(captures))] {
		if !bytes.Equal(capture.Value, captures[i].Span.In(w.Output.Text)) && w.isUsed(e, captures[i]) {
			return true
		}
	}
	return false
}

// lengthen has an entry check the rest of its line, if that tells it from a decoy.
func (w *writer) lengthen(e *entry, captures *[]align.Capture, decoy int) bool {
	before := *e
	before.segments = slices.Clone(e.segments)
	if !w.open(e) {
		return false
	}
	room := w.room(e)
	e.extendTo(source.Span{Start: e.match.Start, End: room.Start + w.values.commentStart(room.In(w.Output.Text))})
	lengthened := w.fitLine(e)
	if w.try(e, e.pattern, w.Output.Lines[decoy]).Outcome.Found() {
		*e = before
		return false
	}
	*captures = lengthened
	return true
}
