package query

import (
	"slices"
	"strings"

	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query/syntax"
	"litscope/store"
)

// An opFinder finds the ops with a name that stand in some relations. It works on a
// table of postings, which come from the index or from one file that it has parsed.
type opFinder struct {
	ops   opSet
	wants []want // the rows of the table
	sets  int    // how many keySets its tests remember
	fold  bool
	// passes are those beside the term. They pick the calls that becomes: goes by.
	passes passTests
	// parses says that the index has too little, and can only tell which files to parse.
	parses, withFunctions bool
}

// A want is one row of the table: the symbols that a finder picks, or the links of a kind from the ops that it picks.
type want struct {
	*symbolFinder
	link store.Kind
	need need
}

// need says which files the finder can do without.
type need uint8

const (
	optional         need = iota
	required              // those that lack the row
	requiredByChecks      // those that lack the row and have no kept output
)

// An opSet is the ops of some rows that pass a test.
type opSet struct {
	rows  []int
	names *symbolFinder
	namer *syntax.Term // the term that names stands for, if it is just one
	test  opTest
}

// An opTest judges an op's posting.
type opTest func(opIn) bool

// maxWants bounds the work of one term, since its relations are compiled anew for each op: term beside them.
const maxWants = 256

func newOpFinder(term *syntax.Term, r *restriction, fold bool) (*opFinder, error) {
	f := &opFinder{fold: fold, passes: r.passes}
	var err error
	f.ops, err = f.compileSet(slices.Concat(syntax.And{term}, r.relations), required, false)
	if err == nil && len(f.wants) > maxWants {
		err = term.Errorf("this op has too many relations; each term may take %d look-ups", maxWants)
	}
	return f, err
}

func (f *opFinder) want(symbols *symbolFinder, link store.Kind, need need) (row int) {
	f.wants = append(f.wants, want{symbols, link, need})
	return len(f.wants) - 1
}

// compileSet compiles a query about one op. With functions, that may be a function which is no op symbol.
func (f *opFinder) compileSet(node syntax.Node, need need, functions bool) (set opSet, err error) {
	conjuncts := syntax.Conjuncts(node)
	if err := checkOneName(conjuncts); err != nil {
		return set, err
	}
	set.names, set.namer, err = f.namesIn(conjuncts)
	if err != nil {
		return set, err
	}
	functions = functions && set.names.kinds[symbol.Op].matches([]byte(indexer.FunctionName), nil)
	if functions {
		f.parses, f.withFunctions = true, true
		set.rows = []int{f.want(set.names, 0, optional), f.want(set.names, indexer.Functions, optional)}
	} else {
		set.rows = []int{f.want(set.names, 0, need)}
	}
	set.test, err = f.compileTest(conjuncts, &set, need)
	return set, err
}

// compileTest compiles a query about an op of a set. Only the leaves that must hold inherit the need.
func (f *opFinder) compileTest(node syntax.Node, set *opSet, need need) (opTest, error) {
	conjuncts := syntax.Conjuncts(node)
	return combineTests(node, func(leaf syntax.Node) (func(opIn) bool, error) {
		leafNeed := optional
		if slices.Contains(conjuncts, leaf) {
			leafNeed = need
		}
		if relation, ok := leaf.(*syntax.Relation); ok {
			return f.compileRelation(relation, set, leafNeed)
		}
		return f.compileOpTerm(leaf.(*syntax.Term), set, leafNeed)
	})
}

func asOpTerm(node syntax.Node) *syntax.Term {
	if term, ok := node.(*syntax.Term); ok && term.Field == symbol.Op.String() {
		return term
	}
	return nil
}

// isAnyOp reports whether a query is just op:*.
func isAnyOp(node syntax.Node) bool {
	conjuncts := syntax.Conjuncts(node)
	if len(conjuncts) != 1 {
		return false
	}
	term := asOpTerm(conjuncts[0])
	return term != nil && term.Form == syntax.Wildcard && term.Text == "*"
}

func checkOneName(conjuncts syntax.And) error {
	var first *syntax.Term
	for _, node := range conjuncts {
		term := asOpTerm(node)
		switch {
		case term == nil || term.Form != syntax.Literal:
		case first == nil:
			first = term
		case first.Text != term.Text:
			return term.Errorf("no op is both %s and %s; join them with OR, or give each its own relation", first.Text, term.Text)
		}
	}
	return nil
}

