package repair

import (
	"bytes"
	"math"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/validate/align"
)

// order puts each new or moved check of a block where its output is, and gives all the kinds that their places ask for.
func (p *plan) order(b *block) {
	floating := b.added
	for i, e := range b.entries {
		if e.floating && !e.removed {
			floating = append(floating, e)
			b.entries[i] = &entry{check: e.check, block: b, kind: e.kind, removed: true}
		}
	}
	slices.SortStableFunc(floating, func(x, y *entry) int { return x.match.Start - y.match.Start })
	var ordered, gap []*entry // gap has what is removed or forbidden since the last check that stays
	take := func(before int) (taken []*entry) {
		count, _ := slices.BinarySearchFunc(floating, before, func(e *entry, offset int) int { return e.match.Start - offset })
		taken, floating = floating[:count], floating[count:]
		return taken
	}
	for rest := b.entries; len(rest) > 0; {
		if !rest[0].isPlaced() {
			gap, rest = append(gap, rest[0]), rest[1:]
			continue
		}
		group := rest[:groupLength(rest)]
		start, end := extentOf(group)
		ordered = p.closeGap(ordered, gap, take(start), group[0])
		ordered = append(ordered, mixInto(group, take(end))...)
		gap, rest = nil, rest[len(group):]
	}
	b.entries = p.closeGap(ordered, gap, floating, nil)
	p.chooseKinds(b)
}

// groupLength counts the first entry and, if it is a -DAG, the rest of its group.
func groupLength(entries []*entry) int {
	length := 1
	for i := 1; entries[0].kind == syntax.DAG && i < len(entries) && (entries[i].kind == syntax.DAG || entries[i].removed); i++ {
		if entries[i].isPlaced() {
			length = i + 1
		}
	}
	return length
}

// extentOf returns where the first and the last of some matches start.
func extentOf(group []*entry) (first, last int) {
	first = math.MaxInt
	for _, e := range group {
		if e.isPlaced() {
			first, last = min(first, e.match.Start), max(last, e.match.Start)
		}
	}
	return first, last
}

// mixInto makes entries members of a group of -DAG, each before the first member whose output comes after its own.
func mixInto(group, entries []*entry) (mixed []*entry) {
	for _, member := range group {
		for member.isPlaced() && len(entries) > 0 && entries[0].match.Start < member.match.Start {
			entries[0].kind = syntax.DAG
			mixed, entries = append(mixed, entries[0]), entries[1:]
		}
		mixed = append(mixed, member)
	}
	return mixed
}

// closeGap appends what stands between two checks that stay, with the entries that now belong there.
// Those cut the range of a -NOT short, so it is repeated wherever some of that range is left.
func (p *plan) closeGap(ordered, gap, entries []*entry, below *entry) []*entry {
	nots := slices.DeleteFunc(slices.Clone(gap), func(e *entry) bool { return e.removed })
	if len(nots) == 0 || len(entries) == 0 {
		at := len(gap)
		for at > 0 && gap[at-1].check.Fate != align.Gone {
			at--
		}
		return append(append(append(ordered, gap[:at]...), entries...), gap[at:]...)
	}
	above, end := p.Output.LineAt(nots[0].block.Region.Start), p.Output.LineAt(nots[0].block.Region.End)
	for _, e := range ordered {
		if e.isPlaced() {
			above = max(above, e.line)
		}
	}
	if below != nil {
		end = below.line
	}
	guard := func() {
		if gap != nil {
			ordered, gap = append(ordered, gap...), nil
			return
		}
		for _, not := range nots {
			ordered = append(ordered, &entry{check: not.check, block: not.block, kind: syntax.Not, floating: true})
		}
	}
	for _, e := range entries {
		if p.hasInstruction(above+1, e.line) {
			guard()
		}
		ordered, above = append(ordered, e), e.line
	}
	if gap != nil || p.hasInstruction(above+1, end) {
		guard()
	}
	return ordered
}

func (p *plan) hasInstruction(first, end int) bool {
	for line := first; line < end; line++ {
		if p.values.isInstruction(bytes.TrimSpace(p.Output.Line(line))) {
			return true
		}
	}
	return false
}

