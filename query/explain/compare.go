package explain

import (
	"bytes"
	"math"
	"slices"

	"litscope/corpus/source"
)

// A Comparison sets a pattern, with its variables filled in, beside a line of the output.
type Comparison struct {
	Line            int // of the output
	Pattern, Output []Fragment
}

// A Fragment is a run of text that either agrees with the other side or differs.
type Fragment struct {
	Text    string
	Differs bool
}

// likelyLines picks the lines of a region that share the most triples of bytes with the pattern.
func likelyLines(p probe, input []byte, region source.Span) []source.Span {
	lastSeen := map[[3]byte]int{}
	for _, piece := range p.pieces {
		for i := 0; piece.regex == nil && i+3 <= len(piece.text); i++ {
			lastSeen[[3]byte(piece.text[i:])] = -1
		}
	}
	type scored struct {
		source.Span
		shared int
	}
	var best []scored
	start := region.Start
	for text := range bytes.Lines(region.In(input)) {
		line := scored{Span: source.Span{Start: start, End: start + len(bytes.TrimRight(text, "\n"))}}
		for i := 0; i+3 <= len(text); i++ {
			if seen, wanted := lastSeen[[3]byte(text[i:])]; wanted && seen != start {
				lastSeen[[3]byte(text[i:])] = start
				line.shared++
			}
		}
		if start += len(text); len(bytes.TrimSpace(text)) > 0 && (len(best) < maxTries || line.shared > best[len(best)-1].shared) {
			best = append(best[:min(len(best), maxTries-1)], line)
			slices.SortStableFunc(best, func(a, b scored) int { return b.shared - a.shared })
		}
	}
	var lines []source.Span
	for _, line := range best {
		lines = append(lines, line.Span)
	}
	slices.SortFunc(lines, func(a, b source.Span) int { return a.Start - b.Start })
	return lines
}

// compare returns the first of the lines that need the fewest edits to match.
func (c *Call) compare(p probe, lines []source.Span) (nearest *Comparison) {
	least := math.MaxInt
	for _, line := range lines {
		a := align(p, line.In(c.result.Input.Text))
		if a.edits < least && len(a.line.text) > 0 {
			least, nearest = a.edits, &Comparison{c.outputLine(line.Start), a.pattern.fragments(true), a.line.fragments(true)}
		}
	}
	return nearest
}

// markMatch shows the line of a match with the match marked.
func (c *Call) markMatch(p probe, match source.Span) *Comparison {
	input := c.result.Input.Text
	line := source.LineAround(input, match.Start)
	output := newMarked(line.In(input))
	output.mark(match.Start-line.Start, min(match.End, line.End)-line.Start)
	pattern, _ := p.spell()
	return &Comparison{c.outputLine(match.Start), pattern.fragments(false), output.fragments(false)}
}

type marked struct {
	text    []byte
	differs []bool
}

func newMarked(text []byte) marked { return marked{text, make([]bool, len(text))} }

func (m marked) mark(from, to int) {
	for at := from; at < to; at++ {
		m.differs[at] = true
	}
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// fragments can widen each mark to its whole word, which reads better than stray letters.
func (m marked) fragments(wholeWords bool) (fragments []Fragment) {
	for start, end := 0, 0; wholeWords && start < len(m.text); start = max(end, start+1) {
		for end = start; end < len(m.text) && isWordByte(m.text[end]); {
			end++
		}
		if slices.Contains(m.differs[start:end], true) {
			m.mark(start, end)
		}
	}
	for start, end := len(m.text)-len(bytes.TrimLeft(m.text, " \t")), 0; start < len(m.text); start = end {
		for end = start; end < len(m.text) && m.differs[end] == m.differs[start]; {
			end++
		}
		fragments = append(fragments, Fragment{string(m.text[start:end]), m.differs[start]})
	}
	return fragments
}

// A unit is one byte of a pattern's text, or a whole regex.
type unit struct {
	source.Span // in the spelled pattern
	regex       *piece
}

func (p probe) spell() (marked, []unit) {
	var text []byte
	var units []unit
	for i, piece := range p.pieces {
		start := len(text)
		if text = append(text, piece.text...); piece.regex != nil {
			units = append(units, unit{source.Span{Start: start, End: len(text)}, &p.pieces[i]})
			continue
		}
		for at := start; at < len(text); at++ {
			units = append(units, unit{Span: source.Span{Start: at, End: at + 1}})
		}
	}
	return newMarked(text), units
}

type alignment struct {
	pattern, line marked
	edits         int
}

// maxCells bounds the table of one alignment. Past it, nothing is marked.
const maxCells = 1 << 22

// align finds the fewest edits by which the pattern would match some of the
// line, letting each regex take anything, and then asks each about what it took.
func align(p probe, line []byte) (a alignment) {
	var units []unit
	a.pattern, units = p.spell()
	a.line = newMarked(line)
	width := len(line) + 1
	if (len(units)+1)*width > maxCells {
		a.edits = len(units)
		return a
	}
	cost := make([]int32, (len(units)+1)*width) // cost[i*width+j] fits units[:i] to end at line[j]
	change := func(i, j int) int32 {
		if a.pattern.text[units[i-1].Start] == line[j-1] {
			return 0
		}
		return 1
	}
	for i := 1; i <= len(units); i++ {
		row, above := cost[i*width:], cost[(i-1)*width:]
		for j := range width {
			switch {
			case units[i-1].regex != nil && j == 0:
				row[j] = above[j]
			case units[i-1].regex != nil:
				row[j] = min(above[j], row[j-1])
			case j == 0:
				row[j] = above[j] + 1
			default:
				row[j] = min(above[j-1]+change(i, j), above[j]+1, row[j-1]+1)
			}
		}
	}
	last := cost[len(units)*width:]
	j := slices.Index(last, slices.Min(last))
	for j+1 < width && last[j+1] == last[j] { // set a wrong last byte beside what stands there
		j++
	}
	a.edits = int(last[j])
	if p.fullLine {
		a.line.mark(j, len(line))
	}
	for i := len(units); i > 0; {
		u, here := units[i-1], cost[i*width+j]
		switch {
		case u.regex != nil:
			end := j
			for cost[(i-1)*width+j] != here {
				j--
			}
			// Beside another regex or an end of the pattern, what it took is only a guess.
			if bounded := i > 1 && i < len(units) && units[i-2].regex == nil && units[i].regex == nil; bounded && !p.accepts(*u.regex, line[j:end]) {
				a.pattern.mark(u.Start, u.End)
				a.line.mark(j, end)
				a.edits++
			}
			i--
		case j > 0 && here == cost[(i-1)*width+j-1]+change(i, j):
			if change(i, j) == 1 {
				a.pattern.mark(u.Start, u.End)
				a.line.mark(j-1, j)
			}
			i, j = i-1, j-1
		case here == cost[(i-1)*width+j]+1:
			a.pattern.mark(u.Start, u.End)
			i--
		default:
			a.line.mark(j-1, j)
			j--
		}
	}
	if p.fullLine {
		a.line.mark(0, j)
	}
	return a
}
