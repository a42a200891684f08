package audit

import (
	"bytes"
	"slices"

	"litscope/corpus"
	"litscope/filecheck/syntax"
)

var garbledNot = Rule{
	Name: "garbled-not", Severity: Warning,
	Summary: "A -NOT has FileCheck's syntax in its plain text",
	Text: `A slip in any other pattern fails the test at once. In a -NOT it forbids text that never comes, and passes.

    // CHECK-NOT: call.*@free
    // CHECK-NOT: store {.*}
    // CHECK-NOT: return %[SUM]
    // CHECK-NOT: CHECK: arith.addi
    // CHECK-NOT:: arith.addi

The rule reports a wildcard outside {{ }}, a capture in single brackets, a second directive, a doubled colon and a {LITERAL} after the colon. It leaves alone a directive that has {LITERAL}.`,
	check: func(p *pass) {
		var pattern syntax.Pattern
		for i := range p.Directives {
			d := &p.Directives[i]
			if d.Kind != syntax.Not || d.Literal || p.Generated {
				continue
			}
			slip := p.garbledStart(d)
			if slip == "" && bytes.ContainsAny(d.Pattern.In(p.Text), "*+[:") {
				pattern.Parse(p.Text, &d.Directive)
				slip = p.garbledText(d, &pattern)
			}
			if slip != "" && p.meantToPass(&p.Calls[p.Readers(d)[0]]) {
				p.report(d.Pattern, slip+" is plain text here, so this -NOT forbids what never comes", nil)
			}
		}
	},
}

// garbledStart names what belongs to a directive's head, and has slipped into its pattern.
func (p *pass) garbledStart(d *corpus.Directive) string {
	text := p.Text[d.Suffix.End:d.Pattern.End]
	switch {
	case bytes.HasPrefix(text, []byte(":: ")):
		return "the second colon"
	case bytes.HasPrefix(d.Pattern.In(p.Text), []byte(literal)):
		return literal
	}
	return ""
}

// garbledText names the first syntax that stands outside the blocks of a pattern.
func (p *pass) garbledText(d *corpus.Directive, pattern *syntax.Pattern) string {
	for _, part := range pattern.Parts {
		if part.Kind != syntax.Text {
			continue
		}
		text := part.Body.In(p.Text)
		if bytes.Contains(text, []byte(".*")) && !bytes.Contains(text, []byte("'.*'")) || bytes.Contains(text, []byte("{.+}")) {
			return "a wildcard outside {{ }}"
		}
		for word := range bytes.FieldsSeq(text) {
			head, isHead := bytes.CutSuffix(word, []byte(":"))
			stem, _ := cutSuffix(string(head))
			if isHead && stem == p.text(d.Prefix) && bytes.HasPrefix(head, []byte("CHECK")) {
				return string(word)
			}
		}
		_, bracketed, _ := bytes.Cut(text, []byte("%["))
		name, _, closed := bytes.Cut(bracketed, []byte("]"))
		isName := func(c capture) bool { return c.defines && bytes.Equal(c.Name.In(p.Text), name) }
		if closed && slices.ContainsFunc(p.screen().captures, isName) {
			return "[" + string(name) + "], with single brackets,"
		}
	}
	return ""
}
