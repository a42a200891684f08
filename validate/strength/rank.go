package strength

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"litscope/corpus/ir"
)

// More than fewFaults say only that the change is large, and then the checks are likely a choice from it.
const fewFaults = 8

// Rank puts the weakest blocks first. The order does not depend on the one that they came in.
func Rank(blocks []Block) {
	slices.SortFunc(blocks, func(a, b Block) int {
		return cmp.Or(cmp.Compare(b.weakness(), a.weakness()), strings.Compare(a.Path, b.Path), a.Line-b.Line, a.RunLine-b.RunLine, a.Caught-b.Caught)
	})
}

// Weak reports whether a block has a gap that its author did not mean.
func (b *Block) Weak() bool { return !b.Meant && (b.Blind || len(b.Missed) > 0) }

// weakness ranks by how sure it is that the author would want the gap closed.
func (b *Block) weakness() float64 {
	if !b.Weak() {
		return -1
	}
	weakness := b.missedShare()
	switch {
	case b.Checks == 0 || b.bare || b.Variant || b.purpose.survival: // a bare label often only shows that a tool does not crash
		return weakness / 4
	case b.Blind && b.Hint != "":
		return weakness + 2
	case b.generated: // a script leaves the same gap in thousands of blocks
		return weakness / 4
	case b.partial || b.purpose.refusal:
		return weakness / 2
	case b.Blind && len(b.Missed) > 0 && !b.doubtful && b.Faults <= fewFaults:
		return weakness + 1
	}
	return weakness
}

// missedShare is the least share of its faults that a block is likely to miss. One that no check is aimed at counts for little.
func (b *Block) missedShare() float64 {
	missed, someAimed := 0.0, slices.ContainsFunc(b.Missed, func(f Fault) bool { return f.aimed })
	for _, fault := range b.Missed {
		switch {
		case fault.aimed:
			missed++
		case someAimed && slices.Contains([]Kind{Restore, Drop, Repeat, Flag}, fault.Kind): // the rest of the same rewrite
			missed += 0.6
		default:
			missed += 0.15
		}
	}
	all, tried := float64(max(b.Faults, 1)), min(b.Faults, fewFaults)
	return leastShare(missed/all, tried) * math.Sqrt(float64(tried)/all)
}

// isAimedAt reports whether a fault changes what an op computes, where a check spells some of what the passes did to that op.
// A check that goes on to the op's metadata is there for that.
func (j *judge) isAimedAt(b *block, fault Fault) (aimed bool) {
	r, l := j.output, j.output.line(fault.Line)
	isCode := r.language == ir.MLIR || l.indent > 0 && (r.language != ir.None || b.label >= 0 && l.words[0].kind == nameWord)
	if !isCode || !r.changesResult(fault.Kind, l) {
		return false
	}
	for _, m := range j.matches[b.from:b.to] {
		if m.first > l.number || m.last < l.number {
			continue
		}
		for i, w := range l.words {
			if w.End <= m.Start || m.End <= w.Start {
				continue
			}
			if r.language == ir.LLVM && r.Text[w.Start] == '!' {
				return false
			}
			aimed = aimed || w.changed && w.kind != markWord && !r.annotates(l, i)
		}
	}
	return aimed
}

// changesResult is false for a function's arguments, since a check of a call is there for its callee,
// and for an intrinsic's numbers, which are often ids and options.
func (r *reading) changesResult(kind Kind, l *line) bool {
	calls := l.callee != 0 || l.name == "invoke"
	if calls && (l.op == ir.Nothing || r.Ops[l.op].Intrinsic.Len() == 0) {
		return false
	}
	return slices.Contains([]Kind{Operand, Swap, Sibling, Predicate}, kind) || kind == Constant && !calls
}

// sortByInterest puts first the faults that show a block's gap best. A removed op that is back does so only in a blind block.
func (b *Block) sortByInterest() {
	order := []Kind{Restore, Operand, Swap, Sibling, Predicate, Drop, Constant, Flag, Map, Attribute, Repeat, Type}
	rank := func(f Fault) int {
		place := slices.Index(order, f.Kind)
		switch {
		case f.aimed || f.Kind == Restore && b.Blind:
			return place
		case f.Looked || f.Kind == Restore:
			return len(order) + place
		}
		return 2*len(order) + place
	}
	slices.SortStableFunc(b.Missed, func(a, b Fault) int { return rank(a) - rank(b) })
}
