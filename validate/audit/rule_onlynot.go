package audit

import (
	"slices"

	"litscope/corpus"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var onlyNot = Rule{
	Name: "only-not", Severity: Warning, Optional: true,
	Summary: "A test has only -NOT directives",
	Text: `It passes on nearly any output, and goes on passing when the forbidden text is renamed.

    // CHECK-NOT: call

That is sometimes all there is to say, so the rule is off by default. Add a directive for something that must be there.`,
	check: func(p *pass) {
		if len(p.Directives) == 0 || !p.PrefixesKnown() || slices.ContainsFunc(p.Directives, func(d corpus.Directive) bool { return d.Kind != syntax.Not }) {
			return
		}
		var spans []source.Span
		for i := range p.Directives {
			spans = append(spans, p.Directives[i].Span())
		}
		p.reportSpans(spans, "this test only forbids text, and demands none", nil)
	},
}
