package audit

import (
	"slices"

	"litscope/corpus/harness"
	"litscope/corpus/lit"
)

var idleFileCheck = Rule{
	Name: "idle-filecheck", Severity: Error,
	Summary: "A FileCheck call passes whatever the tool prints",
	Text: `With the test itself for input, FileCheck leaves the pipe unread, and each plain pattern matches its own line. Before || true, its verdict is dropped.

    // RUN: mlir-opt %s | FileCheck %s --input-file=%s
    // RUN: mlir-opt %s | FileCheck %s < %s
    // RUN: mlir-opt %s | FileCheck %s || true

A call that reads the test and follows no pipe is left alone, as tests of a file's own text do that.`,
	check: func(p *pass) {
		for i := range p.Calls {
			call := &p.Calls[i]
			if call.Test != p.Path || call.Line == 0 || call.Examined || call.Unpiped || p.role.Data {
				continue
			}
			why := p.whyIdle(call)
			if why != "" {
				p.report(call.Program.Span, why, nil)
			}
		}
	},
}

func (p *pass) whyIdle(call *harness.Call) string {
	pipelines := p.Commands[call.Command].Pipelines
	for i, pipeline := range pipelines {
		last := pipeline.Stages[len(pipeline.Stages)-1]
		if last.Args[0].Span != call.Program.Span || last.Args[0].Text != call.Program.Text {
			continue
		}
		if len(pipeline.Stages) > 1 && call.File == p.Path && inputIsTest(call, last) {
			return "this FileCheck reads the test itself, and not what is piped to it"
		}
		if i+1 < len(pipelines) && pipelines[i+1].After == "||" && pipelines[i+1].Stages[0].Args[0].Text == "true" {
			return "|| true drops the verdict of this FileCheck"
		}
	}
	return ""
}

func inputIsTest(call *harness.Call, stage lit.Stage) bool {
	if input := call.Options.InputFile; input != nil {
		return input.Value == "%s"
	}
	return slices.ContainsFunc(stage.Redirects, func(r lit.Redirect) bool { return r.Operator == "<" && r.Target.Text == "%s" })
}
