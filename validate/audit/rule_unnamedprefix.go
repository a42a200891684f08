package audit

import (
	"litscope/corpus/harness"
	"litscope/internal/source"
)

var unnamedPrefix = Rule{
	Name: "unnamed-prefix", Severity: Error,
	Summary: "No RUN line names the prefix of some directives",
	Text: `The lines of a prefix outlive the RUN line that named it, or a RUN line names others and so turns CHECK off.

    // RUN: opt %s | FileCheck %s --check-prefix=NEW
    // OLD-LABEL: @f
    // OLD-NEXT: ret

All lines under one prefix are one finding. The rule counts the calls of other tests that read the file. It keeps quiet about a prefix that a substitution or a script may supply, under Inputs/, and where a disabled RUN line names the prefix. If the test has one FileCheck call, the suggested fix adds the prefix to it; deleting the lines is as often right.`,
	check: func(p *pass) {
		families := p.families()
		if len(families) == 0 || !p.isRead() {
			return
		}
		mentioned := p.mentions()
		for _, f := range families {
			if mentioned[f.prefix] {
				continue
			}
			var fix *Fix
			if len(families) <= mostAdded {
				fix = p.addPrefix(f.prefix)
			}
			p.reportLines(f.lines, p.noNamer()+" the prefix "+f.prefix+ignored(len(f.lines)), fix)
		}
	},
}

// noNamer opens a message with what names prefixes under the test's harness.
func (p *pass) noNamer() string {
	switch p.Harness {
	case harness.Compiletest:
		return "no revision or flag names"
	case harness.Literals:
		return "nothing names"
	}
	return "no RUN line names"
}

// mostAdded is how many prefixes one call may be meant to have lost. Each costs --fix a round.
const mostAdded = 10

func (p *pass) addPrefix(prefix string) *Fix {
	call := &p.Calls[0]
	if len(p.Calls) > 1 || call.Line == 0 || call.Test != p.Path || !call.Program.Spelled {
		return nil
	}
	flag := " --check-prefix=" + prefix
	if len(call.Options.Prefixes) == 0 && len(p.Directives) > 0 {
		flag = " --check-prefixes=CHECK," + prefix
	}
	end := call.Program.Span.End
	return replace("add "+prefix+" to the FileCheck call", source.Span{Start: end, End: end}, flag, false)
}
