package filecheck

import (
	"cmp"
	"slices"

	"litscope/internal/source"
)

// A note is a remark on a place in the input, for a message or for the dump.
type note struct {
	at   source.Span
	text string
}

// notes tells the values that a step used, and the last that it gave to each variable.
func notes(step *Step) (list []note) {
	for _, s := range step.Substitutions {
		list = append(list, note{point(step.subject().Start), "with " + quote([]byte(s.Written)) + " equal to " + quoteValue(s.Value)})
	}
	var captures []note
	seen := map[string]bool{}
	for _, c := range slices.Backward(step.Captures) {
		if !seen[c.Name] {
			seen[c.Name], captures = true, append(captures, note{c.Matched, `captured var "` + c.Name + `"`})
		}
	}
	slices.SortStableFunc(captures, func(a, b note) int { return cmp.Compare(a.at.Start, b.at.Start) })
	return append(list, captures...)
}

// subject is the input that a step is about.
func (s *Step) subject() source.Span {
	if s.Outcome.Found() {
		return s.Match
	}
	return s.Searched
}

// quoteValue leaves backslashes alone where it can, for the sake of Windows paths.
func quoteValue(value []byte) string {
	if slices.ContainsFunc(value, func(c byte) bool { return !isPrintable(c) || c == '"' }) {
		return quote(value) + " (escaped value)"
	}
	return `"` + string(value) + `"`
}

func isPrintable(c byte) bool { return ' ' <= c && c <= '~' }

func quote(text []byte) string {
	quoted := []byte{'"'}
	for _, c := range text {
		switch {
		case c == '\\' || c == '"':
			quoted = append(quoted, '\\', c)
		case c == '\t':
			quoted = append(quoted, `\t`...)
		case c == '\n':
			quoted = append(quoted, `\n`...)
		case isPrintable(c):
			quoted = append(quoted, c)
		default:
			quoted = append(quoted, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
	}
	return string(quoted) + `"`
}
