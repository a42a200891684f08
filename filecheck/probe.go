package filecheck

import (
	"context"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A Probe searches an input as Match does, but where, for what and with which values its user
// chooses. No search changes its Values. It is not safe for concurrent use, but Probes may share a Result.
type Probe struct {
	// Values are the variables by name. They start as those of the -D flags.
	Values map[string]*Capture

	file    *syntax.File
	matcher *matcher
	parsed  syntax.Pattern
}

// Probe returns a Probe of the result's check file and input.
func (r *Result) Probe(ctx context.Context) *Probe {
	m := newMatcher(ctx, r.File.Copy())
	m.keepAll, m.input.Bytes = true, r.Input.Text
	m.define() // Match has reported its faults
	p := &Probe{Values: map[string]*Capture{}, file: r.File, matcher: m}
	for name, v := range m.variables {
		p.Values[name] = v.capture
	}
	return p
}

// Err is the context's error or a *CostError. Once there is one, every search is Unusable.
func (p *Probe) Err() error { return p.matcher.err }

// Bind sets the values that a step captured.
func (p *Probe) Bind(step *Step) {
	for _, capture := range step.Captures {
		p.Values[capture.Name] = capture
	}
}

// Find searches a region for the pattern of a directive. It does not ask on which line a -NEXT or a -SAME matches.
func (p *Probe) Find(origin Origin, region source.Span) *Step {
	return p.find(p.file.Text, origin, region)
}

// Try is Find with another pattern in the directive's place. The step's places count in that pattern.
func (p *Probe) Try(directive syntax.Directive, pattern string, region source.Span) *Step {
	text := []byte(pattern)
	directive.Pattern = source.Span{End: len(text)}
	origin := Origin{Directive: &directive, Index: -1}
	if !p.valid(text, &directive) {
		return &Step{Origin: origin, Outcome: Unusable, Searched: region}
	}
	return p.find(text, origin, region)
}

// Block runs the directives from first to last in a region, up to the first failure.
// Last is the label that closes the block, or the number of directives. The steps last until the next search.
func (p *Probe) Block(first, last int, region source.Span) (steps []Step, holds bool) {
	m := p.begin(p.file.Text)
	for i := first; i <= last && i < len(p.file.Directives); i++ {
		p.load(p.file.Text, &p.file.Directives[i])
	}
	for i := range p.file.ImplicitNots {
		p.load(p.file.ImplicitNots[i].Text, &p.file.ImplicitNots[i].Directive)
	}
	_, holds = m.block(first, last, region)
	return m.steps, holds
}

func (p *Probe) begin(text []byte) *matcher {
	m := p.matcher
	m.file.Text, m.step, m.steps = text, Step{}, m.steps[:0]
	return m
}

func (p *Probe) find(text []byte, origin Origin, region source.Span) *Step {
	m := p.begin(text)
	p.load(origin.Text(m.file), origin.Directive)
	m.keep(m.find(origin, region))
	return new(m.step)
}

// load gives the matcher the values of the variables that a directive uses.
func (p *Probe) load(text []byte, directive *syntax.Directive) {
	m := p.matcher
	m.text = text
	set := func(name source.Span) {
		v := m.variable(name)
		v.capture = p.Values[v.name]
		v.set = v.capture != nil
		if v.set {
			v.text, v.number = v.capture.Value, v.capture.number
		}
	}
	p.parsed.Parse(text, directive)
	for _, part := range p.parsed.Parts {
		if part.Kind == syntax.Use {
			set(part.Name)
		}
		for _, term := range part.Terms {
			if term.Kind == syntax.Variable {
				set(term.Span)
			}
		}
	}
}

func (p *Probe) valid(text []byte, directive *syntax.Directive) bool {
	p.parsed.Parse(text, directive)
	for _, part := range p.parsed.Parts {
		if part.Kind != syntax.Regex && part.Kind != syntax.Definition || part.Body.Len() == 0 {
			continue
		}
		_, err := p.matcher.file.Regexp(part.Body.In(text), !p.file.Options.StrictWhitespace)
		if err != nil {
			return false
		}
	}
	return len(p.parsed.Diagnostics) == 0
}
