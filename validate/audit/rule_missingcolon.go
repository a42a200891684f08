package audit

var missingColon = Rule{
	Name: "missing-colon", Severity: Error,
	Summary: "A directive has no colon",
	Text: `FileCheck reads a directive only if a colon follows at once. Without one the line is a comment, and the test passes whatever the output is.

    // CHECK-NEXT return %[[SUM]]
    // CHECK-NEXT. return      (any one character in the colon's place)

Sentences and headings that open with a prefix are left alone. The fix adds the colon. It is certain unless the line could still be a sentence, or FileCheck would then reject it.`,
	check: func(p *pass) {
		for _, l := range p.lookalikes() {
			if l.flaw == wellSpelt && l.end == noColon && l.meant {
				p.report(l.head, l.word+" has no colon"+ignored(1), p.revive(&l))
			}
		}
	},
}
