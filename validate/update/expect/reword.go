package expect

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"litscope/internal/diff"
)

// A word has the blanks that precede it apart. In a regex expectation, each {{...}} is one.
var wordForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*(\{\{.*?\}\}|[\w.#-]*\w|\S)`) })

type words struct {
	bare, spaced []string
}

func wordsOf(text string) (w words) {
	for _, found := range wordForm().FindAllStringSubmatch(text, -1) {
		w.spaced, w.bare = append(w.spaced, found[0]), append(w.bare, found[1])
	}
	return w
}

func isRegex(word string) bool { return strings.HasPrefix(word, "{{") }

// tells reports whether a word says something of which diagnostic it is in.
func tells(word string) bool { return len(word) > 1 && word != "op" && !isRegex(word) }

// likeness is the share of an expectation's words that a message has. The name of the op, which all its errors have, does not count.
func likeness(e *expectation, message string) float64 {
	if strings.Contains(message, e.text) {
		return 1
	}
	text := e.text
	_, afterOp, found := strings.Cut(text, "' op ")
	if found {
		text = afterOp
	}
	expected, given := slices.DeleteFunc(wordsOf(text).bare, func(word string) bool { return !tells(word) }), wordsOf(message).bare
	shared := 0
	for _, word := range expected {
		if slices.Contains(given, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(expected), 1))
}

// reword returns the part of a new message that stands for the expected text. The author's regexes stay where they still fit.
func reword(e *expectation, message string) string {
	if e.regex == "" && strings.Contains(message, e.text) {
		return e.text
	}
	old, now := wordsOf(e.text), wordsOf(message)
	if likeness(e, message) < alike {
		return literal(e, withoutOp(e.text, message))
	}
	var text strings.Builder
	done := 0
	for _, h := range diff.Hunks(old.bare, now.bare) {
		text.WriteString(literal(e, strings.Join(now.spaced[done:h.New.Start], "")))
		done = h.New.End
		was, is := old.spaced[h.Old.Start:h.Old.End], strings.Join(now.spaced[h.New.Start:h.New.End], "")
		first, last := h.Old.Start == 0, h.Old.End == len(old.bare)
		switch {
		case len(was) == 0 && (first || last): // the author quotes only a part
		case e.regex != "" && matches(strings.Join(was, ""), is, first, last):
			text.WriteString(strings.Join(was, ""))
		case first:
			text.WriteString(literal(e, withoutOp(e.text, is)))
		default:
			text.WriteString(literal(e, is))
		}
	}
	text.WriteString(literal(e, strings.Join(now.spaced[done:], "")))
	if 4*len(wordsOf(text.String()).bare) < 3*len(old.bare) { // the words changed order, and too few are left
		return literal(e, withoutOp(e.text, message))
	}
	return strings.TrimSpace(text.String())
}

// withoutOp leaves the "'arith.addi' op" off a message, if the author did.
func withoutOp(expected, message string) string {
	_, rest, found := strings.Cut(message, "' op ")
	if !found || !strings.HasPrefix(message, "'") || strings.Contains(expected, "' op") {
		return message
	}
	if strings.HasPrefix(expected, "op ") {
		return "op " + rest
	}
	return rest
}

func literal(e *expectation, text string) string {
	if e.regex == "" {
		return text
	}
	return strings.ReplaceAll(text, "{{", "{{[{][{]}}")
}

// matches reports whether some of a regex expectation matches a text, or at either end of the expectation a part of it.
func matches(pattern, text string, first, last bool) bool {
	expression := ""
	for _, word := range wordsOf(pattern).spaced {
		bare := strings.TrimSpace(word)
		if isRegex(bare) {
			expression += word[:len(word)-len(bare)] + "(" + bare[2:len(bare)-2] + ")"
		} else {
			expression += regexp.QuoteMeta(word)
		}
	}
	if !first {
		expression = "^" + expression
	}
	if !last {
		expression += "$"
	}
	matched, _ := regexp.MatchString(expression, text) // one that Go can't read is written anew
	return matched
}

// isSyntaxError knows the parser's messages. When one takes the place of another error, it is the test's input that is out of date.
func isSyntaxError(message string) bool {
	starts := []string{"expected '", "custom op ", "Dialect `", "unregistered ", "unknown ", "failed to parse "}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(message, start) })
}

var (
	// constraintForm knows the errors that MLIR derives from an op's definition.
	constraintForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`' op (?:(?:operand|result) #\d+ must be|expected \d+ (?:or more )?(?:operands|results)|` +
			`requires (?:attribute|a single|one|zero) |attribute '\S+' failed to satisfy|failed to verify that)`)
	})
	quotedForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'[^']*'`) })
)

// isNowInvalid reports whether the verifier rejects an op that used to get as far as another error.
// Both may well quote the same op or type, which does not make them alike.
func isNowInvalid(e *expectation, message string) bool {
	unquoted := &expectation{text: quotedForm().ReplaceAllString(e.text, "")}
	return constraintForm().MatchString(message) && likeness(unquoted, message) < alike
}
