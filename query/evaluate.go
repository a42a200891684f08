package query

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// An evaluator decides one candidate after another, on one goroutine.
type evaluator struct {
	*Query
	document
	file File
	hits []Hit
	line source.Span // the last that unitOf found, which may have thousands of hits

	// These have an element for each leaf.
	narrowings             []narrowing
	cursors                []int
	holds, known, credited []bool
}

func newEvaluator(q *Query) *evaluator {
	n := len(q.leaves)
	return &evaluator{Query: q, document: document{wholeTests: q.WholeTests}, narrowings: make([]narrowing, n), cursors: make([]int, n),
		holds: make([]bool, n), known: make([]bool, n), credited: make([]bool, n)}
}

// evaluate returns the candidate's result, valid until the next call, or nil if it does not match.
func (e *evaluator) evaluate(c *candidate) *File {
	if c.spared {
		return e.result(c, nil)
	}
	if possible, certain := e.foresee(c); !possible {
		return nil
	} else if certain && (e.PathsOnly || !e.findsLines) && !e.Tests {
		return e.result(c, nil)
	}
	matched, err := e.match(c)
	e.reader.CloseFile()
	err = cmp.Or(err, e.failure)
	if err == nil && e.crowded() {
		err = errCrowded
	}
	if err == nil && !matched || corpus.Gone(err) {
		return nil
	}
	if e.result(c, err); err == nil {
		if e.Describe {
			e.describe()
		}
		if e.Tests {
			e.file.Test = e.asTest()
		}
		e.file.Lines = appendLines(e.file.Lines, e.allPieces(), e.hits, e.Before, e.After)
		e.numberOutputLines(e.file.Lines)
	}
	return &e.file
}

func (e *evaluator) result(c *candidate, err error) *File {
	e.file = File{Target: c.from.Target, Path: c.Path, Shown: c.from.Show(c.Path), Lines: e.file.Lines[:0], Err: err, document: &e.document, candidate: c}
	return &e.file
}

// maxHits bounds the matches of several terms in one file. Those of one term are bounded by the file's size.
const maxHits = 10_000_000

var errCrowded = errors.New("the terms match here more often than the limit of ten million; use fewer or narrower ones")

func (e *evaluator) crowded() bool { return len(e.hits) > maxHits && len(e.leaves) > 1 }

func (e *evaluator) match(c *candidate) (bool, error) {
	e.hits = e.hits[:0]
	if err := e.open(c); err != nil {
		return false, err
	}
	whole := !e.trusted || len(c.Blocks) == 0 || e.Before+e.After > 0 || e.Tests || e.Scope == InSection || e.Scope == InBlock
	if !e.trusted {
		clear(e.narrowings)
	}
	for i, n := range e.narrowings {
		leaf := e.leaves[i]
		whole = whole || n.everywhere || n.wholeFiles && len(n.postings) > 0 || e.needsTest(leaf, n) || leaf.inOutput() && c.from.kept.has(c.Path)
	}
	if whole {
		err := e.readWhole()
		return err == nil && e.decide(), err
	}
	if all := e.narrowings; e.PathsOnly && len(all) == 1 && len(all[0].postings) > 1 && e.root.op == opLeaf {
		postings := all[0].postings
		all[0].postings = postings[:1]
		if err := e.readBlocks(all, e.cursors); err != nil || e.decide() {
			return true, err
		}
		all[0].postings = postings[1:]
	}
	err := e.readBlocks(e.narrowings, e.cursors)
	return err == nil && e.decide(), err
}

// decide reports whether the query holds in the open document, and leaves the hits to show in e.hits.
func (e *evaluator) decide() bool {
	e.hits = e.hits[:0]
	for i, leaf := range e.leaves {
		if leaf.filter != nil {
			e.holds[i], _ = leaf.filter(e.candidate, &e.document)
			continue
		}
		before := len(e.hits)
		if n := e.narrowings[i]; leaf.sites&fileSites != 0 && (!e.trusted || n.everywhere || len(n.postings) > 0) {
			e.hits = leaf.finder.find(&e.document, n, e.hits)
		}
		if leaf.inOutput() {
			e.hits = e.findInOutputs(leaf, e.hits)
		}
		e.hits = e.hits[:before+len(e.sift(leaf, e.hits[before:]))]
		for at := before; i > 0 && at < len(e.hits); at++ {
			e.hits[at].leaf = uint16(i)
		}
		if e.holds[i] = len(e.hits) > before; e.crowded() {
			return false
		}
	}
	matched := len(e.hits) > 0
	if e.root.op != opLeaf || e.leaves[0].finder == nil {
		matched = e.combine()
	}
	if e.ranked != nil {
		e.hits = slices.DeleteFunc(e.hits, func(hit Hit) bool { return hit.Len() == 0 })
	}
	if byStart := func(a, b Hit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }; !slices.IsSortedFunc(e.hits, byStart) {
		slices.SortStableFunc(e.hits, byStart)
	}
	return matched
}

