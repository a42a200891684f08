// Package source names places in a text: byte spans, and their lines and columns.
package source

import (
	"bytes"
	"slices"
)

// Span is the half-open byte range [Start, End) of a text.
type Span struct{ Start, End int }

// Len is the number of bytes in the span.
func (s Span) Len() int { return s.End - s.Start }

// In returns the bytes of text that the span covers.
func (s Span) In(text []byte) []byte { return text[s.Start:s.End] }

// Holds reports whether the byte at offset lies in the span.
func (s Span) Holds(offset int) bool { return s.Start <= offset && offset < s.End }

// Position is a line and a byte column, both counted from 1.
type Position struct{ Line, Column int }

// Lines converts between the offsets and the positions of one text.
type Lines struct {
	text   []byte
	starts []int
}

// NewLines finds the lines of text. A last newline is followed by one empty line.
func NewLines(text []byte) *Lines {
	starts := make([]int, 1, bytes.Count(text, []byte{'\n'})+1)
	for at := 0; ; {
		length := bytes.IndexByte(text[at:], '\n')
		if length < 0 {
			return &Lines{text, starts}
		}
		at += length + 1
		starts = append(starts, at)
	}
}

// Count is the number of lines.
func (l *Lines) Count() int { return len(l.starts) }

// Position returns the line and column of offset.
func (l *Lines) Position(offset int) Position {
	line, _ := slices.BinarySearch(l.starts, offset+1)
	return Position{line, offset - l.starts[line-1] + 1}
}

// Span returns the span of a line, without its "\n" or "\r\n".
func (l *Lines) Span(line int) Span {
	span := Span{l.starts[line-1], len(l.text)}
	if line < len(l.starts) {
		span.End = l.starts[line] - 1
	}
	if span.Len() > 0 && l.text[span.End-1] == '\r' {
		span.End--
	}
	return span
}

// LineAround returns the span of the line that holds offset, up to its "\n".
func LineAround(text []byte, offset int) Span {
	span := Span{bytes.LastIndexByte(text[:offset], '\n') + 1, len(text)}
	if length := bytes.IndexByte(text[offset:], '\n'); length >= 0 {
		span.End = offset + length
	}
	return span
}
