package align

import (
	"bytes"
	"cmp"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A candidate is a place that a unit may be meant for.
type candidate struct {
	line    int         // in the search
	within  source.Span // what the unit was fitted to
	match   source.Span
	quality float64 // the share of its worth that the pattern earns there
	exact   bool    // but for the values of variables
	sameOp  bool
	doubt   float64  // for a line with another op
	values  []string // for each of the unit's slots

	// In the current round.
	agreement float64
	conflicts bool // a variable that it uses has another value
	isWanted  bool // the uses of what it defines have that value
}

// A search places some units in a region of the output.
type search struct {
	*aligner
	units      []*unit
	lines      []source.Span // cut to the region
	signatures []signature
	mentions   map[string][]int // the lines on which each name stands
	spare      map[string]int   // the lines with each op, less the units
	functions  []int            // where each starts
	labels     []int            // of basic blocks, likewise
	admits     func(*unit, *candidate) bool
	rounds     int
}

func (a *aligner) newSearch(units []*unit, region source.Span) *search {
	s := a.searchOf(units, region)
	s.findCandidates(region)
	return s
}

func (a *aligner) searchOf(units []*unit, region source.Span) *search {
	s := &search{aligner: a, units: units, mentions: map[string][]int{}, spare: map[string]int{}}
	for _, u := range units {
		s.spare[opKey(u.op)]--
	}
	s.lines = slices.Clone(a.Output.Lines[a.Output.LineAt(region.Start) : a.Output.LineAt(region.End)+1])
	s.lines[0].Start, s.lines[len(s.lines)-1].End = region.Start, region.End
	s.signatures = make([]signature, len(s.lines))
	for i, line := range s.lines {
		text := line.In(a.Output.Text)
		op := opKey(Op(text).In(text))
		s.spare[op]++
		if len(text) > 0 && !isBlank(text[0]) && startsWithLabel(text) {
			s.labels = append(s.labels, line.Start)
		}
		if op == "func" || op == "define" || op == "declare" || op == "cfi_startproc" {
			s.functions = append(s.functions, line.Start)
		}
		for name := range runs(text, isNameByte) {
			lines := s.mentions[string(name)]
			if len(lines) <= commonName && !slices.Contains(lines, i) {
				s.mentions[string(name)] = append(lines, i)
			}
		}
		for word := range runs(a.folded(text), IsWordByte) {
			s.signatures[i].add(wordBit(word))
		}
	}
	return s
}

func (a *aligner) folded(text []byte) []byte {
	if a.File.Options.IgnoreCase {
		return bytes.ToLower(text)
	}
	return text
}

const (
	commonName   = 24 // lines; a name on more of them points to none
	likelyLines  = 5  // are fitted for each unit, beside those that its neighbours and its variables suggest
	guideCells   = 1 << 22
	leastOverlap = 25 // percent
)

func (s *search) findCandidates(region source.Span) {
	outlines := make([]outline, len(s.units))
	for i, u := range s.units {
		outlines[i] = s.outlineOf(u)
		for _, slot := range u.slots {
			if u.items[slot].kind == use {
				u.items[slot].variable.users = append(u.items[slot].variable.users, u)
			}
		}
	}
	guide := s.guide(outlines)
	cursor := region.Start
	for i, u := range s.units {
		if s.ctx.Err() != nil {
			return
		}
		if u.pinned {
			s.pin(u)
			continue
		}
		lines := s.likely(u, &outlines[i], i, guide[i])
		if len(s.mentions[string(u.op)]) <= likelyLines {
			lines = append(lines, s.mentions[string(u.op)]...)
		}
		for _, line := range lines {
			s.consider(u, line, s.lines[line])
		}
		cursor = s.seed(u, source.Span{Start: min(cursor, s.lines[guide[i]].End), End: region.End})
	}
}

// pin places the unit of a block's label on the label's line.
func (s *search) pin(u *unit) {
	within := s.Output.Lines[s.Output.LineAt(u.checks[0].Match.End)]
	within.Start = s.lines[0].Start
	u.candidates = []*candidate{s.fitTo(u, 0, within)}
	u.candidates[0].quality = max(u.candidates[0].quality, 1)
}

// seed adds the place where FileCheck itself finds a unit, which no words may point to. It returns where to search on.
func (s *search) seed(u *unit, region source.Span) int {
	if u.kind() == syntax.Empty || slices.ContainsFunc(u.items, func(it item) bool { return it.kind == use }) {
		return region.Start
	}
	step := s.probe.Find(s.origin(u.checks[0].Index), region)
	if step.Outcome.Failed() {
		return region.Start
	}
	base := s.Output.LineAt(s.lines[0].Start)
	first, last := s.Output.LineAt(step.Match.Start)-base, s.Output.LineAt(step.Match.End)-base
	s.consider(u, first, source.Span{Start: max(s.lines[first].Start, region.Start), End: s.lines[last].End})
	if u.group != 0 {
		return region.Start
	}
	return step.Match.End
}

// consider makes a span of a line a candidate, unless it is one.
func (s *search) consider(u *unit, line int, within source.Span) bool {
	if slices.ContainsFunc(u.candidates, func(c *candidate) bool { return c.within == within }) {
		return false
	}
	c := s.fitTo(u, line, within)
	if s.admits != nil {
		c.quality, c.doubt = max(c.quality, 0.5), 0
		if !s.admits(u, c) {
			c.quality = -1
		}
	}
	u.candidates = append(u.candidates, c)
	return true
}

func (s *search) fitTo(u *unit, line int, within source.Span) *candidate {
	text := s.Output.Text
	c := &candidate{line: line, within: within, match: within}
	if u.kind() == syntax.Empty {
		c.quality = -1
		if s.Output.Lines[s.Output.LineAt(within.Start)].Len() == 0 {
			c.quality, c.exact = 1, true
		}
		return c
	}
	found := s.fitter.fit(u.items, text, within)
	if found == nil {
		c.quality, c.exact = 1, s.probe.Find(s.origin(u.checks[0].Index), within).Outcome.Found()
		if !c.exact {
			c.quality = leastScore
		}
		return c
	}
	c.match = source.Span{Start: found.spans[0].Start, End: found.spans[len(u.items)-1].End}
	c.quality, c.exact = min(max(float64(found.score)/float64(max(u.worth, 1)), 0), 1), true
	for i, span := range found.spans {
		wrong := found.differs[i] && (u.items[i].kind != use || span.Len() == 0)
		c.exact = c.exact && !wrong && (i == 0 || span.Start == found.spans[i-1].End)
	}
	if c.exact {
		c.quality = max(c.quality, 0.75)
	}
	whole := s.lines[line].In(text)
	op := Op(whole).In(whole)
	c.sameOp = len(u.op) > 0 && opKey(op) == opKey(u.op) && !found.differs[u.opItem]
	if c.sameOp {
		c.quality = max(c.quality, 0.2)
	}
	if len(u.op) > 0 && found.differs[u.opItem] {
		c.doubt = s.doubt(u.op, op)
	}
	if len(u.op) == 0 && len(u.slots) == 0 && !c.exact {
		c.doubt = 2 * otherOpCost
	}
	// An op with several results takes the place of several ops, and of no one of them.
	if c.doubt > 0 && countsResults(whole) && !countsResults(u.checks[0].Pattern.In(s.File.Text)) {
		c.quality = -1
	}
	if !c.exact && isLabel(u.checks[0].Pattern.In(s.File.Text)) && !startsWithLabel(whole) {
		c.quality = -1
	}
	for _, slot := range u.slots {
		c.values = append(c.values, valueKey(found.spans[slot].In(text)))
	}
	return c
}

// doubt weighs against putting a check on a line with another op. That is likely only
// if the block has too few lines with the one op, and too few checks for the other.
func (s *search) doubt(wanted, found []byte) float64 {
	doubt := otherOpCost
	if s.spare[opKey(wanted)] >= 0 {
		doubt += otherOpCost
	}
	if s.spare[opKey(found)] <= 0 {
		doubt += otherOpCost
	}
	return doubt
}

func opKey(op []byte) string { return string(nameOfOp(op).In(op)) }

// widen adds the lines next to those of each unit's neighbours, and those that mention its variables' values.
func (s *search) widen() (added bool) {
	for i, u := range s.units {
		if u.pinned || s.ctx.Err() != nil {
			continue
		}
		o := s.outlineOf(u)
		var lines []int
		if i > 0 && s.units[i-1].placed != nil {
			before := s.units[i-1].placed
			lines = append(lines, before.line+1)
			rest := source.Span{Start: before.match.End, End: s.lines[before.line].End}
			if rest.Len() > 0 && u.kind() != syntax.Next && s.overlap(u, &o, before.line) >= 50 {
				added = s.consider(u, before.line, rest) || added
			}
		}
		if i+1 < len(s.units) && s.units[i+1].placed != nil {
			lines = append(lines, s.units[i+1].placed.line-1)
		}
		lines = append(lines, s.linesOfValues(u, &o)...)
		for _, line := range lines {
			if 0 <= line && line < len(s.lines) {
				added = s.consider(u, line, s.lines[line]) || added
			}
		}
	}
	return added
}

// linesOfValues returns the lines that mention most of the values which other units give a unit's variables.
func (s *search) linesOfValues(u *unit, o *outline) []int {
	u.vote(-1)
	defer u.vote(1)
	var lines []int
	ranks := map[int]int32{}
	for _, slot := range u.slots {
		mentions := s.mentions[u.items[slot].variable.favourite()]
		if len(mentions) > commonName {
			continue
		}
		for _, line := range mentions {
			if ranks[line] == 0 {
				lines, ranks[line] = append(lines, line), s.overlap(u, o, line)
			}
			ranks[line] += 30
		}
	}
	slices.SortStableFunc(lines, func(a, b int) int { return cmp.Compare(ranks[b], ranks[a]) })
	return lines[:min(len(lines), 3)]
}
