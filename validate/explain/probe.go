package explain

import (
	"context"
	"fmt"
	"slices"

	"litscope/filecheck"
	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A probe is a failed directive's pattern with its variables filled in, to
// search where FileCheck did not, or with other values.
type probe struct {
	options  *syntax.Options
	searcher *filecheck.Probe
	pieces   []piece
	fullLine bool
}

type piece struct {
	text  []byte             // what must be there; for a regex, the block as written
	regex []byte             // nil for plain text
	from  *filecheck.Capture // the variable whose value text is
}

func (c *Call) probeOf(step *filecheck.Step) probe {
	file, text, d := c.result.File, step.Text(c.result.File), step.Directive
	p := probe{options: file.Options, searcher: c.result.Probe(context.Background()), fullLine: file.Options.FullLine(d)}
	var pattern syntax.Pattern
	pattern.Parse(text, d)
	values := map[source.Span][]byte{}
	for _, substitution := range step.Substitutions {
		values[substitution.Part] = substitution.Value
	}
	sources := map[source.Span]*filecheck.Capture{}
	for _, use := range step.Uses {
		sources[use.Place] = use.From
	}
	for i := range pattern.Parts {
		part := &pattern.Parts[i]
		next := piece{text: part.Span.In(text), regex: part.Body.In(text)}
		value, substituted := values[part.Span]
		switch {
		case part.Kind == syntax.Text:
			next = piece{text: syntax.AppendCanonical(nil, next.text, file.Options.StrictWhitespace)}
		case part.Kind == syntax.Use && sources[part.Name] != nil:
			next = piece{text: sources[part.Name].Value, from: sources[part.Name]}
		case substituted:
			next = piece{text: value}
		case part.Kind == syntax.Numeric:
			next.regex = []byte(file.Format(text, part).Regex())
		case part.Kind == syntax.Use:
			next.regex = []byte(".*") // it repeats a capture of this same pattern
		}
		p.pieces = append(p.pieces, next)
	}
	return p
}

// with returns the probe with every use of a variable replaced.
func (p probe) with(variable *filecheck.Capture, replacement piece) probe {
	pieces := make([]piece, len(p.pieces))
	for i, old := range p.pieces {
		if pieces[i] = old; old.from == variable {
			pieces[i] = replacement
		}
	}
	p.pieces = pieces
	return p
}

// find returns the first match in a region, and in it what the first piece with no text matched.
func (p probe) find(region source.Span) (match, blank source.Span, found bool) {
	var pattern []byte
	for i, piece := range p.pieces {
		name := fmt.Sprint("piece", i)
		switch {
		case piece.regex == nil:
			p.searcher.Values[name] = &filecheck.Capture{Value: piece.text}
			pattern = fmt.Appendf(pattern, "[[%s]]", name)
		case piece.text == nil:
			pattern = fmt.Appendf(pattern, "[[%s:%s]]", name, piece.regex)
		case piece.text[0] == '{':
			pattern = append(pattern, piece.text...)
		default:
			pattern = fmt.Appendf(pattern, "{{(%s)}}", piece.regex)
		}
	}
	directive := syntax.Directive{Kind: syntax.Not}
	if p.fullLine {
		directive.Kind = syntax.Plain
	}
	step := p.searcher.Try(directive, string(pattern), region)
	if len(step.Captures) > 0 {
		blank = step.Captures[0].Matched
	}
	return step.Match, blank, step.Outcome.Found() && step.Match.Len() > 0
}

// accepts reports whether a regex piece matches the whole of a text.
func (p probe) accepts(regex piece, text []byte) bool {
	if len(text) == 0 {
		return len(regex.regex) == 0 || regex.regex[len(regex.regex)-1] != '+'
	}
	parsed, err := ere.Parse(regex.regex, p.options.IgnoreCase)
	return err != nil || slices.Contains(new(ere.Walker).Ends(parsed, text, 0, p.options.IgnoreCase), len(text))
}
