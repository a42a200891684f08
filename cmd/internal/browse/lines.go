package browse

import (
	"context"
	"math"
	"slices"

	"litscope/cmd/internal/ide"
	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
	"litscope/query/syntax"
	"litscope/validate/audit"
)

// maxColoured is how much text at a time is cut into pieces. More would swamp a browser, and is left plain.
const maxColoured = 512 << 10

// A Line is one line of a file, and what belongs beside it.
type Line struct {
	Number   int
	Place    corpus.Place
	Pieces   []Piece
	Severity audit.Severity   // of a finding that covers it, if any
	Findings []*audit.Finding // those that point at it
	Gap      *ide.Gap         // what its directive leaves unchecked, if anything
	Check    *Check           // what came of its directive in the last run, if any
}

// A Piece is a stretch of a line that looks and behaves the same throughout.
type Piece struct {
	Text   []byte
	Place  corpus.Place
	Token  *ide.Token // nil for plain text
	Marked bool
	// A symbol has either a query that finds its like, or the number of its binding in the file.
	Query   string
	Binding int
}

// Lines returns the lines from first to last.
func (f *File) Lines(ctx context.Context, first, last int) ([]Line, error) {
	lines := make([]Line, last-first+1)
	var tokens []ide.Token
	var marks []source.Span
	regions := f.Test.Regions
	if span := f.span(first, last); span.Len() <= maxColoured {
		tokens, marks = f.Tokens(span), f.marks
	}
	for i := range lines {
		line, span := &lines[i], f.LineTable().Span(first+i)
		line.Number, line.Place = first+i, f.Test.PlaceOfLine(span)
		for at := span.Start; at < span.End; {
			end := span.End
			token := covering(&tokens, func(t *ide.Token) source.Span { return t.Span }, at, &end)
			region := covering(&regions, func(r *corpus.Region) source.Span { return r.Span }, at, &end)
			mark := covering(&marks, func(s *source.Span) source.Span { return *s }, at, &end)
			piece := Piece{Text: f.Test.Text[at:end], Token: token, Marked: mark != nil}
			if region != nil {
				piece.Place = region.Place
			}
			if token != nil && token.Kind == ide.SymbolToken {
				piece.Query, piece.Binding = f.follow(token)
			}
			line.Pieces, at = append(line.Pieces, piece), end
		}
	}
	for i := range f.Found {
		finding := &f.Found[i]
		from, _ := slices.BinarySearch(finding.Lines, first)
		for ; from < len(finding.Lines) && finding.Lines[from] <= last; from++ {
			line := &lines[finding.Lines[from]-first]
			if line.Severity != audit.Error {
				line.Severity = finding.Severity
			}
			if line.Number == finding.Line {
				line.Findings = append(line.Findings, finding)
			}
		}
	}
	for i := range f.Gaps {
		if gap := &f.Gaps[i]; first <= gap.Line && gap.Line <= last {
			lines[gap.Line-first].Gap = gap
		}
	}
	if f.Run != nil {
		f.Run.explain(ctx, lines)
	}
	return lines, context.Cause(ctx)
}

// covering drops the items that end by an offset, and returns the one that holds it,
// if any. It lowers end to where that answer changes.
func covering[T any](items *[]T, spanOf func(*T) source.Span, at int, end *int) *T {
	for len(*items) > 0 && spanOf(&(*items)[0]).End <= at {
		*items = (*items)[1:]
	}
	span := source.Span{Start: math.MaxInt}
	if len(*items) > 0 {
		span = spanOf(&(*items)[0])
	}
	if span.Start > at {
		*end = min(*end, span.Start)
		return nil
	}
	*end = min(*end, span.End)
	return &(*items)[0]
}

// follow tells where a symbol leads. Names that mean something only in this file lead to their binding.
func (f *File) follow(token *ide.Token) (query string, binding int) {
	symbols := f.Symbols()
	i, end := symbols.Within(source.Span{Start: token.Start, End: token.Start + 1})
	s := symbols.Symbol(i)
	for ; i+1 < end && (s.Kind != token.Symbol || s.Span != token.Span); s = symbols.Symbol(i) {
		i++
	}
	switch s.Kind {
	case symbol.Capture, symbol.Value, symbol.Func, symbol.Prefix:
		return "", symbols.Binding(i)
	}
	return queryFor(&s), 0
}

// queryFor finds a map by its structure, since its alias means another in the next file.
func queryFor(s *symbol.Symbol) string {
	name := s.Name
	if s.Kind == symbol.Map && len(s.Value) > 0 {
		name = s.Value
	}
	return s.Kind.String() + ":" + syntax.Quote(string(name))
}
