package strength

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"litscope/corpus/ir"
	"litscope/internal/source"
)

// maxLineBytes is the length past which a line is data, and gets no faults.
const maxLineBytes = 4096

// A mutator makes the faults of one block.
type mutator struct {
	*reading
	judge  *judge
	random *rand.Rand
	lines  []*line // of the block
	faults []Fault
}

// makeFaults returns at most limit faults in what the passes changed, in the order of the output.
func (j *judge) makeFaults(b *block, random *rand.Rand, limit int) []Fault {
	if limit < 0 {
		return nil
	}
	m := &mutator{reading: j.output, judge: j, random: random, lines: j.changesIn(b)}
	for _, i := range random.Perm(len(m.lines)) {
		l := m.lines[i]
		if len(m.faults) >= limit {
			break
		}
		if l.Len() > maxLineBytes || !l.touched() {
			continue
		}
		switch {
		case m.language != ir.None:
			m.mutateOp(l)
			m.restore(l)
		case !j.isRoutine(l):
			m.mutateText(l)
		}
	}
	faults := m.faults[:min(len(m.faults), limit)]
	slices.SortFunc(faults, func(a, b Fault) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.After, b.After)) })
	return slices.CompactFunc(faults, func(a, b Fault) bool { return a.Line == b.Line && a.After == b.After })
}

// edit adds the fault that some edits make of a line. Their spans count in the whole output, and are in order.
func (m *mutator) edit(kind Kind, l *line, edits ...source.Edit) {
	for i := range edits {
		edits[i].Span = source.Span{Start: edits[i].Span.Start - l.Start, End: edits[i].Span.End - l.Start}
	}
	before := l.In(m.Text)
	fault := Fault{Kind: kind, Line: l.number, Before: string(before), After: string(source.Apply(before, edits))}
	fault.Words = source.Span{Start: edits[0].Span.Start, End: edits[len(edits)-1].Span.End}
	if fault.After != fault.Before {
		m.faults = append(m.faults, fault)
	}
}

// replace does nothing for an empty text.
func (m *mutator) replace(kind Kind, l *line, span source.Span, text string) {
	if text != "" {
		m.edit(kind, l, source.Edit{Span: span, Text: text})
	}
}

func (m *mutator) drop(l *line) {
	before := m.spelt(l.Span)
	m.faults = append(m.faults, Fault{Kind: Drop, Line: l.number, Before: before, Words: source.Span{Start: l.indent, End: l.words[0].End - l.Start}})
}

func (m *mutator) pick(choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	return choices[m.random.IntN(len(choices))]
}

func (m *mutator) mutateOp(l *line) {
	if l.op == ir.Nothing || m.language == ir.MIR && (!l.opens || m.hasRegion(l)) || isBookkeeping(l) || m.isDead(l) {
		return
	}
	m.changeOperands(l)
	m.swapOperands(l)
	m.changeWords(l)
	m.changeType(l)
	if l.twin != nil || !l.opens {
		return
	}
	op := &m.Ops[l.op]
	name := cmp.Or(op.Intrinsic, op.NameSpan)
	if l.Holds(name.Start) {
		m.replace(Sibling, l, name, m.pick(siblingsOf(m.spelt(name))))
	}
	if m.language == ir.LLVM && slices.Contains([]string{"add", "sub", "mul", "shl"}, l.name) && !strings.Contains(m.spelt(l.Span), " nsw ") {
		m.replace(Flag, l, op.NameSpan, l.name+" nsw")
	}
	// Without an op whose result is used, or a terminator, the tool's own verifier would object.
	if !m.isLeaf(l) || m.hasResults(l) || m.endsBlock(l) || m.functionAt(l.number) == m.rest {
		return
	}
	m.drop(l)
	if actsEachTime(m.spelt(name)) {
		before := m.spelt(l.Span)
		m.faults = append(m.faults, Fault{Kind: Repeat, Line: l.number, Before: before, After: before + "\n" + before, brings: m.spelling(l)})
	}
}

// isBookkeeping knows the lines whose words do not decide what a program computes.
func isBookkeeping(l *line) bool {
	return strings.HasPrefix(l.name, "#dbg_") || strings.HasPrefix(l.name, "DBG_") || l.name == "CFI_INSTRUCTION" || l.name == "declare"
}

