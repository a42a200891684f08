package compose

import (
	"cmp"
	"sort"
	"strconv"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// Alignment is what directives below each other have in one column.
type Alignment uint8

// The alignments.
const (
	AlignPrefixes       Alignment = iota // one blank follows each colon
	AlignPatterns                        // blanks after the colon
	AlignColons                          // blanks between the comment marker and the prefix
	AlignColonsByIndent                  // blanks before the comment marker
)

// A Check is a directive to write.
type Check struct {
	Prefix  string // empty for that of the directive beside it, or else the file's
	Kind    syntax.Kind
	Times   int  // for a -COUNT
	Literal bool // add {LITERAL}
	Pattern string
	Indent  int // blanks by which the pattern stands further in than its neighbour's; it may be negative
}

func (c Check) keyword(prefix string) string {
	keyword := cmp.Or(c.Prefix, prefix)
	if c.Kind != syntax.Plain {
		keyword += "-" + c.Kind.Suffix()
	}
	if c.Kind == syntax.Count {
		keyword += "-" + strconv.Itoa(c.Times)
	}
	if c.Literal {
		keyword += "{LITERAL}"
	}
	return keyword + ":"
}

// A shape is a directive's line in pieces: indent, marker, gap, keyword, padding, pattern.
type shape struct {
	indent, marker, gap, keyword, padding string

	prefix  string
	ownLine bool // nothing but a comment marker precedes the directive
}

const blanks = " \t"

func (s *Style) shapeOf(d *syntax.Directive) shape {
	line := source.LineAround(s.text, d.Prefix.Start)
	lead := string(s.text[line.Start:d.Prefix.Start])
	colonEnd := min(d.Suffix.End+1, d.Pattern.Start)
	marker := strings.Trim(lead, blanks)
	found := shape{
		indent: indentOf(lead), marker: marker, keyword: string(s.text[d.Prefix.Start:colonEnd]),
		padding: string(s.text[colonEnd:d.Pattern.Start]), prefix: string(d.Prefix.In(s.text)), ownLine: marker == markerOf(lead),
	}
	found.gap = lead[len(found.indent)+len(marker):]
	if !found.ownLine {
		found.marker, found.gap = s.Marker, " "
	}
	if d.Pattern.Len() == 0 {
		found.padding = " "
	}
	return found
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, blanks))] }

// markerOf returns the punctuation that opens a line.
func markerOf(line string) string {
	line = strings.TrimLeft(line, blanks)
	return line[:len(line)-len(strings.TrimLeft(line, "/;#!@*%-|"))]
}

func (h shape) prefixColumn() int { return len(h.indent) + len(h.marker) + len(h.gap) }
func (h shape) colonColumn() int  { return h.prefixColumn() + len(h.keyword) }

// alignmentIn judges by the neighbours whose keywords differ in length.
func (s *Style) alignmentIn(directives []syntax.Directive, fallback Alignment) Alignment {
	tally := votes[Alignment]{}
	var above shape
	for i := range directives {
		below := s.shapeOf(&directives[i])
		switch {
		case !above.ownLine || !below.ownLine || len(above.keyword) == len(below.keyword):
		case above.colonColumn() == below.colonColumn() && above.indent == below.indent:
			tally[AlignColons]++
		case above.colonColumn() == below.colonColumn() && above.gap == below.gap:
			tally[AlignColonsByIndent]++
		case above.prefixColumn() != below.prefixColumn():
		case above.padding == below.padding:
			tally[AlignPrefixes]++
		default:
			tally[AlignPatterns]++
		}
		above = below
	}
	return tally.winner(fallback)
}

// indexAt returns the place of the first directive at or after an offset.
func (s *Style) indexAt(offset int) int {
	return sort.Search(len(s.directives), func(i int) bool { return s.directives[i].Prefix.Start >= offset })
}

// alignmentNear goes by the directives close by, as a file with many authors has many habits.
func (s *Style) alignmentNear(offset int) Alignment {
	const reach = 5
	at := s.indexAt(offset)
	from, to := at, min(at+1, len(s.directives))
	for from > max(at-reach, 0) && from < len(s.directives) && s.directives[from].Kind != syntax.Label {
		from--
	}
	for to < min(at+reach, len(s.directives)) && s.directives[to].Kind != syntax.Label {
		to++
	}
	return s.alignmentIn(s.directives[from:to], s.Alignment)
}

