package filecheck

import (
	"cmp"
	"context"
	"slices"

	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A searcher looks for one directive at a time, in buffers that it reuses.
type searcher struct {
	ctx   context.Context
	file  *syntax.File
	input ere.Text
	err   error // once set, every search fails

	variables map[string]*variable
	scope     int // local variables set in another have no value

	line int // the value of @LINE: in a flag, that of the last directive that substituted anything

	recorder

	// The current search.
	serial      int
	step        Step
	text        []byte // in which the directive's spans count
	parsed      syntax.Pattern
	pattern     ere.Pattern
	literals    []byte
	flushed     int // how much of literals is in pattern
	definitions []definition
	uses        []Use // only where every step is kept
}

// A definition is a group of the pattern whose text goes to a variable.
type definition struct {
	part     *syntax.Part
	variable *variable
	group    int
}

// find searches a region and sets the variables that the pattern defines. Its answer lasts until the next call.
func (s *searcher) find(origin Origin, region source.Span) *Step {
	s.prepare(origin)
	return s.search(region)
}

// prepare begins a step, and builds its pattern.
func (s *searcher) prepare(origin Origin) {
	again := origin.Directive == s.step.Directive
	if !again {
		s.text = origin.Text(s.file)
		s.parsed.Parse(s.text, origin.Directive)
		if origin.Implicit > 0 {
			s.dropFaultyParts(s.file.ImplicitNots[origin.Implicit-1].Diagnostics)
		}
	}
	// A -COUNT or a -DAG that goes on needs a new pattern only if its match has changed a variable of its own.
	built := again && origin.Implicit == 0 && !s.feedsItself() && !s.keepAll
	s.step = Step{Origin: origin, Outcome: Unusable, Repetition: 1}
	if !built {
		s.build()
	}
}

// feedsItself reports whether the pattern defines a variable whose earlier value it uses.
func (s *searcher) feedsItself() bool {
	return slices.ContainsFunc(s.definitions, func(d definition) bool { return d.variable.usedIn == s.serial })
}

func (s *searcher) search(region source.Span) *Step {
	step := &s.step
	origin := step.Origin
	if step.Searched = region; s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err != nil || len(step.Faults) > 0 {
		return step
	}
	match, found, err := s.pattern.Find(&s.input, region)
	found = found && !s.pattern.Empty() // to FileCheck, that is an invalid regex
	forbidden := origin.Directive.Kind == syntax.Not
	switch {
	case err != nil:
		s.err = &CostError{origin, err}
		return step
	case found && forbidden:
		step.Outcome = Forbidden
	case found:
		step.Outcome = Matched
	case forbidden:
		step.Outcome = Absent
	default:
		step.Outcome = Missing
	}
	if found {
		if origin.Directive.Kind == syntax.Empty {
			match.Start++ // its pattern takes the newline before the empty line
		}
		step.Match = match
		for _, d := range s.definitions {
			s.assign(d, s.pattern.Group(d.group))
		}
	}
	return step
}

// dropFaultyParts leaves what FileCheck has read of an --implicit-check-not by its
// first fault, because it carries on with that. A group left open matches nothing.
func (s *searcher) dropFaultyParts(faults []syntax.Diagnostic) {
	for i, part := range s.parsed.Parts {
		if len(faults) > 0 && part.Span.Holds(faults[0].Span.Start) {
			if faults[0].Span == part.Body && (part.Grouped || part.Kind == syntax.Definition) {
				i = 0
			}
			s.parsed.Parts = s.parsed.Parts[:i]
			return
		}
	}
}

func (s *searcher) fullLine() bool { return s.file.Options.FullLine(s.step.Directive) }

// squeezes reports whether a run of blanks in the directive counts as one. In a flag it does not.
func (s *searcher) squeezes() bool { return !s.file.Options.StrictWhitespace && s.step.Implicit == 0 }

// build makes the pattern from the directive's parts and the values of the variables.
func (s *searcher) build() {
	s.serial++
	s.literals, s.flushed, s.definitions, s.uses = s.literals[:0], 0, s.definitions[:0], s.uses[:0]
	p := &s.pattern
	p.Reset(s.file.Options.IgnoreCase)
	if s.step.Directive.Kind == syntax.Empty {
		p.Literal([]byte("\n"))
		p.LineEnd()
		return
	}
	padded := s.fullLine() && !s.file.Options.StrictWhitespace
	if s.fullLine() {
		p.LineStart()
	}
	if padded {
		s.addRegexp([]byte(" *"))
	}
	for i := range s.parsed.Parts {
		if part := &s.parsed.Parts[i]; part.Kind == syntax.Text {
			s.literals = syntax.AppendCanonical(s.literals, part.Body.In(s.text), !s.squeezes())
		} else {
			s.addBlock(part)
		}
	}
	if padded {
		s.addRegexp([]byte(" *"))
	}
	if s.flush(); s.fullLine() {
		p.LineEnd()
	}
}

// flush adds the text gathered so far as one literal: the longer it is, the faster the search.
func (s *searcher) flush() {
	s.pattern.Literal(s.literals[s.flushed:])
	s.flushed = len(s.literals)
}

func (s *searcher) addRegexp(src []byte) {
	if len(src) > 0 {
		s.flush()
		re, _ := s.file.Regexp(src, s.squeezes()) // only a valid file or flag is run
		s.pattern.Regexp(re)
	}
}

func (s *searcher) addBlock(part *syntax.Part) {
	group := 0
	if part.Defines() || part.Grouped {
		s.flush()
		group = s.pattern.Open()
	}
	if part.Kind == syntax.Use || len(part.Terms) > 0 {
		s.line = cmp.Or(s.step.Directive.Line, s.line)
	}
	switch {
	case part.Kind == syntax.Use:
		s.addUse(part.Name)
	case part.Kind != syntax.Numeric:
		s.addRegexp(part.Body.In(s.text))
	case len(part.Terms) == 0:
		s.addRegexp([]byte(s.file.Format(s.text, part).Regex()))
	default:
		value, faults := s.number(part)
		s.literals, s.step.Faults = append(s.literals, value...), append(s.step.Faults, faults...)
		for _, term := range part.Terms {
			if term.Kind == syntax.Variable {
				s.noteUse(term.Span, s.valued(term.Span))
			}
		}
	}
	if group > 0 {
		s.flush()
		s.pattern.Close(group)
	}
	if part.Defines() {
		v := s.variable(part.Name)
		if part.Kind == syntax.Definition {
			v.definedIn, v.group = s.serial, group
		}
		s.definitions = append(s.definitions, definition{part, v, group})
	}
}

func (s *searcher) addUse(name source.Span) {
	v := s.variable(name)
	switch {
	case v.definedIn == s.serial:
		s.flush()
		s.pattern.Backref(v.group)
		s.noteUse(name, nil)
	case s.hasValue(v) && v.number == nil:
		s.literals = append(s.literals, v.text...)
		s.noteUse(name, v)
	default:
		s.step.Faults = append(s.step.Faults, s.undefined(name))
		s.noteUse(name, nil)
	}
}
