package audit

import (
	"bytes"

	"litscope/corpus"
	"litscope/corpus/source"
)

var missingColon = Rule{
	Name: "missing-colon", Severity: Error,
	Summary: "A directive has no colon, so FileCheck takes it for a comment",
	check: func(p *pass) {
		for _, region := range p.Regions {
			if region.Place != corpus.InDead || len(p.Directives) == 0 {
				continue
			}
			rest := bytes.TrimLeft(region.In(p.Text), commentMarks)
			word, _, _ := bytes.Cut(rest, []byte(" "))
			if start := region.End - len(rest); !bytes.Contains(word, []byte(":")) {
				span := source.Span{Start: start, End: start + len(word)}
				p.report(span, string(word)+" has no colon, so FileCheck ignores this line", replace("add the colon", span, string(word)+":", true))
			}
		}
	},
}
