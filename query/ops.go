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
	f := &symbolFinder{anyOp: true}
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
	if slices.ContainsFunc(f.wants, func(w want) bool { return w.need == requiredByChecks }) {
		l.sites &= sitesIn(corpus.InInput) // only an op of the input becomes another
	}
	g := f.newGraph()
	n, err := f.fill(g, &l)
	if err != nil {
		return n, err
	}
	subjects := &g.table[f.ops.rows[0]]
	*subjects = slices.DeleteFunc(*subjects, func(p store.Posting) bool { return !l.scope.Has(p.File) })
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
	steps, err := f.lookupOrder(l)
	left := 0
	for _, step := range steps {
		left += step.size
	}
	for _, step := range steps {
		w, size := &f.wants[step.row], step.size
		if step.need == optional { // these spare no file, so they pay only all together
			size = left
		}
		left -= step.size
		found := narrowing{everywhere: true}
		if err == nil && postingCost*int64(size) <= l.patience {
			found, err = w.lookUp(l)
		}
		if found.everywhere {
			return f.giveUp(g, l, n), err
		}
		if step.row == f.ops.rows[0] {
			found.postings = slices.DeleteFunc(found.postings, l.isOutOfSight)
		}
		g.table[step.row], l.held = found.postings, l.held+len(found.postings)
		switch {
		case step.need == required:
			err = l.confine(l.filesOf(found))
		case step.need == requiredByChecks && n.ifChecks == nil:
			n.ifChecks = l.filesOf(found)
		case step.need == requiredByChecks:
			n.ifChecks.Intersect(l.filesOf(found))
		}
	}
	if f.parses {
		n = f.giveUp(g, l, n)
	}
	return n, err
}

// isOutOfSight reports whether an op of a table lies where the term's in: and role: do not look.
func (l *lookup) isOutOfSight(op store.Posting) bool {
	facts := indexer.Unpack(op.Detail, symbol.Op, nil)
	return !l.sites.has(facts.Place, facts.Negated, facts.Role)
}

// giveUp leaves all the files in scope to be parsed, with a posting to stand for each if the ops are not known yet.
func (f *opFinder) giveUp(g *graph, l *lookup, n narrowing) narrowing {
	subjects := &g.table[f.ops.rows[0]]
	if len(*subjects) == 0 {
		for _, file := range l.scope.IDs() {
			*subjects = append(*subjects, store.Posting{File: file})
		}
	}
	n.wholeFiles = true
	return n
}

// A lookupStep fills one row, which has so many postings in the whole index.
type lookupStep struct {
	row, size int
	need      need
}

// lookupOrder returns the rows that are of use, by need and then by size.
func (f *opFinder) lookupOrder(l *lookup) (steps []lookupStep, err error) {
	for row := range f.wants {
		w := &f.wants[row]
		step := lookupStep{row: row, need: w.need}
		switch {
		case w.anyOp:
			step.need = optional
		case w.need == requiredByChecks && !l.hasOutputs:
			step.need = required
		}
		if f.parses && step.need == optional {
			continue
		}
		for termKind, kind := range w.each {
			err = cmp.Or(err, l.terms(termKind, w.kinds[kind].terms(kind), func(term *store.Term) bool {
				step.size += term.Count
				return true
			}))
		}
		steps = append(steps, step)
	}
	urgency := [...]int{required: 0, requiredByChecks: 1, optional: 2}
	slices.SortStableFunc(steps, func(a, b lookupStep) int { return cmp.Or(urgency[a.need]-urgency[b.need], a.size-b.size) })
	return steps, err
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
