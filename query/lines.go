package query

import (
	"bytes"

	"litscope/internal/source"
)

// LinesOf returns the lines of a text that have hits, with context. The hits
// must be in order. They are changed to count from the starts of their lines.
func LinesOf(text []byte, hits []Hit, before, after int) []Line {
	return appendLines(nil, []piece{{0, 1, text}}, hits, before, after)
}

// appendLines takes context from the hit's own piece, so a file that needs it is read whole.
func appendLines(lines []Line, pieces []piece, hits []Hit, before, after int) []Line {
	for _, p := range pieces {
		at, number, owed := 0, p.line, 0 // the next line not yet added, and how much context is still due
		add := func() *Line {
			text := p.text[at:]
			if end := bytes.IndexByte(text, '\n'); end >= 0 {
				text = text[:end]
			}
			lines = append(lines, Line{Number: number, Offset: p.offset + at, Text: bytes.TrimSuffix(text, []byte{'\r'})})
			at, number = at+len(text)+1, number+1
			return &lines[len(lines)-1]
		}
		for len(hits) > 0 && hits[0].Start < p.offset+len(p.text) {
			start := at + bytes.LastIndexByte(p.text[at:max(at, hits[0].Start-p.offset)], '\n') + 1
			for ; owed > 0 && at < start; owed-- {
				add()
			}
			from := start
			for n := 0; n < before && from > at; n++ {
				from = source.LineAround(p.text, from-1).Start
			}
			if from > at {
				at, number = from, number+bytes.Count(p.text[at:from], []byte{'\n'})
			}
			for at < start {
				add()
			}
			line, count := add(), 0
			for ; count < len(hits) && hits[count].Start < p.offset+at; count++ {
				hit := &hits[count]
				hit.Start, hit.End = min(hit.Start-line.Offset, len(line.Text)), min(hit.End-line.Offset, len(line.Text))
			}
			line.Hits, hits, owed = hits[:count], hits[count:], after
		}
		for ; owed > 0 && at < len(p.text); owed-- {
			add()
		}
	}
	return lines
}
