package explain

import (
	"bytes"
	"math"
	"slices"

	"litscope/internal/source"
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

// likelyLines picks the lines of a region that share the most triples of bytes with the pattern, the best first.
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
	return lines
}

// compare returns the first of the lines that cost least to make match.
func (c *Call) compare(p probe, lines []source.Span) (nearest *Comparison) {
	least := math.MaxInt
	for _, line := range lines {
		a := align(p, line.In(c.result.Input.Text))
		if a.cost < least && len(a.line.text) > 0 {
			least, nearest = a.cost, &Comparison{c.outputLine(line.Start), a.pattern.fragments(), a.line.fragments()}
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
	return &Comparison{c.outputLine(match.Start), pattern.fragments(), output.fragments()}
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

// fragments leaves out the indentation.
func (m marked) fragments() (fragments []Fragment) {
	for at := 1; at+1 < len(m.text); at++ { // a blank between two marks is no real agreement
		m.differs[at] = m.differs[at] || m.text[at] == ' ' && m.differs[at-1] && m.differs[at+1]
	}
	for start, end := len(m.text)-len(bytes.TrimLeft(m.text, " \t")), 0; start < len(m.text); start = end {
		for end = start; end < len(m.text) && m.differs[end] == m.differs[start]; {
			end++
		}
		fragments = append(fragments, Fragment{string(m.text[start:end]), m.differs[start]})
	}
	return fragments
}
