package query

import (
	"slices"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/query/syntax"
)

// expr is a query's tree with its fields understood.
type expr struct {
	op       operator
	operands []expr
	leaf     int // an index in Query.leaves
}

type operator uint8

const (
	opAnd operator = iota // of nothing, it holds everywhere
	opOr
	opNot
	opLeaf
)

// A leaf is one term. It has either a finder or a filter.
type leaf struct {
	finder finder
	filter filter
	sites  siteSet
	passes passTests
	// aboutRun says that the term is found in RUN lines, which bear on all of a file.
	aboutRun bool
}

func (l *leaf) inOutput() bool { return l.sites&outputSites != 0 }

// Compile checks a request. Its errors are of type *syntax.Error.
func Compile(request Request) (*Query, error) {
	q := &Query{Request: request}
	q.usesTests = request.Describe || request.Tests || request.Scope == InSection || request.Scope == InBlock
	if request.Query == nil {
		return q, nil
	}
	top, isAnd := request.Query.(syntax.And)
	if !isAnd {
		top = syntax.And{request.Query}
	}
	var err error
	q.root, _, err = q.compileAnd(top, restriction{sites: allSites}, true)
	return q, err
}

// compile also reports whether the node finds text that an in: beside it restricts.
func (q *Query) compile(node syntax.Node, r restriction) (e expr, restricted bool, err error) {
	switch node := node.(type) {
	case syntax.And:
		return q.compileAnd(node, r, false)
	case syntax.Not:
		operand, _, err := q.compileAnd(syntax.And{node.Node}, r, false)
		return expr{op: opNot, operands: []expr{operand}}, false, err
	case syntax.Or:
		e.op = opOr
		for _, choice := range node {
			operand, found, err := q.compileAnd(syntax.And{choice}, r, false)
			if err != nil {
				return e, false, err
			}
			e.operands, restricted = append(e.operands, operand), restricted || found
		}
		return e, restricted, nil
	}
	l, err := q.compileTerm(node.(*syntax.Term), &r)
	if err != nil {
		return e, false, err
	}
	// "pass:canonicalize in:input" asks for input that is fed to the pass.
	restricted = l.finder != nil && (!l.aboutRun || r.sites&sitesIn(corpus.InRun) != 0 && r.sites&sitesWith(symbol.Use) != 0)
	l.sites = fileSites
	if restricted {
		l.sites = r.allowed()
	}
	if l.finder != nil && !l.aboutRun {
		l.passes = r.passes
	}
	return q.addLeaf(l), restricted, nil
}

// compileAnd makes each in:, role:, relation and pass: restrict the terms beside it.
// With none to restrict, in: finds the lines in that place, and a relation any op.
func (q *Query) compileAnd(nodes syntax.And, outer restriction, top bool) (e expr, restricted bool, err error) {
	if err := checkForStrayRelation(nodes); err != nil {
		return e, false, err
	}
	n := q.sortNeighbours(nodes, outer)
	if err := q.prepareOutputs(&n); err != nil {
		return e, false, err
	}
	firstLeaf := len(q.leaves)
	for _, node := range n.terms {
		if term, ok := node.(*syntax.Term); ok && term.Field == "text" && top && q.ranked == nil && q.Rank != nil {
			q.ranked = &rankFinder{text: term.Text}
			e.operands = append(e.operands, q.addLeaf(&leaf{finder: q.ranked, sites: fileSites, aboutRun: true}))
			continue
		}
		operand, found, err := q.compile(node, n.restriction)
		if err != nil {
			return e, false, err
		}
		e.operands, restricted = append(e.operands, operand), restricted || found
	}
	implied, err := q.impliedTerm(&n, q.leaves[firstLeaf:], restricted)
	if implied != nil {
		e.operands, restricted = append(e.operands, q.addLeaf(implied)), true
	}
	if len(e.operands) == 1 {
		e = e.operands[0]
	}
	return e, restricted, err
}