// fileWide reports whether a leaf holds in every unit of a file if it holds in one.
func (e *evaluator) fileWide(leaf *leaf) bool {
	return e.Scope == InFile || leaf.filter != nil || (leaf.aboutRun || leaf.inOutput()) && (e.Scope != InLine || leaf.finder == e.ranked)
}

// combine evaluates the tree in each unit of the scope, and keeps the hits that make it hold.
func (e *evaluator) combine() (matched bool) {
	type placed struct {
		Hit
		unit int
	}
	var local []placed
	e.line = source.Span{}
	e.hits = slices.DeleteFunc(e.hits, func(hit Hit) bool {
		wide := e.fileWide(e.leaves[hit.leaf])
		if !wide {
			local = append(local, placed{hit, e.unitOf(hit.Start)})
		}
		return !wide
	})
	slices.SortStableFunc(local, func(a, b placed) int { return a.unit - b.unit })
	wideHits, everCredited := len(e.hits), make([]bool, len(e.leaves))
	try := func(unit []placed) {
		for i, leaf := range e.leaves {
			e.holds[i], e.credited[i] = e.holds[i] && e.fileWide(leaf), false
		}
		for _, hit := range unit {
			e.holds[hit.leaf] = true
		}
		if !e.root.holds(e.holds) {
			return
		}
		matched = true
		e.root.credit(true, e.holds, e.credited)
		e.root.credit(true, e.holds, everCredited)
		for _, hit := range unit {
			if e.credited[hit.leaf] {
				e.hits = append(e.hits, hit.Hit)
			}
		}
	}
	units := 0
	for ; len(local) > 0; units++ {
		size := sort.Search(len(local), func(i int) bool { return local[i].unit > local[0].unit })
		try(local[:size])
		local = local[size:]
	}
	if units < e.unitCount() {
		try(nil)
	}
	kept := slices.DeleteFunc(e.hits[:wideHits], func(hit Hit) bool { return !everCredited[hit.leaf] })
	e.hits = append(kept, e.hits[wideHits:]...)
	return matched
}

// unitOf numbers the line, block or section at an offset. What a section has outside its blocks counts as one more.
func (e *evaluator) unitOf(offset int) int {
	if e.Scope == InLine {
		if !e.line.Holds(offset) {
			pieces := e.allPieces()
			p := pieces[sort.Search(len(pieces), func(i int) bool { return pieces[i].offset > offset })-1]
			line := source.LineAround(p.text, min(offset-p.offset, len(p.text)))
			e.line = source.Span{Start: p.offset + line.Start, End: p.offset + line.End}
		}
		return e.line.Start
	}
	if block := e.asTest().BlockAt(offset); e.Scope == InBlock && block >= 0 {
		return -1 - block
	}
	return e.asTest().SectionAt(offset)
}

func (e *evaluator) unitCount() int {
	switch e.Scope {
	case InSection:
		return len(e.asTest().Sections)
	case InBlock:
		return len(e.asTest().Sections) + len(e.asTest().Blocks)
	}
	return math.MaxInt
}

// describe gives the hits of plain text their places, and the kind of a symbol that they spell.
func (e *evaluator) describe() {
	if !slices.ContainsFunc(e.hits, func(hit Hit) bool { return !hit.IsSymbol }) {
		return
	}
	for i := range e.hits {
		e.locate(&e.hits[i])
	}
	rest := e.hits
	e.scan(func(s *symbol.Symbol) {
		for len(rest) > 0 && rest[0].End <= s.Span.Start {
			rest = rest[1:]
		}
		// The hit may have the symbol's sigil or dashes before it.
		if len(rest) > 0 && !rest[0].IsSymbol && rest[0].End == s.Span.End && uint(s.Span.Start-rest[0].Start) <= 2 {
			rest[0].IsSymbol, rest[0].Kind, rest[0].Role = true, s.Kind, s.Role
		}
	})
}
