package query

// foresee applies what is known of a candidate before its file is opened: the filters,
// and the postings that are proof of a match. It leaves the file's postings in e.narrowings.
func (e *evaluator) foresee(c *candidate) (possible, certain bool) {
	for i, leaf := range e.leaves {
		if e.narrowings[i] = (narrowing{}); leaf.filter != nil {
			e.holds[i], e.known[i] = leaf.filter(c, nil)
		} else if e.known[i] = c.indexed; c.indexed {
			n := c.from.leaves[i].in(c.ID)
			e.narrowings[i], e.holds[i] = n, len(n.postings) > 0
			e.known[i] = !n.everywhere && (!e.holds[i] || e.fileWide(leaf) && (n.exact || c.provesWord(leaf)))
		}
	}
	leafCan := func(leaf int, wanted bool) bool { return !e.known[leaf] || e.holds[leaf] == wanted }
	possible = e.root.can(true, leafCan)
	return possible, possible && c.indexed && !e.root.can(false, leafCan)
}

// provesWord reports whether each posting of a leaf in the file is a match. A letter
// beyond ASCII could join the word to another, which the index does not see.
func (c *candidate) provesWord(l *leaf) bool {
	text, isText := l.finder.(*textFinder)
	return isText && text.isIndexWord && l.places == anyPlace && c.from.nonASCII != nil && !c.from.nonASCII.Has(c.ID)
}
