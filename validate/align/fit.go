package align

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"litscope/filecheck/ere"
	"litscope/internal/source"
)

// What an edit costs, beside the weight that the pattern fails to earn.
const (
	dropCost       = 4  // an item that the line lacks
	insertCost     = 10 // a run of text that the pattern lacks, and 1 for each word in it
	unbalancedCost = 8  // more, if that run opens or closes a bracket
	partWordCost   = 8  // a pattern that starts or ends inside a word
	swallowCost    = 5  // each separator inside a variable's text
)

// maxCells bounds the table of one fit.
const maxCells = 1 << 23

const (
	unreached = math.MinInt32 / 2
	maxDepth  = 16
)

// A fitter finds the cheapest edits by which a pattern would match some of a line. The line
// is taken byte by byte, since a regex may end inside a word, but it is edited by whole tokens.
type fitter struct {
	fold   bool
	walker ere.Walker

	line    []byte
	depths  []uint8 // of brackets, at each offset
	inside  []bool  // each offset that is inside a word
	inValue []bool  // each offset that only a name's bytes part from a "%"
	table   []cell  // a row for each number of items, a column for each offset
}

// A cell is the best way to fit some items so that they end at an offset.
type cell struct {
	score int32
	from  int32 // the offset at which the last step starts
	step  stepKind
}

type stepKind uint8

const (
	agrees stepKind = iota
	differs
	inserted // it stays in its row
)

// A fit has the spans of a line that a unit's items take. Gaps between them are text that the pattern lacks.
type fit struct {
	score   int32
	spans   []source.Span
	differs []bool
}

func (f *fitter) row(i int) []cell { return f.table[i*(len(f.line)+1):][:len(f.line)+1] }

func (f *fitter) inWord(at int) bool { return f.inside[at] }

// fit fits items to a span of a text. It returns nil if both are very long.
func (f *fitter) fit(items []item, text []byte, span source.Span) *fit {
	cells := (len(items) + 1) * (span.Len() + 1)
	if cells > maxCells {
		return nil
	}
	f.line, f.table = span.In(text), slices.Grow(f.table[:0], cells)[:cells]
	f.measure()
	for i := range f.table {
		f.table[i].score = unreached
	}
	for at := range f.row(0) {
		if !f.inWord(at) {
			f.row(0)[at] = cell{}
		} else if len(items) > 0 && (items[0].kind == regex || items[0].kind == word && f.hasAt(at, items[0].text)) {
			f.row(0)[at] = cell{score: -partWordCost}
		}
	}
	for i := range items {
		last := i+1 == len(items) || items[i+1].kind == junction
		f.take(&items[i], f.row(i), f.row(i+1), last)
		if !last && items[i].kind != junction {
			f.insert(f.row(i + 1))
		}
	}
	return f.trace(len(items), span.Start)
}

func (f *fitter) measure() {
	f.depths, f.inside, f.inValue = f.depths[:0], f.inside[:0], append(f.inValue[:0], false)
	depth := uint8(maxDepth / 4) // the span may start inside brackets
	for at, c := range f.line {
		f.depths = append(f.depths, depth%maxDepth)
		f.inside = append(f.inside, at > 0 && IsWordByte(c) && IsWordByte(f.line[at-1]))
		f.inValue = append(f.inValue, c == '%' || f.inValue[at] && isNameByte(c))
		depth += uint8(Nesting(f.line, at))
	}
	f.depths, f.inside = append(f.depths, depth%maxDepth), append(f.inside, false)
}

func offer(to *cell, score int32, from int, step stepKind) {
	if score > to.score {
		*to = cell{score, int32(from), step}
	}
}

// take fills the row after an item from the row before it.
func (f *fitter) take(it *item, before, after []cell, last bool) {
	for at := range before {
		score := before[at].score
		if score == unreached {
			continue
		}
		switch it.kind {
		case word, mark:
			f.takeToken(it, after, at, score, last)
		case regex, definition, use:
			if f.suitsSigils(it, at) {
				f.takeBlock(it, after, at, score)
			}
		}
	}
	if it.kind == junction || it.kind > mark && it.regex == nil && (it.kind != use || it.known == nil) {
		f.takeAnything(it, before, after)
	}
	for at := range before {
		if before[at].score != unreached && (it.kind != mark || !f.inWord(at)) {
			offer(&after[at], before[at].score-min(dropCost, it.weight), at, differs)
		}
	}
}

func (f *fitter) suitsSigils(it *item, at int) bool {
	follows := it.sigilBefore == 0 || at > 0 && f.line[at-1] == it.sigilBefore
	return follows && (it.sigilInside == 0 || at < len(f.line) && f.line[at] == it.sigilInside)
}

func (f *fitter) hasAt(at int, text []byte) bool {
	if at+len(text) > len(f.line) {
		return false
	}
	return bytes.Equal(f.line[at:at+len(text)], text) || f.fold && bytes.EqualFold(f.line[at:at+len(text)], text)
}

func (f *fitter) takeToken(it *item, after []cell, at int, score int32, last bool) {
	if at == len(f.line) || f.line[at]|0x20 != it.text[0]|0x20 && (it.kind == mark || !IsWordByte(f.line[at])) {
		return
	}
	if f.inWord(at) && !it.openLeft || it.kind == word && it.isNoValue && at > 0 && f.line[at-1] == '%' {
		return
	}
	if it.kind == word && it.startsName && f.inValue[at] {
		return
	}
	end := at + len(it.text)
	if f.hasAt(at, it.text) {
		if !f.inWord(end) || it.openRight && !last {
			offer(&after[end], score+it.weight, at, agrees)
		} else if it.openRight {
			offer(&after[end], score+it.weight-partWordCost, at, agrees)
		}
	}
	if it.kind == mark {
		return
	}
	end = tokenEnd(f.line, at)
	offer(&after[end], score+it.weight*likeness(it.text, f.line[at:end])/200, at, differs)
	if it.openRight && !last { // as where r{{[0-9]+}} meets w8
		letters := at + len(bytes.TrimRight(f.line[at:end], "0123456789"))
		offer(&after[letters], score, at, differs)
	}
}

