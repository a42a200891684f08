package filecheck

import (
	"hash/maphash"
	"slices"
	"sort"

	"litscope/internal/source"
)

// A group is the text that a run of -DAG has taken.
type group struct {
	size   int
	extent source.Span // from the first claim to the end of the last
	pages  [][]claim   // in order; pages keep an insertion cheap

	// resume has, by the digest of a pattern, where its last search began. The same pattern would
	// discard the same matches on its way there, so many like -DAG cost no more than as many others.
	resume map[uint64]int
	seed   maphash.Seed
}

// A claim is the match of one -DAG.
type claim struct {
	source.Span
	reach int // the least start of a match that was discarded for it
}

const (
	pageSize  = 256
	longGroup = 8 // in a shorter one, a digest costs more than it saves
)

// unordered runs a -DAG, which takes the first match that no other of its group has touched.
func (m *matcher) unordered(origin Origin, region source.Span) bool {
	g, first := &m.group, len(m.steps)
	m.prepare(origin)
	var digest uint64
	resumes := g.size >= longGroup && !m.everyDiscard && !m.feedsItself()
	if resumes {
		if g.resume == nil {
			g.resume, g.seed = map[uint64]int{}, maphash.MakeSeed()
		}
		digest = m.pattern.Digest(g.seed)
		region.Start = max(region.Start, g.resume[digest])
	}
	for ; ; m.prepare(origin) {
		step := m.search(region)
		if step.Outcome.Failed() {
			m.keep(step)
			return false
		}
		if resumes {
			g.resume[digest] = region.Start
		}
		overlapped, taken := g.take(step.Match, m.file.Options.AllowDAGOverlap)
		if taken {
			if !m.everyDiscard {
				m.steps = m.steps[:first]
			}
			m.keep(step)
			return true
		}
		step.Outcome, step.Overlapped, region.Start = Discarded, overlapped, overlapped.End
		if m.keep(step); m.everyDiscard {
			m.retell(origin)
		} else {
			m.steps = m.steps[:min(len(m.steps), first+1)]
		}
	}
}

// take claims a match, or else returns the first claim that it overlaps.
func (g *group) take(match source.Span, mayOverlap bool) (overlapped source.Span, taken bool) {
	if g.size == 0 {
		g.extent, g.pages = match, make([][]claim, 1)
	}
	if !mayOverlap {
		endsLater := func(c claim) bool { return c.End > match.Start }
		number := sort.Search(len(g.pages)-1, func(i int) bool { return endsLater(g.pages[i][len(g.pages[i])-1]) })
		page := g.pages[number]
		at := sort.Search(len(page), func(i int) bool { return endsLater(page[i]) })
		if at < len(page) && page[at].Start < match.End {
			page[at].reach = min(page[at].reach, match.Start)
			return page[at].Span, false
		} else if at < len(page) && page[at].reach < match.End {
			g.resume, page[at].reach = nil, page[at].Start // a match that was discarded for that claim would now be for this one
		}
		page = slices.Insert(page, at, claim{match, match.Start})
		if g.pages[number] = page; len(page) == 2*pageSize {
			g.pages = slices.Replace(g.pages, number, number+1, page[:pageSize], slices.Clone(page[pageSize:]))
		}
	}
	g.size++
	g.extent = source.Span{Start: min(g.extent.Start, match.Start), End: max(g.extent.End, match.End)}
	return source.Span{}, true
}
