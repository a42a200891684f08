package syntax

import (
	"bytes"

	"litscope/internal/source"
)

func hasAt(text []byte, at int, s string) bool {
	return len(text)-at >= len(s) && string(text[at:at+len(s)]) == s
}

func isBlank(c byte) bool     { return c == ' ' || c == '\t' }
func isNameStart(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }
func isNameByte(c byte) bool  { return isNameStart(c) || c-'0' < 10 }
func isWordByte(c byte) bool  { return isNameByte(c) || c == '-' }

func wordEnd(text []byte, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

func digitsEnd(text []byte, at int, base byte) int {
	for at < len(text) && (text[at]-'0' < min(base, 10) || base == 16 && (text[at]|0x20)-'a' < 6) {
		at++
	}
	return at
}

func span(start, end int) source.Span { return source.Span{Start: start, End: end} }

func trimStart(text []byte, s source.Span) source.Span {
	for s.Start < s.End && isBlank(text[s.Start]) {
		s.Start++
	}
	return s
}

func trimEnd(text []byte, s source.Span) source.Span {
	for s.Start < s.End && isBlank(text[s.End-1]) {
		s.End--
	}
	return s
}

// find returns the offset of the first c in s, or the end of s.
func find(text []byte, s source.Span, c byte) int {
	if i := bytes.IndexByte(s.In(text), c); i >= 0 {
		return s.Start + i
	}
	return s.End
}
