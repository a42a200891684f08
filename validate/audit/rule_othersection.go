package audit

import (
	"bytes"

	"litscope/validate/execute"
	"litscope/validate/explain"
)

var otherSection = Rule{
	Name: "other-section", Severity: Warning, Optional: true,
	Summary: "Under --verify: a check matches the output of a later section",
	Text: `Under --split-input-file FileCheck still reads one stream, so a check that its own section does not meet goes on into the next.

    // CHECK: func @f
    // CHECK: arith.constant 4
    func.func @f() { return }
    // -----

Correct the check, and open the next section with a -LABEL. Checks of the next section's aliases, module or function are left alone.
It runs each test that has sections, so it is off by default.`,
	check: needsRun,
}

func hasSections(p *pass) bool {
	return len(p.Sections) > 1 && len(p.Directives) > 1 && bytes.Contains(p.Text, []byte("split-input-file"))
}

func findOtherSections(p *ranPass) error {
	checks, reported := execute.NewCheckFile(p.Text), map[int]bool{}
	for i := range p.own.Result.Calls {
		call := &p.own.Result.Calls[i]
		if call.File != p.Path || call.Dropped {
			continue
		}
		explained, err := explain.Match(p.ctx, call, checks)
		if err != nil {
			return err
		}
		for _, stray := range explained.Strays() {
			if !reported[stray.Line] {
				p.report(stray.Span, stray.Message(), nil)
			}
			reported[stray.Line] = true
		}
	}
	return nil
}
