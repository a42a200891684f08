package audit

import (
	"bytes"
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
		for i := 0; i < len(captures); {
			var first *capture
			fix := &Fix{}
			for directive := captures[i].directive; i < len(captures) && captures[i].directive == directive; i++ {
				if c := &captures[i]; c.Kind == check.Definition && c.previous >= 0 && p.rebinds(c, &captures[c.previous]) {
					if first == nil {
						first = c
					}
					fix.Edits = append(fix.Edits, Edit{c.Span, p.useFor(c, &captures[c.previous])})
				}
			}
			if first != nil {
				fix.Title = "write " + fix.Edits[0].Text
				line := p.Directives[captures[first.previous].directive].Line
				p.report(first.Span, fmt.Sprintf("%s is bound again, so this operand is not compared with the value from line %d", p.text(first.Name), line), fix)
			}
		}
	},
}

func (p *pass) rebinds(c, before *capture) bool {
	d, earlier := &p.Directives[c.directive], &p.Directives[before.directive]
	if c.directive == before.directive || d.Kind == check.Not || d.Readers != earlier.Readers || !p.isValue(c) || !p.isValue(before) {
		return false
	}
	block := p.BlockAt(c.Span.Start)
	return block >= 0 && block == p.BlockAt(before.Span.Start) && p.isResult(before) && p.isOperand(c) && !p.functionBetween(before.directive, c.directive)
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
	return len(before) <= len("%") && bytes.HasPrefix(bytes.TrimLeft(after, " \t"), []byte("= "))
}

func (p *pass) isOperand(c *capture) bool {
	before, after := p.around(c)
	after = bytes.TrimLeft(after, " \t")
	if p.Directives[c.directive].Kind == check.Same || len(before) <= len("%") || before[0] == '^' || bytes.HasPrefix(after, []byte("=")) {
		return false
	}
	if result := before[0] == '%' || before[0] == '['; result && !bytes.Contains(before, []byte("= ")) {
		return false // one of several results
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
