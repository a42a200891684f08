package audit

import (
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var nothingBefore = Rule{
	Name: "nothing-before", Severity: Error,
	Summary: "A -NEXT, -SAME or -EMPTY has no match before it",
	Text: `These directives count from the match before them, and a -NOT or a -DAG does not give one. FileCheck rejects the file.

    // CHECK-DAG: #map
    // CHECK-NEXT: func @f

Each call is judged with its own prefixes. The Python filecheck allows this. The suggested fix drops the suffix.`,
	check: func(p *pass) {
		var orphans []int
		for call, first := range p.firstMatches() {
			if first < len(p.Directives) && countsFromMatch(p.Directives[first].Kind) && !p.Calls[call].Python && p.trusted(&p.Calls[call]) {
				orphans = append(orphans, first)
			}
		}
		slices.Sort(orphans)
		for _, i := range slices.Compact(orphans) {
			d := &p.Directives[i]
			if p.deadAbove(d.Prefix.Start, "") {
				continue
			}
			head := source.Span{Start: d.Prefix.Start, End: d.Suffix.End}
			var fix *Fix
			if prefix := p.text(d.Prefix); d.Kind != syntax.Empty && !d.Literal {
				fix = replace("write "+prefix+":", head, prefix, false)
			}
			p.report(head, p.text(head)+" has no match before it to count from, so FileCheck rejects the file", fix)
		}
	},
}

func countsFromMatch(kind syntax.Kind) bool {
	return kind == syntax.Next || kind == syntax.Same || kind == syntax.Empty
}
