package query

import (
	"slices"

	"litscope/corpus"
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
	places placeSet
	// aboutRun says that the term is found in RUN lines, which bear on all of a file.
	aboutRun bool
}

// placeSet has a bit for each corpus.Place.
type placeSet uint8

const anyPlace placeSet = 1<<corpus.PlaceCount - 1

func (s placeSet) has(place corpus.Place) bool { return s&(1<<place) != 0 }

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
	q.root, _, err = q.compileAnd(top, anyPlace, true)
	return q, err
}

// compile also reports whether the node finds text that an in: beside it restricts.
func (q *Query) compile(node syntax.Node, places placeSet) (e expr, restricted bool, err error) {
	switch node := node.(type) {
	case syntax.And:
		return q.compileAnd(node, places, false)
	case syntax.Not:
		operand, _, err := q.compileAnd(syntax.And{node.Node}, places, false)
		return expr{op: opNot, operands: []expr{operand}}, false, err
	case syntax.Or:
		e.op = opOr
		for _, choice := range node {
			operand, found, err := q.compileAnd(syntax.And{choice}, places, false)
			if err != nil {
				return e, false, err
			}
			e.operands, restricted = append(e.operands, operand), restricted || found
		}
		return e, restricted, nil
	}
	l, err := q.compileTerm(node.(*syntax.Term))
	if err != nil {
		return e, false, err
	}
	// "pass:canonicalize in:input" asks for input that is fed to the pass.
	restricted = l.finder != nil && (!l.aboutRun || places.has(corpus.InRun))
	if l.places = anyPlace; restricted {
		l.places = places
	}
	return q.addLeaf(l), restricted, nil
}

// compileAnd makes each in: restrict the terms beside it. With none, it finds the lines in that place.
func (q *Query) compileAnd(nodes syntax.And, outer placeSet, top bool) (e expr, restricted bool, err error) {
	places, namesPlace := outer, false
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(node syntax.Node) bool {
		named, onlyPlaces := placesOf(node)
		if onlyPlaces {
			places, namesPlace = places&named, true
		}
		return onlyPlaces
	})
	for _, node := range nodes {
		if term, ok := node.(*syntax.Term); ok && term.Field == "text" && top && q.ranked == nil && q.Rank != nil {
			q.ranked = &rankFinder{text: term.Text}
			e.operands = append(e.operands, q.addLeaf(&leaf{finder: q.ranked, places: anyPlace, aboutRun: true}))
			continue
		}
		operand, found, err := q.compile(node, places)
		if err != nil {
			return e, false, err
		}
		e.operands, restricted = append(e.operands, operand), restricted || found
	}
	if namesPlace && !restricted {
		e.operands, restricted = append(e.operands, q.addLeaf(&leaf{finder: placeFinder{}, places: places})), true
	}
	if len(e.operands) == 1 {
		e = e.operands[0]
	}
	return e, restricted, nil
}

func (q *Query) addLeaf(l *leaf) expr {
	_, isText := l.finder.(*textFinder)
	q.usesTests = q.usesTests || l.finder != nil && (!isText || l.places != anyPlace)
	q.findsLines = q.findsLines || l.finder != nil
	q.leaves = append(q.leaves, l)
	return expr{op: opLeaf, leaf: len(q.leaves) - 1}
}

// placesOf evaluates a node that has nothing but valid in: terms.
func placesOf(node syntax.Node) (places placeSet, onlyPlaces bool) {
	combine := func(nodes []syntax.Node, places placeSet, join func(a, b placeSet) placeSet) (placeSet, bool) {
		for _, node := range nodes {
			named, ok := placesOf(node)
			if !ok {
				return 0, false
			}
			places = join(places, named)
		}
		return places, true
	}
	switch node := node.(type) {
	case syntax.And:
		return combine(node, anyPlace, func(a, b placeSet) placeSet { return a & b })
	case syntax.Or:
		return combine(node, 0, func(a, b placeSet) placeSet { return a | b })
	case syntax.Not:
		return combine([]syntax.Node{node.Node}, anyPlace, func(a, b placeSet) placeSet { return a &^ b })
	}
	term := node.(*syntax.Term)
	place, known := corpus.ParsePlace(term.Text)
	return 1 << place, known && term.Field == "in"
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
