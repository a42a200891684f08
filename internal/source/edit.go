package source

import "bytes"

// An Edit replaces a span of a text. It may add or remove lines.
type Edit struct {
	Span Span
	Text string
}

// Apply returns a copy of text with the edits made. They must be in order and apart.
func Apply(text []byte, edits []Edit) []byte {
	out, done := make([]byte, 0, len(text)+len(edits)), 0
	for _, edit := range edits {
		out = append(append(out, text[done:edit.Span.Start]...), edit.Text...)
		done = edit.Span.End
	}
	return append(out, text[done:]...)
}

// MapOffset returns where the byte at offset lies after the edits. For a byte
// that an edit replaces, that is the start of the new text.
func MapOffset(edits []Edit, offset int) int {
	growth := 0
	for _, edit := range edits {
		if offset < edit.Span.End {
			return min(offset, edit.Span.Start) + growth
		}
		growth += len(edit.Text) - edit.Span.Len()
	}
	return offset + growth
}

// MapLines returns the number, after the edits, of the line of each of some ascending offsets in text.
func MapLines(text []byte, edits []Edit, offsets []int) []int {
	lines := make([]int, len(offsets))
	line, done := 1, 0
	for i, offset := range offsets {
		for len(edits) > 0 && edits[0].Span.End <= offset {
			line += newlines(text[done:edits[0].Span.Start]) + newlines([]byte(edits[0].Text))
			done, edits = edits[0].Span.End, edits[1:]
		}
		if len(edits) > 0 {
			offset = min(offset, edits[0].Span.Start)
		}
		line += newlines(text[done:offset])
		lines[i], done = line, offset
	}
	return lines
}

func newlines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }
