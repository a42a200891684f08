package audit

import (
	"slices"

	"litscope/corpus"
	"litscope/validate/strength"
	"litscope/validate/untouched"
)

var blindBlock = Rule{
	Name: "blind-block", Severity: Warning, Optional: true,
	Summary: "Under --verify: a block of checks also holds with the passes taken out",
	Text: `The passes change this function, but its checks hold on the function as it was, so they would not notice if the change stopped.

    // CHECK-LABEL: func @drops_zero
    // CHECK: return

Check what the passes make, or forbid what they remove; 'litscope strength --fix' does both. A test that something
must not happen is left alone, and so is a label with no checks. The rule runs each test twice, so it is off by default.`,
	check: needsRun,
}

func hasPasses(p *pass) bool {
	for _, command := range untouched.Describe(p.Commands) {
		if len(p.Directives) > 0 && (len(command.Passes) > 0 || command.Hidden) {
			return true
		}
	}
	return false
}

func findBlindBlocks(p *ranPass) error {
	keeper := untouched.NewKeeper(p.corpus)
	defer keeper.Close()
	subject, err := strength.NewSubject(p.ctx, p.Test, p.own, keeper)
	if err != nil {
		return err
	}
	// A call that can't be judged, as when its output is too large, has no blocks and must not end the audit.
	blocks, _ := subject.Judge(p.ctx, strength.Options{Faults: -1})
	seeing := map[int]bool{} // a label that one RUN line sees through is no fault of the test as a whole
	for _, b := range blocks {
		seeing[b.Line] = seeing[b.Line] || b.Path == p.Path && b.Sees
	}
	for _, b := range blocks {
		at, found := slices.BinarySearchFunc(p.Directives, b.Line, func(d corpus.Directive, line int) int { return d.Line - line })
		if !b.Blind || b.Meant || b.Checks == 0 || b.Path != p.Path || seeing[b.Line] || !found {
			continue
		}
		message := "these checks also hold without " + b.PassNames()
		if b.Hint != "" {
			message += "; " + b.Hint
		}
		p.report(p.Directives[at].Span(), message, nil)
		seeing[b.Line] = true
	}
	return p.ctx.Err()
}
