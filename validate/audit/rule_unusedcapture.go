package audit

import (
	"litscope/internal/source"
)

var unusedCapture = Rule{
	Name: "unused-capture", Severity: Warning, Optional: true,
	Summary: "A capture is bound and never used",
	Text: `The name documents the value, but nothing checks where it goes.

    // CHECK: %[[SUM:.*]] = arith.addi
    // CHECK: return

Many authors name values for the reader's sake, so the rule is off by default. It leaves out generated tests and numeric captures. The suggested fix keeps the regex and drops the name.`,
	afterSlips: true,
	check: func(p *pass) {
		captures := p.screen().captures
		if len(captures) == 0 || !p.PrefixesKnown() {
			return
		}
		if len(p.Calls)*len(p.Directives) > maxReread {
			p.stopAtLimit(tooManyCalls)
			return
		}
		used := map[int]bool{}
		for call := range p.Calls {
			p.symbols().Captures(call, false, func(_, definition int) {
				if definition >= 0 {
					used[p.symbols().Symbol(definition).Span.Start] = true
				}
			})
		}
		for _, c := range captures {
			if c.defines && !used[c.Name.Start] {
				p.report(c.Name, "the capture "+p.text(c.Name)+" is never used", p.dropName(c.Span, c.Body))
			}
		}
	},
}

func (p *pass) dropName(definition, regex source.Span) *Fix {
	// Braces beside or at the end of the regex would join the new ones.
	if regex.Len() == 0 || p.Text[regex.End-1] == '}' || p.Text[definition.Start-1] == '{' {
		return nil
	}
	return replace("drop the name", definition, "{{"+p.text(regex)+"}}", false)
}
