package web

import (
	"bytes"
	"fmt"
	"html/template"

	"litscope/cmd/internal/render"
	"litscope/filecheck/syntax"

	"litscope/cmd/internal/browse"
	"litscope/cmd/internal/ide"
	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
	"litscope/validate/explain"
)

// richLines writes one chunk of a file. A template would take far longer over its thousands of pieces.
func (s *server) richLines(r *request, file *browse.File, first int) (template.HTML, error) {
	lines, err := file.Lines(r.ctx, first, lastOfChunk(file, first))
	if err != nil {
		return "", err
	}
	var page bytes.Buffer
	for i := range lines {
		line := &lines[i]
		out := fmt.Appendf(page.AvailableBuffer(), `<div class="line %s %s" id="%d"><a class="n" href="#%[3]d" tabindex="-1">%[3]d</a><code>`,
			line.Place, line.Severity, line.Number)
		for j := range line.Pieces {
			out = s.appendPiece(out, &line.Pieces[j], line.Place)
		}
		if out = append(out, "</code>"...); line.Check != nil {
			out = appendCheck(out, line.Check)
		}
		page.Write(append(out, "</div>"...))
		if len(line.Findings) > 0 || line.Check != nil && line.Check.Why != nil {
			if err := s.templates.ExecuteTemplate(&page, "notes", line); err != nil {
				return "", err
			}
		}
		if line.Gap != nil {
			err := s.templates.ExecuteTemplate(&page, "gap", line.Gap)
			if err != nil {
				return "", err
			}
		}
	}
	return template.HTML(page.String()), nil
}

func (s *server) appendPiece(out []byte, piece *browse.Piece, linePlace corpus.Place) []byte {
	end := "</span>"
	switch token := piece.Token; {
	case token == nil && piece.Place == linePlace:
		end = ""
	case token == nil:
		out = fmt.Appendf(out, `<span class="%s">`, piece.Place)
	case token.Kind != ide.SymbolToken:
		classes := [...]string{ide.DirectiveToken: "directive", ide.DeadToken: "dead", ide.RegexToken: "regex", ide.KeywordToken: "keyword"}
		out = fmt.Appendf(out, `<span class="%s">`, classes[token.Kind])
	case piece.Query != "":
		out = appendText(fmt.Appendf(out, `<a class="%s" href="`, token.Symbol), []byte(s.link("search", "", "q", piece.Query)))
		out, end = append(out, `">`...), "</a>"
	default:
		if out = fmt.Appendf(out, `<a href="#" data-binding="%d" class="%s`, piece.Binding, token.Symbol); token.Role == symbol.Definition {
			out = append(out, " def"...)
		}
		out, end = append(out, `">`...), "</a>"
	}
	if piece.Marked {
		out, end = append(out, "<mark>"...), "</mark>"+end
	}
	return append(appendText(out, piece.Text), end...)
}

// appendCheck sets beside a directive the output that it matched, and the values of its captures.
func appendCheck(out []byte, check *browse.Check) []byte {
	class := map[explain.Outcome]string{explain.Matched: "matched", explain.Failed: "failed"}[check.Outcome]
	out = fmt.Appendf(out, `<samp class="%s" title="%s in the output of line %d">`, class, check.Outcome, check.CallLine)
	if check.OutputLine == 0 {
		out = fmt.Appendf(out, "<i></i>%s", check.Outcome)
	} else {
		out = appendMatch(fmt.Appendf(out, "<i>%d</i>", check.OutputLine), check)
	}
	if more := len(check.Matches) - 1; more > 0 {
		out = fmt.Appendf(out, " <var>and %d more</var>", more)
	}
	shown := map[string]bool{}
	for _, capture := range check.Captures {
		if pair := capture.Name + "=" + capture.Value; capture.Bound && !shown[pair] && (capture.Defines || check.Outcome == explain.Failed) {
			out, shown[pair] = append(appendWindow(append(out, " <var>"...), []byte(pair), nil, outputWidth, ""), "</var>"...), true
		}
	}
	return append(out, "</samp>"...)
}

// appendMatch shows the line of output less its indent or, for a -SAME, whose line is shown above, just the match.
func appendMatch(out []byte, check *browse.Check) []byte {
	line, match := check.Output, check.Match
	shown := source.Span{Start: min(match.Start, len(line)-len(bytes.TrimLeft(line, " \t"))), End: len(line)}
	if check.Kind == syntax.Same && check.Outcome == explain.Matched {
		out, shown = append(out, render.Ellipsis...), match
	}
	match = source.Span{Start: match.Start - shown.Start, End: match.End - shown.Start}
	return appendWindow(out, shown.In(line), []source.Span{match}, outputWidth, "b")
}
