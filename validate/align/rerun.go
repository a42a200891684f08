package align

import (
	"math"
	"slices"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A rerun places a block's units as FileCheck would, and takes the search's place only for one that fails.
// The search goes by words, so it can miss the line of a pattern that has few, such as a lone variable.
type rerun struct {
	*search
	cursor  int           // where the next match may start
	claimed []source.Span // by the current group of -DAG
	group   int
	drops   bool           // a unit that fails is gone, since its place may be that of one that holds
	isMoved map[*unit]bool // by the search, so that its place says nothing of the next unit's
}

// settleBest settles a block by a rerun if that spares some check an edit at no cost, and else by its search.
func (s *search) settleBest() {
	reset := s.snapshot()
	s.settleUnits(func(*unit) {})
	searched := s.edits()
	reset()
	s.settleUnits((&rerun{search: s, cursor: s.lines[0].Start, isMoved: s.moved()}).place)
	if isLess(s.edits(), searched) && !s.sharesOutput() {
		return
	}
	reset()
	s.settleUnits((&rerun{search: s, cursor: s.lines[0].Start, drops: true}).place)
	if losesNoMore(s.edits(), searched) && !s.sharesOutput() {
		return
	}
	reset()
	s.settleUnits(func(*unit) {})
}

// snapshot returns a function that undoes the settling of the units.
func (s *search) snapshot() (reset func()) {
	places, checks := map[*unit]*candidate{}, map[*Check]Check{}
	values, tooLong := map[string]*filecheck.Capture{}, s.tooLong
	for _, u := range s.units {
		places[u] = u.placed
		for _, check := range u.checks {
			checks[check] = *check
		}
		for _, slot := range u.slots {
			name := u.items[slot].variable.name
			values[name] = s.probe.Values[name]
		}
	}
	return func() {
		s.tooLong = tooLong
		for _, u := range s.units {
			u.moveTo(places[u])
		}
		for check, was := range checks {
			*check = was
		}
		for name, value := range values {
			s.probe.Values[name] = value
			if value == nil {
				delete(s.probe.Values, name)
			}
		}
	}
}

func (u *unit) moveTo(place *candidate) {
	if place == u.placed {
		return
	}
	u.vote(-1)
	u.placed = place
	u.vote(1)
}

// lost is the count of edits for a check that is gone.
const lost = math.MaxInt

// edits counts, for each settled check, what must change for it to hold.
func (s *search) edits() (counts []int) {
	above := -1 // the line of the last check that has one
	for _, u := range s.units {
		for _, check := range u.checks {
			if check.Fate == Gone {
				counts = append(counts, lost)
				continue
			}
			count := 0
			if check.Moved || isNext(check.Kind) && s.Output.LineAt(check.Match.Start) != above+1 {
				count++
			}
			if check.Fate == Differs {
				count += 1 + check.differences()
			}
			counts, above = append(counts, count), s.Output.LineAt(check.Match.End)
		}
	}
	return counts
}

func (c *Check) differences() (count int) {
	for _, piece := range c.Pieces {
		if piece.Differs {
			count++
		}
	}
	return count
}

// isLess reports whether some count is lower than its fellow, and none is higher.
func isLess(counts, others []int) bool {
	for i := range counts {
		if counts[i] > others[i] {
			return false
		}
	}
	return !slices.Equal(counts, others)
}

// losesNoMore reports whether fewer checks need edits than by some other counts, none of them newly, and no more are gone.
func losesNoMore(counts, others []int) bool {
	spared, gone := 0, 0
	for i := range counts {
		if counts[i] > 0 && others[i] == 0 {
			return false
		}
		if counts[i] == 0 && others[i] > 0 {
			spared++
		}
		if counts[i] == lost {
			gone++
		}
		if others[i] == lost {
			gone--
		}
	}
	return spared > 0 && gone <= 0
}

// sharesOutput reports whether two units have been given the same text.
func (s *search) sharesOutput() bool {
	var matches []source.Span
	for _, u := range s.units {
		if u.checks[0].Placed() {
			matches = append(matches, u.checks[0].Match)
		}
	}
	slices.SortFunc(matches, func(a, b source.Span) int { return a.Start - b.Start })
	for i := 1; i < len(matches); i++ {
		if matches[i].Start < matches[i-1].End {
			return true
		}
	}
	return false
}

// place moves a unit to its real match, if it has one.
func (r *rerun) place(u *unit) {
	if u.group == 0 || u.group != r.group {
		for _, match := range r.claimed {
			r.cursor = max(r.cursor, match.End)
		}
		r.claimed = nil
	}
	r.group = u.group
	match, found := r.find(u)
	if !found && r.drops && !u.isFixed() {
		u.moveTo(nil)
	}
	if found {
		u.moveTo(r.candidateAt(u, match))
	}
	if !found && u.placed != nil && !r.isMoved[u] {
		match = u.placed.match
	}
	r.claimed = append(r.claimed, match)
}

// isFixed reports whether a rerun leaves a unit where it is.
func (u *unit) isFixed() bool {
	return u.pinned || u.kind() == syntax.Empty || u.kind() == syntax.Label
}

// find returns the text that FileCheck would give a unit.
func (r *rerun) find(u *unit) (match source.Span, found bool) {
	region := source.Span{Start: r.cursor, End: r.lines[len(r.lines)-1].End}
	if u.isFixed() {
		return match, false
	}
	if u.kind() == syntax.Next {
		line := r.Output.Lines[min(r.Output.LineAt(r.cursor)+1, len(r.Output.Lines)-1)]
		region = source.Span{Start: max(line.Start, region.Start), End: min(line.End, region.End)}
	}
	for region.Len() > 0 {
		step := r.probe.Find(r.origin(u.checks[0].Index), region)
		if step.Outcome.Failed() {
			break
		}
		taken := slices.IndexFunc(r.claimed, func(other source.Span) bool { return other.Start < step.Match.End && step.Match.Start < other.End })
		if taken < 0 {
			return r.finish(u, step.Match)
		}
		region.Start = r.claimed[taken].End
	}
	return match, false
}

// finish extends the match of a unit's first directive over each -SAME. A match in a later function is one by chance.
func (r *rerun) finish(u *unit, first source.Span) (match source.Span, found bool) {
	if u.placed != nil && r.opensFunction(source.Span{Start: max(r.cursor, u.placed.match.End), End: first.Start}) {
		return match, false
	}
	r.learnValues(u)
	steps := r.matchAll(u, r.toLineEnd(first))
	if steps == nil {
		return match, false
	}
	return source.Span{Start: first.Start, End: steps[len(steps)-1].Match.End}, true
}

func (r *rerun) toLineEnd(match source.Span) source.Span {
	end := r.Output.Lines[r.Output.LineAt(match.End)].End
	return source.Span{Start: match.Start, End: min(end, r.lines[len(r.lines)-1].End)}
}

// candidateAt returns a place for a real match.
func (r *rerun) candidateAt(u *unit, match source.Span) *candidate {
	line := r.Output.LineAt(match.Start) - r.Output.LineAt(r.lines[0].Start)
	if u.placed != nil && u.placed.match == match {
		return u.placed
	}
	c := r.fitTo(u, line, r.toLineEnd(match))
	c.match, c.quality = match, max(c.quality, sharedLine)
	return c
}
