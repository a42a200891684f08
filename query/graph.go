package query

import (
	"cmp"
	"slices"
	"sort"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/store"
)

// A graph is the table of an opFinder, for many indexed files or for one document. Each row is in order.
// A symbol's posting has its facts packed as for an empty name.
type graph struct {
	table [][]store.Posting
	sets  []keySet // nil until a test first asks

	// These are for a document.
	document      *document
	input, checks *ir.Structure
}

// A key is a file and an offset, and sorts as postings do.
type key uint64

func keyOf(p store.Posting) key { return key(p.File)<<32 | key(p.At) }

func targetOf(link store.Posting) key { return key(link.File)<<32 | key(indexer.LeadsTo(link)) }

// layered keeps the keys of checks apart from those of the input, between whose lines they lie.
func layered(k key, place corpus.Place) key { return k | key(place)<<61 }

// A keySet is sorted, and not nil.
type keySet []key

func newKeySet(keys []key) keySet {
	slices.Sort(keys)
	return append(keySet{}, slices.Compact(keys)...)
}

func keysOf(postings []store.Posting) keySet {
	keys := make(keySet, len(postings))
	for i, p := range postings {
		keys[i] = keyOf(p)
	}
	return keys
}

func (s keySet) has(k key) bool {
	_, found := slices.BinarySearch(s, k)
	return found
}

// hasAny reports whether some key lies from start up to end.
func (s keySet) hasAny(start, end key) bool {
	i, _ := slices.BinarySearch(s, start)
	return i < len(s) && s[i] < end
}

// opIn is an op of a graph.
type opIn struct {
	*graph
	store.Posting
}

func (op opIn) facts() indexer.Facts {
	facts := indexer.Unpack(op.Detail, symbol.Op, nil)
	if op.document != nil && op.document.isOutput {
		facts.Place = corpus.InOutput
	}
	return facts
}

func (op opIn) layeredKey() key {
	return layered(keyOf(op.Posting), indexer.Unpack(op.Detail, symbol.Op, nil).Place)
}

func (g *graph) rows(rows []int) []store.Posting {
	if len(rows) == 1 {
		return g.table[rows[0]]
	}
	return sortPostings(slices.Concat(g.table[rows[0]], g.table[rows[1]]))
}

// members returns the ops of a set. What is only named, or stands in a dead directive, has no relations and is none.
func (g *graph) members(set *opSet) (ops []store.Posting) {
	for _, p := range g.rows(set.rows) {
		facts := indexer.Unpack(p.Detail, symbol.Op, nil)
		if facts.Role != symbol.Named && facts.Place <= corpus.InCheck && set.test(opIn{g, p}) {
			ops = append(ops, p)
		}
	}
	return ops
}

// others returns the ops at the far end of a relation. One in a -NOT is not there.
func (g *graph) others(set *opSet) []store.Posting {
	return slices.DeleteFunc(g.members(set), func(p store.Posting) bool { return opIn{g, p}.facts().Negated })
}

// lazySet returns a function that works a set out once for each graph.
func (f *opFinder) lazySet(compute func(*graph) keySet) func(*graph) keySet {
	slot := f.sets
	f.sets++
	return func(g *graph) keySet {
		if g.sets[slot] == nil {
			g.sets[slot] = compute(g)
		}
		return g.sets[slot]
	}
}

// remembered returns the test of being in a set.
func (f *opFinder) remembered(compute func(*graph) keySet) opTest {
	set := f.lazySet(compute)
	return func(op opIn) bool { return set(op.graph).has(keyOf(op.Posting)) }
}

func (f *opFinder) uses(user, producer *opSet) opTest {
	links := f.want(user.names, indexer.Operands, optional)
	return f.remembered(func(g *graph) keySet { return sourcesOf(g.table[links], keysOf(g.others(producer)).has) })
}

// usesAny needs no row of all the ops, as every link of an operand leads to one.
func (f *opFinder) usesAny(user *opSet) opTest {
	links := f.want(user.names, indexer.Operands, optional)
	return f.remembered(func(g *graph) keySet { return keysOf(g.table[links]) })
}

// sourcesOf returns where the links start that lead to a wanted key.
func sourcesOf(links []store.Posting, wanted func(key) bool) keySet {
	sources := keySet{}
	for _, link := range links {
		if wanted(targetOf(link)) {
			sources = append(sources, keyOf(link))
		}
	}
	return sources
}

