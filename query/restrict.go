package query

import (
	"slices"

	"litscope/corpus/symbol"
	"litscope/query/syntax"
)

// A restriction is what a term's neighbours ask of it.
type restriction struct {
	sites      siteSet
	withOutput bool          // some in: names the output, which is else left out
	relations  []syntax.Node // for op: terms
	passes     passTests     // for what is found in a check or an output
}

// passTests judge a FileCheck call by the passes that feed it.
type passTests []func(passes []string) bool

func (tests passTests) admit(feed *symbol.Feed) bool {
	return !slices.ContainsFunc(tests, func(holds func([]string) bool) bool { return !holds(feed.Passes) })
}

func (r *restriction) allowed() siteSet {
	if r.withOutput {
		return r.sites
	}
	return r.sites & fileSites
}

// neighbours sorts the nodes of an AND.
type neighbours struct {
	restriction
	terms         []syntax.Node // those that find something themselves
	firstSite     *syntax.Term
	firstRelation *syntax.Relation
}

// sortNeighbours adds to a restriction what some nodes ask of each other.
func (q *Query) sortNeighbours(nodes syntax.And, outer restriction) neighbours {
	n := neighbours{restriction: outer}
	n.relations, n.passes = slices.Clip(n.relations), slices.Clip(n.passes)
	for _, node := range nodes {
		sites, onlySites := sitesOf(node)
		switch {
		case onlySites:
			n.sites &= sites
			n.noteRestriction(node)
		case syntax.All(node, isRestriction):
			n.relations = append(n.relations, node)
			n.noteRestriction(node)
		default:
			n.terms, n.passes = append(n.terms, node), q.appendPassTests(n.passes, node)
		}
	}
	return n
}

func isRestriction(leaf syntax.Node) bool {
	term, isTerm := leaf.(*syntax.Term)
	if !isTerm {
		return true
	}
	_, valid := sitesOfTerm(term)
	return valid
}

func (n *neighbours) noteRestriction(node syntax.Node) {
	syntax.All(node, func(leaf syntax.Node) bool {
		switch leaf := leaf.(type) {
		case *syntax.Term:
			n.withOutput = n.withOutput || leaf.Text == "output"
			if n.firstSite == nil {
				n.firstSite = leaf
			}
		case *syntax.Relation:
			if n.firstRelation == nil {
				n.firstRelation = leaf
			}
		}
		return true
	})
}

// appendPassTests adds what a node asks of the passes, where it asks for nothing else. A negation needs no
// test, since it holds only in files that have no such pass at all.
func (q *Query) appendPassTests(tests passTests, node syntax.Node) passTests {
	switch node := node.(type) {
	case syntax.Not:
		return tests
	case syntax.And:
		for _, inner := range node {
			tests = q.appendPassTests(tests, inner)
		}
		return tests
	}
	onlyPasses := syntax.All(node, func(leaf syntax.Node) bool {
		term, isTerm := leaf.(*syntax.Term)
		return isTerm && term.Field == symbol.Pass.String()
	})
	if onlyPasses {
		tests = append(tests, q.passTest(node))
	}
	return tests
}

func (q *Query) passTest(node syntax.Node) func(passes []string) bool {
	test, _ := combineTests(node, func(leaf syntax.Node) (func([]string) bool, error) {
		pattern, _ := newSymbolPattern(symbol.Pass, leaf.(*syntax.Term), q.IgnoreCase) // compiling the term reports any fault
		return func(passes []string) bool {
			return slices.ContainsFunc(passes, func(pass string) bool { return pattern.matches([]byte(pass), nil) })
		}, nil
	})
	return test
}

// combineTests makes one test of the tests for a tree's leaves.
func combineTests[T any](node syntax.Node, ofLeaf func(syntax.Node) (func(T) bool, error)) (func(T) bool, error) {
	var operands []syntax.Node
	decisive, result := false, false // an operand that comes out as decisive gives the result
	switch node := node.(type) {
	case syntax.And:
		operands = node
	case syntax.Or:
		operands, decisive, result = node, true, true
	case syntax.Not:
		operands, decisive = []syntax.Node{node.Node}, true
	default:
		return ofLeaf(node)
	}
	tests := make([]func(T) bool, len(operands))
	for i, operand := range operands {
		test, err := combineTests(operand, ofLeaf)
		if err != nil {
			return nil, err
		}
		tests[i] = test
	}
	return func(value T) bool {
		for _, test := range tests {
			if test(value) == decisive {
				return result
			}
		}
		return !result
	}, nil
}
