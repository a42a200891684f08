package audit

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"slices"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
	"litscope/internal/source"
)

var noFileCheck = Rule{
	Name: "no-filecheck", Severity: Error,
	Summary: "A test has directives, but nothing calls FileCheck on it",
	Text: `The test passes as long as its tools do not crash.

    // RUN: mlir-opt %s -canonicalize
    // CHECK-LABEL: func @f

A file with no RUN line counts if it lies among tests of its kind and no other file names it. The rule keeps quiet where another test reads the file, where a script or a substitution that is not in a compiler's place may call FileCheck, and where a call was disabled on purpose. The fix pipes the last command into FileCheck. It is never certain, since checks that have never run are often wrong: try it with --verify.`,
	check: func(p *pass) {
		if p.isRead() {
			return
		}
		families := p.families()
		if len(families) == 0 || !p.role.Runs && !p.isOrphan() {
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

// isOrphan reports whether a file with no RUN line lies among tests of its kind, and nothing makes use of it.
func (p *pass) isOrphan() bool {
	const mostSiblings = 20
	folder, name := path.Split(p.Path)
	settings := p.corpus.Settings.For(p.Path)
	leftOut := settings.Lit.Found() && (settings.Collects(p.Path).Truth == litconfig.No || settings.Lit.ShTest.Truth != litconfig.Yes)
	if p.Harness != "" || leftOut || bytes.Contains(bytes.ToLower(p.Text), []byte("filecheck")) {
		return false
	}
	facts := p.facts()
	entries, _ := os.ReadDir(p.corpus.Abs(folder)) // a folder that cannot be read shows no suite
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return path.Ext(entry.Name()) != path.Ext(name) })
	amongTests := slices.ContainsFunc(entries[:min(len(entries), mostSiblings)], func(entry os.DirEntry) bool {
		text, _ := p.corpus.Read(folder + entry.Name())
		return corpus.RoleOf(entry.Name(), text, lit.Parse(text)).Written
	})
	return amongTests && facts.isUnnamed(p.Path)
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
