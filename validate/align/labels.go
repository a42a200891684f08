package align

import (
	"bytes"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// findBlocks places the labels and cuts the directives and the output at them.
// A label that is gone or out of order cuts nothing: it is one more check of the block before it.
func (a *aligner) findBlocks() {
	block := &Block{}
	for _, label := range a.placeLabels() {
		if label.Fate == Gone {
			continue
		}
		block.end, block.Region.End, block.closing = label.Index, label.Match.Start, label.Match
		a.Blocks = append(a.Blocks, block)
		block = &Block{Label: label, first: label.Index, Region: source.Span{Start: label.Match.Start}}
	}
	end := len(a.Output.Text)
	block.end, block.Region.End, block.closing = len(a.File.Directives), end, source.Span{Start: end, End: end}
	a.Blocks = append(a.Blocks, block)
}

// IsBasicBlock reports whether a label is that of a basic block, and not of a function.
func (a *Alignment) IsBasicBlock(label *Check) bool {
	pattern := label.Pattern.In(a.File.Text)
	isName := bytes.HasSuffix(pattern, []byte(":")) && !bytes.ContainsAny(pattern, "@ ")
	return pattern[0] == '^' || isName && (bytes.Contains(pattern, []byte("BB")) || a.Output.isLLVM())
}

// joinBasicBlocks makes one block of a function that fails, since an op may have moved across the label of a basic block.
func (a *aligner) joinBasicBlocks() {
	isInner := func(block *Block) bool { return block.Label != nil && a.IsBasicBlock(block.Label) }
	if !slices.ContainsFunc(a.Blocks, isInner) {
		return
	}
	var joined []*Block
	for rest := a.Blocks; len(rest) > 0; {
		count, holds := 1, a.tryAsItIs(rest[0])
		for ; count < len(rest) && isInner(rest[count]); count++ {
			holds = a.tryAsItIs(rest[count]) && holds
		}
		first, last := rest[0], rest[count-1]
		if holds || count == 1 {
			joined = append(joined, rest[:count]...)
		} else {
			first.end, first.Region.End, first.closing, first.isJoined = last.end, last.Region.End, last.closing, true
			first.bound, first.Holds = nil, false
			joined = append(joined, first)
		}
		rest = rest[count:]
	}
	a.Blocks, a.probe = joined, a.result.Probe(a.ctx)
}

func (a *aligner) placeLabels() (labels []*Check) {
	all := source.Span{End: len(a.Output.Text)}
	rest, missing := all, false
	for i := range a.File.Directives {
		if a.File.Directives[i].Kind != syntax.Label {
			continue
		}
		label := &Check{Directive: &a.File.Directives[i], Index: i}
		labels = append(labels, label)
		missing = missing || !a.findLabel(label, &rest)
	}
	if !missing {
		return labels
	}
	units := make([]*unit, len(labels))
	for i, label := range labels {
		units[i] = new(unit)
		a.extend(units[i], label)
	}
	s := a.searchOf(units, all)
	s.admits = s.isSameFunction
	s.findCandidates(all)
	for _, u := range units {
		for _, line := range s.mentions[string(a.symbolOf(u))] {
			s.consider(u, line, s.lines[line])
		}
	}
	a.settleLabels(units, s.chain(units, func(u *unit) []*candidate { return u.candidates }, gain))
	return labels
}

// findLabel searches as FileCheck does, and takes what it passes from the rest.
func (a *aligner) findLabel(label *Check, rest *source.Span) bool {
	step := a.probe.Find(a.origin(label.Index), *rest)
	if step.Outcome.Failed() {
		return false
	}
	label.Fate, label.Match, rest.Start = Holds, step.Match, step.Match.End
	return true
}

// settleLabels lets FileCheck's own search stand wherever it does not run past the place that was chosen.
func (a *aligner) settleLabels(units []*unit, places []*candidate) {
	_, ceilings := bounds(units, places)
	start := 0
	for i, u := range units {
		label, place := u.checks[0], places[i]
		rest := source.Span{Start: start, End: min(ceilings[i], len(a.Output.Text))}
		if place != nil {
			rest.End = place.within.End
		}
		if place != nil && !place.exact {
			rest.Start = max(start, place.within.Start)
		}
		label.Fate = Gone
		if rest.Len() >= 0 && a.findLabel(label, &rest) {
			start = rest.Start
		} else if place != nil && place.match.Start >= start {
			label.Fate, label.Match = Differs, source.Span{Start: max(start, place.within.Start), End: place.match.End}
			start = place.match.End
		}
	}
}

// symbolOf returns the name by which a label knows its function: what follows its first "@", or else its longest name.
func (a *aligner) symbolOf(u *unit) (symbol []byte) {
	var text []byte
	for _, it := range u.items {
		if it.kind > mark {
			text = append(text, hole)
		}
		text = append(text, it.text...)
	}
	_, after, found := bytes.Cut(text, []byte("@"))
	for name := range runs(after, isNameByte) {
		if found {
			return name
		}
	}
	for name := range runs(text, isNameByte) {
		if len(name) >= len(symbol) && !slices.Contains([]string{"define", "func", "func.func"}, string(name)) {
			symbol = name
		}
	}
	return symbol
}

// isSameFunction keeps a changed label from being put on another function, or on a call of its own.
func (s *search) isSameFunction(u *unit, c *candidate) bool {
	if c.exact {
		return true
	}
	line, symbol := bytes.TrimSpace(s.lines[c.line].In(s.Output.Text)), s.symbolOf(u)
	named := slices.ContainsFunc(slices.Collect(runs(line, isNameByte)), func(name []byte) bool { return bytes.Equal(name, symbol) })
	return named && (c.sameOp || len(u.op) == 0 || bytes.HasSuffix(line, []byte("{")) || bytes.Equal(u.op, symbol))
}
