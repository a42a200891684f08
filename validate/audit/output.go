package audit

import (
	"bytes"
	"unicode"

	"litscope/corpus"
	"litscope/internal/source"
)

// readsAsOutput reports whether text is like what the test's tools print, in whatever
// language: it looks like IR, or opens as one of the test's patterns or lines of input does.
func (p *pass) readsAsOutput(text []byte) bool {
	if looksLikeIR(text) {
		return true
	}
	if readsAsProse(text, true) {
		return false
	}
	isStatement := bytes.HasSuffix(text, []byte(";")) || bytes.Contains(text, []byte(" %")) || bytes.Contains(text, []byte("(%"))
	return isStatement || string(text) == "}" || p.lineOpeners()[string(opener(text))]
}

// isTerse reports whether text is one word, or a few that open with a name such as OpReturn.
func isTerse(text []byte) bool {
	first := opener(text)
	if len(first) == 0 {
		return false
	}
	isName := !inCapitals(string(first)) && bytes.ContainsFunc(first[1:], unicode.IsUpper)
	return len(first) == len(text) || isName && !readsAsProse(text, true)
}

// lineOpeners returns the first words of the test's patterns and lines of input.
func (p *pass) lineOpeners() map[string]bool {
	if p.openers != nil {
		return p.openers
	}
	p.openers = map[string]bool{}
	for i := range p.Directives {
		p.openers[string(opener(p.Directives[i].Pattern.In(p.Text)))] = true
	}
	if p.Language != corpus.Text {
		for line := range bytes.Lines(p.Text) {
			p.openers[string(opener(bytes.TrimLeft(line, " \t")))] = true
		}
	}
	delete(p.openers, "")
	return p.openers
}

// opener returns the word that text starts with, unless that is a number, one letter or a type such as i32.
func opener(text []byte) []byte {
	if len(text) < 2 || !isLetter(text[0]) || wordEnd(text, 0) < 2 || isDigit(text[1]) {
		return nil
	}
	return text[:wordEnd(text, 0)]
}

// looksLikeIR reports whether text opens as an instruction or a function's header does.
func looksLikeIR(text []byte) bool {
	if _, isOp := leadingOp(text, source.Span{End: len(text)}); isOp && !bytes.HasSuffix(text, []byte(".")) {
		return true
	}
	result, _, assigns := bytes.Cut(text, []byte(" = "))
	if assigns && (text[0] == '%' || text[0] == '@') && !bytes.Contains(result, []byte(" ")) {
		return true
	}
	return (opensFunction(text) || bytes.HasPrefix(text, []byte("call "))) && bytes.IndexByte(text, '@') >= 0 || bytes.HasPrefix(text, []byte("return %")) || bytes.HasPrefix(text, []byte("ret "))
}
