package audit

var unknownSuffix = Rule{
	Name: "unknown-suffix", Severity: Error,
	Summary: "A directive has a suffix that FileCheck does not know",
	Text: `FileCheck knows -NEXT, -SAME, -EMPTY, -NOT, -DAG, -LABEL and -COUNT-n, one at a time, and then {LITERAL}. It skips any other line in silence.

    // CHECK-LABLE: func @f
    // CHECK-SAME-DAG: i32
    // CHECK{LITERAL}-SAME: [[1, 2]]
    // CHECK{LITREAL}: [[1, 2]]

The fix is certain for a slip of one letter, and for a misplaced or misspelt {LITERAL}. For two suffixes in one it only suggests the first.`,
	check: func(p *pass) {
		for _, lines := range p.misspellings(badSuffix) {
			p.reportLines(lines, "there is no suffix "+lines[0].word[len(lines[0].prefix):]+ignored(len(lines)), p.revive(lines...))
		}
	},
}
