package filecheck

import (
	"bufio"
	"bytes"
	"strconv"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// The escape sequences of FileCheck's colours.
const (
	reset     = "\x1b[0m"
	bold      = "\x1b[1m"
	grey      = "\x1b[0;1;30m"
	red       = "\x1b[0;1;31m"
	green     = "\x1b[0;1;32m"
	blue      = "\x1b[0;1;34m"
	magenta   = "\x1b[0;1;35m"
	cyan      = "\x1b[0;1;36m"
	unmatched = "\x1b[0;1;46m"
)

type severity struct{ label, colour string }

var (
	asError  = severity{"error: ", red}
	asRemark = severity{"remark: ", blue}
	asNote   = severity{"note: ", grey}
)

// A document is a text into which messages point.
type document struct {
	name    string
	text    []byte
	squeeze bool // show, and count, a run of blanks as one space

	lines     *source.Lines
	hasReturn bool
}

// position counts a column from a lone "\r" too, though not a line, as LLVM does.
func (d *document) position(offset int) source.Position {
	if d.lines == nil {
		d.lines, d.hasReturn = source.NewLines(d.text), bytes.IndexByte(d.text, '\r') >= 0
	}
	position := d.lines.Position(offset)
	if d.hasReturn {
		position.Column = offset - bytes.LastIndexAny(d.text[:offset], "\r\n")
	}
	return position
}

// A printer writes messages as LLVM's tools do.
type printer struct {
	*bufio.Writer
	colours bool
}

func (p printer) print(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func (p printer) colour(code string) string {
	if p.colours {
		return code
	}
	return ""
}

func point(offset int) source.Span { return source.Span{Start: offset, End: offset} }

// message prints a heading, the line in which a span starts, and under it the span's extent.
func (p printer) message(doc *document, at source.Span, level severity, text string) {
	start, end := bytes.LastIndexAny(doc.text[:at.Start], "\r\n")+1, len(doc.text)
	if length := bytes.IndexAny(doc.text[at.Start:], "\r\n"); length >= 0 {
		end = at.Start + length
	}
	line, column := doc.text[start:end], at.Start-start
	if doc.squeeze {
		line, column = syntax.AppendCanonical(nil, line, false), len(syntax.AppendCanonical(nil, line[:column], false))
	}
	p.print(p.colour(bold), doc.name, ":", strconv.Itoa(doc.position(at.Start).Line), ":", strconv.Itoa(column+1), ": ", p.colour(reset),
		p.colour(level.colour), level.label, p.colour(reset), p.colour(bold), text, "\n", p.colour(reset))

	marks := append(bytes.Repeat([]byte{' '}, column), '^')
	marks = append(marks, bytes.Repeat([]byte{'~'}, max(min(at.End, end)-at.Start-1, 0))...)
	p.print(expandTabs(line, line), "\n")
	// LLVM does not guess the width of other characters.
	if !bytes.ContainsFunc(line, func(r rune) bool { return r > 127 }) {
		p.print(p.colour(green), expandTabs(marks, line), "\n", p.colour(reset))
	}
}

// expandTabs stretches each byte of row that stands at a tab of line to the next tab stop.
func expandTabs(row, line []byte) string {
	expanded := make([]byte, 0, len(row))
	for i, c := range row {
		if c == '\t' {
			c = ' '
		}
		expanded = append(expanded, c)
		for i < len(line) && line[i] == '\t' && len(expanded)%8 != 0 {
			expanded = append(expanded, c)
		}
	}
	return string(expanded)
}

func (p printer) diagnostic(doc *document, d syntax.Diagnostic) {
	p.message(doc, point(d.Span.Start), asError, d.Message)
}
