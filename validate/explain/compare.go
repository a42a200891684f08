package explain

import (
	"bytes"
	"slices"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// A Comparison sets a pattern, with its variables filled in, beside a line of the output.
type Comparison struct {
	Line            int // of the output
	Pattern, Output []Fragment
}

// A Fragment is a run of text that either agrees with the other side or differs.
type Fragment struct {
	Text    string
	Differs bool
}

// comparePieces shows the pieces of an aligned pattern beside all of a span of the output.
func (c *Call) comparePieces(pieces []align.Piece, within source.Span) *Comparison {
	var pattern marked
	output := newMarked(within.In(c.result.Input.Text))
	for _, piece := range pieces {
		text := piece.Expected
		if text == nil {
			text = syntax.AppendCanonical(nil, piece.Pattern.In(c.result.File.Text), c.result.File.Options.StrictWhitespace)
		}
		start, end := max(piece.Output.Start-within.Start, 0), min(piece.Output.End, within.End)-within.Start
		alike := 0 // as the sigil of two values is
		if piece.Expected != nil && start < end && len(text) > 0 && text[0] == output.text[start] && !align.IsWordByte(text[0]) {
			alike = 1
		}
		pattern.text, pattern.differs = append(pattern.text, text...), append(pattern.differs, make([]bool, len(text))...)
		if piece.Differs {
			pattern.mark(len(pattern.text)-len(text)+alike, len(pattern.text))
			output.mark(start+alike, end)
		}
	}
	return &Comparison{c.outputLine(within.Start), pattern.fragments(), output.fragments()}
}

// compareStep fits a step's pattern, with the values that it had, to a span of the output. It returns nil for an empty span.
func (c *Call) compareStep(step *filecheck.Step, within source.Span) *Comparison {
	if within.Len() == 0 {
		return nil
	}
	return c.comparePieces(align.Fit(c.result, step.Index, c.valuesOf(step), within), within)
}

func (c *Call) valuesOf(step *filecheck.Step) map[string]*filecheck.Capture {
	values := map[string]*filecheck.Capture{}
	for _, use := range step.Uses {
		if use.From != nil {
			values[use.From.Name] = use.From
		}
	}
	return values
}

// markMatch shows the line of a match with the match marked.
func (c *Call) markMatch(step *filecheck.Step, match source.Span) *Comparison {
	input, text := c.result.Input.Text, step.Text(c.result.File)
	line := source.LineAround(input, match.Start)
	output := newMarked(line.In(input))
	output.mark(match.Start-line.Start, min(match.End, line.End)-line.Start)
	var filled []source.Edit
	for _, substitution := range step.Substitutions {
		filled = append(filled, source.Edit{Span: substitution.Part, Text: string(substitution.Value)})
	}
	pattern := source.Apply(text[:step.Directive.Pattern.End], filled)[step.Directive.Pattern.Start:]
	return &Comparison{c.outputLine(match.Start), newMarked(pattern).fragments(), output.fragments()}
}

type marked struct {
	text    []byte
	differs []bool
}

func newMarked(text []byte) marked { return marked{text, make([]bool, len(text))} }

func (m marked) mark(from, to int) {
	for at := from; at < to; at++ {
		m.differs[at] = true
	}
}

// fragments leaves out the indentation. A blank is marked between two marks, or where it is all that differs.
func (m marked) fragments() (fragments []Fragment) {
	raw := slices.Clone(m.differs)
	isMarked := func(at int) bool { return 0 <= at && at < len(raw) && raw[at] && m.text[at] != ' ' }
	for at, c := range m.text {
		if c == ' ' && (isMarked(at-1) || isMarked(at+1)) {
			m.differs[at] = isMarked(at-1) && isMarked(at+1)
		}
	}
	for start, end := len(m.text)-len(bytes.TrimLeft(m.text, " \t")), 0; start < len(m.text); start = end {
		for end = start; end < len(m.text) && m.differs[end] == m.differs[start]; {
			end++
		}
		fragments = append(fragments, Fragment{string(m.text[start:end]), m.differs[start]})
	}
	return fragments
}
