package align

import "litscope/filecheck/ere"

// A variable is one definition of a name, with the uses that it reaches.
type variable struct {
	name  string
	regex *ere.Regexp
	sigil byte   // with which its value starts, or 0
	fixed []byte // its value, if a flag or a block that holds gave it

	// votes weigh the values that its definition and its uses have met, where they are now placed.
	votes map[string]float64
	total float64
	users []*unit
}

// variable returns what a use of a name refers to.
func (a *aligner) variable(name string) *variable {
	v := a.variables[name]
	if v != nil {
		return v
	}
	v = &variable{name: name}
	capture := a.probe.Values[name]
	if capture != nil {
		v.fixed = capture.Value
		if len(v.fixed) > 0 && isSigil(v.fixed[0]) {
			v.sigil = v.fixed[0]
		}
		v.vote(valueKey(v.fixed), 100) // no number of uses changes it
	}
	a.variables[name] = v
	return v
}

func (v *variable) vote(value string, weight float64) {
	if v.votes == nil {
		v.votes = map[string]float64{}
	}
	v.votes[value] += weight
	v.total += weight
}

// favourite returns the value with the most votes, or "".
func (v *variable) favourite() (best string) {
	most := noVotes
	for value, votes := range v.votes {
		if votes > most || votes == most && value < best {
			best, most = value, votes
		}
	}
	return best
}

// noVotes is more than rounding leaves of votes that were taken back.
const noVotes = 0.01

// vote adds the evidence of a unit's place to its variables, or with a sign of -1 takes it back.
func (u *unit) vote(sign float64) {
	if u.placed == nil {
		return
	}
	for i, value := range u.placed.values {
		it, weight := &u.items[u.slots[i]], sign*max(u.placed.quality, 0.1)
		if it.kind == definition {
			weight *= 2
		}
		if value != "" {
			it.variable.vote(value, weight)
		}
	}
}

// What it is worth to agree with the other mentions of a variable. A definition loses little
// by disagreeing, since a new op may now stand between it and its uses.
const (
	usesAgree           = 0.4
	definitionAgrees    = 0.35
	definitionDisagrees = 0.1
	definitionIsDead    = 0.6 // its line has changed, and no other mentions the value
)

// weigh weighs a candidate's values by the votes, of which the unit's own must have been taken back.
func (s *search) weigh(u *unit, c *candidate) {
	c.conflicts = false
	var uses, definitions mean
	for i, value := range c.values {
		it := &u.items[u.slots[i]]
		// A constant with another value is another constant, unless the uses say that it has taken this one's place.
		isUnwanted := s.rounds > 1 && len(it.variable.users) > 0 && it.variable.votes[value] < noVotes
		if it.kind == definition && !c.exact && isUnwanted && opKey(u.op) == "constant" {
			definitions.add(-1)
			continue
		}
		if it.variable.total < noVotes {
			continue
		}
		share := it.variable.votes[value] / it.variable.total
		if it.kind == use {
			c.conflicts = c.conflicts || 3*share < 1
			uses.add(usesAgree * (min(3*share, 2) - 1))
			continue
		}
		loss := definitionDisagrees
		if !c.exact && len(s.mentions[value]) == 1 {
			loss = definitionIsDead
		}
		definitions.add(share*definitionAgrees - (1-share)*loss)
	}
	c.agreement, c.isWanted = uses.value()+definitions.value(), definitions.value() > 0
}

type mean struct{ sum, count float64 }

func (m *mean) add(x float64)  { m.sum, m.count = m.sum+x, m.count+1 }
func (m *mean) value() float64 { return m.sum / max(m.count, 1) }
