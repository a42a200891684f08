package strength

import (
	"slices"
	"strings"

	"litscope/corpus/ir"
	"litscope/internal/source"
)

// Limits on what is brought back before one line.
const (
	mostRestoredOps   = 2
	mostRestoredLines = 12
)

// restore brings back ops that the passes took from before a line. Where new ops stand in their
// place, the faults in those say more: an old op beside them would be dead code.
func (m *mutator) restore(l *line) {
	if l.replaces || l.twin == nil || m.functionAt(l.number) == m.rest && !m.isInOp(l) {
		return
	}
	before, count := m.judge.before, 0
	for _, old := range slices.Backward(l.removed) {
		if count == mostRestoredOps {
			return
		}
		if !old.opens || isConstant(old) || isPlaceholder(old) || isBookkeeping(old) || before.endsBlock(old) || old.indent != l.twin.indent && old.indent != l.twin.indent+2 {
			continue
		}
		r := revival{mutator: m, at: l}
		if r.add(old) {
			m.faults = append(m.faults, r.fault(old))
			count++
		}
	}
}

// A revival is some lines of the untouched text, to be put before a line of the output.
type revival struct {
	*mutator
	at    *line
	lines []*line
}

// add takes an op with its regions, and the ops that are gone which make its operands. It is false if they are too many.
func (r *revival) add(old *line) bool {
	before := r.judge.before
	if slices.Contains(r.lines, old) {
		return true
	}
	if !old.opens || before.functionAt(old.number).first == old.number {
		return false
	}
	last := before.lineOf(before.Ops[old.op].Span.End - 1)
	if len(r.lines)+last-old.number >= mostRestoredLines {
		return false
	}
	first := len(r.lines)
	for number := old.number; number <= last; number++ {
		r.lines = append(r.lines, before.line(number))
	}
	for _, l := range slices.Clone(r.lines[first:]) {
		for i := range l.words {
			if !before.isOperand(&l.words[i]) {
				continue
			}
			defining, w := before.definition(l.words[i].ref)
			if w == nil || w.twin == nil && !r.add(defining) {
				return false
			}
		}
	}
	return true
}

// fault also gives the line its old operands again, where those are among what came back.
func (r *revival) fault(old *line) Fault {
	slices.SortFunc(r.lines, func(a, b *line) int { return a.number - b.number })
	var after strings.Builder
	for _, l := range r.lines {
		var edits []source.Edit
		for i := range l.words {
			name := r.nameNow(&l.words[i])
			if name != "" {
				edits = append(edits, source.Edit{Span: source.Span{Start: l.words[i].Start - l.Start, End: l.words[i].End - l.Start}, Text: name})
			}
		}
		after.Write(source.Apply(l.In(r.judge.before.Text), edits))
		after.WriteByte('\n')
	}
	fault := Fault{Kind: Restore, Line: r.at.number, Before: r.spelt(r.at.Span), brings: r.judge.before.spelling(old)}
	var edits []source.Edit
	for _, w := range r.at.words {
		if w.changed && w.twin != nil && r.cameBack(w.twin) {
			edits = append(edits, source.Edit{Span: source.Span{Start: w.Start - r.at.Start, End: w.End - r.at.Start}, Text: r.nameNow(w.twin)})
		}
	}
	if len(edits) > 0 {
		fault.Words = source.Span{Start: edits[0].Span.Start, End: edits[len(edits)-1].Span.End}
	}
	after.Write(source.Apply(r.at.In(r.Text), edits))
	fault.After = after.String()
	return fault
}

func (r *revival) cameBack(old *word) bool {
	defining, _ := r.judge.before.definition(old.ref)
	return slices.Contains(r.lines, defining)
}

// nameNow returns what a value of the untouched text is called in the faulty output, or "" for a word that is no value.
func (r *revival) nameNow(old *word) string {
	before := r.judge.before
	_, defining := before.definition(old.ref)
	switch {
	case defining == nil:
		return ""
	case !r.cameBack(old):
		if defining.twin == nil {
			return ""
		}
		return "%" + strings.TrimPrefix(r.spelt(defining.twin.Span), "%")
	}
	name := before.spelt(old.Span)
	numbered := strings.Trim(name, "%0123456789") == ""
	if numbered { // the printer has given that number to another
		return "%90" + strings.TrimPrefix(name, "%")
	}
	if r.language == ir.MLIR || defining.twin != nil {
		return name + "_0"
	}
	return name
}

// spelling returns text that the line of an op holds. LLVM's opcodes are short enough to be part of many names.
func (r *reading) spelling(l *line) string {
	op := &r.Ops[l.op]
	if op.Intrinsic.Len() > 0 {
		return "@" + r.spelt(op.Intrinsic)
	}
	if r.language == ir.LLVM && r.hasResults(l) && r.is(l, 2, l.name) {
		return "= " + l.name
	}
	return r.spelt(op.NameSpan)
}

// isInOp is false at the level of a module, from which passes take whole scripts and unused declarations.
func (r *reading) isInOp(l *line) bool {
	op := l.op
	if l.opens {
		op = r.Ops[op].Parent
	}
	return op != ir.Nothing && stemOf(string(r.Ops[op].Name)) != "module"
}
