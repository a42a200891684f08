package audit

import (
	"cmp"
	"fmt"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var reboundCapture = Rule{
	Name: "rebound-capture", Severity: Warning,
	Summary: "An operand binds a capture again, where a use was meant",
	Text: `A second [[NAME:regex]] matches anything and forgets the first, so the data flow goes unchecked.

    // CHECK: %[[SUM:.*]] = arith.addi
    // CHECK: return %[[SUM:.*]]

The rule looks at SSA values in operand position whose name was bound as a result or an argument in the same -LABEL block and function. All in one directive are one finding. The fix makes them uses. It is never certain, since a name may be a placeholder: try it with --verify.`,
	afterSlips: true,
	check: func(p *pass) {
		captures := p.screen().captures
		var rebound []int32
		origins := map[int32]*capture{}
		for i := range captures {
			c := &captures[i]
			if !c.defines || c.previous < 0 || c.label != captures[c.previous].label {
				continue
			}
			if origin := cmp.Or(origins[c.previous], &captures[c.previous]); p.rebinds(c, origin) {
				origins[int32(i)], rebound = origin, append(rebound, int32(i))
			}
		}
		for _, group := range groupBy(rebound, func(i int32) int32 { return captures[i].directive }) {
			fix := &Fix{}
			for _, i := range group {
				fix.Edits = append(fix.Edits, p.useFor(&captures[i], origins[i]))
			}
			fix.Title = "write " + fix.Edits[0].Text
			first, line := &captures[group[0]], p.Directives[origins[group[0]].directive].Line
			p.report(first.Span, fmt.Sprintf("%s is bound again, so this operand is not compared with the value from line %d", p.text(first.Name), line), fix)
		}
	},
}

func (p *pass) rebinds(c, before *capture) bool {
	d, earlier := &p.Directives[c.directive], &p.Directives[before.directive]
	if c.directive == before.directive || d.Kind == syntax.Not || d.Pattern.Len() > longestInstruction || d.Readers != earlier.Readers || !p.isValue(c) || !p.isValue(before) {
		return false
	}
	return (p.isResult(before) || p.isArgument(before)) && p.isOperand(c) &&
		p.SectionAt(c.Span.Start) == p.SectionAt(before.Span.Start) && !p.functionBetween(before.directive, c.directive)
}

// useFor turns a definition into a use, minding whether each definition has the sigil inside or before it.
func (p *pass) useFor(c, origin *capture) source.Edit {
	edit := source.Edit{Span: c.Span, Text: "[[" + p.text(origin.Name) + "]]"}
	if p.Text[c.Span.Start-1] == '%' && p.Text[origin.Span.Start-1] != '%' {
		edit.Span.Start--
	} else if p.Text[c.Span.Start-1] != '%' && p.Text[origin.Span.Start-1] == '%' {
		edit.Text = "%" + edit.Text
	}
	return edit
}
