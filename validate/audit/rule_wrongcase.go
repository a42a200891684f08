package audit

var wrongCase = Rule{
	Name: "wrong-case", Severity: Error,
	Summary: "A directive has the wrong case or separator",
	Text: `Prefixes and suffixes are matched byte for byte, so none of these is read:

    // CHECk: ret
    // CHECK-Next: ret
    // CHECK NEXT: ret     (any one character in the dash's place)
    // CHECK_ARM: ret      (the RUN line names CHECK-ARM)

The fix spells the directive as the RUN line does.`,
	check: func(p *pass) {
		for _, lines := range p.misspellings(badCase) {
			p.reportLines(lines, lines[0].word+" is not spelt as "+lines[0].prefix+lines[0].suffix+ignored(len(lines)), p.revive(lines...))
		}
	},
}
