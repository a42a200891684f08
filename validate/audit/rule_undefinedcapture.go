package audit

import (
	"slices"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var undefinedCapture = Rule{
	Name: "undefined-capture", Severity: Error,
	Summary: "A capture is used where it has no value",
	Text: `FileCheck fails at the use, unless the test is never run or is expected to fail, which hides the fault.

    // CHECK: %[[SUM:.*]] = arith.addi
    // CHECK: return %[[SUN]]

Each call is followed with its own prefixes, -D flags and --enable-var-scope. All uses of one name are one finding. Where one defined name is a slip away, the fix suggests it.`,
	check: func(p *pass) {
		var unbound []source.Span
		for i, call := range p.distinctReaders(p.screen().mayBeUnbound) {
			if i*len(p.Directives) > maxReread {
				p.stopAtLimit(tooManyCalls)
				break
			}
			if p.Calls[call].Guessed {
				continue
			}
			p.symbols().Captures(call, p.Calls[call].Options.EnableVarScope, func(use, definition int) {
				if definition != symbol.Undefined {
					return
				}
				if span := p.symbols().Symbol(use).Span; !p.mayBeDefinedUnseen(&p.Calls[call], span) {
					unbound = append(unbound, span)
				}
			})
		}
		slices.SortFunc(unbound, func(a, b source.Span) int { return a.Start - b.Start })
		for _, uses := range groupBy(slices.Compact(unbound), p.text) {
			if name := p.text(uses[0]); !p.deadAbove(uses[0].Start, name) {
				p.reportSpans(uses, "the capture "+name+" has no value here", p.renameUses(name, uses))
			}
		}
	},
}

// mayBeDefinedUnseen reports whether a flag or a prefix that is not known may give a use its value.
// No flag is likely to define a name that is a slip for one above.
func (p *pass) mayBeDefinedUnseen(call *corpus.Call, use source.Span) bool {
	name := p.text(use)
	if (call.Wrapped || call.Err != nil) && p.renameUses(name, []source.Span{use}) == nil {
		return true
	}
	return !call.PrefixesKnown && p.definedInDoubt()[name]
}

// definedInDoubt returns the captures that are defined in the lines that may be read unseen.
func (p *pass) definedInDoubt() map[string]bool {
	if p.doubtfulDefinitions != nil || !p.hasDoubtfulLines() {
		return p.doubtfulDefinitions
	}
	p.doubtfulDefinitions = map[string]bool{}
	var pattern syntax.Pattern
	for d := range syntax.NewFinder(p.doubtful, nil).All(p.Text) {
		pattern.Parse(p.Text, &d)
		for _, part := range pattern.Parts {
			if part.Defines() {
				p.doubtfulDefinitions[p.text(part.Name)] = true
			}
		}
	}
	return p.doubtfulDefinitions
}

// renameUses suggests the nearest definition above whose name is a slip away.
func (p *pass) renameUses(name string, uses []source.Span) *Fix {
	const farthest = 200
	captures := p.screen().captures
	end, _ := slices.BinarySearchFunc(captures, uses[0].Start, func(c capture, at int) int { return c.Span.Start - at })
	for _, c := range slices.Backward(captures[max(end-farthest, 0):end]) {
		if meant := p.text(c.Name); c.defines && slipBetween(name, meant) != noSlip {
			return rewrite("use "+meant, uses, meant)
		}
	}
	return nil
}
