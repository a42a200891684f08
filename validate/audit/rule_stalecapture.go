package audit

import (
	"bytes"
	"fmt"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var staleCapture = Rule{
	Name: "stale-capture", Severity: Warning,
	Summary: "A local value's capture is used in a later function",
	Text: `The use matches only while both functions happen to number their values alike.

    // CHECK-LABEL: func @f
    // CHECK: %[[A:.*]] = arith.constant
    // CHECK-LABEL: func @g
    // CHECK: return %[[A]]

The rule looks at results, arguments and basic blocks, where they are used under a later function's -LABEL or header. Types, globals, metadata and names that start with $ are left alone, as are generated tests. All uses of one name in a function are one finding. Bind the name again in this function.`,
	afterSlips: true,
	check: func(p *pass) {
		captures := p.screen().captures
		var stale []*capture
		for i := range captures {
			if c := &captures[i]; !c.defines && c.previous >= 0 && p.isStale(c, &captures[c.previous]) {
				stale = append(stale, c)
			}
		}
		for _, uses := range groupBy(stale, func(c *capture) [2]int32 { return [2]int32{c.previous, p.headerAbove(c.directive)} }) {
			var spans []source.Span
			for _, c := range uses {
				spans = append(spans, c.Span)
			}
			line := p.Directives[captures[uses[0].previous].directive].Line
			p.reportSpans(spans, fmt.Sprintf("%s was bound in another function, on line %d", p.text(uses[0].Name), line), nil)
		}
	},
}

func (p *pass) isStale(use, definition *capture) bool {
	header := p.headerAbove(use.directive)
	if header <= definition.directive || p.Text[use.Name.Start] == '$' || !p.isLocal(definition) {
		return false
	}
	_, after := p.around(definition)
	call := &p.Calls[p.Readers(&p.Directives[use.directive])[0]]
	if bytes.Contains(after, []byte("= type")) || call.Options.EnableVarScope && use.label != definition.label || p.partAt(use.Span.Start) != p.partAt(definition.Span.Start) {
		return false
	}
	if p.Directives[header].Kind == syntax.Label && definition.label >= 0 {
		return p.BlockAt(use.Span.Start) != p.BlockAt(definition.Span.Start)
	}
	return p.headerAbove(definition.directive) >= 0
}

// isLocal reports whether a definition stands for a result, an argument or a basic block.
func (p *pass) isLocal(c *capture) bool {
	before, after := p.around(c)
	block := len(before) == 0 && string(after) == ":" || bytes.HasSuffix(before, []byte("label %")) || bytes.HasSuffix(before, []byte("label "))
	return block || p.isValue(c) && (p.isResult(c) || p.isArgument(c))
}
