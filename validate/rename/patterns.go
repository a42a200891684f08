package rename

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A word is a run of a pattern's text and regexes that could stand for one name, such as arith.{{add|sub}}i.
type word struct {
	source.Span
	parts []syntax.Part // cut to the word
	// A pattern may match in the middle of a line, so a name can go on past either end of it.
	first, last bool
}

// judgePatterns doubts each word of a pattern that matches the old name and not the new, without spelling it.
func (j *judge) judgePatterns() {
	if j.isProse() {
		return
	}
	spelt := len(j.edits) > 0
	var pattern syntax.Pattern
	for _, directive := range j.patterns() {
		if !j.hasPiece(directive.Pattern.In(j.test.Text)) {
			continue
		}
		pattern.Parse(j.test.Text, &directive)
		for _, w := range j.wordsOf(&pattern, directive.Pattern) {
			if j.isDecided(w.Span) || !j.resembles(w, spelt, directive.Kind == syntax.Not) {
				continue
			}
			if j.matches(w, j.Old) && !j.matches(w, j.New) {
				j.doubt(w.Span, "this matches "+j.Old+", and will not match "+j.New)
			}
		}
	}
}

// patterns returns the directives, and in the same form the other text that is matched: dead ones, expected diagnostics and flags.
func (j *judge) patterns() (patterns []syntax.Directive) {
	for i := range j.test.Directives {
		patterns = append(patterns, j.test.Directives[i].Directive)
	}
	for _, region := range j.test.Regions {
		span := region.Span
		if region.Place == corpus.InDiagnostic {
			text := span.In(j.test.Text)
			open, end := bytes.Index(text, []byte("{{")), bytes.LastIndex(text, []byte("}}"))
			if 0 <= open && open < end {
				span = source.Span{Start: span.Start + open + len("{{"), End: span.Start + end}
			}
		}
		if region.Place != corpus.InCheck && region.Place != corpus.InComment {
			patterns = append(patterns, syntax.Directive{Pattern: span})
		}
	}
	return patterns
}

func (j *judge) isDecided(span source.Span) bool {
	for at := span.Start; at < span.End; at++ {
		if j.decided[at] || j.others[at] {
			return true
		}
	}
	return false
}

func (j *judge) wordsOf(pattern *syntax.Pattern, whole source.Span) (words []word) {
	add := func(part syntax.Part) {
		if len(words) == 0 || words[len(words)-1].End != part.Span.Start {
			words = append(words, word{Span: part.Span, first: part.Span.Start == whole.Start})
		}
		w := &words[len(words)-1]
		w.End, w.last, w.parts = part.Span.End, part.Span.End == whole.End, append(w.parts, part)
	}
	for _, part := range pattern.Parts {
		if part.Kind == syntax.Regex || part.Kind == syntax.Definition {
			add(part)
		}
		for at := part.Span.Start; part.Kind == syntax.Text && at < part.Span.End; at++ {
			start := at
			for at < part.Span.End && j.isNameByte(j.test.Text[at]) {
				at++
			}
			if at > start {
				span := source.Span{Start: start, End: at}
				add(syntax.Part{Kind: syntax.Text, Span: span, Body: span})
			}
		}
	}
	return words
}

// resembles asks for some sign that a word was written for this name, since {{[a-z.]+}} or add matches a great many.
func (j *judge) resembles(w word, nameIsSpelt, forbids bool) bool {
	if j.namesAnother(w.Span) {
		return false
	}
	if len(w.parts) == 1 && w.parts[0].Kind == syntax.Text {
		fragment := string(w.In(j.test.Text))
		_, short, _ := strings.Cut(j.Old, ".")
		telling := nameIsSpelt || strings.ContainsAny(fragment, "._-") || fragment == short && forbids && j.isIR(w.Span)
		return telling && len(fragment) >= shortestPiece && strings.Contains(j.Old, fragment)
	}
	return slices.ContainsFunc(w.parts, func(part syntax.Part) bool {
		runs := bytes.FieldsFunc(part.Body.In(j.test.Text), func(c rune) bool { return c > 'z' || !isWordByte(byte(c)) })
		return slices.ContainsFunc(runs, func(run []byte) bool { return len(run) >= shortestPiece && strings.Contains(j.Old, string(run)) })
	})
}

// matches reports whether a word can stand for a name.
func (j *judge) matches(w word, name string) bool {
	var pattern ere.Pattern
	if !w.first {
		pattern.LineStart()
	}
	for _, part := range w.parts {
		body := part.Body.In(j.test.Text)
		if part.Kind == syntax.Text {
			pattern.Literal(body)
			continue
		}
		regex, err := ere.Parse(body, false)
		if err != nil {
			return false
		}
		pattern.Regexp(regex)
	}
	if !w.last {
		pattern.LineEnd()
	}
	_, found, _ := pattern.Find(&ere.Text{Bytes: []byte(name)}, source.Span{End: len(name)}) // a name is too short to cost much
	return found
}
