package explain

import (
	"litscope/filecheck"
	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A probe is a failed directive's pattern with its variables filled in, to
// search where FileCheck did not, or with other values.
type probe struct {
	options  *syntax.Options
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
	p := probe{options: file.Options, fullLine: file.Options.FullLine(d)}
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

// A compiled probe is ready for many searches.
type compiled struct {
	ere.Pattern
	blank int // the group of the first piece with no text, or 0
}

func (p probe) compile() *compiled {
	pattern := new(compiled)
	pattern.Reset(p.options.IgnoreCase)
	strict := p.options.StrictWhitespace
	addRegex := func(regex []byte) {
		if parsed, err := ere.Parse(syntax.AppendCanonical(nil, regex, strict), p.options.IgnoreCase); err == nil {
			pattern.Regexp(parsed)
		}
	}
	pad := func() {
		if !strict {
			addRegex([]byte(" *"))
		}
	}
	if p.fullLine {
		pattern.LineStart()
		pad()
	}
	for _, piece := range p.pieces {
		switch {
		case piece.regex == nil:
			pattern.Literal(piece.text)
		case piece.text == nil && pattern.blank == 0:
			pattern.blank = pattern.Open()
			addRegex(piece.regex)
			pattern.Close(pattern.blank)
		default:
			addRegex(piece.regex)
		}
	}
	if p.fullLine {
		pad()
		pattern.LineEnd()
	}
	return pattern
}

func (p probe) find(input *ere.Text, region source.Span) (match, blank source.Span, found bool) {
	return p.compile().find(input, region)
}

// find returns the first match in a region, and in it what the first piece with no text matched.
func (c *compiled) find(input *ere.Text, region source.Span) (match, blank source.Span, found bool) {
	match, found, err := c.Find(input, region)
	if !found || err != nil || match.Len() == 0 {
		return match, blank, false
	}
	if c.blank > 0 {
		blank = c.Group(c.blank)
	}
	return match, blank, true
}

// accepts reports whether a regex piece matches the whole of a text.
func (p probe) accepts(regex piece, text []byte) bool {
	if len(text) == 0 {
		return len(regex.regex) == 0 || regex.regex[len(regex.regex)-1] != '+'
	}
	p.pieces, p.fullLine = []piece{regex}, true
	_, _, found := p.find(&ere.Text{Bytes: text}, source.Span{End: len(text)})
	return found
}
