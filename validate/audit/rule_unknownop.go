package audit

import (
	"bytes"

	"litscope/corpus"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var unknownOp = Rule{
	Name: "unknown-op", Severity: Error,
	Summary: "A -NOT forbids an op that does not exist",
	Text: `A misspelt or renamed op can never appear, so the check can never fail.

    // CHECK-NOT: tensor.collpase_shape

The rule looks at MLIR tests. It reports a name that the whole corpus has only in -NOT lines, if an op of the same dialect is within two letters of it. The fix suggests that op. It needs the index, so it keeps quiet on a single file of a corpus that has none yet.`,
	check: func(p *pass) {
		if p.Language != corpus.MLIR {
			return
		}
		var forbidden []source.Span
		for i := range p.Directives {
			if d := &p.Directives[i]; d.Kind == syntax.Not {
				if name, found := leadingOp(p.Text, d.Pattern); found {
					forbidden = append(forbidden, name)
				}
			}
		}
		names := groupBy(forbidden, p.text)
		const mostNames = 500 // each is a search of the corpus
		if len(names) > mostNames {
			p.stopAtLimit("it forbids over 500 different ops")
			names = names[:mostNames]
		}
		for i, spans := range names {
			// Mostly the op is in the test's own input. For a flood of names the index is quicker.
			if i < 64 && bytes.Count(p.Text, spans[0].In(p.Text)) > len(spans) {
				continue
			}
			if meant := p.facts().slipFor(p.text(spans[0])); meant != "" {
				p.reportSpans(spans, "no test has an op "+p.text(spans[0])+", so a -NOT of it cannot fail", rewrite("write "+meant, spans, meant))
			}
		}
	},
}

// leadingOp returns the dotted name that opens a pattern, or follows its results.
func leadingOp(text []byte, pattern source.Span) (name source.Span, found bool) {
	rest := pattern.In(text)
	if _, after, cut := bytes.Cut(rest, []byte("= ")); cut && bytes.IndexByte([]byte("%{[="), rest[0]) >= 0 {
		rest = after
	}
	rest = bytes.TrimLeft(rest, ` "`)
	length := 0
	for length < len(rest) && (isLetter(rest[length]) || isDigit(rest[length]) || rest[length] == '_' || rest[length] == '.') {
		length++
	}
	name.Start = pattern.End - len(rest)
	name.End = name.Start + length
	dot := bytes.IndexByte(rest[:length], '.')
	return name, dot > 0 && dot < length-2 && length < maxWord && isLetter(rest[0]) && rest[length-1] != '.'
}
