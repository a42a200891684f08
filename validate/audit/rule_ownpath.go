package audit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
)

var matchesOwnPath = Rule{
	Name: "matches-own-path", Severity: Warning,
	Summary: "The first directive matches the test's own name in the output",
	Text: `opt and clang print the path of their input above the module, and llc prints its name. A first directive that is a part of that matches there, and never sees the code.

    ; RUN: opt -S %s | FileCheck %s      (in sdiv-exact.ll)
    ; CHECK: sdiv

The rule looks at plain directives of one word. Give the tool its input with < %s, or make the pattern longer.`,
	check: func(p *pass) {
		reported := map[int]bool{}
		for call, first := range p.firstMatches() {
			if first == len(p.Directives) || reported[first] {
				continue
			}
			d := &p.Directives[first]
			word := d.Pattern.In(p.Text)
			stem := strings.TrimSuffix(path.Base(p.Path), path.Ext(p.Path))
			if d.Kind != syntax.Plain || !isPathWord(word) || !strings.Contains(stem, string(word)) || !p.printsPath(&p.Calls[call]) {
				continue
			}
			reported[first] = true
			p.report(d.Pattern, string(word)+" matches the name of this test at the top of the output, and not the code", nil)
		}
	},
}

var pathSensitiveNot = Rule{
	Name: "path-sensitive-not", Severity: Warning, Optional: true,
	Summary: "A -NOT searches the lines that hold the test's path",
	Text: `opt and clang print the path of their input above the module. A -NOT of one short word that comes before any match fails in a checkout whose path has that word.

    ; RUN: opt -S %s | FileCheck %s
    ; CHECK-NOT: call

Most checkouts have no such path, so the rule is off by default. Give the tool its input with < %s, or put a -LABEL first.`,
	check: func(p *pass) {
		firsts := p.firstMatches()
		for i := 0; len(firsts) > 0 && i < slices.Max(firsts); i++ {
			d := &p.Directives[i]
			searchesTop := func(call int) bool {
				return i < firsts[call] && p.printsPath(&p.Calls[call]) && p.producer(&p.Calls[call])[0].Text != "llc"
			}
			if d.Kind == syntax.Not && mayNameFolder(d.Pattern.In(p.Text)) && slices.ContainsFunc(p.Readers(d), searchesTop) {
				p.report(d.Pattern, "this -NOT also searches the test's path, and fails under a folder with "+p.text(d.Pattern)+" in its name", nil)
			}
		}
	},
}

func isPathWord(pattern []byte) bool {
	return len(pattern) > 1 && len(pattern) < maxWord && wordEnd(pattern, 0) == len(pattern)
}

// mayNameFolder reports whether a pattern is a short word in small letters.
func mayNameFolder(pattern []byte) bool {
	const longest = 10
	return len(pattern) <= longest && isPathWord(pattern) && !slices.ContainsFunc(pattern, func(c byte) bool { return c < 'a' })
}

// producer returns the program and arguments whose output is piped into a call, or nil.
func (p *pass) producer(call *corpus.Call) []lit.Word {
	if call.Test != p.Path || call.Line == 0 {
		return nil
	}
	for _, pipeline := range p.Commands[call.Command].Pipelines {
		for i := 1; i < len(pipeline.Stages); i++ {
			if pipeline.Stages[i].Args[0].Span == call.Program.Span {
				return lit.Unwrap(pipeline.Stages[i-1].Args).Args
			}
		}
	}
	return nil
}

// printsPath reports whether what a call reads opens with the test's name.
func (p *pass) printsPath(call *corpus.Call) bool {
	args := lit.Texts(p.producer(call))
	if !p.trusted(call) || call.Options.MatchFullLines || call.Options.InputFile != nil || !slices.Contains(args, "%s") {
		return false
	}
	has := func(flag string) bool { return slices.Contains(args, flag) }
	output := slices.Index(args, "-o")
	toPipe := has("-o-") || has("-o=-") || output >= 0 && output+1 < len(args) && args[output+1] == "-"
	switch tool := strings.TrimPrefix(lit.ToolName(args[0]), "%"); {
	case tool == "opt":
		return has("-S") && (toPipe || output < 0) && !has("-disable-output")
	case tool == "llc": // only ELF's assembly has .file, and a source_filename goes before the path
		return toPipe && !has("-filetype=obj") && !bytes.Contains(p.Text, []byte("source_filename")) && slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "linux") })
	case strings.HasPrefix(tool, "clang"):
		return toPipe && has("-emit-llvm")
	}
	return false
}
