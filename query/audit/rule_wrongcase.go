package audit

var wrongCase = Rule{
	Name: "wrong-case", Severity: Error,
	Summary: "A directive has the wrong case or separator",
	Text: `Prefixes and suffixes are matched byte for byte, so none of these is read:

    // CHECk: ret
    // CHECK-Next: ret
    // CHECK NEXT: ret
    // CHECK_ARM: ret      (the RUN line names CHECK-ARM)

The fix spells the directive as the RUN line does.`,
	check: func(p *pass) {
		for _, l := range p.lookalikes() {
			if l.flaw == badCase && (l.end != noColon || l.suffix != "") && p.meansDirective(&l) {
				p.report(l.head, l.word+" is not spelt as "+l.prefix+l.suffix+", so FileCheck ignores this line", p.fix(&l))
			}
		}
	},
}
