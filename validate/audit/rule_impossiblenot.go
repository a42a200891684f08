package audit

import (
	"bytes"
	"regexp"
	"strings"

	"litscope/corpus"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var impossibleNot = Rule{
	Name: "impossible-not", Severity: Warning,
	Summary: "A -NOT forbids ops that neither the test nor the corpus has",
	Text: `The op was renamed or moved to another dialect, and the check has held ever since, whatever the pass does.

    // CHECK-NOT: linalg.{{.*}}_shape
    %0 = memref.expand_shape %a

The rule looks at MLIR tests, and at the op that opens a pattern. It reports a name, which may hold regexes, that fits no other line of the test and no op of the corpus. A name that is a slip for an op falls under unknown-op. It needs the index.`,
	check: func(p *pass) {
		if p.Language != corpus.MLIR {
			return
		}
		var forbidden []source.Span
		for i := range p.Directives {
			if d := &p.Directives[i]; d.Kind == syntax.Not && !d.Literal {
				if name, found := forbiddenOps(p.Text, d.Pattern); found {
					forbidden = append(forbidden, name)
				}
			}
		}
		for _, spans := range groupBy(forbidden, p.text) {
			if name := p.text(spans[0]); p.cannotAppear(name) {
				p.reportSpans(spans, "nothing in this test or in the corpus's ops fits "+name+", so a -NOT of it cannot fail", nil)
			}
		}
	},
}

// forbiddenOps is leadingOp for a name that may go on with regexes after its dialect.
func forbiddenOps(text []byte, pattern source.Span) (name source.Span, found bool) {
	name, found = leadingOp(text, pattern)
	dot := bytes.IndexByte(name.In(text), '.')
	if dot <= 0 || !isLetter(text[name.Start]) {
		return name, false
	}
	// A regex at the very end stands for the operands.
	for bytes.HasPrefix(text[name.End:pattern.End], []byte("{{")) {
		length := bytes.Index(text[name.End:pattern.End], []byte("}}"))
		after := name.End + length + len("}}")
		end := wordEnd(text[:pattern.End], after)
		if length < 0 || end == after {
			break
		}
		name.End, found = end, true
	}
	return name, found && name.Len() < maxWord
}

// cannotAppear asks the cheap questions first.
func (p *pass) cannotAppear(name string) bool {
	const mostNames = 500 // each is a search of the test
	p.forbidden++
	if p.forbidden > mostNames {
		p.stopAtLimit("it forbids over 500 different ops")
		return false
	}
	start, _, hasRegex := strings.Cut(name, "{{")
	fits := func(line []byte) bool { return true }
	if hasRegex {
		re, err := regexp.Compile(regexFor(name))
		if err != nil {
			return false
		}
		fits = re.Match
	}
	if p.hasOutsideNots(start, fits) {
		return false
	}
	return p.facts().lacksOp(start, hasRegex, fits)
}

// hasOutsideNots reports whether some text starts a line's remainder that fits, other than in a -NOT.
func (p *pass) hasOutsideNots(start string, fits func([]byte) bool) bool {
	for at := 0; ; {
		skip := bytes.Index(p.Text[at:], []byte(start))
		if skip < 0 {
			return false
		}
		line := source.LineAround(p.Text, at+skip)
		if !bytes.Contains(line.In(p.Text), []byte("-NOT")) && fits(p.Text[at+skip:line.End]) {
			return true
		}
		at = line.End
	}
}

// regexFor translates text with {{regexes}}. Go's syntax is near enough to POSIX's for the names of ops.
func regexFor(pattern string) string {
	var regex strings.Builder
	for pattern != "" {
		text, rest, _ := strings.Cut(pattern, "{{")
		inner, after, _ := strings.Cut(rest, "}}")
		regex.WriteString(regexp.QuoteMeta(text) + "(?:" + inner + ")")
		pattern = after
	}
	return regex.String()
}
