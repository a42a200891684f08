package align

import (
	"bytes"
	"cmp"
	"slices"
)

// An outline is the words of a unit, for a guess at its lines that costs far less than a fit.
type outline struct {
	bits    []uint8
	weights []int32
	total   int32
}

func (s *search) outlineOf(u *unit) (o outline) {
	for _, it := range u.items {
		if it.kind == word && len(o.bits) < 32 {
			o.bits, o.weights = append(o.bits, wordBit(s.folded(it.text))), append(o.weights, it.weight)
			o.total += it.weight
		}
	}
	return o
}

// overlap is the percentage of a unit's words that a line seems to have.
func (s *search) overlap(u *unit, o *outline, line int) int32 {
	if o.total == 0 {
		if len(u.items) == 0 && s.lines[line].Len() == 0 || len(u.items) > 0 && bytes.Contains(s.lines[line].In(s.Output.Text), u.items[0].text) {
			return 50
		}
		return 0
	}
	var found int32
	for i, bit := range o.bits {
		if s.signatures[line].has(bit) {
			found += o.weights[i]
		}
	}
	return 100 * found / o.total
}

// band returns the lines in which the i-th unit is sought. It is all of them, unless the block is huge.
func (s *search) band(i int) (first, end int) {
	reach := max(guideCells/len(s.units), 256, 2*len(s.lines)/len(s.units))
	middle := i * len(s.lines) / len(s.units)
	return max(middle-reach, 0), min(middle+reach, len(s.lines))
}

// guide returns a line for each unit, from the rising path along which the most words agree.
func (s *search) guide(outlines []outline) []int {
	const skipUnit, skipLine, pair = 0, 1, 2
	moves := make([][]uint8, len(s.units))
	best := make([]int32, len(s.lines)+1) // of the units so far, on the first lines
	reached := 0
	for i, u := range s.units {
		first, end := s.band(i)
		for ; reached < end; reached++ {
			best[reached+1] = best[reached]
		}
		moves[i] = make([]uint8, end-first)
		diagonal := best[first]
		for line := first; line < end; line++ {
			overlap := s.overlap(u, &outlines[i], line)
			paired := diagonal + overlap*overlap/100
			diagonal = best[line+1]
			if best[line] >= max(paired, diagonal) {
				best[line+1], moves[i][line-first] = best[line], skipLine
			} else if paired > diagonal {
				best[line+1], moves[i][line-first] = paired, pair
			}
		}
	}
	guide := make([]int, len(s.units))
	line := len(s.lines) - 1
	for i := len(s.units) - 1; i >= 0; i-- {
		first, end := s.band(i)
		line = min(line, end-1)
		for line > first && moves[i][line-first] == skipLine {
			line--
		}
		guide[i] = line
		if line > first && moves[i][line-first] != skipUnit {
			line--
		}
	}
	return guide
}

// likely returns the guide's line and those that share the most words with a unit, the nearest first among equals.
func (s *search) likely(u *unit, o *outline, i, guide int) []int {
	type ranked struct{ line, rank int }
	var best []ranked
	offer := func(line int) {
		overlap := int(s.overlap(u, o, line))
		next := ranked{line, max(line-guide, guide-line) - overlap<<24}
		if overlap < leastOverlap || len(best) == likelyLines && next.rank >= best[likelyLines-1].rank || slices.Contains(best, next) {
			return
		}
		best = append(best[:min(len(best), likelyLines-1)], next)
		slices.SortFunc(best, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	}
	first, end := s.band(i)
	for line := first; line < end; line++ {
		offer(line)
	}
	lines := []int{guide}
	for _, next := range best {
		if 3*next.rank < 2*best[0].rank { // ranks are negative
			lines = append(lines, next.line)
		}
	}
	return lines
}
