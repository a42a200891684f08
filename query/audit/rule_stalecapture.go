package audit

import (
	"bytes"
	"fmt"

	"litscope/corpus"
	"litscope/corpus/check"
)

var staleCapture = Rule{
	Name: "stale-capture", Severity: Warning,
	Summary: "A local value's capture is used in a later function",
	Text: `The use matches only while both functions happen to number their values alike.

    // CHECK-LABEL: func @f
    // CHECK: %[[A:.*]] = arith.constant
    // CHECK-LABEL: func @g
    // CHECK: return %[[A]]

The rule looks at SSA values that were bound as an instruction's result, under a -LABEL for a function. Types, globals, metadata and names that start with $ are left alone, as are generated tests. All uses of one name in a function are one finding. Bind the name again in this function.`,
	check: func(p *pass) {
		captures := p.survey().captures
		type key struct {
			definition int32
			block      int
		}
		var order []key
		uses := map[key][]*capture{}
		for i := range captures {
			if c := &captures[i]; c.Kind == check.Use && c.previous >= 0 && p.isStale(c, &captures[c.previous]) {
				k := key{c.previous, p.BlockAt(c.Span.Start)}
				if uses[k] == nil {
					order = append(order, k)
				}
				uses[k] = append(uses[k], c)
			}
		}
		for _, k := range order {
			var offsets []int
			for _, c := range uses[k] {
				offsets = append(offsets, c.Span.Start)
			}
			first, line := uses[k][0], p.Directives[captures[k.definition].directive].Line
			p.report(first.Span, fmt.Sprintf("%s was bound in another function, on line %d", p.text(first.Name), line), nil, offsets...)
		}
	},
}

func (p *pass) isStale(use, definition *capture) bool {
	if definition.label == use.label || definition.label < 0 || p.Text[use.Name.Start] == '$' || !p.isValue(definition) || !p.isResult(definition) {
		return false
	}
	_, after := p.around(definition)
	calls := p.live.callsOf(p.Test, &p.Directives[use.directive])
	if bytes.Contains(after, []byte("= type")) || p.Calls[p.Readers(&p.Directives[use.directive])[0]].Options.EnableVarScope {
		return false
	}
	label := &p.Directives[use.label]
	return p.live.callsOf(p.Test, label)&calls == calls && namesFunction(p.Test, label) && p.BlockAt(use.Span.Start) != p.BlockAt(definition.Span.Start)
}

func namesFunction(t *corpus.Test, label *corpus.Directive) bool {
	return opensFunction(label.Pattern.In(t.Text))
}
