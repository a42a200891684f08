package audit

import (
	"bytes"
)

// longestInstruction keeps the work on each capture small.
const longestInstruction = 4096

// isValue reports whether a definition stands for a whole SSA value, as %[[X:.*]] and [[X:%.*]] do.
func (p *pass) isValue(c *capture) bool {
	return p.Text[c.Span.Start-1] == '%' || bytes.HasPrefix(c.Body.In(p.Text), []byte("%"))
}

// around returns the pattern before a capture and after it, as far as an instruction can reach.
func (p *pass) around(c *capture) (before, after []byte) {
	pattern := p.Directives[c.directive].Pattern
	return p.Text[max(pattern.Start, c.Span.Start-longestInstruction):c.Span.Start], p.Text[c.Span.End:min(pattern.End, c.Span.End+longestInstruction)]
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
