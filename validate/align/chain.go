package align

import (
	"litscope/filecheck/syntax"
)

// A link is the end of a chain of candidates that follow each other in the output.
type link struct {
	*candidate
	unit     int
	total    float64
	previous *link
}

func (l *link) sum() float64 {
	if l == nil {
		return 0
	}
	return l.total
}

// bestLinks is a Fenwick tree that knows the best link before each line.
type bestLinks []*link

func (t bestLinks) add(l *link) {
	for i := l.line + 1; i < len(t); i += i & -i {
		if l.total > t[i].sum() {
			t[i] = l
		}
	}
}

func (t bestLinks) before(line int) (best *link) {
	for i := line; i > 0; i -= i & -i {
		if t[i].sum() > best.sum() {
			best = t[i]
		}
	}
	return best
}

// chain returns, for each unit, its candidate in the best chain, or nil.
func (s *search) chain(units []*unit, candidates func(*unit) []*candidate, gain func(*unit, *candidate) float64) []*candidate {
	const lateness = 1e-7 // as FileCheck does, take the first of equal lines
	tree := make(bestLinks, len(s.lines)+1)
	onLine := make([][]*link, len(s.lines))
	var above, links []*link
	head := 0 // of the run of -NEXT that the current unit is in
	parting := func(before *link, i int, c *candidate) float64 {
		switch {
		case before == nil || before.unit < head || head == i:
			return 0
		case before.unit+1 == i && before.line+1 == c.line:
			return -adjacentBonus
		}
		return s.costToPart(units[i], before.match.End, c, i-before.unit-1)
	}
	for i, u := range units {
		above, links = links, above[:0]
		if !isNext(u.kind()) {
			head = i
		}
		for _, c := range candidates(u) {
			best := &link{candidate: c, unit: i, previous: tree.before(c.line)}
			best.total = best.previous.sum() - parting(best.previous, i, c)
			for _, other := range onLine[c.line][max(len(onLine[c.line])-8, 0):] {
				if other.match.End <= c.match.Start && min(c.quality, other.quality) >= sharedLine && other.total > best.total {
					best.previous, best.total = other, other.total
				}
			}
			for _, other := range above {
				total := other.total - parting(other, i, c)
				if other.line < c.line && total > best.total {
					best.previous, best.total = other, total
				}
			}
			best.total += gain(u, c) - lateness*float64(c.line)
			if c.quality >= 0 {
				links = append(links, best)
			}
		}
		for _, l := range links {
			tree.add(l)
			onLine[l.line] = append(onLine[l.line], l)
		}
	}
	chained := make([]*candidate, len(units))
	for l := tree.before(len(s.lines)); l != nil; l = l.previous {
		chained[l.unit] = l.candidate
	}
	return chained
}

func isNext(kind syntax.Kind) bool { return kind == syntax.Next || kind == syntax.Empty }
