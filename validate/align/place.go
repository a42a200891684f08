package align

import (
	"cmp"
	"math"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// The terms of a candidate's score, on the scale of its quality.
const (
	leastScore    = 0.35 // below it, a directive is rather gone
	exactBonus    = 0.3
	sameOpBonus   = 0.2
	otherOpCost   = 0.12
	adjacentBonus = 0.3 // for a -NEXT that is next
	chainBonus    = 0.15
	moveCost      = 0.3
	sharedLine    = 0.75 // the least quality on a line that another unit is on
)

func (c *candidate) score() float64 {
	score := c.quality + c.agreement - c.doubt
	if c.isWanted {
		score += max(c.doubt-otherOpCost, 0)
	}
	if c.exact {
		score += exactBonus
	}
	if c.sameOp {
		score += sameOpBonus
	}
	return score
}

// maxRounds bounds how often captures are weighed again.
const maxRounds = 6

// place runs searches until they are steady. A capture may be used in a later block, so all take each round together.
func (a *aligner) place(searches []*search) {
	changed := true
	for round := 0; changed && round < maxRounds && a.ctx.Err() == nil; round++ {
		changed = false
		for _, s := range searches {
			changed = s.improve() || changed
		}
	}
}

// improve places all units anew, and reports whether another round may differ.
func (s *search) improve() (changed bool) {
	if s.rounds > 0 {
		changed = s.widen()
	}
	s.rounds++
	for i, u := range s.units {
		u.vote(-1)
		for _, c := range u.candidates {
			s.weigh(u, c)
			c.agreement -= s.costToStray(i, c)
		}
		u.vote(1)
	}
	units := s.inOutputOrder()
	s.favourOwners(units)
	chained := s.chain(units, func(u *unit) []*candidate { return u.candidates }, gain)
	for i, place := range s.assign(units, chained) {
		u := units[i]
		changed = changed || place != u.placed
		u.vote(-1)
		u.placed = place
		u.vote(1)
	}
	return changed
}

// isLoose reports whether neither order nor a variable says where a unit belongs.
func (u *unit) isLoose() bool { return u.group != 0 && len(u.slots) == 0 }

// costToStray keeps a loose unit that has changed near the lines of the checks beside it.
func (s *search) costToStray(i int, c *candidate) float64 {
	const near, perLine, most = 5, 0.01, 0.25
	u := s.units[i]
	if !u.isLoose() || c.exact {
		return 0
	}
	var distances []int
	for _, other := range s.units[max(i-1, 0):min(i+2, len(s.units))] {
		if other != u && other.group == u.group && other.isSurelyPlaced() {
			distances = append(distances, max(other.placed.line-c.line, c.line-other.placed.line))
		}
	}
	if len(distances) == 0 {
		return 0
	}
	return min(perLine*float64(max(slices.Min(distances)-near, 0)), most)
}

// isSurelyPlaced reports whether a unit has a place, and matches on no other line.
func (u *unit) isSurelyPlaced() bool {
	return u.placed != nil && !slices.ContainsFunc(u.candidates, func(c *candidate) bool { return c.exact && c.line != u.placed.line })
}

// gain makes a short pattern, which matches by chance, count for less than a long one.
func gain(u *unit, c *candidate) float64 {
	if u.pinned {
		return 100
	}
	if u.kind() == syntax.Label {
		return 5 * (c.score() - leastScore)
	}
	return (c.score() - leastScore) * (0.5 + 0.5*min(float64(u.worth)/150, 1))
}

// inOutputOrder returns the units with each run of -DAG sorted by where they are placed.
func (s *search) inOutputOrder() []*unit {
	units := slices.Clone(s.units)
	starts := make(map[*unit]int, len(units))
	start := 0
	for _, u := range units {
		if u.placed != nil {
			start = u.placed.match.Start
		}
		starts[u] = start
	}
	for first, end := 0, 0; first < len(units); first = end {
		for end = first + 1; end < len(units) && units[first].group != 0 && units[end].group == units[first].group; {
			end++
		}
		slices.SortStableFunc(units[first:end], func(a, b *unit) int { return starts[a] - starts[b] })
	}
	return units
}

// assign gives each unit its best place that is free. That is the chain's, unless one out of order is far better.
func (s *search) assign(units []*unit, chained []*candidate) []*candidate {
	type claim struct {
		*candidate
		unit     int
		strength float64
	}
	var claims []claim
	floors, ceilings := bounds(units, chained)
	for i, u := range units {
		for _, c := range u.candidates {
			strength := c.score()
			switch {
			case u.pinned:
				strength = math.Inf(1)
			case c == chained[i]:
				strength = max(strength+chainBonus, leastScore) + adjacency(units, chained, i)
			case c.match.Start < floors[i] || c.match.End > ceilings[i]:
				strength -= s.costToMove(u, c)
				if c.conflicts {
					strength -= 0.05 * float64(s.linesOutside(c, floors[i], ceilings[i]))
				}
				if s.leavesFunction(c, floors[i], ceilings[i]) {
					continue
				}
			case u.isLoose() && chained[i] != nil && strength > chained[i].score():
				strength += chainBonus // among -DAG, one order is as good as another
			default:
				strength -= s.costToPart(u, floors[i], c, 0)
			}
			if strength >= leastScore && c.quality >= 0 {
				claims = append(claims, claim{c, i, strength})
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(b.strength, a.strength), a.unit-b.unit, a.match.Start-b.match.Start)
	})
	places := make([]*candidate, len(units))
	onLine := make([][]*candidate, len(s.lines))
	for _, c := range claims {
		clashes := func(other *candidate) bool {
			return other.match.Start < c.match.End && c.match.Start < other.match.End || other.match == c.match || min(c.quality, other.quality) < sharedLine
		}
		if places[c.unit] == nil && !slices.ContainsFunc(onLine[c.line], clashes) {
			places[c.unit], onLine[c.line] = c.candidate, append(onLine[c.line], c.candidate)
		}
	}
	return places
}

// adjacency is the bonus of a unit in the chain that a -NEXT ties to a neighbour.
func adjacency(units []*unit, chained []*candidate, i int) float64 {
	for next := max(i, 1); next <= i+1 && next < len(units); next++ {
		if isNext(units[next].kind()) && chained[next-1] != nil && chained[next] != nil && chained[next-1].line+1 == chained[next].line {
			return adjacentBonus / 2
		}
	}
	return 0
}

// bounds returns the offsets between which each unit is in order with the chain.
func bounds(units []*unit, chained []*candidate) (floors, ceilings []int) {
	floors, ceilings = make([]int, len(units)), make([]int, len(units))
	apart := func(i, j int) bool { return units[i].group == 0 || units[i].group != units[j].group }
	passed := 0
	for i := range units {
		floors[i] = passed
		if i > 0 && !apart(i, i-1) {
			floors[i] = floors[i-1]
		}
		if chained[i] != nil {
			passed = chained[i].match.End
		}
	}
	passed = math.MaxInt
	for i := len(units) - 1; i >= 0; i-- {
		ceilings[i] = passed
		if i+1 < len(units) && !apart(i, i+1) {
			ceilings[i] = ceilings[i+1]
		}
		if chained[i] != nil {
			passed = chained[i].match.Start
		}
	}
	return floors, ceilings
}

func (s *search) linesOutside(c *candidate, floor, ceiling int) int {
	line := s.Output.LineAt(c.match.Start)
	return max(s.Output.LineAt(floor)-line, line-s.Output.LineAt(ceiling))
}

// leavesFunction reports whether the start of another function lies between a candidate and the bounds of its unit.
func (s *search) leavesFunction(c *candidate, floor, ceiling int) bool {
	between := source.Span{Start: c.match.End, End: floor}
	if c.match.End > ceiling {
		between = source.Span{Start: ceiling, End: c.match.Start}
	}
	return s.opensFunction(between)
}

func (s *search) opensFunction(span source.Span) bool {
	first, _ := slices.BinarySearch(s.functions, span.Start)
	return first < len(s.functions) && s.functions[first] < span.End
}

// costToMove is higher the less there is to show that a line out of order is the very one meant.
func (s *search) costToMove(u *unit, to *candidate) float64 {
	rivalled := slices.ContainsFunc(u.candidates, func(c *candidate) bool { return c.line != to.line && c.score() >= to.score() })
	switch {
	case len(u.op) == 0 && len(u.slots) == 0 && u.worth < 2*wordWeight:
		return math.Inf(1)
	case (!to.exact || to.conflicts) && (!to.isWanted || to.conflicts && isNext(u.kind())) && (!to.sameOp || s.spare[opKey(u.op)] != 0):
		return 3 * moveCost
	case !to.exact && !to.sameOp:
		return 2 * moveCost
	case rivalled && to.agreement <= 0:
		return 1.5 * moveCost
	}
	return moveCost
}

// costToPart is the cost of the lines that would come between a -NEXT and the check before it, beyond those of some lost checks.
func (s *search) costToPart(u *unit, above int, c *candidate, lost int) float64 {
	if !isNext(u.kind()) {
		return 0
	}
	lines := s.Output.LineAt(c.match.Start) - s.Output.LineAt(above) - 1 - lost
	if lines > 2 && s.opensFunction(source.Span{Start: above, End: s.lines[c.line].Start}) {
		return 2
	}
	first, _ := slices.BinarySearch(s.labels, above)
	end, _ := slices.BinarySearch(s.labels, s.lines[c.line].Start)
	return min(0.05*float64(max(lines-1, 0)), 0.8) + 0.4*float64(min(max(end-first-lost-1, 0), 3))
}

// moved returns the fewest placed units without which the rest are in order.
func (s *search) moved() map[*unit]bool {
	units := slices.DeleteFunc(s.inOutputOrder(), func(u *unit) bool { return u.placed == nil })
	stays := func(u *unit, _ *candidate) float64 {
		if u.pinned {
			return math.MaxInt32
		}
		return 10 // far more than it costs to part a run
	}
	moved := map[*unit]bool{}
	for i, c := range s.chain(units, func(u *unit) []*candidate { return []*candidate{u.placed} }, stays) {
		moved[units[i]] = c == nil
	}
	return moved
}
