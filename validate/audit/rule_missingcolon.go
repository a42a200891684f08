package audit

import (
	"bytes"

	"litscope/corpus"
	"litscope/internal/source"
)

var missingColon = Rule{
	Name: "missing-colon", Severity: Error,
	Summary: "A directive has no colon",
	Text: `FileCheck reads a directive only if a colon follows at once. Without one the line is a comment, and the test passes whatever the output is.

    // CHECK-NEXT return %[[SUM]]
    // CHECK-NEXT. return      (any one character in the colon's place)

A list of prefixes, as in "A,B: x", is read under the last alone. Sentences and headings that open with a prefix are left alone. The fix adds the colon. It is certain unless the line could still be a sentence, or FileCheck would then reject it.`,
	check: func(p *pass) {
		for _, l := range p.lookalikes() {
			if l.flaw == wellSpelt && l.end == noColon && l.meant {
				p.report(l.head, l.word+" has no colon"+ignored(1), p.revive(&l))
			}
		}
		for _, d := range p.screen().listed {
			p.checkList(d)
		}
	},
}

// checkList reports a line such as "A,B: x", on which only the last prefix has a colon.
func (p *pass) checkList(last *corpus.Directive) {
	line := p.lineAt(last.Prefix.Start)
	before := bytes.TrimRight(p.Text[max(line.Start, last.Prefix.Start-maxWord):last.Prefix.Start], " ")
	list, isList := bytes.CutSuffix(before, []byte(","))
	word := string(list[bytes.LastIndexAny(list, commentMarks+",")+1:])
	stem, _ := cutSuffix(word)
	if isList && p.names(stem) {
		end := max(line.Start, last.Prefix.Start-maxWord) + len(list)
		p.report(source.Span{Start: end - len(word), End: end}, word+" has no colon of its own, so only the calls with "+p.text(last.Prefix)+" read this line", nil)
	}
}
