package audit

import (
	"bytes"
	"strings"

	"litscope/corpus"
	"litscope/internal/source"
)

var misspeltRun = Rule{
	Name: "misspelt-run", Severity: Error,
	Summary: "A command is not run, because its RUN: is misspelt",
	Text: `lit runs only the lines that hold RUN: in capitals, with the colon.

    // RUN llc %s -o - | FileCheck %s --check-prefix=ASM
    // RUM: llc %s -o - | FileCheck %s

Lines that were disabled on purpose, such as RUNX:, R_UN: and RUN-32:, or that stand under a FIXME or a TODO, are left alone. The fix is not certain for a dropped colon or small letters, which are also ways to disable a command: try it with --verify.`,
	check: func(p *pass) {
		if !p.role.Runs && (p.role.Data || p.Language == corpus.Text && !bytes.Contains(p.Text, []byte("| FileCheck"))) {
			return
		}
		var heads []source.Span
		p.unreadLines(func(line source.Span) {
			if first := bytes.TrimLeft(line.In(p.Text), commentMarks); len(first) == 0 || first[0]|0x20 != 'r' && first[0] != 'U' {
				heads = nil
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
			if command := p.Text[heads[0].End:line.End]; (bytes.Contains(command, []byte("%s")) || bytes.Contains(command, []byte("%t"))) && !p.excused(heads[0]) {
				head := p.text(heads[0])
				fix := rewrite("write RUN:", heads, "RUN:")
				fix.ForTools = true
				fix.Certain = strings.HasSuffix(head, ":") && head == strings.ToUpper(head)
				p.reportSpans(heads, `"`+head+`" is not "RUN:", so lit never runs this command`, fix)
			}
			heads = nil
		})
	},
}

func slipForRun(head string) bool {
	word := strings.TrimRight(head, ":; \t")
	if word == "RUN" || !strings.HasSuffix(head, ":") {
		return word == "RUN" && head != "RUN:" // that one follows END.
	}
	slip := slipBetween(word, "RUN")
	return strings.EqualFold(word, "RUN") || slip == swapped || slip == doubled || word == "RUM" || word == "RUB" || word == "RIN" || word == "RYN"
}
