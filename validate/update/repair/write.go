package repair

import (
	"bytes"
	"slices"
	"sync"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// A writer gives the entries their patterns, in the order of the file, and tries each as FileCheck will:
// it takes the first match and the longest, which need not be the one that is meant.
type writer struct {
	*plan
	probe       *filecheck.Probe
	held        map[valueID]holding
	holding     map[string]source.Span // what each name holds now
	spellings   func() map[string]string
	definitions map[source.Span]string // the new captures, by their values' places

	// The current block.
	written []*entry
	cursor  int           // where the next search starts
	claimed []source.Span // by the current group of -DAG
}

// A holding is a capture of a value.
type holding struct {
	align.Capture
	mention mention
	block   *block
}

func newWriter(p *plan) *writer {
	return &writer{
		plan: p, probe: p.call.result.Probe(p.ctx), spellings: sync.OnceValue(p.findSpellings),
		held: map[valueID]holding{}, holding: map[string]source.Span{}, definitions: map[source.Span]string{},
	}
}

func (w *writer) writeAll() {
	last := len(w.blocks) - 1
	for last > 0 && w.blocks[last].Holds {
		last--
	}
	for _, b := range w.blocks[:last+1] {
		w.written, w.cursor, w.claimed = nil, b.Region.Start, nil
		if !b.Holds || len(b.added) > 0 {
			b.names = w.style.Names(w.offsetOf(b), w.values.reader)
		}
		for i := range b.entries {
			w.write(b.entries[i], b.entries[i+1:])
		}
		b.entries = w.written
	}
}

func (p *plan) offsetOf(b *block) int {
	if len(b.Checks) == 0 {
		return 0
	}
	return b.Checks[0].Prefix.Start
}

func (w *writer) hold(e *entry, capture align.Capture) {
	w.holding[capture.Name] = capture.Span
	m, found := w.heldBy(e, capture)
	if found {
		w.held[w.values.idOf(m)] = holding{capture, m, e.block}
	}
}

// use returns the pattern for a value that a capture holds, and the output that it stands for.
func (w *writer) use(e *entry, m mention) (pattern string, at source.Span, found bool) {
	h, found := w.held[w.values.idOf(m)]
	isCleared := h.block != e.block && found && (m.isWord() || w.style.Scoped && h.Name[0] != '$')
	if !found || isCleared || w.holding[h.Name] != h.Span {
		return "", m.at, false
	}
	pattern = "[[" + h.Name + "]]"
	if h.Numeric {
		pattern = "[[#" + h.Name + "]]"
	}
	// The capture may have taken more than the name or less: a blank before it, a sigil or none.
	value, name := h.Span.In(w.Output.Text), w.Output.Text[h.mention.at.Start:h.Span.End]
	at = source.Span{End: m.at.End - (h.mention.at.End - h.Span.End)}
	at.Start = at.End - len(value)
	if len(name) == 0 || at.Start < 0 || !bytes.Equal(at.In(w.Output.Text), value) || !m.isWord() && at.Start < m.at.Start {
		return "", m.at, false
	}
	return pattern, at, true
}

// write writes an entry, after any of the later ones in its group of -DAG that must come first.
func (w *writer) write(e *entry, later []*entry) {
	switch {
	case e.removed || e.written:
	case e.kind == syntax.Not:
		w.closeGroup()
		w.writeNot(e, later)
	case e.check != nil && e.block.Holds:
		w.closeGroup()
		w.bind(e, e.check.Captures, e.check.Match)
		w.cursor = e.match.End
	default:
		w.writeCheck(e, later)
	}
	e.written = true
	w.written = append(w.written, e)
}

func (w *writer) closeGroup() {
	for _, match := range w.claimed {
		w.cursor = max(w.cursor, match.End)
	}
	w.claimed = nil
}

// bind gives variables the values that an entry is meant to capture.
func (w *writer) bind(e *entry, captures []align.Capture, match source.Span) {
	for _, capture := range captures {
		w.hold(e, capture)
		w.probe.Values[capture.Name] = &filecheck.Capture{Value: capture.Span.In(w.Output.Text)}
	}
	if slices.ContainsFunc(captures, func(c align.Capture) bool { return c.Numeric }) {
		w.probe.Bind(w.try(e, w.patternNow(e), match))
	}
}

func (w *writer) patternNow(e *entry) string {
	if e.pattern == "" && e.check != nil {
		return w.patternOf(e.check)
	}
	return e.pattern
}

func (w *writer) try(e *entry, pattern string, region source.Span) *filecheck.Step {
	directive := syntax.Directive{Times: 1}
	if e.check != nil {
		directive = *e.check.Directive
	}
	directive.Kind = e.kind
	region.End = max(region.Start, region.End)
	return w.probe.Try(directive, pattern, region)
}

func (w *writer) writeCheck(e *entry, later []*entry) {
	if e.kind != syntax.DAG {
		w.closeGroup()
	}
	if e.kind == syntax.Empty {
		w.cursor = e.match.End
		return
	}
	e.written = true // so that no cycle hoists it
	w.hoist(e, later, func(other *entry) bool { return w.supplies(other, e) })
	captures := w.fitLine(e)
	match := w.avoidDecoys(e, later, &captures)
	w.bind(e, captures, match)
	if e.kind == syntax.DAG {
		w.claimed = append(w.claimed, match)
	} else {
		w.cursor = match.End
	}
}

// hoist writes now those of the rest of a group of -DAG that must come before an entry, and reports whether any must.
func (w *writer) hoist(e *entry, later []*entry, must func(*entry) bool) (hoisted bool) {
	for i := 0; e.kind == syntax.DAG && i < len(later) && (later[i].kind == syntax.DAG || later[i].removed); i++ {
		other := later[i]
		if other.removed || other.written || !must(other) {
			continue
		}
		later[i] = &entry{check: other.check, block: other.block, kind: other.kind, removed: true, unplaced: other.floating}
		other.floating, hoisted = true, true
		w.write(other, later)
	}
	return hoisted
}

// supplies reports whether an entry captures a value that the new text of another mentions.
func (w *writer) supplies(holder, user *entry) bool {
	for _, s := range user.segments {
		if s.kept == nil && slices.ContainsFunc(w.values.within(s.output), func(m mention) bool {
			return holder.line != user.line && slices.Contains(w.holders[w.values.idOf(m)], holder)
		}) {
			return true
		}
	}
	return false
}
