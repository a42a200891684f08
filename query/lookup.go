package query

import (
	"cmp"
	"context"
	"slices"

	"litscope/store"
)

// A lookup reads the index for some folders. The index is of the whole corpus, so for a small
// folder a look-up can cost more than reading its files. It gives up once it has cost that much.
type lookup struct {
	ctx     context.Context
	index   *store.Index
	scope   store.Scope
	trimmed store.Scope // the same memory, less its empty end
	weight  int64       // of the scope's files

	patience int64 // what is left to spend
	held     int   // the postings of the leaves before
	sites    siteSet

	confined   bool // to the files that can still match, which have few of a term's postings
	hasOutputs bool // some test's output is kept
}

// Costs, in about nanoseconds of waiting.
const (
	postingCost = 5
	termCost    = 100
	trifle      = 200_000
	// These are for each byte of the files' weight.
	searchCost = 1 // to find a fixed text, or a pattern that holds one
	parseCost  = 5 // to find symbols, or to try any other pattern on each word
)

// begin starts a look-up that stands in for work on the files, at a cost for each byte.
func (l *lookup) begin(cost int64) { l.patience = trifle + cost*l.weight }

// confine narrows the lookup to some files. If they are few, it then gives up sooner.
func (l *lookup) confine(files store.Scope) error {
	const few = 1000
	l.scope, l.trimmed, l.confined = files, files.Trimmed(), true
	ids := files.IDs()
	if len(ids) > few {
		return nil
	}
	l.weight = 0
	err := l.index.Files(ids, func(file store.File) { l.weight += store.Weight(file.File) })
	l.patience = min(l.patience, trifle+parseCost*l.weight)
	return err
}

func (l *lookup) gaveUp() bool { return l.patience < 0 }

// terms calls visit with the terms that a pattern picks, until it returns false or the lookup gives up.
func (l *lookup) terms(kind store.Kind, pattern namePattern, visit func(*store.Term) bool) error {
	visited := 0
	err := l.index.Terms(store.Names{Kind: kind, Prefix: pattern.prefix, Whole: pattern.whole}, func(term *store.Term) bool {
		visited, l.patience = visited+1, l.patience-termCost
		if l.gaveUp() || visited%1024 == 0 && l.ctx.Err() != nil {
			return false
		}
		if !pattern.match(term.Name) {
			return true
		}
		return visit(term)
	})
	return cmp.Or(err, context.Cause(l.ctx))
}

// affords pays for reading all of a term's postings.
func (l *lookup) affords(term *store.Term) bool {
	l.patience -= postingCost * int64(term.Count)
	return !l.gaveUp()
}

// maxPostings bounds the memory of a query. A term for which too few are left is looked for in the files.
const maxPostings = 6 << 20

// postings gathers those of the terms that a pattern picks. If given, keep may change or refuse each.
func (l *lookup) postings(kind store.Kind, pattern namePattern, keep func(term []byte, p *store.Posting) bool) (n narrowing, err error) {
	room := max(maxPostings-l.held, 0) // a leaf of several look-ups can take more than was left
	err = l.terms(kind, pattern, func(term *store.Term) bool {
		if !l.affords(term) {
			return false
		}
		if !l.confined {
			n.postings = slices.Grow(n.postings, min(term.Count, room-len(n.postings)))
		}
		for posting := range term.Postings(l.trimmed) {
			if n.postings = append(n.postings, posting); keep != nil && !keep(term.Name, &n.postings[len(n.postings)-1]) {
				n.postings = n.postings[:len(n.postings)-1]
			} else if n.everywhere = len(n.postings) >= room; n.everywhere {
				return false
			}
		}
		return true
	})
	if n.everywhere || l.gaveUp() {
		return narrowing{everywhere: true}, err
	}
	return narrowing{postings: sortPostings(n.postings)}, err
}

// blocksWithAll returns the blocks that have a word for each pattern, or more.
func (l *lookup) blocksWithAll(words []namePattern, cost int64) (narrowing, error) {
	const fewEnough = 8 // reading so few blocks costs less than another look-up
	n := narrowing{everywhere: true}
	words = slices.Clone(words)
	slices.SortStableFunc(words, func(a, b namePattern) int { return len(b.prefix) - len(a.prefix) }) // longer is mostly rarer
	for _, word := range words {
		l.begin(cost)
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
