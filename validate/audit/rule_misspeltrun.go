package audit

import (
	"bytes"
	"slices"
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

A line that calls FileCheck right under a RUN line, with no RUN: of its own, counts too. The finding covers the directives that only this command would check. Lines that were disabled on purpose, such as RUNX:, R_UN: and RUN-32:, or that stand under a FIXME or a TODO, are left alone. The fix is not certain for a dropped colon or small letters, which are also ways to disable a command: try it with --verify.`,
	check: func(p *pass) {
		if !p.role.Runs && (p.role.Data || p.Language == corpus.Text && !bytes.Contains(p.Text, []byte("| FileCheck"))) {
			return
		}
		var heads []source.Span
		p.unreadLines(func(line source.Span) {
			first := bytes.TrimLeft(bytes.TrimPrefix(line.In(p.Text), []byte(p.Marker)), commentMarks)
			if len(first) == 0 || first[0]|0x20 != 'r' && first[0] != 'U' {
				heads = nil
				p.checkContinuation(source.Span{Start: line.End - len(first), End: line.End})
				return
			}
			l, found := p.readHead(line)
			if !found || !slipForRun(p.text(source.Span{Start: l.head.Start, End: l.wordEnd}), l.end) {
				heads = nil
				return
			}
			heads = append(heads, l.head)
			if !bytes.HasSuffix(l.rest.In(p.Text), []byte(`\`)) {
				p.reportCommand(heads, p.Text[heads[0].End:line.End])
				heads = nil
			}
		})
	},
}

// slipForRun leaves out "RUN:" itself, which can be unread after "END.".
func slipForRun(word string, end ending) bool {
	if word == "RUN" || end == noColon {
		return word == "RUN" && end != colon
	}
	slip := slipBetween(word, "RUN")
	return strings.EqualFold(word, "RUN") || slip == swapped || slip == doubled || word == "RUM" || word == "RUB" || word == "RIN" || word == "RYN"
}

// reportCommand reports the misspelt heads of one command, if it names the test or its files.
func (p *pass) reportCommand(heads []source.Span, command []byte) {
	if !bytes.Contains(command, []byte("%s")) && !bytes.Contains(command, []byte("%t")) || p.excused(heads[0]) {
		return
	}
	head := p.text(heads[0])
	fix := rewrite("write RUN:", heads, "RUN:")
	fix.ForTools = true
	fix.Certain = strings.HasSuffix(head, ":") && head == strings.ToUpper(head)
	p.reportSpans(p.withChecksOf(command, heads), `"`+head+`" is not "RUN:", so lit never runs this command`, fix)
}

// checkContinuation reports a comment that goes on with the RUN line above it, and has no RUN: of its own.
func (p *pass) checkContinuation(comment source.Span) {
	text := comment.In(p.Text)
	program := bytes.TrimLeft(text, "| ")
	if !bytes.HasPrefix(program, []byte("FileCheck ")) || !bytes.Contains(program, []byte("%s")) {
		return
	}
	start := p.lineAt(comment.Start).Start
	if start == 0 || p.PlaceOfLine(p.lineAt(start-1)) != corpus.InRun || p.excused(comment) {
		return
	}
	word := source.Span{Start: comment.Start, End: comment.End - len(program) + len("FileCheck")}
	p.reportSpans(p.withChecksOf(text, []source.Span{word}), `this line has no "RUN:", so lit never calls FileCheck`, nil)
}

// withChecksOf adds to the heads of a command the lines below it that only it would have checked.
func (p *pass) withChecksOf(command []byte, heads []source.Span) []source.Span {
	if !bytes.Contains(command, []byte("FileCheck")) || len(p.findings)*len(p.lookalikes()) > maxCompared {
		return heads
	}
	prefixes := map[string]bool{"CHECK": !bytes.Contains(command, []byte("-check-prefix"))}
	addNamedPrefixes(prefixes, command)
	spans := slices.Clone(heads)
	for _, f := range p.families() {
		for _, l := range f.lines {
			if prefixes[f.prefix] && l.head.Start > heads[0].Start {
				spans = append(spans, l.head)
			}
		}
	}
	return spans
}
