package audit

import "strings"

var invalidDirective = Rule{
	Name: "invalid-directive", Severity: Error,
	Summary: "FileCheck would reject a directive",
	Text: `FileCheck stops at a bad regex, an empty pattern, a capture in a -LABEL and the like. The test then fails, unless it is never run or is expected to fail, which hides the fault.

    // CHECK: {{.*?}} = add
    // CHECK_NEXT: ret

Calls under "not" are left alone. The only fix is for an underscore before a suffix.`,
	check: func(p *pass) {
		if !p.survey().mayBeRejected {
			return
		}
		for _, d := range p.diagnostics() {
			if isOrphan(&d) {
				continue
			}
			var fix *Fix
			if head := p.text(d.Span); strings.HasPrefix(d.Message, "misspelled") && strings.HasSuffix(head, ":") {
				at := strings.LastIndexByte(strings.Split(head, "COUNT")[0], '_')
				meant := head[:at] + "-" + head[at+1:]
				fix = replace("write "+meant, d.Span, meant, true)
			}
			p.report(d.Span, "FileCheck rejects this: "+d.Message, fix)
		}
	},
}
