package audit

import (
	"bytes"
	"slices"

	"litscope/corpus/lit"
	"litscope/internal/source"
)

var unpipedFileCheck = Rule{
	Name: "unpiped-filecheck", Severity: Error,
	Summary: "A command names FileCheck, but no pipe leads to it",
	Text: `After || FileCheck runs only if the tool fails. After > it is the name of a file, and with nothing before it an argument of the tool.

    // RUN: mlir-opt %s || FileCheck %s
    // RUN: mlir-opt %s > FileCheck %s

The finding covers the directives that no other call reads. The fix writes the pipe. It is never certain, since checks that have never run are often wrong: try it with --verify.`,
	check: func(p *pass) {
		for i := range p.Calls {
			call := &p.Calls[i]
			if !call.Unpiped || call.Test != p.Path || p.role.Data {
				continue
			}
			spans := []source.Span{call.Program.Span}
			for j := p.directiveAfter(call.Program.Span.End); j < len(p.Directives) && len(p.Calls)*len(p.Directives) < maxReread; j++ {
				readers := p.Readers(&p.Directives[j])
				if readers[0] == i && !slices.ContainsFunc(readers, func(other int) bool { return !p.Calls[other].Unpiped }) {
					spans = append(spans, p.Directives[j].Prefix)
				}
			}
			p.reportSpans(spans, "no pipe leads to this FileCheck, so it checks nothing", p.addPipe(call.Program))
		}
	},
}

// addPipe puts a pipe in the place of the operator before a program, if that is on its line.
func (p *pass) addPipe(program lit.Word) *Fix {
	before := bytes.TrimRight(p.Text[:program.Span.Start], " \t|>")
	if !program.Spelled || bytes.HasSuffix(before, []byte(lit.Run)) && !bytes.ContainsAny(p.Text[len(before):program.Span.Start], "|>") {
		return nil
	}
	fix := replace("write a pipe", source.Span{Start: len(before), End: program.Span.Start}, " | ", false)
	fix.ForTools = true
	return fix
}