// impliedTerm returns the leaf that stands in where restrictions have no term to restrict, or nil.
func (q *Query) impliedTerm(n *neighbours, leaves []*leaf, restricted bool) (*leaf, error) {
	implied := &leaf{finder: placeFinder{}, sites: n.allowed(), passes: n.passes}
	relatesOps := func(l *leaf) bool {
		_, ok := l.finder.(*opFinder)
		return ok
	}
	switch relation := n.firstRelation; {
	case relation != nil && !slices.ContainsFunc(leaves, relatesOps):
		if slices.ContainsFunc(leaves, func(l *leaf) bool { return l.finder != nil && !l.aboutRun }) {
			return nil, &syntax.Error{Offset: relation.Offset,
				Message: relation.Field + ": restricts the op: term beside it, and there is none; write op:NAME, or op:* with:(attr:NAME) for what an op carries"}
		}
		var err error
		implied.finder, err = newOpFinder(&syntax.Term{Field: "op", Text: "*", Form: syntax.Wildcard, Offset: relation.Offset}, &n.restriction, q.IgnoreCase)
		return implied, err
	case n.firstSite == nil || restricted:
		return nil, nil
	case n.sites != 0 && n.sites&sitesWith(plainText) == 0:
		return nil, n.firstSite.Errorf("role: restricts the symbols beside it, and there are none; add a term such as op:*")
	}
	return implied, nil
}

// prepareOutputs notes that in:output or becomes: needs the kept outputs.
func (q *Query) prepareOutputs(n *neighbours) error {
	q.usesOutputs = q.usesOutputs || n.allowed()&outputSites != 0 || slices.ContainsFunc(n.relations, hasBecomes)
	if q.usesOutputs && q.Outputs == nil {
		return &syntax.Error{Message: "in:output and becomes: are not available here; use 'litscope search'"}
	}
	return nil
}

func hasBecomes(node syntax.Node) bool {
	return !syntax.All(node, func(leaf syntax.Node) bool {
		relation, ok := leaf.(*syntax.Relation)
		return !ok || relation.Field != syntax.Becomes && !hasBecomes(relation.Node)
	})
}

func (q *Query) addLeaf(l *leaf) expr {
	_, isText := l.finder.(*textFinder)
	q.usesTests = q.usesTests || l.finder != nil && (!isText || l.sites != fileSites)
	q.findsLines = q.findsLines || l.finder != nil
	q.joinsCalls = q.joinsCalls || len(l.passes) > 0
	q.leaves = append(q.leaves, l)
	return expr{op: opLeaf, leaf: len(q.leaves) - 1}
}

// holds evaluates the tree, given which leaves hold.
func (e *expr) holds(leaves []bool) bool {
	switch e.op {
	case opLeaf:
		return leaves[e.leaf]
	case opNot:
		return !e.operands[0].holds(leaves)
	}
	for i := range e.operands {
		if e.operands[i].holds(leaves) == (e.op == opOr) {
			return e.op == opOr
		}
	}
	return e.op == opAnd
}

// credit marks the leaves that make the tree come out as wanted. Their hits are the ones shown.
func (e *expr) credit(wanted bool, leaves, credited []bool) {
	switch {
	case e.holds(leaves) != wanted:
	case e.op == opLeaf:
		credited[e.leaf] = credited[e.leaf] || wanted
	default:
		for i := range e.operands {
			e.operands[i].credit(wanted != (e.op == opNot), leaves, credited)
		}
	}
}

// can reports whether the tree can come out as wanted, given whether each leaf can.
func (e *expr) can(wanted bool, leafCan func(leaf int, wanted bool) bool) bool {
	switch e.op {
	case opLeaf:
		return leafCan(e.leaf, wanted)
	case opNot:
		return e.operands[0].can(!wanted, leafCan)
	}
	oneIsEnough := wanted == (e.op == opOr)
	for i := range e.operands {
		if e.operands[i].can(wanted, leafCan) == oneIsEnough {
			return oneIsEnough
		}
	}
	return !oneIsEnough
}