func (f *opFinder) feeds(user *opSet) opTest {
	links := f.want(user.names, indexer.Operands, optional)
	return f.remembered(func(g *graph) keySet {
		users := keysOf(g.others(user))
		var producers []key
		for _, link := range g.table[links] {
			if users.has(keyOf(link)) {
				producers = append(producers, targetOf(link))
			}
		}
		return newKeySet(producers)
	})
}

// extentOf returns the layered keys between which an op's regions lie, or an empty range.
func extentOf(op opIn, extents []store.Posting) (start, end key) {
	start = op.layeredKey() + 1
	i, found := slices.BinarySearchFunc(extents, op.Posting, comparePostings)
	if !found {
		return start, start
	}
	return start, op.layeredKey() + targetOf(extents[i]) - keyOf(op.Posting)
}

func (f *opFinder) has(outer, inner *opSet) opTest {
	extents := f.want(outer.names, indexer.Extents, optional)
	held := f.lazySet(func(g *graph) keySet {
		var keys []key
		for _, p := range g.others(inner) {
			keys = append(keys, opIn{g, p}.layeredKey())
		}
		return newKeySet(keys)
	})
	return func(op opIn) bool { return held(op.graph).hasAny(extentOf(op, op.table[extents])) }
}

func (f *opFinder) inside(outer *opSet) opTest {
	extents := f.want(outer.names, indexer.Extents, optional)
	// The set holds the start and the end of each outermost extent, in turn.
	bounds := f.lazySet(func(g *graph) keySet {
		var all [][2]key
		for _, p := range g.others(outer) {
			start, end := extentOf(opIn{g, p}, g.table[extents])
			all = append(all, [2]key{start, end})
		}
		slices.SortFunc(all, func(a, b [2]key) int { return cmp.Compare(a[0], b[0]) })
		outermost := keySet{}
		for _, extent := range all {
			last := len(outermost) - 1
			if last < 0 || outermost[last] <= extent[0] {
				outermost = append(outermost, extent[:]...)
			} else {
				outermost[last] = max(outermost[last], extent[1])
			}
		}
		return outermost
	})
	return func(op opIn) bool {
		all, at := bounds(op.graph), op.layeredKey()
		return sort.Search(len(all), func(i int) bool { return all[i] > at })%2 == 1
	}
}

func (f *opFinder) carries(symbols *symbolFinder, carrier *opSet, need need) opTest {
	row, links := f.want(symbols, 0, need), f.want(carrier.names, indexer.Carries, optional)
	aliases := f.want(anyOp(), indexer.Aliases, optional)
	near := f.lazySet(func(g *graph) keySet {
		keys := make([]key, len(g.table[row]))
		for i, p := range g.table[row] {
			keys[i] = layered(keyOf(p), indexer.Unpack(p.Detail, symbol.Attr, nil).Place)
		}
		return newKeySet(keys)
	})
	far := f.remembered(func(g *graph) keySet {
		direct := keysOf(g.table[row])
		through := aliasesOf(direct, g.table[aliases])
		return sourcesOf(g.table[links], func(target key) bool { return through[target] || direct.has(target) })
	})
	return func(op opIn) bool {
		return near(op.graph).hasAny(op.layeredKey(), op.layeredKey()+key(op.facts().Reach)) || far(op)
	}
}

// aliasesOf returns the aliases whose definitions have one of some symbols, or another such alias.
func aliasesOf(symbols keySet, links []store.Posting) map[key]bool {
	aliases := map[key]bool{}
	found := sourcesOf(links, symbols.has)
	if len(found) == 0 {
		return aliases
	}
	byTarget := slices.SortedFunc(slices.Values(links), func(a, b store.Posting) int { return cmp.Compare(targetOf(a), targetOf(b)) })
	for i := 0; i < len(found); i++ {
		alias := found[i]
		if aliases[alias] {
			continue
		}
		aliases[alias] = true
		at := sort.Search(len(byTarget), func(i int) bool { return targetOf(byTarget[i]) >= alias })
		for ; at < len(byTarget) && targetOf(byTarget[at]) == alias; at++ {
			found = append(found, keyOf(byTarget[at]))
		}
	}
	return aliases
}
