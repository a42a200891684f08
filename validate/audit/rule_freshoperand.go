package audit

import (
	"bytes"
	"fmt"
	"slices"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var freshOperand = Rule{
	Name: "fresh-operand", Severity: Warning,
	Summary: "An operand is a new capture, while the result that feeds it is never used",
	Text: `A new capture matches any value, so the data flow goes unchecked.

    // CHECK: %[[TWO:.*]] = arith.constant 2
    // CHECK: arith.muli %[[A:.*]], %[[B:.*]]
    %r = arith.muli %a, %two

The rule looks at MLIR and LLVM IR. It reports a new capture that nothing uses, if a result shortly above it in the same function is unused too, and the test's input shows an op of that kind feeding this very operand. The fix makes it a use. It is never certain: try it with --verify.`,
	afterSlips: true,
	check: func(p *pass) {
		captures := p.screen().captures
		if len(captures) == 0 || p.Language != corpus.MLIR && p.Language != corpus.LLVM {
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
		const nearest = 8
		var unused []*capture // results
		for i := range captures {
			c := &captures[i]
			if !c.defines || referred[i] || !p.isValue(c) || p.Directives[c.directive].Kind == syntax.Not {
				continue
			}
			if p.isResult(c) {
				unused = append(unused, c)
			} else if len(unused) > 0 && (c.previous < 0 || captures[c.previous].label != c.label) && p.isOperand(c) {
				p.checkOperand(c, unused[max(len(unused)-nearest, 0):])
			}
		}
	},
}

// checkOperand reports a new capture if one of some unused results is likely its value.
func (p *pass) checkOperand(c *capture, results []*capture) {
	d := &p.Directives[c.directive]
	for _, result := range slices.Backward(results) {
		above := &p.Directives[result.directive]
		if above == d || above.Readers != d.Readers {
			continue
		}
		if result.label != c.label || p.SectionAt(result.Span.Start) != p.SectionAt(c.Span.Start) || p.functionBetween(result.directive, c.directive) {
			return
		}
		if place, known := p.operandPlace(c); known && p.feedsInInput(flow{p.opOf(above), p.opOf(d), place}, c.Span.Start) {
			edit := p.useFor(c, result)
			message := fmt.Sprintf("%s is new here and matches any value, while %s from line %d is never used", p.text(c.Name), p.text(result.Name), above.Line)
			p.report(c.Span, message, &Fix{Title: "write " + edit.Text, Edits: []source.Edit{edit}})
			return
		}
	}
}

// operandPlace counts the values between an op's name and a capture, unless a regex could hide some.
func (p *pass) operandPlace(c *capture) (place int, known bool) {
	before, _ := p.around(c)
	if _, operands, assigns := bytes.Cut(before, []byte("= ")); assigns {
		before = operands
	}
	before = bytes.TrimSuffix(before, []byte("%"))
	// A use with no sigil before it holds its own.
	uses := bytes.Count(before, []byte("]]")) - bytes.Count(before, []byte("%[[")) - bytes.Count(before, []byte(":%"))
	regexes := bytes.Count(before, []byte("{{")) - bytes.Count(before, []byte("%{{")) - bytes.Count(before, []byte("{{%"))
	return bytes.Count(before, []byte("%")) + uses, regexes == 0
}

// A flow is an op whose result is an operand of another.
type flow struct {
	producer, consumer string
	place              int // among the operands that are values
}

// opOf returns the word that follows a pattern's results, or opens it.
func (p *pass) opOf(d *corpus.Directive) string {
	pattern := d.Pattern.In(p.Text)
	if _, after, assigns := bytes.Cut(pattern, []byte("= ")); assigns && (pattern[0] == '%' || pattern[0] == '[' || pattern[0] == '{') {
		pattern = after
	}
	pattern = bytes.TrimLeft(pattern, ` "`)
	if end := bytes.IndexAny(pattern, ` "({`); end >= 0 {
		pattern = pattern[:end]
	}
	if string(pattern) == "return" {
		return "func.return"
	}
	return string(pattern)
}

// feedsInInput reports whether the input of the block around an offset has a flow.
func (p *pass) feedsInInput(wanted flow, offset int) bool {
	span := p.Sections[p.SectionAt(offset)].Span
	if block := p.BlockAt(offset); block >= 0 {
		span = p.Blocks[block].Span
	}
	if p.flows == nil || p.flowsIn != span {
		p.flows, p.flowsIn = map[flow]bool{}, span
		language := ir.MLIR
		if p.Language == corpus.LLVM {
			language = ir.LLVM
		}
		input := ir.Parse(language, span.In(p.Text))
		for op := range input.Ops {
			for place, operand := range input.Operands(op) {
				if from := input.Producer(operand); from != ir.Nothing {
					p.flows[flow{string(input.Ops[from].Name), string(input.Ops[op].Name), place}] = true
				}
			}
		}
	}
	return p.flows[wanted]
}
