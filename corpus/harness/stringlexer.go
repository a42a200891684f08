package harness

import (
	"bytes"
	"strings"

	"litscope/internal/source"
)

// A literal is a string in C++ or Python.
type literal struct {
	body  source.Span // between its quotes
	exact bool        // FileCheck gets these very bytes, and no others
}

// A stringLexer finds the strings of a source file, and skips its comments.
type stringLexer struct {
	text             []byte
	python           bool
	checksInComments bool // of those gone past
	depth            int  // of the parentheses that are open
	building         int  // the depth of the outermost of them that follows a function such as StrCat, or 0
}

func (l *stringLexer) all(yield func(literal) bool) {
	text := l.text
	for at := 0; at < len(text); {
		switch c := text[at]; {
		case l.python && c == '#', !l.python && bytes.HasPrefix(text[at:], []byte("//")):
			end := l.find(at, "\n")
			l.checksInComments = l.checksInComments || holdsCheck(text[at:end])
			at = end
		case !l.python && bytes.HasPrefix(text[at:], []byte("/*")):
			at = l.find(at+len("/*"), "*/") + len("*/")
		case c == '"' || c == '\'' && (l.python || !isDigitSeparator(text, at)):
			s, end := l.literalAt(at)
			if !yield(s) {
				return
			}
			at = end
		case c == '(':
			l.depth++
			if l.building == 0 && buildsString(text[:at]) {
				l.building = l.depth
			}
			at++
		case c == ')':
			if l.building == l.depth {
				l.building = 0
			}
			l.depth = max(l.depth-1, 0)
			at++
		default:
			at++
		}
	}
}

// find returns where some text comes next, or else the end of the file.
func (l *stringLexer) find(from int, sought string) int {
	skip := bytes.Index(l.text[from:], []byte(sought))
	if skip < 0 {
		return len(l.text)
	}
	return from + skip
}

func isDigitSeparator(text []byte, at int) bool {
	return at > 0 && strings.IndexByte("0123456789abcdefABCDEF", text[at-1]) >= 0
}

// literalAt reads the string whose first quote is at an offset, and returns where it ends.
func (l *stringLexer) literalAt(quote int) (s literal, end int) {
	const longestDelimiter = 16
	text := l.text
	start := len(bytes.TrimRight(text[:quote], "rRfFbBuUL8"))
	letters := string(text[start:quote])
	open := bytes.IndexByte(text[quote:min(quote+longestDelimiter+2, len(text))], '(')
	if !l.python && strings.HasSuffix(letters, "R") && open > 0 {
		closing := ")" + string(text[quote+1:quote+open]) + `"`
		s.body = source.Span{Start: quote + open + 1, End: l.find(quote+open+1, closing)}
		end = min(s.body.End+len(closing), len(text))
		s.exact = l.standsAlone(start, end)
		return s, end
	}
	closing := text[quote : quote+1]
	if triple := bytes.Repeat(closing, 3); l.python && bytes.HasPrefix(text[quote:], triple) {
		closing = triple
	}
	s.body.Start = quote + len(closing)
	at := s.body.Start
	for ; at < len(text) && !bytes.HasPrefix(text[at:], closing) && (text[at] != '\n' || len(closing) > 1); at++ {
		if text[at] == '\\' {
			at++
		}
	}
	s.body.End = min(at, len(text))
	end = min(at+len(closing), len(text))
	body := s.body.In(text)
	escaped := bytes.IndexByte(body, '\\') >= 0 && !strings.ContainsAny(letters, "rR")
	s.exact = len(closing) > 1 && !escaped && !strings.ContainsAny(letters, "fF") && l.standsAlone(start, end)
	if escaped && bytes.HasSuffix(body, []byte(`\n`)) {
		s.body.End -= len(`\n`)
	}
	return s, end
}

// standsAlone reports whether the code around a string neither joins it to others nor fills it in.
func (l *stringLexer) standsAlone(start, end int) bool {
	const reach = 200
	before := bytes.TrimRight(l.text[max(start-reach, 0):start], " \t\r\n")
	after := bytes.TrimLeft(l.text[end:min(end+reach, len(l.text))], " \t\r\n")
	if len(after) > 0 && strings.IndexByte("+%.", after[0]) >= 0 || !l.python && len(after) > 0 && strings.IndexByte(",);}:", after[0]) < 0 {
		return false
	}
	for _, joiner := range [...]string{"+", "+=", "<<", `"`} {
		if bytes.HasSuffix(before, []byte(joiner)) {
			return false
		}
	}
	return l.building == 0 && !hasPlaceholder(l.text[start:end])
}

// buildsString reports whether some code ends in the name of a function that joins strings or fills them in.
func buildsString(code []byte) bool {
	for _, name := range [...]string{"StrCat", "Append", "append", "Format", "format", "formatv", "Substitute", "ReplaceAll", "Join", "join"} {
		if bytes.HasSuffix(code, []byte(name)) {
			return true
		}
	}
	return false
}

// hasPlaceholder reports whether a string has the $0 of Abseil's Substitute, or a <<Name>>.
func hasPlaceholder(text []byte) bool {
	return bytes.Contains(text, []byte("$0")) || bytes.Contains(text, []byte("$1")) || bytes.Contains(text, []byte("<<")) && bytes.Contains(text, []byte(">>"))
}