// beside returns the shape of a check that lines up with this one.
func (h shape) beside(check Check, alignment Alignment) shape {
	next := h
	next.keyword = check.keyword(h.prefix)
	longer := len(next.keyword) - len(h.keyword)
	switch alignment {
	case AlignPatterns:
		next.padding = widen(h.padding, -longer, 1)
	case AlignColons:
		next.gap = widen(h.gap, -longer, min(len(h.gap), 1))
	case AlignColonsByIndent:
		next.indent = widen(h.indent, -longer, 0)
	}
	next.padding = widen(next.padding, check.Indent, 1)
	return next
}

// widen leaves tabs alone, whose width is not known.
func widen(space string, by, least int) string {
	if by == 0 || strings.Contains(space, "\t") {
		return space
	}
	return strings.Repeat(" ", max(len(space)+by, least))
}

func (h shape) line(pattern string) string {
	line := h.indent + h.marker + h.gap + h.keyword
	if pattern == "" {
		return line
	}
	return line + h.padding + pattern
}

func (s *Style) lines(model shape, alignment Alignment, checks []Check) string {
	if strings.HasPrefix(model.marker, "/*") { // FileCheck would take the "*/" for a part of the pattern
		model.marker = "//"
	}
	var text strings.Builder
	for _, check := range checks {
		text.WriteString(model.beside(check, alignment).line(check.Pattern) + s.LineEnd)
	}
	return text.String()
}

// Lines returns checks as whole lines that look like a directive of the file.
func (s *Style) Lines(like *syntax.Directive, checks ...Check) string {
	return s.lines(s.shapeOf(like), s.alignmentNear(like.Prefix.Start), checks)
}

// Block returns checks as whole lines that line up with each other, for a place where no directive is near.
func (s *Style) Block(indent string, checks ...Check) string {
	model := shape{indent: indent, marker: s.Marker, gap: " ", padding: " ", prefix: s.Prefix}
	for _, check := range checks {
		keyword := check.keyword(s.Prefix)
		if len(keyword) > len(model.keyword) {
			model.keyword = keyword
		}
	}
	return s.lines(model, s.Alignment, checks)
}

// Before returns the edit that puts checks on lines above a directive.
func (s *Style) Before(d *syntax.Directive, checks ...Check) source.Edit {
	return s.Insert(source.LineAround(s.text, d.Prefix.Start).Start, s.Lines(d, checks...))
}

// After returns the edit that puts checks on lines below a directive.
func (s *Style) After(d *syntax.Directive, checks ...Check) source.Edit {
	return s.Insert(s.wholeLine(d).End, s.Lines(d, checks...))
}

// Insert returns the edit that puts whole lines at the start of a line, or at the end of the text.
// A text that lacks a last line end still does.
func (s *Style) Insert(at int, lines string) source.Edit {
	if at == len(s.text) && at > 0 && s.text[at-1] != '\n' && lines != "" {
		lines = s.LineEnd + strings.TrimSuffix(lines, s.LineEnd)
	}
	return source.Edit{Span: source.Span{Start: at, End: at}, Text: lines}
}

// Replace returns the edit that makes a directive another, and keeps it in line with its neighbours.
func (s *Style) Replace(d *syntax.Directive, check Check) source.Edit {
	old := s.shapeOf(d)
	if !old.ownLine {
		inline := shape{keyword: check.keyword(old.prefix), padding: old.padding}
		return source.Edit{Span: d.Span(), Text: inline.line(check.Pattern)}
	}
	span := source.Span{Start: source.LineAround(s.text, d.Prefix.Start).Start, End: d.Pattern.End}
	return source.Edit{Span: span, Text: old.beside(check, s.alignmentNear(d.Prefix.Start)).line(check.Pattern)}
}

// Delete returns the edit that takes out a directive: its line, or its comment where it follows other text.
func (s *Style) Delete(d *syntax.Directive) source.Edit {
	if s.shapeOf(d).ownLine {
		return source.Edit{Span: s.wholeLine(d)}
	}
	start := source.LineAround(s.text, d.Prefix.Start).Start
	kept := strings.TrimRight(string(s.text[start:d.Prefix.Start]), blanks)
	kept = strings.TrimRight(strings.TrimSuffix(kept, s.Marker), blanks)
	return source.Edit{Span: source.Span{Start: start + len(kept), End: d.Pattern.End}}
}

// wholeLine has its line end.
func (s *Style) wholeLine(d *syntax.Directive) source.Span {
	line := source.LineAround(s.text, d.Prefix.Start)
	line.End = min(line.End+1, len(s.text))
	return line
}
