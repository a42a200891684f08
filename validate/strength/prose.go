package strength

import (
	"bytes"
	"path"
	"strings"
	"unicode"
)

// A purpose is what the author's own words say that a block is for.
type purpose struct {
	refusal  bool // something must not happen
	survival bool // the tool must not crash or hang
}

// readPurpose goes by a block's label, the name of its file, and the comments around its checks.
func (j *judge) readPurpose(b *block) (p purpose) {
	for _, word := range append(wordsOfName(b.Label), wordsOfName(path.Base(j.Path))...) {
		p.refusal = p.refusal || refuses(word) || among(word, " non invalid illegal unsafe fail fails failure mismatch mismatched disable disabled ") || isInability(word)
		p.survival = p.survival || isBreakdown(word)
	}
	for _, comment := range j.commentsOn(b) {
		p.survival = p.survival || strings.Contains(comment, "infinite loop")
		for word := range strings.FieldsFuncSeq(strings.ToLower(comment), isNoPartOfWord) {
			word = strings.Trim(word, "'.")
			p.refusal = p.refusal || refuses(word) || strings.HasSuffix(word, "n't") || among(word, " fixme todo untouched ")
			p.survival = p.survival || isBreakdown(word) || word == "assertion"
		}
	}
	return p
}

// isNoPartOfWord keeps a name such as @no_alias whole, since a comment only quotes it.
func isNoPartOfWord(c rune) bool { return !unicode.IsLetter(c) && !strings.ContainsRune("'_.@%", c) }

func refuses(word string) bool {
	verb, negated := strings.CutPrefix(word, "no")
	return negated && among(verb, " fold fuse opt simplify hoist sink merge transform change ") ||
		among(word, " no not dont donot doesnt cant cannot never neg negative unsupported unchanged "+
			"keep keeps kept preserve preserves preserved retain retained skip bail prevent prevents ")
}

func isInability(word string) bool {
	return strings.HasPrefix(word, "un") && strings.HasSuffix(word, "able") && word != "unreachable"
}

func isBreakdown(word string) bool {
	return strings.HasPrefix(word, "crash") || among(word, " hang hangs segfault timeout ")
}

// wordsOfName cuts names such as @do_not_fold, @negativeTest and no-crash.ll.
func wordsOfName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) })
}

// commentsOn returns the comments among a block's checks, right above them and in its function. The only block of a call has all those above it.
func (j *judge) commentsOn(b *block) (comments []string) {
	text := func(number int) []byte { return bytes.TrimSpace(j.checkLines.Span(number).In(j.File.Text)) }
	first, last := b.Line, j.fileLine(b.to-1)
	floor := 1
	if b.label > 0 {
		floor = j.fileLine(b.label-1) + 1
	}
	for first > floor && (len(j.blocks) == 1 || !endsCase(text(first-1))) {
		first--
	}
	inside := false
	for number := first; number <= j.checkLines.Count() && number != b.EndLine; number++ {
		line := text(number)
		inside = inside || b.function != "" && !isComment(line) && bytes.Contains(line, []byte("@"+b.function+"("))
		if inside && endsCase(line) {
			last = max(last, number)
			break
		}
	}
	for number := first; number <= last; number++ {
		comments = append(comments, proseIn(text(number)))
	}
	return comments
}

// endsCase knows the last line of the function or the section before.
func endsCase(line []byte) bool {
	return bytes.HasPrefix(line, []byte("}")) || bytes.HasSuffix(line, []byte("-----"))
}

func isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte(";")) || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("# "))
}

// proseIn returns the text of a line that is a comment, unless that is a directive of any prefix, or a tool's note.
func proseIn(line []byte) string {
	if !isComment(line) {
		return ""
	}
	prose := string(bytes.TrimLeft(line, ";/# \t"))
	head, _, headed := strings.Cut(prose, ":")
	isDirective := headed && head == strings.ToUpper(head) && !strings.Contains(head, " ") && !among(head, " FIXME TODO NOTE COM ")
	if isDirective || head == "Function Attrs" || strings.HasPrefix(prose, "expected-") {
		return ""
	}
	return prose
}
