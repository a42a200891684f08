package audit

import (
	"fmt"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var freshOperand = Rule{
	Name: "fresh-operand", Severity: Warning,
	Summary: "An operand is a new capture, while the result above it is never used",
	Text: `A new capture matches any value. Where the result that the line above captured is never used, this is most often the operand that was to be compared with it.

    // CHECK: %[[TWO:.*]] = arith.constant 2
    // CHECK: arith.muli %[[A:.*]], %[[B:.*]]

The rule looks at the directive right after a result, in the same function, if it uses no capture of a value at all and nothing uses its new ones. Where there is one such operand, the fix makes it a use. It is never certain: try it with --verify.`,
	afterSlips: true,
	check: func(p *pass) {
		captures := p.screen().captures
		if len(captures) == 0 {
			return
		}
		referred := make([]bool, len(captures))
		for _, c := range captures {
			if c.earlier >= 0 && (!c.defines || c.label == captures[c.earlier].label) {
				referred[c.earlier] = true
			}
			if c.previous >= 0 && !c.defines {
				referred[c.previous] = true
			}
		}
		for start, end, above := 0, 0, 0; start < len(captures); above, start = start, end {
			for end < len(captures) && captures[end].directive == captures[start].directive {
				end++
			}
			result := &captures[above]
			if result.directive+1 == captures[start].directive && result.defines && !referred[above] && p.isValue(result) && p.isResult(result) {
				p.checkOperands(result, captures[start:end], referred[start:end])
			}
		}
	},
}

// checkOperands reports the directive that has some captures, if its operands are all new and none is the result above.
func (p *pass) checkOperands(result *capture, captures []capture, referred []bool) {
	d, above := &p.Directives[captures[0].directive], &p.Directives[result.directive]
	if d.Readers != above.Readers || d.Kind == syntax.Not || d.Kind == syntax.Same || above.Kind == syntax.Not || d.Pattern.Len() > longestInstruction {
		return
	}
	var fresh []*capture
	for i := range captures {
		c := &captures[i]
		isNew := c.previous < 0 || p.live.captures[c.previous].label != c.label
		switch {
		case !c.defines && p.Text[c.Span.Start-1] == '%', !c.defines && c.previous >= 0 && p.isValue(&p.live.captures[c.previous]):
			return
		case !c.defines || !p.isValue(c) || !p.isOperand(c):
		case !isNew || referred[i]:
			return
		default:
			fresh = append(fresh, c)
		}
	}
	if len(fresh) == 0 || p.functionBetween(result.directive, captures[0].directive) || p.SectionAt(result.Span.Start) != p.SectionAt(fresh[0].Span.Start) {
		return
	}
	var fix *Fix
	if len(fresh) == 1 {
		edit := p.useFor(fresh[0], result)
		fix = &Fix{Title: "write " + edit.Text, Edits: []source.Edit{edit}}
	}
	p.report(fresh[0].Span, fmt.Sprintf("%s is new here and matches any value, while %s from line %d is never used", p.text(fresh[0].Name), p.text(result.Name), above.Line), fix)
}
