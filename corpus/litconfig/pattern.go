package litconfig

import (
	"strings"

	"litscope/corpus/lit"
	"litscope/internal/source"
)

// Compile makes the substitution of a Python regex and a template for re.sub.
func Compile(pattern, template string) (s lit.Substitution, err error) {
	w, isWord := parseWord(pattern)
	switch {
	case !isWord || strings.Contains(template, `\`):
		s = lit.Substitution{Name: pattern, Value: template}
		s.Find, err = regexFinder(pattern, template)
	case w.before == "" && w.after == "" && len(w.boundaries) == 0:
		s = lit.Substitution{Name: w.text, Value: template}
	default:
		s = lit.Substitution{Name: pattern, Value: template, Find: func(text string) []lit.Replacement { return w.find(text, template) }}
	}
	return s, err
}

// Occurs reports whether a substitution would change a text.
func Occurs(s lit.Substitution, text string) bool {
	if s.Find == nil {
		return strings.Contains(text, s.Name)
	}
	return len(s.Find(text)) > 0
}

// nameOf returns the text that a pattern matches, or else the pattern.
func nameOf(pattern string) string {
	if w, isWord := parseWord(pattern); isWord {
		return w.text
	}
	return pattern
}

// A word is a pattern that needs no regex engine, as nearly all are: (?<!(\.|/))%\bopt\b(?!(\-|\.))
type word struct {
	text          string
	boundaries    []int  // the offsets in text at which \b stands
	before, after string // the characters that must not stand there
}

func parseWord(pattern string) (w word, isWord bool) {
	w.before, pattern = cutCharacters(pattern, "(?<!(")
	var text []byte
	for pattern != "" {
		c := pattern[0]
		switch {
		case strings.HasPrefix(pattern, `\b`):
			w.boundaries, pattern = append(w.boundaries, len(text)), pattern[2:]
		case c == '\\' && len(pattern) > 1 && !isWordByte(pattern[1]):
			text, pattern = append(text, pattern[1]), pattern[2:]
		case c == '(':
			w.after, pattern = cutCharacters(pattern, "(?!(")
			w.text = string(text)
			return w, pattern == "" && len(text) > 0
		case strings.IndexByte(`\.[]*+?|^$)`, c) >= 0, c == '{' && len(pattern) > 1 && pattern[1] <= '9':
			return w, false
		default:
			text, pattern = append(text, c), pattern[1:]
		}
	}
	w.text = string(text)
	return w, len(text) > 0
}

// cutCharacters reads a group of single characters, such as (?!(\-|\.)), if the pattern starts with one.
func cutCharacters(pattern, opening string) (chars, rest string) {
	rest, more := strings.CutPrefix(pattern, opening)
	for more {
		var escaped bool
		rest, escaped = strings.CutPrefix(rest, `\`)
		if rest == "" || escaped && isWordByte(rest[0]) || !escaped && strings.IndexByte(".^$", rest[0]) >= 0 {
			break
		}
		chars += rest[:1]
		if after, closed := strings.CutPrefix(rest[1:], "))"); closed {
			return chars, after
		}
		rest, more = strings.CutPrefix(rest[1:], "|")
	}
	return "", pattern
}

func (w *word) find(text, with string) (found []lit.Replacement) {
	for start := 0; ; start++ {
		skip := strings.Index(text[start:], w.text)
		if skip < 0 {
			return found
		}
		start += skip
		if end := start + len(w.text); w.standsAt(text, start, end) {
			found = append(found, lit.Replacement{Span: source.Span{Start: start, End: end}, With: with})
			start = end - 1
		}
	}
}

func (w *word) standsAt(text string, start, end int) bool {
	inWord := func(at int) bool { return at >= 0 && at < len(text) && isWordByte(text[at]) }
	for _, offset := range w.boundaries {
		if inWord(start+offset-1) == inWord(start+offset) {
			return false
		}
	}
	return (start == 0 || strings.IndexByte(w.before, text[start-1]) < 0) && (end == len(text) || strings.IndexByte(w.after, text[end]) < 0)
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