// likeness is the percentage of two words that they share at their starts and their ends.
func likeness(a, b []byte) int32 {
	shared, shortest := 0, min(len(a), len(b))
	for shared < shortest && a[shared] == b[shared] {
		shared++
	}
	for back := 1; shared < shortest && a[len(a)-back] == b[len(b)-back]; back++ {
		shared++
	}
	return int32(100 * shared / max(len(a), len(b)))
}

func (f *fitter) takeBlock(it *item, after []cell, at int, score int32) {
	weight, name := it.weight, nameEnd(f.line, at)
	if it.known != nil {
		weight -= knownWeight
	}
	if it.kind == use && it.known != nil {
		end := at + len(it.known)
		if f.hasAt(at, it.known) && end >= name {
			offer(&after[end], score+it.weight, at, agrees)
		} else if f.hasAt(at, it.known) {
			offer(&after[end], score, at, agrees)
		}
		if name > at && (!f.inWord(at) || isDigit(f.line[at])) {
			offer(&after[name], score+weight/2, at, differs)
		}
		return
	}
	if name > at && isSigil(f.line[at]) {
		score++ // rather all of %a than its "a"
	}
	if it.known != nil && valueKey(f.line[at:name]) == string(it.known) {
		score += knownWeight
	}
	if it.regex == nil {
		if name > at && !f.inWord(at) || name > at && it.kind != regex {
			offer(&after[name], score+weight, at, agrees)
		}
		return
	}
	swallowed, seen := int32(0), at
	for _, end := range f.walker.Ends(it.regex, f.line, at, f.fold) {
		for ; seen < end; seen++ {
			swallowed += it.costOf(f.line[seen])
		}
		if end < name && it.kind != regex || f.inWord(end) {
			offer(&after[end], score+weight/2-swallowed, at, agrees)
		} else {
			offer(&after[end], score+weight-swallowed, at, agrees)
		}
	}
	isAlike := it.sigilBefore != 0 || it.sigilInside != 0 || it.kind != definition || bytes.ContainsAny(f.line[at:name], "0123456789")
	if name > at && isAlike && (it.kind == regex || !f.inWord(at)) {
		offer(&after[name], score+weight/4, at, differs)
	}
}

// costOf is what it costs for a block to take a byte. A variable seldom means to hold more than a name.
func (it *item) costOf(c byte) int32 {
	switch {
	case isNameByte(c) || strings.IndexByte(" ,:=()[]<>{}", c) < 0:
		return 0
	case it.variable != nil:
		return swallowCost
	case it.sigilBefore == 0 && it.sigilInside == 0:
		return 0
	case strings.IndexByte(" ,:=", c) >= 0:
		return 1
	}
	return swallowCost / 2
}

// takeAnything lets an item take any run of bytes, in one pass. After a sigil, that run is not empty.
func (f *fitter) takeAnything(it *item, before, after []cell) {
	best, from, earned := int32(unreached), 0, int32(0)
	if it.kind == regex {
		earned = it.weight - 1 // a little less than for a name
	}
	for at := range before {
		if best > unreached {
			offer(&after[at], best+earned, from, agrees)
		}
		if before[at].score >= best && before[at].score > unreached && f.suitsSigils(it, at) {
			best, from = before[at].score, at
			if it.sigilBefore == 0 && it.sigilInside == 0 && best >= after[at].score {
				after[at] = cell{best, int32(at), agrees}
			}
		}
		if best > unreached && at < len(f.line) {
			best -= it.costOf(f.line[at])
		}
	}
}

// insert lets a row skip runs of whole tokens. It keeps the best open run for each depth of brackets.
func (f *fitter) insert(row []cell) {
	type run struct{ score, from int32 }
	var runs [maxDepth]run
	for depth := range runs {
		runs[depth].score = unreached
	}
	best, words := run{score: unreached}, int32(0)
	for at := range row {
		if f.inWord(at) {
			continue
		}
		if at > 0 && IsWordByte(f.line[at-1]) {
			words++
		}
		level, own := &runs[f.depths[at]], row[at].score
		if level.score > unreached {
			offer(&row[at], level.score-words, int(level.from), inserted)
		}
		if best.score > unreached {
			offer(&row[at], best.score-words-unbalancedCost, int(best.from), inserted)
		}
		if own == unreached || at > 0 && f.line[at-1] == '%' {
			continue
		}
		opened := run{own - insertCost + words, int32(at)}
		if opened.score >= level.score {
			*level = opened
		}
		if opened.score >= best.score {
			best = opened
		}
	}
}

// trace walks back from the first of the best ends.
func (f *fitter) trace(items, base int) *fit {
	last, at := f.row(items), 0
	for end := range last {
		if last[end].score > last[at].score {
			at = end
		}
	}
	found := &fit{score: last[at].score, spans: make([]source.Span, items), differs: make([]bool, items)}
	for i := items; i > 0; {
		step := f.row(i)[at]
		if step.step != inserted {
			i--
			found.spans[i], found.differs[i] = source.Span{Start: base + int(step.from), End: base + at}, step.step == differs
		}
		at = int(step.from)
	}
	return found
}
