package audit

import (
	"fmt"
	"slices"

	"litscope/corpus"
)

var badSuppression = Rule{
	Name: "bad-suppression", Severity: Warning,
	Summary: "A suppression comment lacks a rule or a reason, or is read as a directive",
	Text: `A suppression names the rules to silence and says why. One without a reason silences nothing.

    // COM: litscope-ignore missing-colon

If the reason quotes a directive, put COM: first, so that FileCheck skips the line.`,
	check: func(p *pass) {
		for _, s := range p.suppressions {
			unknown := slices.IndexFunc(s.rules, func(name string) bool { return p.named(name) == nil })
			switch place := p.PlaceAt(s.span.End - 1); {
			case unknown >= 0:
				p.report(s.span, fmt.Sprintf("there is no rule %q to suppress", s.rules[unknown]), nil)
			case s.reason == "":
				p.report(s.span, "a suppression needs a rule and then a reason", nil)
			case place == corpus.InCheck || place == corpus.InRun:
				p.report(s.span, "the reason holds a directive that FileCheck or lit reads", nil)
			}
		}
	},
}
