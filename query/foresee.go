package query

import "slices"

// foresee applies what is known of a candidate before its file is opened: the filters,
// and the postings that are proof of a match. It leaves the file's postings in e.narrowings.
func (e *evaluator) foresee(c *candidate) (possible, certain bool) {
	for i, leaf := range e.leaves {
		e.narrowings[i], e.known[i] = narrowing{}, false
		if leaf.filter != nil {
			e.holds[i], e.known[i] = leaf.filter(c, nil)
		} else if c.indexed {
			e.narrowings[i] = c.narrowing(i)
			e.holds[i] = len(e.narrowings[i].postings) > 0
			e.known[i] = e.isProof(c, leaf, e.narrowings[i])
		}
	}
	leafCan := func(leaf int, wanted bool) bool { return !e.known[leaf] || e.holds[leaf] == wanted }
	possible = e.root.can(true, leafCan)
	return possible, possible && c.indexed && !e.root.can(false, leafCan)
}

// narrowing returns a leaf's postings in an indexed file.
func (c *candidate) narrowing(leaf int) narrowing {
	n := c.from.leaves[leaf].in(c.ID)
	if n.ifChecks != nil && !n.ifChecks.Has(c.ID) && !c.from.kept.has(c.Path) {
		n.postings = nil
	}
	return n
}

// isProof reports whether a leaf holds in a file exactly if it has postings there.
func (e *evaluator) isProof(c *candidate, l *leaf, n narrowing) bool {
	switch {
	case n.everywhere || l.inOutput() && c.from.kept.has(c.Path):
		return false
	case len(n.postings) == 0:
		return true
	case len(l.passes) > 0 && c.from.severalPipelines.Has(c.ID) && (!n.exact || !slices.ContainsFunc(n.postings, isOutsideChecks)):
		return false
	}
	return e.fileWide(l) && (n.exact || c.provesWord(l))
}

// provesWord reports whether each posting of a leaf in the file is a match. A letter
// beyond ASCII could join the word to another, which the index does not see.
func (c *candidate) provesWord(l *leaf) bool {
	text, isText := l.finder.(*textFinder)
	return isText && text.isIndexWord && l.sites == fileSites && c.from.nonASCII != nil && !c.from.nonASCII.Has(c.ID)
}
