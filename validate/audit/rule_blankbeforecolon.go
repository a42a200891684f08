package audit

var blankBeforeColon = Rule{
	Name: "blank-before-colon", Severity: Error,
	Summary: "A blank stands between a directive and its colon",
	Text: `Lining up colons turns directives into comments.

    // CHECK      : %[[A:.*]] = arith.addi
    // CHECK-NEXT: return %[[A]]

The fix moves the colon up to the directive.`,
	check: func(p *pass) {
		for _, l := range p.lookalikes() {
			if l.flaw == wellSpelt && l.end == blankAndColon && l.meant {
				p.report(l.head, l.word+" has a blank before its colon"+ignored(1), p.revive(&l))
			}
		}
	},
}
