package audit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
)

var unverifiedDiagnostic = Rule{
	Name: "unverified-diagnostic", Severity: Error,
	Summary: "A test expects diagnostics, but no command verifies them",
	Text: `The tools compare their diagnostics with expected-error and its kin only under -verify-diagnostics (MLIR) or -verify (Clang).

    // RUN: mlir-opt %s | FileCheck %s
    // expected-error @+1 {{unsupported type}}

All in one test are one finding. The rule keeps quiet where a script or an unknown substitution may add the flag. For MLIR the suggested fix adds it.`,
	check: func(p *pass) {
		if p.Generated || len(p.Commands) == 0 || p.role.Data || slices.ContainsFunc(p.Commands, mayVerify) {
			return
		}
		var words []source.Span
		for _, region := range p.Regions {
			if region.Place == corpus.InDiagnostic {
				if word, found := expectation(p.Text, region.Span); found {
					words = append(words, word)
				}
			}
		}
		// A note alone belongs to a diagnostic in a test that includes this file.
		onlyNotes := !slices.ContainsFunc(words, func(word source.Span) bool { return !bytes.HasPrefix(word.In(p.Text), []byte("expected-note")) })
		if onlyNotes || p.HidesCall() || bytes.Contains(p.Text, []byte("-verify")) {
			return
		}
		flag := "-verify"
		var fix *Fix
		if p.Language == corpus.MLIR {
			flag = "-verify-diagnostics"
			if tool := p.Commands[0].Pipelines[0].Stages[0].Args[0]; tool.Spelled && strings.HasSuffix(tool.Text, "-opt") {
				fix = replace("add "+flag+" to the first command", source.Span{Start: tool.Span.End, End: tool.Span.End}, " "+flag, false)
				fix.ForTools = true
			}
		}
		p.reportSpans(words, fmt.Sprintf("no command has %s, so nothing checks %s", flag, p.text(words[0])), fix)
	},
}

func mayVerify(command lit.Command) bool {
	return strings.Contains(command.Text, "-verify") || slices.ContainsFunc(command.Unknown, func(word lit.Word) bool { return strings.Contains(word.Text, "verify") })
}

// expectation returns the word that opens a comment such as "expected-error {{text}}".
func expectation(text []byte, comment source.Span) (word source.Span, found bool) {
	rest := bytes.TrimLeft(comment.In(text), commentMarks)
	kind, found := bytes.CutPrefix(rest, []byte("expected-"))
	if !found || !bytes.Contains(kind, []byte("{{")) {
		return word, false
	}
	word.Start = comment.End - len(rest)
	word.End = wordEnd(text, word.Start)
	return word, slices.Contains([]string{"error", "warning", "remark", "note"}, strings.TrimSuffix(string(kind[:wordEnd(kind, 0)]), "-re"))
}
