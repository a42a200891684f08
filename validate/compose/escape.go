package compose

import "strings"

// Escape returns a pattern that matches a text and nothing else. It may stand beside any regex or capture.
func Escape(text string) string {
	var pattern strings.Builder
	for text != "" {
		length, escaped := escapeStart(text)
		pattern.WriteString(escaped)
		text = text[length:]
	}
	return pattern.String()
}

// Join puts pieces of a pattern together, so that a bracket at the end of one does not run into the next.
func Join(pieces ...string) string {
	var pattern []byte
	for _, piece := range pieces {
		last := len(pattern) - 1
		if last >= 0 && piece != "" && piece[0] == pattern[last] && (piece[0] == '[' || piece[0] == '{') {
			pattern = append(pattern[:last], asRegex(piece[:1])...)
		}
		pattern = append(pattern, piece...)
	}
	return string(pattern)
}

// meaningful are the texts that lit or the tool under test would act on, even in a comment.
var meaningful = [...]string{
	"RUN:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:", "DEFINE:", "ALLOW_RETRIES:", "END.", "// -----",
	"expected-",
}

// escapeStart escapes what a text starts with, and says how long that is.
func escapeStart(text string) (length int, escaped string) {
	first := text[0]
	if first == '[' || first == '{' {
		run := len(text) - len(strings.TrimLeft(text, text[:1]))
		if run > 1 {
			return run, asRegex(text[:run])
		}
	}
	if first < ' ' && first != '\t' {
		return 1, "{{.}}"
	}
	for _, word := range meaningful {
		if word[0] == first && strings.HasPrefix(text, word) {
			return len(word), word[:len(word)-1] + "{{[" + word[len(word)-1:] + "]}}"
		}
	}
	return 1, text[:1]
}

func asRegex(brackets string) string {
	if brackets[0] == '[' {
		return "{{" + strings.Repeat(`\[`, len(brackets)) + "}}"
	}
	return "{{" + strings.Repeat("[{]", len(brackets)) + "}}"
}
