package audit

import (
	"bytes"
	"fmt"
	"sort"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/execute"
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
		if call.File != p.Path || call.Part != "" || call.Negated || call.Dropped {
			continue
		}
		file, err := checks.Parse(call)
		if err != nil {
			return err
		}
		result, err := filecheck.Match(p.ctx, file, call.Input)
		if err != nil {
			return err
		}
		p.findStrays(result, reported)
	}
	return nil
}

// findStrays reports the first check of each section to leave its output, after an earlier one has matched there.
func (p *ranPass) findStrays(result *filecheck.Result, reported map[int]bool) {
	output := result.Input.Text
	cuts := sectionCuts(output)
	if len(cuts) != len(p.Sections)-1 {
		return
	}
	atHome := -1 // the section that the checks are describing
	for i, step := range result.Last() {
		d := &result.File.Directives[i]
		if step == nil || step.Outcome != filecheck.Matched {
			continue
		}
		written, matched := p.SectionAt(d.Prefix.Start), sort.SearchInts(cuts, step.Match.Start)
		line := bytes.TrimSpace(source.LineAround(output, step.Match.Start).In(output))
		switch {
		case written == matched:
			atHome = written
		case written != atHome:
		case d.Kind == syntax.Label || opensSection(line):
			atHome = -1 // the author has gone on to the next section's output on purpose
		case !reported[d.Line]:
			reported[d.Line], atHome = true, -1
			start := p.lineOf(p.Sections[matched].Start)
			p.report(d.Span(), fmt.Sprintf("this check matches the output of the section at line %d, not that of its own", start), nil)
		}
	}
}

func sectionCuts(output []byte) (offsets []int) {
	at := 0
	for line := range bytes.Lines(output) {
		if bytes.HasPrefix(line, []byte("// -----")) {
			offsets = append(offsets, at)
		}
		at += len(line)
	}
	return offsets
}

// opensSection knows the marker, an alias, a module and a function's header.
func opensSection(line []byte) bool {
	if len(line) == 0 || line[0] == '#' || line[0] == '!' || line[0] == '/' {
		return true
	}
	op, rest, _ := bytes.Cut(line, []byte(" "))
	return bytes.HasSuffix(op, []byte("module")) || bytes.HasSuffix(op, []byte("func")) || bytes.HasPrefix(rest, []byte("@")) && bytes.HasSuffix(rest, []byte("{"))
}
