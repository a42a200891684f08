package audit

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/internal/source"
)

// The words that open a suppression. Without a colon, no FileCheck call can take them for a directive.
const (
	ignoreLine = "litscope-ignore"
	ignoreFile = ignoreLine + "-file"
)

// A suppression is a comment such as "COM: litscope-ignore RULE,RULE the reason".
type suppression struct {
	span      source.Span // from its first word to the end of its line
	wholeFile bool
	rules     []string
	reason    string
}

// findSuppressions skips the directives, which are most of the text. One opens its line, so it lies in none.
func findSuppressions(test *corpus.Test) (found []suppression) {
	done := 0
	for i := range test.Directives {
		d := &test.Directives[i]
		if d.Prefix.Start-done >= len(ignoreLine) {
			found = appendSuppressions(found, test, source.Span{Start: done, End: d.Prefix.Start})
		}
		done = max(done, d.Pattern.End)
	}
	return appendSuppressions(found, test, source.Span{Start: done, End: len(test.Text)})
}

func appendSuppressions(found []suppression, test *corpus.Test, within source.Span) []suppression {
	for at := within.Start; ; {
		skipped := bytes.Index(test.Text[min(at, within.End):within.End], []byte(ignoreLine))
		if skipped < 0 {
			return found
		}
		span := source.Span{Start: at + skipped}
		line := source.LineAround(test.Text, span.Start)
		span.End, at = len(bytes.TrimRight(test.Text[:line.End], " \t\r")), line.End
		words := strings.Fields(strings.TrimSuffix(string(span.In(test.Text)), "*/"))
		opening := bytes.Trim(bytes.TrimPrefix(bytes.TrimSpace(test.Text[line.Start:span.Start]), []byte(test.Marker)), commentMarks)
		if words[0] != ignoreLine && words[0] != ignoreFile || len(opening) > 0 && string(opening) != "COM:" {
			continue
		}
		s := suppression{span: span, wholeFile: words[0] == ignoreFile}
		if len(words) > 1 {
			s.rules, s.reason = strings.Split(strings.TrimSuffix(words[1], ":"), ","), strings.Join(words[2:], " ")
		}
		found = append(found, s)
	}
}

// commentMarks are the bytes that stand before a comment's first word.
const commentMarks = " \t/;#!@*"

func (p *pass) dropSuppressed() {
	if len(p.suppressions) == 0 {
		return
	}
	const everyLine = 0
	type cover struct {
		line int
		rule string
	}
	covered, below, target := map[cover]bool{}, 0, 0
	for _, s := range slices.Backward(p.suppressions) {
		// Several in a row all cover the line under the last.
		line := p.lineOf(s.span.Start)
		if line+1 != below {
			target = line + 1
		}
		below = line
		for _, rule := range s.rules {
			if s.reason != "" && s.wholeFile {
				covered[cover{everyLine, rule}] = true
			} else if s.reason != "" {
				covered[cover{target, rule}] = true
			}
		}
	}
	p.findings = slices.DeleteFunc(p.findings, func(f Finding) bool {
		return covered[cover{everyLine, f.Rule}] || covered[cover{f.Line, f.Rule}]
	})
}

// Suppress returns the edit that puts a suppression comment above a finding. The reason must not be empty.
func Suppress(test *corpus.Test, finding *Finding, reason string) source.Edit {
	line := source.LineAround(test.Text, finding.Span.Start)
	text := line.In(test.Text)
	indent, marker := text[:skipBlanks(text, 0)], ""
	// The finding lies in a comment, whose marker suits the language.
	i, _ := slices.BinarySearchFunc(test.Regions, finding.Span.Start, func(r corpus.Region, at int) int { return r.End - at })
	if i < len(test.Regions) && test.Regions[i].Start <= finding.Span.Start {
		comment := test.Regions[i].In(test.Text)
		marker = strings.TrimSpace(string(comment[:len(comment)-len(bytes.TrimLeft(comment, commentMarks))]))
		if marker == "" && bytes.HasPrefix(comment, []byte(test.Marker)) {
			marker = test.Marker
		}
	}
	if marker == "/*" {
		marker = "//"
	}
	end := "\n"
	if bytes.HasSuffix(text, []byte("\r")) {
		end = "\r\n"
	}
	comment := string(indent) + strings.TrimLeft(marker+" COM: ", " ") + ignoreLine + " " + finding.Rule + " " + reason + end
	return source.Edit{Span: source.Span{Start: line.Start, End: line.Start}, Text: comment}
}
