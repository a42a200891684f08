package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"litscope/internal/source"
)

// A converter is the one place where byte offsets and the protocol's positions meet.
// A lone carriage return ends no line, as it ends none for lit or for Neovim.
type converter struct {
	text  []byte
	lines *source.Lines
	utf8  bool

	// The last answer, from which the next one on its line goes on: a line can have thousands of tokens.
	last            protocol.Position
	lastAt, lineEnd int
}

func (s *server) converter(text *snapshot) converter {
	return converter{text: text.bytes, lines: text.lines, utf8: s.editor.utf8, lineEnd: -1}
}

// units returns the length of a byte in the editor's encoding. A character's first byte stands for all of it.
func (c *converter) units(b byte) uint32 {
	switch {
	case c.utf8 || b < 0x80:
		return 1
	case b < 0xC0:
		return 0
	case b < 0xF0:
		return 1
	}
	return 2
}

func (c *converter) width(text []byte) (width uint32) {
	for _, b := range text {
		width += c.units(b)
	}
	return width
}

func (c *converter) position(offset int) protocol.Position {
	if offset < c.lastAt || offset > c.lineEnd {
		number := c.lines.Position(offset).Line
		line := c.lines.Span(number)
		c.last, c.lastAt, c.lineEnd = protocol.Position{Line: uint32(number - 1)}, line.Start, line.End
		offset = min(offset, line.End) // not between "\r" and "\n"
	}
	c.last.Character += c.width(c.text[c.lastAt:offset])
	c.lastAt = offset
	return c.last
}

func (c *converter) rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: c.position(span.Start), End: c.position(span.End)}
}

// rangeInLine converts a span of a line of any file, given the line's number and text.
func (c *converter) rangeInLine(number int, line []byte, span source.Span) protocol.Range {
	start := protocol.Position{Line: uint32(number - 1), Character: c.width(line[:span.Start])}
	return protocol.Range{Start: start, End: protocol.Position{Line: start.Line, Character: start.Character + c.width(span.In(line))}}
}

// offset takes a position past the end of a line, or of the text, for that end.
func (c *converter) offset(position protocol.Position) int {
	if int(position.Line) >= c.lines.Count() {
		return len(c.text)
	}
	line := c.lines.Span(int(position.Line) + 1)
	var column uint32
	for at := line.Start; at < line.End; at++ {
		if column += c.units(c.text[at]); column > position.Character {
			return at
		}
	}
	return line.End
}

func (c *converter) span(r protocol.Range) source.Span {
	start, end := c.offset(r.Start), c.offset(r.End)
	return source.Span{Start: min(start, end), End: max(start, end)}
}

// apply makes the text what some changes, each made after the one before, leave of it. Editors
// send a rename's thousands from the last to the first, and such a run costs one copy.
func (c *converter) apply(changes []protocol.TextDocumentContentChangeEvent) {
	var backwards []source.Edit
	flush := func() {
		slices.Reverse(backwards)
		c.text, backwards = source.Apply(c.text, backwards), backwards[:0]
		c.lines, c.lineEnd = source.NewLines(c.text), -1
	}
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			if len(backwards) > 0 && c.span(change.Range).End >= backwards[len(backwards)-1].Span.Start {
				flush()
			}
			backwards = append(backwards, source.Edit{Span: c.span(change.Range), Text: change.Text})
		case *protocol.TextDocumentContentChangeWholeDocument:
			backwards = append(backwards[:0], source.Edit{Span: source.Span{End: len(c.text)}, Text: change.Text})
		}
	}
	flush()
}
