package audit

import (
	"fmt"
	"slices"

	"litscope/internal/source"
)

var noFileCheck = Rule{
	Name: "no-filecheck", Severity: Error,
	Summary: "A test has directives, but nothing calls FileCheck on it",
	Text: `The test passes as long as its tools do not crash.

    // RUN: mlir-opt %s -canonicalize
    // CHECK-LABEL: func @f

The rule keeps quiet where another test reads the file, where a script or an unknown substitution may call FileCheck, and where a call was disabled on purpose. The fix pipes the last command into FileCheck. It is never certain, since checks that have never run are often wrong: try it with --verify.`,
	check: func(p *pass) {
		if p.isRead() {
			return
		}
		families := p.families()
		if len(families) == 0 || p.hidesFileCheck() {
			return
		}
		mentioned := p.mentions()
		if families = slices.DeleteFunc(families, func(f family) bool { return mentioned[f.prefix] }); len(families) == 0 {
			return
		}
		var lines []*lookalike
		for _, f := range families {
			lines = append(lines, f.lines...)
		}
		message := fmt.Sprintf("nothing calls FileCheck on this test, so its %d directives are never checked", len(lines))
		if len(lines) == 1 {
			message = "nothing calls FileCheck on this test, so this directive is never checked"
		}
		p.reportLines(lines, message, p.addCall(families))
	},
}

func (p *pass) addCall(families []family) *Fix {
	if len(p.Commands) == 0 || len(families) > 1 {
		return nil
	}
	last := &p.Commands[len(p.Commands)-1]
	stages := last.Pipelines[len(last.Pipelines)-1].Stages
	for _, redirect := range stages[len(stages)-1].Redirects {
		if redirect.Operator == ">" || redirect.Operator == ">>" || redirect.Operator == "&>" {
			return nil
		}
	}
	call := " | FileCheck %s"
	if prefix := families[0].prefix; prefix != "CHECK" {
		call += " --check-prefix=" + prefix
	}
	return replace("pipe the last command into FileCheck", source.Span{Start: last.Span.End, End: last.Span.End}, call, false)
}
