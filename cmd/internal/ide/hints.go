package ide

import (
	"context"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A Hint is a text to show at an offset.
type Hint struct {
	Offset int
	Text   string
}

const maxHint = 40

// Hints returns, in order, the value of each capture against the last run, on the lines that a span touches.
func (d *Document) Hints(ctx context.Context, span source.Span) (hints []Hint, err error) {
	directives := d.directivesIn(span)
	calls, err := d.reading(ctx, directives)
	if len(calls) == 0 {
		return nil, err
	}
	values := valuesOf(calls, directives[0].Prefix.Start, span.End)
	add := func(name source.Span, offset int) {
		if taken := values[name.Start]; taken != nil {
			text := strings.ReplaceAll(clip(strings.Join(taken, " | "), maxHint), "\n", "⏎")
			hints = append(hints, Hint{offset, "=" + text})
			delete(values, name.Start) // two calls may find two directives in one line
		}
	}
	var pattern syntax.Pattern
	for i := range directives {
		if !directives[i].Kind.Valid() {
			continue
		}
		pattern.Parse(d.Test.Text, &directives[i].Directive)
		for _, part := range pattern.Parts {
			for _, term := range part.Terms {
				if term.Kind == syntax.Variable {
					add(term.Span, term.Span.End)
				}
			}
			if part.Name.Len() > 0 {
				add(part.Name, part.Span.End)
			}
		}
	}
	return hints, nil
}
