package audit

import (
	"bytes"
	"strings"

	"litscope/corpus"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var invalidDirective = Rule{
	Name: "invalid-directive", Severity: Error,
	Summary: "FileCheck would reject a directive",
	Text: `FileCheck stops at a bad regex, an empty pattern, a capture in a -LABEL and the like. The test then fails, unless it is never run or is expected to fail, which hides the fault.

    // CHECK: {{.*?}} = add
    // CHECK_NEXT: ret

Calls under "not" are left alone, and so is all that the Python filecheck accepts, where that is the program. The only fix is for an underscore before a suffix.`,
	check: func(p *pass) {
		calls := p.distinctReaders(p.screen().mayBeRejected)
		if len(calls) == 0 {
			return
		}
		text, reported := syntax.NewShared(p.Text), map[int]bool{}
		for read := 0; len(calls) > 0; calls = calls[1:] {
			if read > maxReread {
				p.stopAtLimit(tooManyCalls)
				break
			}
			call := &p.Calls[calls[0]]
			file := text.ParsePart(&call.Options, p.Scope(call), 1)
			read += len(file.Directives)
			for _, d := range file.Diagnostics {
				if line := p.lineOf(d.Span.Start); !reported[line] && p.rejects(call, d) {
					reported[line] = true
					p.report(d.Span, "FileCheck rejects this: "+d.Message, p.hyphenate(d.Span))
				}
			}
		}
	},
}

// rejects reports whether a call is sure to stop at what LLVM's FileCheck would, given the text as it stands.
func (p *pass) rejects(call *corpus.Call, fault syntax.Diagnostic) bool {
	says := func(words string) bool { return strings.Contains(fault.Message, words) }
	inHead := says("misspelled directive") || says("-NOT combo")
	switch {
	case says("' without previous '"): // see nothing-before
		return false
	case call.Python: // which takes a second blank for a pattern
		line := p.lineAt(fault.Span.Start).In(p.Text)
		return says("regex string with no end") || says("found empty check") && !bytes.HasSuffix(line, []byte("  "))
	case call.Guessed:
		return inHead
	}
	return true
}

// hyphenate returns the fix for a head such as "CHECK_NEXT:", if that is what a span holds.
func (p *pass) hyphenate(head source.Span) *Fix {
	for i := p.directiveAfter(head.Start); i < len(p.Directives) && p.Directives[i].Prefix.Start == head.Start; i++ {
		d := &p.Directives[i]
		suffix := p.text(d.Suffix)
		if d.Kind == syntax.Misspelt && strings.HasSuffix(suffix, ":") {
			meant := p.text(d.Prefix) + "-" + suffix[len("_"):]
			// Another call may have the whole word as its prefix.
			return replace("write "+meant, head, meant, !p.names(strings.TrimSuffix(p.text(head), ":")))
		}
	}
	return nil
}
