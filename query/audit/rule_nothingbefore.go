package audit

import (
	"strings"

	"litscope/corpus/check"
)

var nothingBefore = Rule{
	Name: "nothing-before", Severity: Error,
	Summary: "A -NEXT, -SAME or -EMPTY has no match before it",
	Text: `These directives count from the match before them, and a -NOT or a -DAG does not give one. FileCheck rejects the file.

    // CHECK-DAG: #map
    // CHECK-NEXT: func @f

Each call is judged with its own prefixes. The suggested fix drops the suffix.`,
	check: func(p *pass) {
		if !p.survey().mayBeOrphaned {
			return
		}
		for _, d := range p.diagnostics() {
			if isOrphan(&d) && !p.deadAbove(d.Span.Start, "") {
				head := p.text(d.Span)
				var fix *Fix
				if stem, suffix := cutSuffix(head); suffix == "-NEXT" || suffix == "-SAME" {
					fix = replace("write "+stem+":", d.Span, stem, false)
				}
				p.report(d.Span, head+" has no match before it to count from, so FileCheck rejects the file", fix)
			}
		}
	},
}

func isOrphan(d *check.Diagnostic) bool { return strings.Contains(d.Message, "' without previous '") }
