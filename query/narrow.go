package query

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"litscope/store"
)

// A finder finds one term: roughly in the index, then exactly in a file.
type finder interface {
	narrow(*lookup) (narrowing, error)
	// find appends the document's hits. The narrowing has only that file's postings.
	find(*document, narrowing, []Hit) []Hit
}

// A narrowing is where, in the indexed files, a term can be.
type narrowing struct {
	everywhere bool            // the index was of no help
	exact      bool            // the postings are the symbols themselves, and not blocks to read
	postings   []store.Posting // in order
}

// maxPostings bounds the memory of a query. A term for which too few are left is looked for in the files.
const maxPostings = 6 << 20

func comparePostings(a, b store.Posting) int {
	return cmp.Compare(uint64(a.File)<<32|uint64(a.At), uint64(b.File)<<32|uint64(b.At))
}

func (n narrowing) in(file store.FileID) narrowing {
	start := sort.Search(len(n.postings), func(i int) bool { return n.postings[i].File >= file })
	end := start
	for end < len(n.postings) && n.postings[end].File == file {
		end++
	}
	n.postings = n.postings[start:end]
	return n
}

func (n narrowing) union(other narrowing) narrowing {
	switch {
	case n.everywhere || other.everywhere:
		return narrowing{everywhere: true}
	case len(n.postings) == 0:
		n.postings = other.postings
	case len(other.postings) > 0:
		n.postings = sortPostings(append(n.postings, other.postings...))
	}
	return n
}

// intersect keeps the postings that other has too.
func (n narrowing) intersect(other narrowing) narrowing {
	if n.everywhere {
		return other
	} else if other.everywhere {
		return n
	}
	rest := other.postings
	n.postings = slices.DeleteFunc(n.postings, func(p store.Posting) bool {
		for len(rest) > 0 && comparePostings(rest[0], p) < 0 {
			rest = rest[1:]
		}
		return len(rest) == 0 || rest[0] != p
	})
	return n
}

// A lookup reads the index for one leaf, within one target.
type lookup struct {
	ctx    context.Context
	held   int // the postings of the leaves before
	index  *store.Index
	scope  store.Scope
	places placeSet
}

// postings gathers those of the terms that a pattern picks. If given, keep may change or refuse each.
func (l *lookup) postings(kind store.Kind, pattern namePattern, keep func(term []byte, p *store.Posting) bool) (n narrowing, err error) {
	visited, budget := 0, maxPostings-l.held
	err = l.index.Terms(store.Names{Kind: kind, Prefix: pattern.prefix, Whole: pattern.whole}, func(term *store.Term) bool {
		if visited++; !pattern.match(term.Name) {
			return visited%1024 != 0 || l.ctx.Err() == nil
		}
		n.postings = slices.Grow(n.postings, min(term.Count, budget-len(n.postings)))
		for posting := range term.Postings(l.scope) {
			if n.postings = append(n.postings, posting); keep != nil && !keep(term.Name, &n.postings[len(n.postings)-1]) {
				n.postings = n.postings[:len(n.postings)-1]
			} else if len(n.postings) >= budget {
				n = narrowing{everywhere: true}
				return false
			}
		}
		return true
	})
	n.postings = sortPostings(n.postings)
	return n, cmp.Or(err, context.Cause(l.ctx))
}

// blocksWithAll returns the blocks that have a word for each pattern.
func (l *lookup) blocksWithAll(words []namePattern) (narrowing, error) {
	const fewEnough = 8 // reading so few blocks costs less than another look-up
	n := narrowing{everywhere: true}
	words = slices.Clone(words)
	slices.SortStableFunc(words, func(a, b namePattern) int { return len(b.prefix) - len(a.prefix) }) // longer is mostly rarer
	for _, word := range words {
		found, err := l.postings(store.Word, word, nil)
		if err != nil {
			return n, err
		}
		if n = n.intersect(found); !n.everywhere && len(n.postings) <= fewEnough {
			break
		}
	}
	return n, nil
}

// marked returns the files that have a mark.
func (l *lookup) marked(mark string) (store.Scope, error) {
	n, err := l.postings(store.Mark, exactName(mark, false), nil)
	return l.filesOf(n), err
}

func (l *lookup) filesOf(n narrowing) store.Scope {
	if n.everywhere {
		return slices.Clone(l.scope)
	}
	files := make(store.Scope, len(l.scope))
	for _, posting := range n.postings {
		files.Add(posting.File)
	}
	return files
}

// possibleFiles returns the files in which the tree can hold.
func (l *lookup) possibleFiles(e *expr, leaves []narrowing) store.Scope {
	switch e.op {
	case opLeaf:
		return l.filesOf(leaves[e.leaf])
	case opOr:
		files := l.filesOf(narrowing{})
		for i := range e.operands {
			files.Union(l.possibleFiles(&e.operands[i], leaves))
		}
		return files
	}
	files := slices.Clone(l.scope)
	for i := 0; e.op == opAnd && i < len(e.operands); i++ {
		files.Intersect(l.possibleFiles(&e.operands[i], leaves))
	}
	return files
}
