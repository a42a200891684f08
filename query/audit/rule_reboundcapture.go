package audit

import (
	"bytes"
	"cmp"
	"fmt"

	"litscope/corpus/check"
)

var reboundCapture = Rule{
	Name: "rebound-capture", Severity: Warning,
	Summary: "An operand binds a capture again, where a use was meant",
	Text: `A second [[NAME:regex]] matches anything and forgets the first, so the data flow goes unchecked.

    // CHECK: %[[SUM:.*]] = arith.addi
    // CHECK: return %[[SUM:.*]]

The rule looks at SSA values in operand position whose name was bound as a result or an argument in the same -LABEL block and function. All in one directive are one finding. The fix makes them uses. It is never certain, since a name may be a placeholder: try it with --verify.`,
	check: func(p *pass) {
		captures := p.survey().captures
		var rebound []int32
		origins := map[int32]*capture{}
		for i := range captures {
			c := &captures[i]
			if c.Kind != check.Definition || c.previous < 0 || c.label != captures[c.previous].label {
				continue
			}
			if origin := cmp.Or(origins[c.previous], &captures[c.previous]); p.rebinds(c, origin) {
				origins[int32(i)], rebound = origin, append(rebound, int32(i))
			}
		}
		for _, group := range groupBy(rebound, func(i int32) int32 { return captures[i].directive }) {
			fix := &Fix{}
			for _, i := range group {
				fix.Edits = append(fix.Edits, Edit{captures[i].Span, p.useFor(&captures[i], origins[i])})
			}
			fix.Title = "write " + fix.Edits[0].Text
			first, line := &captures[group[0]], p.Directives[origins[group[0]].directive].Line
			p.report(first.Span, fmt.Sprintf("%s is bound again, so this operand is not compared with the value from line %d", p.text(first.Name), line), fix)
		}
	},
}

func (p *pass) rebinds(c, before *capture) bool {
	d, earlier := &p.Directives[c.directive], &p.Directives[before.directive]
	if c.directive == before.directive || d.Kind == check.Not || d.Readers != earlier.Readers || !p.isValue(c) || !p.isValue(before) {
		return false
	}
	return (p.isResult(before) || p.isArgument(before)) && p.isOperand(c) &&
		p.SectionAt(c.Span.Start) == p.SectionAt(before.Span.Start) && !p.functionBetween(before.directive, c.directive)
}

// isValue reports whether a definition stands for a whole SSA value, as %[[X:.*]] and [[X:%.*]] do.
func (p *pass) isValue(c *capture) bool {
	return p.Text[c.Span.Start-1] == '%' || bytes.HasPrefix(c.Body.In(p.Text), []byte("%"))
}

// useFor returns the use that matches what c does, given where each definition keeps the sigil.
func (p *pass) useFor(c, before *capture) string {
	use := "[[" + p.text(c.Name) + "]]"
	if p.Text[c.Span.Start-1] != '%' && p.Text[before.Span.Start-1] == '%' {
		return "%" + use
	}
	return use
}

// around returns the pattern before a capture and after it.
func (p *pass) around(c *capture) (before, after []byte) {
	pattern := p.Directives[c.directive].Pattern
	return p.Text[pattern.Start:c.Span.Start], p.Text[c.Span.End:pattern.End]
}

func (p *pass) isResult(c *capture) bool {
	before, after := p.around(c)
	return len(before) <= len("%") && bytes.HasPrefix(bytes.TrimLeft(after, " \t:0123456789"), []byte("= "))
}

// isArgument recognises MLIR's "%[[X:.*]]: type".
func (p *pass) isArgument(c *capture) bool {
	_, after := p.around(c)
	return bytes.HasPrefix(after, []byte(": "))
}

func (p *pass) isOperand(c *capture) bool {
	before, after := p.around(c)
	after = bytes.TrimLeft(after, " \t")
	if len(before) <= len("%") || before[0] == '^' || bytes.HasPrefix(after, []byte("=")) {
		return false
	}
	if result := before[0] == '%' || before[0] == '['; result && !bytes.Contains(before, []byte("= ")) {
		return false // one of several results
	}
	// A phi and a branch refer forward, and an arrow names a region's argument.
	if lead := bytes.TrimRight(before, " \t%"); bytes.Contains(before, []byte("phi ")) || bytes.HasSuffix(lead, []byte("label")) || bytes.HasSuffix(lead, []byte("->")) {
		return false
	}
	return !bytes.HasPrefix(p.Text[c.Span.End:], []byte(":")) && !opensFunction(before)
}

func opensFunction(pattern []byte) bool {
	return bytes.HasPrefix(pattern, []byte("define")) || bytes.HasPrefix(pattern, []byte("@")) && !bytes.Contains(pattern, []byte(" = ")) ||
		bytes.Contains(pattern, []byte("func @")) || bytes.HasPrefix(pattern, []byte("func"))
}

// functionBetween reports whether a new function may start after one directive and up to another.
func (p *pass) functionBetween(from, to int32) bool {
	const farthest = 100
	for i := from + 1; i <= to; i++ {
		if d := &p.Directives[i]; i > from+farthest || d.Kind == check.Label || opensFunction(d.Pattern.In(p.Text)) {
			return true
		}
	}
	return false
}