// isDead reports whether a line only makes a value that nothing uses, so that no fault in it could matter.
func (r *reading) isDead(l *line) bool {
	if !r.hasResults(l) || !isConstant(l) && !isPlaceholder(l) && !strings.HasSuffix(l.name, "cast") {
		return false
	}
	if r.used == nil {
		r.used = make([]bool, len(r.Refs))
		for _, ref := range r.Refs {
			if ref.Role == ir.Operand && ref.Definition != ir.Nothing {
				r.used[ref.Definition] = true
			}
		}
	}
	return !r.used[l.words[0].ref]
}

// isPlaceholder knows the ops that make a value with no content.
func isPlaceholder(l *line) bool { return among(stemOf(l.name), " empty undef poison ") }

func (r *reading) endsBlock(l *line) bool {
	stem := strings.ToLower(stemOf(l.name))
	if slices.ContainsFunc([]string{"ret", "yield", "terminator", "branch", "unreachable", "condition", "switch", "resume"}, func(part string) bool { return strings.Contains(stem, part) }) {
		return true
	}
	return stem == "br" || l.name == "scf.reduce" || strings.HasSuffix(stem, "_br") || strings.HasPrefix(stem, "_")
}

// changeOperands gives each changed operand another value of its type.
func (m *mutator) changeOperands(l *line) {
	var visible []*word
	for i := range l.words {
		w := &l.words[i]
		if !w.changed || !m.isOperand(w) || m.typeOf(w) == "" || m.typeOf(w) == "label" {
			continue
		}
		if visible == nil {
			visible = m.visibleFrom(l)
		}
		const nearest = 4
		var others []string
		for _, other := range visible {
			if len(others) < nearest && m.typeOf(other) == m.typeOf(w) && !m.equal(w, other) {
				others = append(others, m.spelt(other.Span))
			}
		}
		m.replace(Operand, l, w.Span, m.pick(others))
	}
}

// equal reports whether two words name one value, or the results of two ops that are spelt alike.
func (r *reading) equal(a, b *word) bool {
	lineA, definingA := r.definition(a.ref)
	lineB, definingB := r.definition(b.ref)
	if definingA == definingB || lineA == nil || lineB == nil {
		return true
	}
	if lineA == lineB || !r.hasResults(lineA) || !r.hasResults(lineB) {
		return false
	}
	copies := func(l *line, of *word) bool { // a cast or a copy of the other value
		last := &l.words[len(l.words)-1]
		return l.name == "COPY" && last.ref != ir.Nothing && r.Refs[last.ref].Definition == of.ref
	}
	sameText := r.run(lineA, 1, len(lineA.words)) == r.run(lineB, 1, len(lineB.words))
	return sameText && !strings.Contains(lineA.name, "alloc") || copies(lineA, definingB) || copies(lineB, definingA)
}

// swapOperands exchanges the first two neighbours of one type, where their order matters.
func (m *mutator) swapOperands(l *line) {
	if m.hasRegion(l) || m.commutes(l) {
		return
	}
	var previous *word
	for i := range l.words {
		w := &l.words[i]
		if !m.isOperand(w) {
			continue
		}
		if previous != nil && (w.changed || previous.changed) && m.typeOf(w) != "" && m.typeOf(w) == m.typeOf(previous) && !m.equal(w, previous) {
			m.edit(Swap, l, source.Edit{Span: previous.Span, Text: m.spelt(w.Span)}, source.Edit{Span: w.Span, Text: m.spelt(previous.Span)})
			return
		}
		previous = w
	}
}

func (r *reading) commutes(l *line) bool {
	name := l.name
	if l.op != ir.Nothing && r.Ops[l.op].Intrinsic.Len() > 0 {
		name = r.spelt(r.Ops[l.op].Intrinsic)
	}
	if strings.Contains(strings.ToLower(name), "cmp") {
		return !slices.ContainsFunc(l.words, func(w word) bool { return isOrdering(strings.Trim(r.spelt(w.Span), `"`)) })
	}
	// The operands of these are sums, products or sets as a rule.
	return mayCommute(name) || strings.HasPrefix(name, "affine.") && stemOf(name) != "load" && stemOf(name) != "store"
}
