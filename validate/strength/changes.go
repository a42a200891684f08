package strength

import (
	"slices"
	"strings"

	"litscope/corpus/ir"
)

// maxCells bounds the table of one alignment. Past it, lines are paired only with others of their shape.
const maxCells = 4 << 20

// align pairs the items of two lists in order, for the highest sum of scores. A score of 0 forbids a pair, and best is the highest.
func align(n, m, best int, score func(i, k int) int, pair func(i, k int)) {
	start := 0
	for ; start < n && start < m && score(start, start) == best; start++ {
		pair(start, start)
	}
	for ; n > start && m > start && score(n-1, m-1) == best; n, m = n-1, m-1 {
		pair(n-1, m-1)
	}
	rows, width := n-start, m-start+1
	if rows == 0 || width == 1 || rows*width > maxCells {
		return
	}
	sums := make([]int32, (rows+1)*width)
	for i := rows - 1; i >= 0; i-- {
		for k := width - 2; k >= 0; k-- {
			at := i*width + k
			sums[at] = max(sums[at+width], sums[at+1], sums[at+width+1]+int32(score(start+i, start+k)))
		}
	}
	for i, k := 0, 0; i < rows && k < width-1; {
		at, worth := i*width+k, int32(score(start+i, start+k))
		switch {
		case worth > 0 && sums[at] == sums[at+width+1]+worth:
			pair(start+i, start+k)
			i, k = i+1, k+1
		case sums[at] == sums[at+1]:
			k++
		default:
			i++
		}
	}
}

// pairRest pairs the items that align left single, each with the first other that has its key.
func pairRest[T any, K comparable](mine, theirs []T, keyOf func(T) (key K, single bool), pair func(T, T)) {
	waiting := map[K][]T{}
	for _, item := range theirs {
		key, single := keyOf(item)
		if single {
			waiting[key] = append(waiting[key], item)
		}
	}
	for _, item := range mine {
		key, single := keyOf(item)
		if single && len(waiting[key]) > 0 {
			pair(item, waiting[key][0])
			waiting[key] = waiting[key][1:]
		}
	}
}

// pairFunctions goes by name, and by order where sections reuse a name.
func pairFunctions(after, before *reading) {
	after.rest.twin, before.rest.twin = before.rest, after.rest
	mine, theirs := after.functions, before.functions
	sameName := func(i, k int) int {
		if mine[i].name == theirs[k].name {
			return 1
		}
		return 0
	}
	align(len(mine), len(theirs), 1, sameName, func(i, k int) { mine[i].twin, theirs[k].twin = theirs[k], mine[i] })
	nameIfSingle := func(f *function) (string, bool) { return f.name, f.twin == nil }
	pairRest(mine, theirs, nameIfSingle, func(f, twin *function) { f.twin, twin.twin = twin, f })
}

// changesIn returns the lines of a block, each compared with the untouched text.
func (j *judge) changesIn(b *block) (lines []*line) {
	for number := b.first; number <= b.last; number++ {
		j.compare(j.output.functionAt(number))
		l := j.output.line(number)
		if len(l.words) > 0 && (j.output.language == ir.None || aliasDefinedBy(j.output.text(number)) == nil) {
			lines = append(lines, l)
		}
	}
	return lines
}

// compare marks what the passes changed in a function. With nothing to compare with, they made all of it.
func (j *judge) compare(f *function) {
	if f.compared || j.RoundTrip {
		return
	}
	f.compared = true
	mine := j.output.linesOf(f)
	for _, l := range mine {
		for i := range l.words {
			l.words[i].changed = true
		}
	}
	if f.twin == nil {
		return
	}
	theirs := j.before.linesOf(f.twin)
	j.pairLines(mine, theirs, f != j.output.rest)
	for _, l := range mine {
		if l.twin != nil {
			pairWords(l, l.twin)
		}
	}
	for _, l := range mine {
		for i := range l.words {
			w := &l.words[i]
			w.changed = w.twin == nil || j.output.isOperand(w) && !j.sameValue(w, w.twin)
		}
	}
	noteRemoved(mine, theirs)
}

