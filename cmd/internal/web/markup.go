package web

import (
	"fmt"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"litscope/cmd/internal/render"
	"litscope/internal/source"
	"litscope/query"
)

// appendText is how all text of a corpus that bypasses the templates gets into a page. Characters
// that would hide or reorder text are replaced by visible ones, one for one.
func appendText(out, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '<':
			out = append(out, "&lt;"...)
		case c == '>':
			out = append(out, "&gt;"...)
		case c == '&':
			out = append(out, "&amp;"...)
		case c == '"':
			out = append(out, "&quot;"...)
		case ' ' <= c && c <= '~' || c == '\t' || c == '\n':
			out = append(out, c)
		case c == '\r' && i+1 < len(text) && text[i+1] == '\n':
		case c < ' ':
			out = utf8.AppendRune(out, '␀'+rune(c))
		default:
			r, size := utf8.DecodeRune(text[i:])
			if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
				r = utf8.RuneError
			}
			out, i = utf8.AppendRune(out, r), i+size-1
		}
	}
	return out
}

// appendMarked puts an element around each span. They must be in order, and may overlap or pass the text's ends.
func appendMarked(out, text []byte, spans []source.Span, element string) []byte {
	at := 0
	for _, span := range spans {
		if start, end := max(span.Start, at), min(span.End, len(text)); start < end {
			out = append(append(append(appendText(out, text[at:start]), '<'), element...), '>')
			out = append(append(append(appendText(out, text[start:end]), "</"...), element...), '>')
			at = end
		}
	}
	return appendText(out, text[at:])
}

func marked(text []byte, spans []source.Span) template.HTML {
	return template.HTML(appendMarked(nil, text, spans, "mark"))
}

func plain(text []byte) template.HTML {
	return template.HTML(appendText(make([]byte, 0, len(text)+len(text)/8), text))
}

// breakable lets a long name wrap after its dots and underscores.
func breakable(name string) template.HTML {
	return template.HTML(strings.NewReplacer(".", ".<wbr>", "_", "_<wbr>").Replace(string(plain([]byte(name)))))
}

// These are how many characters are shown of a line out of its file, unless its match is longer.
const (
	hitWidth    = 200
	outputWidth = 100
	maxMatch    = 300
)

// appendWindow shows the part of a line around its first span.
func appendWindow(out, line []byte, spans []source.Span, width int, element string) []byte {
	var first source.Span
	if len(spans) > 0 {
		first = source.Span{Start: spans[0].Start, End: min(spans[0].End, spans[0].Start+maxMatch)}
	}
	window := render.Window(line, first, width)
	for i := range spans {
		spans[i].Start, spans[i].End = spans[i].Start-window.Start, spans[i].End-window.Start
	}
	if window.Start > 0 {
		out = append(out, render.Ellipsis...)
	}
	if out = appendMarked(out, window.In(line), spans, element); window.End < len(line) {
		out = append(out, render.Ellipsis...)
	}
	return out
}

func spansOf(hits []query.Hit) []source.Span {
	spans := make([]source.Span, len(hits))
	for i := range hits {
		spans[i] = hits[i].Span
	}
	return spans
}

func hitLine(line query.Line) template.HTML {
	var origin []byte
	if line.InOutput > 0 {
		origin = fmt.Appendf(nil, `<span class="origin">output:%d:</span> `, line.InOutput)
	}
	return template.HTML(appendWindow(origin, line.Text, spansOf(line.Hits), hitWidth, "mark"))
}
