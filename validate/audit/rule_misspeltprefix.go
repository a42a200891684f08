package audit

var misspeltPrefix = Rule{
	Name: "misspelt-prefix", Severity: Error,
	Summary: "A directive's prefix is one slip away from a prefix in force",
	Text: `A line under a prefix that no RUN line names is a comment.

    // CHEKC: return

Prefixes that differ in a digit, as GFX8 and GFX9 do, are siblings and fall under unnamed-prefix. Lines that were disabled on purpose, such as XCHECK, CHECKx, C_HECK, C-HECK and FIXME-CHECK, are left alone, and so are slips that start under a FIXME or a TODO, other than swapped letters. C-HECK is reported only where it turns off a whole function with no reason given. The fix is not certain where the slip might be on purpose too, as in HECK.`,
	check: func(p *pass) {
		for _, lines := range p.misspellings(badPrefix) {
			stem, _ := cutSuffix(lines[0].word)
			if slipBetween(stem, lines[0].prefix) != swapped && p.excused(lines[0].head) {
				continue
			}
			p.reportLines(lines, stem+" looks like a slip for "+lines[0].prefix+ignored(len(lines)), p.revive(lines...))
		}
	},
}
