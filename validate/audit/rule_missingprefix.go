package audit

import (
	"bytes"
	"slices"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var missingPrefix = Rule{
	Name: "missing-prefix", Severity: Warning,
	Summary: "A pattern stands under a directive, with no prefix of its own",
	Text: `A directive ends with its line, so a pattern that was wrapped or pasted below it is a comment.

    // CHECK: %[[SUM:.*]] = arith.addi
    // return %[[SUM]]

The rule looks at comments right under a directive that name a value as %[[X]] or %{{.*}} and do not read as a remark. Lines in a row are one finding. The suggested fix gives them that directive's prefix; try it with --verify.`,
	check: func(p *pass) {
		for i := 0; i < len(p.Directives) && p.Marker != "" && !p.Generated; i++ {
			d := &p.Directives[i]
			if i+1 < len(p.Directives) && p.Directives[i+1].Line <= d.Line+1 {
				continue
			}
			patterns := p.barePatternsAfter(d.Pattern.End)
			if len(patterns) == 0 {
				continue
			}
			head := p.text(d.Prefix) + ":"
			if d.Kind == syntax.DAG {
				head = p.text(d.Prefix) + "-DAG:"
			}
			fix := &Fix{Title: "write " + head}
			for _, pattern := range patterns {
				fix.Edits = append(fix.Edits, source.Edit{Span: source.Span{Start: pattern.Start, End: pattern.Start}, Text: head + " "})
			}
			p.reportSpans(patterns, "this pattern has no prefix"+ignored(len(patterns)), fix)
		}
	},
}

// barePatternsAfter returns the patterns of the comments in a row that follow the line at an offset.
func (p *pass) barePatternsAfter(offset int) (patterns []source.Span) {
	_, below, _ := bytes.Cut(p.Text[offset:], []byte("\n"))
	end := len(p.Text) - len(below)
	for line := range bytes.Lines(below) {
		end += len(line)
		comment, isComment := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte(p.Marker))
		comment = bytes.TrimLeft(comment, " \t")
		text := bytes.TrimSpace(comment)
		if !isComment || !isBarePattern(text) {
			break
		}
		start := end - len(comment)
		patterns = append(patterns, source.Span{Start: start, End: start + len(text)})
	}
	return patterns
}

// isBarePattern reports whether a comment matches a value, and has neither a head nor the words of a remark.
func isBarePattern(text []byte) bool {
	if !bytes.Contains(text, []byte("%[[")) && !bytes.Contains(text, []byte("%{{")) {
		return false
	}
	first := text[:wordEnd(text, 0)]
	hasHead := string(first) != strings.ToLower(string(first)) || bytes.HasPrefix(text[skipBlanks(text, len(first)):], []byte(":"))
	if hasHead || isCommentMark(text[0]) || bytes.Contains(bytes.ToUpper(text), []byte("HECK")) {
		return false
	}
	return !slices.ContainsFunc(bytes.Fields(text), func(word []byte) bool { return strings.Contains(glueWords, " "+string(word)+" ") })
}