// chooseKinds ties together all that a run of -NEXT tied, and no check to a line that is no longer above it.
func (p *plan) chooseKinds(b *block) {
	placed := slices.DeleteFunc(slices.Clone(b.entries), func(e *entry) bool { return !e.isPlaced() })
	above := -2
	for i, e := range placed {
		isAdjacent, wasTied := e.line == above+1, isNext(e.kind)
		switch {
		case e.check != nil && b.Holds, e.kind == syntax.Label && !e.floating:
		case e.line == above && (wasTied || e.kind == syntax.Same):
			e.kind = syntax.Same
		case isAdjacent && (wasTied || b.isTied(e.line) || p.wereTied(placed[i-1], e)):
			e.kind = syntax.Next
		case e.floating && p.joinsGroup(placed, i):
			e.kind = syntax.DAG
		case e.floating && isAdjacent && e.check == nil && i+1 < len(placed) && isNext(placed[i+1].kind) && isNext(placed[i-1].kind):
			e.kind = syntax.Next
		case wasTied || e.kind == syntax.Same && i > 0:
			e.kind = syntax.Plain
		}
		if e.kind == syntax.Next && p.Output.Lines[e.line].Len() == 0 {
			e.kind = syntax.Empty
		}
		above = max(above, p.Output.LineAt(max(e.match.End-1, e.match.Start)))
	}
}

// wereTied reports whether the first check of a run of -NEXT now follows another of that run.
func (p *plan) wereTied(above, e *entry) bool {
	if above.check == nil || e.check == nil || e.kind != syntax.Plain || above.check.Index <= e.check.Index {
		return false
	}
	return !slices.ContainsFunc(p.File.Directives[e.check.Index+1:above.check.Index+1], func(d syntax.Directive) bool {
		return !isNext(d.Kind) && d.Kind != syntax.Same && d.Kind != syntax.Not
	})
}

// joinsGroup reports whether a new or moved check is like the -DAG beside it.
func (p *plan) joinsGroup(placed []*entry, i int) bool {
	if placed[i].kind == syntax.Same || i+1 < len(placed) && placed[i+1].kind == syntax.Same {
		return false
	}
	isLike := func(step int) bool {
		j := i + step
		for 0 <= j && j < len(placed) && placed[j].floating && placed[j].kind != syntax.DAG {
			j += step
		}
		return 0 <= j && j < len(placed) && placed[j].kind == syntax.DAG && bytes.Equal(p.opOf(placed[j].line), p.opOf(placed[i].line))
	}
	return isLike(-1) || isLike(1)
}

// freeConstants makes -DAG of a run of constants that have only changed places. Since that would
// accept the old order too, it does so only where other edits pin the block's change.
func (p *plan) freeConstants(b *block) {
	if !slices.ContainsFunc(b.entries, p.isPinned) {
		return
	}
	isConstant := func(e *entry) bool {
		return e.isPlaced() && e.kind == syntax.Plain && !b.isTied(e.line) && !b.isTied(e.line+1) && bytes.HasSuffix(p.opOf(e.line), []byte("constant"))
	}
	for first, end := 0, 0; first < len(b.entries); first = max(end, first+1) {
		top, bottom := len(p.Output.Lines), 0
		for end = first; end < len(b.entries) && isConstant(b.entries[end]); end++ {
			top, bottom = min(top, b.entries[end].line), max(bottom, b.entries[end].line)
		}
		run := b.entries[first:end]
		stays := slices.ContainsFunc(run, func(e *entry) bool { return !e.floating })
		moves := slices.ContainsFunc(run, func(e *entry) bool { return e.floating })
		if !stays || !moves || end < len(b.entries) && b.entries[end].kind == syntax.Same {
			continue
		}
		checked := 0
		for line := top; line <= bottom; line++ {
			checked += len(p.onLine[line])
		}
		for _, e := range run {
			if checked == len(run) {
				e.kind, e.floating = syntax.DAG, false
			}
		}
	}
}