func (j *judge) pairLines(mine, theirs []*line, headed bool) {
	if headed && len(mine) > 0 && len(theirs) > 0 { // a conversion may give the function another op
		mine[0].twin, theirs[0].twin = theirs[0], mine[0]
		mine, theirs = mine[1:], theirs[1:]
	}
	myWiring, theirWiring := j.output.wirings(mine), j.before.wirings(theirs)
	surplus := map[uint64]int{} // a line whose shape is still there as often has only moved
	for _, l := range mine {
		surplus[l.shape]++
	}
	for _, l := range theirs {
		surplus[l.shape]--
	}
	const sameName, sameShape, sameWiring = 2, 5, 6
	align(len(mine), len(theirs), sameWiring, func(i, k int) int {
		switch {
		case myWiring[i] == theirWiring[k]:
			return sameWiring
		case mine[i].shape == theirs[k].shape:
			return sameShape
		case mine[i].name == theirs[k].name && mine[i].callee == theirs[k].callee && surplus[mine[i].shape] > 0 && surplus[theirs[k].shape] < 0 && !isConstant(mine[i]):
			return sameName
		}
		return 0
	}, func(i, k int) { mine[i].twin, theirs[k].twin = theirs[k], mine[i] })

	shapeIfSingle := func(l *line) (uint64, bool) { return l.shape, l.twin == nil }
	pairRest(mine, theirs, shapeIfSingle, func(l, twin *line) {
		l.twin, twin.twin = twin, l
		l.moved, twin.moved = true, true
	})
}

// wirings tell apart lines of one shape, by where their operands come from.
func (r *reading) wirings(lines []*line) []uint64 {
	wirings := make([]uint64, len(lines))
	for i, l := range lines {
		wirings[i] = l.shape
		for k := range l.words {
			if !r.isOperand(&l.words[k]) {
				continue
			}
			defining, w := r.definition(l.words[k].ref)
			if defining != nil {
				wirings[i] = mix(mix(wirings[i], defining.shape), uint64(w.Start-defining.words[0].Start))
			}
		}
	}
	return wirings
}

func pairWords(l, twin *line) {
	sameKey := func(i, k int) int {
		if l.words[i].key == twin.words[k].key {
			return 1
		}
		return 0
	}
	align(len(l.words), len(twin.words), 1, sameKey, func(i, k int) { l.words[i].twin, twin.words[k].twin = &twin.words[k], &l.words[i] })
}

// sameValue reports whether an operand names what it named before the passes. Equal constants are one value.
func (j *judge) sameValue(now, was *word) bool {
	line, defining := j.output.definition(now.ref)
	oldLine, oldDefining := j.before.definition(was.ref)
	if defining == nil || oldDefining == nil {
		return defining == oldDefining
	}
	return defining.twin == oldDefining || isConstant(line) && line.shape == oldLine.shape
}

// noteRemoved hangs each line that is gone, or has moved away, on the next line that stayed.
func noteRemoved(mine, theirs []*line) {
	var gone []*line
	for _, old := range theirs {
		if old.twin == nil || old.moved {
			gone = append(gone, old)
			continue
		}
		old.twin.removed, gone = gone, nil
	}
	added := false
	for _, l := range mine {
		if l.twin == nil || l.moved {
			added = added || !isConstant(l)
			continue
		}
		l.replaces, added = added, false
	}
	if len(gone) > 0 && len(mine) > 0 {
		last := mine[len(mine)-1]
		last.removed = append(last.removed, gone...)
	}
}

func isConstant(l *line) bool {
	stem := strings.ToLower(stemOf(l.name))
	return l.opens && (among(stem, " constant const g_constant g_fconstant ") || strings.HasPrefix(stem, "const_"))
}

// stemOf returns an op's name without its dialect.
func stemOf(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// differs reports whether the passes made a line, or changed its words.
func (l *line) differs() bool {
	return slices.ContainsFunc(l.words, func(w word) bool { return w.changed }) || l.twin != nil && l.twin.shape != l.shape
}

// touched reports whether the passes did anything at a line, other than to gather constants.
func (l *line) touched() bool {
	counts := func(old *line) bool { return !old.moved || !isConstant(old) }
	return l.differs() || l.moved && !isConstant(l) || slices.ContainsFunc(l.removed, counts)
}
