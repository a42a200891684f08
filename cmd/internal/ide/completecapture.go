package ide

import (
	"fmt"
	"slices"
	"strings"

	"litscope/corpus/symbol"
	"litscope/filecheck/syntax"
)

// offerCaptures offers those in scope, the nearest first, if the text before an offset has an open "[[".
func (d *Document) offerCaptures(c *Completion, at int, before string, offset int) (inBlock bool) {
	t, open := d.Test, strings.LastIndex(before, "[[")
	if open < 0 || t.Directives[at].Literal || strings.Contains(before[open:], "]]") {
		return false
	}
	inside, typed := before[open+2:], lastWord(before, "$")
	numeric := strings.HasPrefix(inside, "#")
	if !numeric && inside != typed {
		return true // in a definition's regex
	}
	c.begin(offset, typed)
	ending := "]]"
	if numeric || d.follows(offset, "]") || offset < len(t.Text) && isWordByte(t.Text[offset], ":") {
		ending = ""
	}
	offer := func(s symbol.Symbol) {
		if s.Kind == symbol.Capture && s.Role == symbol.Definition && s.Numeric() == numeric && s.Span.End < c.Span.Start && c.wants(string(s.Name)) {
			c.offer(Candidate{CaptureCandidate, string(s.Name), ending, fmt.Sprintf("%s on line %d", clip(d.definitionAround(s.Span), maxQuoted), d.lineOf(s.Span.Start))})
		}
	}
	readers := t.Readers(&t.Directives[at])
	scoped := slices.ContainsFunc(readers, func(call int) bool { return t.Calls[call].Options.EnableVarScope })
	file, onlyGlobals := d.symbols(), false
	offerAll := func(first, end int) {
		for i := end - 1; i >= first; i-- {
			if s := file.Symbol(i); !onlyGlobals || s.Name[0] == '$' {
				offer(s)
			}
		}
	}
	shares := map[int]bool{} // by Directive.Readers
	for i := at; i >= 0 && len(c.Candidates) < MaxCandidates; i-- {
		directive := &t.Directives[i]
		shared, known := shares[directive.Readers]
		if !known {
			shared = slices.ContainsFunc(t.Readers(directive), func(call int) bool { return slices.Contains(readers, call) })
			shares[directive.Readers] = shared
		}
		if shared && (directive.Kind != syntax.Not || i == at) { // what a -NOT binds never leaves it
			offerAll(file.Within(directive.Pattern))
			onlyGlobals = onlyGlobals || scoped && directive.Kind == syntax.Label
		}
	}
	for _, reader := range readers {
		if call := &t.Calls[reader]; d.isOwn(call) {
			for _, define := range call.Options.Defines {
				word, _ := call.Word(define)
				offerAll(file.Within(word.Span))
			}
		}
	}
	return true
}
