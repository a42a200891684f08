package align

import (
	"context"
	"maps"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// Fit returns the pieces of one directive beside a span of one line, given the values of its variables.
// A value that is more than a name has a piece for each of its tokens. Fit returns nil if pattern and line are very long.
func Fit(result *filecheck.Result, index int, values map[string]*filecheck.Capture, within source.Span) []Piece {
	output := &Output{Text: result.Input.Text, Lines: []source.Span{within}}
	a := newAligner(context.Background(), result, &Alignment{File: result.File, Output: output})
	maps.Copy(a.probe.Values, values)
	u, check := new(unit), &Check{Directive: &a.File.Directives[index], Index: index}
	a.extend(u, check)
	u.items = spellOut(u.items)
	found := a.fitter.fit(u.items, a.Output.Text, within)
	if found == nil || len(u.items) == 0 {
		return nil
	}
	check.Pieces = a.piecesOf(u, found, 0)
	a.coverLine(check, within)
	for i := range check.Pieces {
		if check.Pieces[i].Expected == nil {
			a.bindPiece(check, &check.Pieces[i])
		}
	}
	return check.Pieces
}

func spellOut(items []item) (spelt []item) {
	for _, it := range items {
		if it.kind != use || it.part.Kind != syntax.Use || nameEnd(it.known, 0) == len(it.known) {
			spelt = append(spelt, it)
			continue
		}
		for at := 0; at < len(it.known); at = tokenEnd(it.known, at) {
			token := newToken(it.known[at:tokenEnd(it.known, at)])
			token.part, token.span, token.openLeft, token.openRight = it.part, it.span, at == 0, at+len(token.text) == len(it.known)
			spelt = append(spelt, token)
		}
	}
	return spelt
}
