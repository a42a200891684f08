package audit

import (
	"bytes"
	"strings"

	"litscope/corpus/source"
)

var misspeltRun = Rule{
	Name: "misspelt-run", Severity: Error,
	Summary: "A command is not run, because its RUN: is misspelt",
	Text: `lit runs only the lines that hold RUN: in capitals, with the colon.

    // RUN llc %s -o - | FileCheck %s --check-prefix=ASM
    // RUM: llc %s -o - | FileCheck %s

Lines that were disabled on purpose, such as RUNX:, R_UN: and RUN-32:, are left alone. The fix is never certain, because it starts a command and a dropped colon is also a way to disable one: try it with --verify.`,
	check: func(p *pass) {
		if !p.Script.Runs() {
			return
		}
		var heads []source.Span
		p.unreadLines(func(line source.Span) {
			if len(heads) == 0 && !bytes.Contains(line.In(p.Text), []byte("%")) {
				return
			}
			l, found := readHead(p.Text, line)
			if !found || !slipForRun(p.text(l.head)) {
				heads = nil
				return
			}
			rest := l.rest.In(p.Text)
			if heads = append(heads, l.head); bytes.HasSuffix(rest, []byte(`\`)) {
				return
			}
			if command := p.Text[heads[0].End:line.End]; bytes.Contains(command, []byte("%s")) || bytes.Contains(command, []byte("%t")) {
				fix := &Fix{Title: "write RUN:"}
				var offsets []int
				for _, head := range heads {
					fix.Edits, offsets = append(fix.Edits, Edit{head, "RUN:"}), append(offsets, head.Start)
				}
				p.report(heads[0], `"`+p.text(heads[0])+`" is not "RUN:", so lit never runs this command`, fix, offsets...)
			}
			heads = nil
		})
	},
}

func slipForRun(head string) bool {
	word := strings.TrimRight(head, ":; \t")
	if word == "RUN" || !strings.HasSuffix(head, ":") {
		return word == "RUN"
	}
	slip := slipBetween(word, "RUN")
	return strings.EqualFold(word, "RUN") || slip == swapped || slip == doubled || word == "RUM" || word == "RUB" || word == "RIN" || word == "RYN"
}
