package ide

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isWordByte reports whether a byte is an ASCII letter, a digit, an underscore or one of more.
func isWordByte(c byte, more string) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || strings.IndexByte(more, c) >= 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// lastWord returns the word with which text ends.
func lastWord(text, more string) string {
	start := len(text)
	for start > 0 && isWordByte(text[start-1], more) {
		start--
	}
	return text[start:]
}

// hasWord reports whether text holds a word that no word byte continues on either side.
func hasWord(text, word string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		from += at
		end := from + len(word)
		if (from == 0 || !isWordByte(text[from-1], "")) && (end == len(text) || !isWordByte(text[end], "")) {
			return true
		}
	}
}

// How many bytes of a test or of its output a message may hold: within a sentence, and set apart.
const (
	maxQuoted = 200
	maxShown  = 2000
)

// clip makes a text fit to show: valid, without control characters but tabs and
// line ends, and cut short after limit bytes.
func clip[Text string | []byte](text Text, limit int) string {
	ending := ""
	if len(text) > limit {
		for limit > 0 && !utf8.RuneStart(text[limit]) {
			limit--
		}
		text, ending = text[:limit], "…"
	}
	return strings.Map(func(r rune) rune {
		if r == '\r' {
			return -1
		} else if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return utf8.RuneError
		}
		return r
	}, string(text)) + ending
}
