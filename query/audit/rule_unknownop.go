package audit

import (
	"bytes"
	"fmt"

	"github.com/agnivade/levenshtein"

	"litscope/corpus"
	"litscope/corpus/check"
	"litscope/corpus/source"
)

var unknownOp = Rule{
	Name: "unknown-op", Severity: Error,
	Summary: "A -NOT forbids an op that does not exist",
	Text: `A misspelt or renamed op can never appear, so the check can never fail.

    // CHECK-NOT: tensor.collpase_shape

The rule looks at MLIR tests. It reports a name that the whole corpus has only in -NOT lines, if an op of the same dialect is within two letters of it. The fix suggests that op. It needs the index, so it keeps quiet on a single file of a corpus that has none.`,
	check: func(p *pass) {
		if p.facts == nil || p.Language != corpus.MLIR {
			return
		}
		for i := range p.Directives {
			d := &p.Directives[i]
			if d.Kind != check.Not {
				continue
			}
			span, found := leadingOp(p.Text, d.Pattern)
			if name := p.text(span); found && p.facts.lacks(name) {
				if meant := nearest(name, p.facts.opsBeside(name)); meant != "" {
					p.report(span, fmt.Sprintf("no test has an op %s, so this check cannot fail", name), replace("write "+meant, span, meant, false))
				}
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

// nearest returns the op that is closest to a name, if any is close.
func nearest(name string, ops []string) (meant string) {
	best := 3
	for _, op := range ops {
		if distance := levenshtein.ComputeDistance(name, op); distance < best {
			meant, best = op, distance
		}
	}
	return meant
}
