package query

import (
	"cmp"
	"slices"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/store"
)

func anyOp() *symbolFinder {
	f := &symbolFinder{}
	f.kinds[symbol.Op] = &symbolPattern{name: namePattern{match: func([]byte) bool { return true }}}
	return f
}

// each yields the kinds of term that a want takes, with the kind of symbol that they are about.
func (w *want) each(yield func(store.Kind, symbol.Kind) bool) {
	for kind, pattern := range w.kinds {
		if pattern != nil && !yield(cmp.Or(w.link, indexer.TermKind(symbol.Kind(kind))), symbol.Kind(kind)) {
			return
		}
	}
}

// tabled returns a posting's detail as a graph has it.
func (w *want) tabled(kind symbol.Kind, term []byte, detail uint32) uint32 {
	if w.link != 0 && w.link != indexer.Functions {
		return detail
	}
	name, _ := indexer.SplitTerm(term)
	return indexer.Unpack(detail, kind, name).Pack(kind, nil)
}

func (f *opFinder) newGraph() *graph {
	return &graph{table: make([][]store.Posting, len(f.wants)), sets: make([]keySet, f.sets)}
}

// narrow answers from the index if it can, and else names the files to parse.
func (f *opFinder) narrow(whole *lookup) (narrowing, error) {
	l := *whole
	g := f.newGraph()
	n, err := f.fill(g, &l)
	if err != nil {
		return n, err
	}
	subjects := &g.table[f.ops.rows[0]]
	*subjects = slices.DeleteFunc(*subjects, func(p store.Posting) bool {
		facts := indexer.Unpack(p.Detail, symbol.Op, nil)
		return !l.scope.Has(p.File) || !l.sites.has(facts.Place, facts.Negated, facts.Role) || n.ifChecks != nil && facts.Place != corpus.InInput
	})
	if n.wholeFiles {
		n.postings = *subjects
		return n, nil
	}
	n.postings, n.exact = g.members(&f.ops), true
	for i := range n.postings {
		n.postings[i].Detail = packHit(symbol.Op, indexer.Unpack(n.postings[i].Detail, symbol.Op, nil))
	}
	return n, nil
}

// fill looks the rarest row up first, and each other only in the files that can still match, to which it narrows
// the lookup. It stops, and asks for whole files, once parsing those costs less than going on.
func (f *opFinder) fill(g *graph, l *lookup) (n narrowing, err error) {
	l.begin(parseCost)
	rows, sizes, err := f.lookupOrder(l)
	n.wholeFiles = f.parses
	for _, row := range rows {
		w := &f.wants[row]
		if err != nil || f.parses && w.need == optional {
			break
		}
		found := narrowing{everywhere: true}
		if postingCost*int64(sizes[row]) <= l.patience {
			found, err = w.lookUp(l)
		}
		if found.everywhere {
			return f.giveUp(g, l, n), err
		}
		g.table[row], l.held = found.postings, l.held+len(found.postings)
		switch {
		case w.need == required:
			err = cmp.Or(err, l.confine(l.filesOf(found)))
		case w.need == requiredByChecks && n.ifChecks == nil:
			n.ifChecks = l.filesOf(found)
		case w.need == requiredByChecks:
			n.ifChecks.Intersect(l.filesOf(found))
		}
	}
	return n, err
}

// giveUp leaves all the files in scope to be parsed, with a posting to stand for each if the ops are not known yet.
func (f *opFinder) giveUp(g *graph, l *lookup, n narrowing) narrowing {
	subjects := &g.table[f.ops.rows[0]]
	if len(*subjects) == 0 {
		for _, file := range l.scope.IDs() {
			*subjects = append(*subjects, store.Posting{File: file})
		}
		l.sites = allSites
	}
	n.wholeFiles = true
	return n
}

// lookupOrder returns the rows by need, and the required ones by their sizes in the index.
func (f *opFinder) lookupOrder(l *lookup) (rows, sizes []int, err error) {
	sizes = make([]int, len(f.wants))
	for row := range f.wants {
		rows = append(rows, row)
		w := &f.wants[row]
		for termKind, kind := range w.each {
			if w.need != required {
				break
			}
			err = cmp.Or(err, l.terms(termKind, w.kinds[kind].terms(kind), func(term *store.Term) bool {
				sizes[row] += term.Count
				return true
			}))
		}
	}
	urgency := [...]int{required: 0, requiredByChecks: 1, optional: 2}
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Or(urgency[f.wants[a].need]-urgency[f.wants[b].need], sizes[a]-sizes[b])
	})
	return rows, sizes, err
}

func (w *want) lookUp(l *lookup) (all narrowing, err error) {
	for termKind, kind := range w.each {
		if len(l.trimmed) == 0 {
			break
		}
		found, err := l.postings(termKind, w.kinds[kind].terms(kind), func(term []byte, p *store.Posting) bool {
			p.Detail = w.tabled(kind, term, p.Detail)
			return w.need != requiredByChecks || w.kinds[symbol.Op] == nil || indexer.Unpack(p.Detail, kind, nil).Place == corpus.InCheck
		})
		if err != nil {
			return all, err
		}
		all = all.union(found)
	}
	return all, nil
}

func (f *opFinder) find(d *document, n narrowing, hits []Hit) []Hit {
	if d.trusted && n.exact {
		return appendPosted(hits, n.postings)
	}
	if slices.ContainsFunc(f.wants, func(w want) bool { return w.need == required && !w.mayBeIn(d.text) }) {
		return hits
	}
	for _, p := range f.parse(d).members(&f.ops) {
		p.Detail = packHit(symbol.Op, indexer.Unpack(p.Detail, symbol.Op, nil))
		hits = append(hits, unpackHit(p))
	}
	return hits
}

// parse fills a table with what the index would have of a document. It is valid until the document's next.
func (f *opFinder) parse(d *document) *graph {
	g := f.newGraph()
	var byKind [256][]int
	for row := range f.wants {
		for termKind := range f.wants[row].each {
			byKind[termKind] = append(byKind[termKind], row)
		}
	}
	d.poster.WithFunctions = f.withFunctions
	d.poster.Post = func(termKind store.Kind, term []byte, at, detail uint32) {
		for _, row := range byKind[termKind] {
			w, kind := &f.wants[row], symbol.Op
			if w.link == 0 {
				kind = symbol.Kind(termKind - store.FirstSymbolKind)
			}
			if w.kinds[kind].matches(indexer.SplitTerm(term)) {
				g.table[row] = append(g.table[row], store.Posting{At: at, Detail: w.tabled(kind, term, detail)})
			}
		}
	}
	g.document = d
	g.input, g.checks = d.poster.Scan(d.asTest())
	for row := range g.table {
		g.table[row] = sortPostings(g.table[row])
	}
	return g
}
