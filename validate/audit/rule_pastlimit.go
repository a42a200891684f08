package audit

import "litscope/internal/source"

const pastLimitName = "past-limit"

var pastLimit = Rule{
	Name: pastLimitName, Severity: Warning,
	Summary: "A test is so large that a rule left part of it out",
	Text: `A few rules bound their work on one test, far above what real tests need. This finding says which rule stopped and why, so that silence always means that all was judged. Split the test, or suppress the finding.

It is on whichever rules are selected, unless it is ignored by name.`,
	check: func(*pass) {}, // the rules that stop call stopAtLimit
}

// stopAtLimit reports, on the first line, that the current rule leaves some of the test out.
func (p *pass) stopAtLimit(reason string) {
	rule, options := p.rule, p.options
	options.Select = []string{pastLimitName}
	p.rule = p.named(pastLimitName)
	if options.inForce(p.corpus, p.Path)(p.rule) {
		p.report(source.Span{}, rule.Name+" left part of this test out, as "+reason, nil)
	}
	p.rule = rule
}

// tooManyCalls is the reason at maxReread.
const tooManyCalls = "its FileCheck calls read over 16 million directives between them"