// namesIn returns a finder for all the ops that can pass some conjuncts, going by their names alone.
func (f *opFinder) namesIn(conjuncts syntax.And) (*symbolFinder, *syntax.Term, error) {
	names := anyOp()
	for _, node := range conjuncts {
		choices, isOr := node.(syntax.Or)
		if !isOr {
			choices = syntax.Or{node}
		}
		if slices.ContainsFunc(choices, func(choice syntax.Node) bool { return asOpTerm(choice) == nil || isAnyOp(choice) }) {
			continue
		}
		names.anyOp = false
		for i, choice := range choices {
			pattern, err := newSymbolPattern(symbol.Op, asOpTerm(choice), f.fold)
			if err != nil {
				return nil, nil, err
			}
			if i > 0 {
				pattern.name = either(names.kinds[symbol.Op].name, pattern.name)
			}
			names.kinds[symbol.Op] = pattern
		}
		return names, asOpTerm(node), nil
	}
	return names, nil, nil
}

func either(a, b namePattern) namePattern {
	prefix := a.prefix
	for !strings.HasPrefix(b.prefix, prefix) {
		prefix = prefix[:len(prefix)-1]
	}
	return namePattern{prefix: prefix, match: func(name []byte) bool { return a.match(name) || b.match(name) }}
}

// compileOpTerm compiles a term that is about an op: its name, its site, or what it carries.
func (f *opFinder) compileOpTerm(term *syntax.Term, set *opSet, need need) (opTest, error) {
	if sites, valid := sitesOfTerm(term); valid {
		return func(op opIn) bool {
			facts := op.facts()
			return sites.has(facts.Place, facts.Negated, facts.Role)
		}, nil
	}
	if err := checkText(term); err != nil {
		return nil, err
	}
	kind, unknown := symbol.ParseKind(term.Field)
	switch {
	case term.Field == syntax.With:
		carried, err := newCarriedFinder(term, f.fold)
		return f.carries(carried, set, need), err
	case term.Field == "in" || term.Field == "role":
		return nil, badValue(term)
	case unknown != nil || !slices.Contains(carriedKinds(), kind) && kind != symbol.Op:
		return nil, term.Errorf("a relation's query is about one op, so it takes op:, attr:, map:, irtype:, func:, in:, role: and relations, and not %s:", term.Field)
	}
	symbols, err := newSymbolFinder(kind, term, f.fold)
	if kind != symbol.Op {
		return f.carries(symbols, set, need), err
	}
	if term == set.namer || isAnyOp(term) {
		return func(opIn) bool { return true }, err
	}
	rows := []int{f.want(symbols, 0, optional), f.want(symbols, indexer.Functions, optional)}
	return f.remembered(func(g *graph) keySet { return keysOf(g.rows(rows)) }), err
}

func carriedKinds() []symbol.Kind {
	return []symbol.Kind{symbol.Attr, symbol.Map, symbol.IRType, symbol.Func}
}

// newCarriedFinder takes an attribute, a map or a type, unless the term's sigil or shape tells which.
func newCarriedFinder(term *syntax.Term, fold bool) (f *symbolFinder, err error) {
	kinds := []symbol.Kind{symbol.Attr, symbol.IRType}
	switch text := term.Text; {
	case term.Form == syntax.Regex:
	case text[0] == '(' || strings.HasPrefix(text, "affine_"):
		kinds = []symbol.Kind{symbol.Map}
	case text[0] == '@':
		kinds = []symbol.Kind{symbol.Func}
	case strings.ContainsAny(text[:1], "!%<"):
		kinds = []symbol.Kind{symbol.IRType}
	case !strings.ContainsAny(text, "=<("):
		kinds = append(kinds, symbol.Map)
	}
	return newKindsFinder(kinds, term, fold)
}

func (f *opFinder) compileRelation(relation *syntax.Relation, set *opSet, need need) (opTest, error) {
	if relation.Field == syntax.With {
		return f.compileTest(relation.Node, set, need)
	}
	if relation.Field == syntax.Uses && isAnyOp(relation.Node) {
		return f.usesAny(set), nil
	}
	if relation.Field == syntax.Becomes {
		f.parses = true
		if need == required {
			need = requiredByChecks
		}
	}
	other, err := f.compileSet(relation.Node, need, relation.Field == syntax.Inside)
	if err != nil {
		return nil, err
	}
	switch relation.Field {
	case syntax.Inside:
		return f.inside(&other), nil
	case syntax.Has:
		return f.has(set, &other), nil
	case syntax.Uses:
		return f.uses(set, &other), nil
	case syntax.Feeds:
		return f.feeds(&other), nil
	}
	return f.becomes(&other), nil
}
