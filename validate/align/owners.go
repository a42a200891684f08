package align

// A unit owns a line if it matches there alone, and in order with the other owners.
const (
	takeCost  = 1.0 // for a changed check on a line that another owns
	leaveCost = 0.6 // for an owner on a line that it does not match
)

// favourOwners keeps a check that still holds on its line. Else one whose
// output is gone would take that line, and push its neighbour onto another.
func (s *search) favourOwners(units []*unit) {
	owned := s.chain(units, (*unit).onlyMatch, gain)
	isOwned := map[int]bool{}
	for _, c := range owned {
		if c != nil {
			isOwned[c.line] = true
		}
	}
	for i, u := range units {
		for _, c := range u.candidates {
			switch {
			case c.exact && !c.conflicts || owned[i] != nil && owned[i].line == c.line:
			case isOwned[c.line]:
				c.agreement -= takeCost
			case owned[i] != nil && !c.isWanted:
				c.agreement -= leaveCost
			}
		}
	}
}

// onlyMatch returns the exact candidates of a unit that names an op, if those whose values agree are on one line.
func (u *unit) onlyMatch() (exact []*candidate) {
	for _, c := range u.candidates {
		if !c.exact || c.conflicts {
			continue
		}
		if len(u.op) == 0 || len(exact) > 0 && exact[0].line != c.line {
			return nil
		}
		exact = append(exact, c)
	}
	return exact
}
