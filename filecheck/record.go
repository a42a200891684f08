package filecheck

import (
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A recorder keeps as much of the story as its reader wants.
type recorder struct {
	keepAll     bool // the steps that succeed too
	forMessages bool // with all that FileCheck says of a step

	steps    []Step
	captures slab[Capture]
	pointers slab[*Capture]
	keptUses slab[Use]
}

// A slab spares each of many small slices an allocation of its own.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.size = min(2*s.size+8, 512)
		s.free = make([]T, max(n, s.size))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

// keep completes the step of the last search and adds it to the result, if it is wanted.
// A passing run of the command wants none, and so pays for none.
func (s *searcher) keep(step *Step) {
	failed := step.Outcome.Failed()
	if !s.keepAll && !failed || s.err != nil {
		return
	}
	if step.Directive != nil {
		step.Uses = s.keptUses.take(len(s.uses))
		if copy(step.Uses, s.uses); step.Outcome.Found() {
			s.recordCaptures(step)
		}
		if failed || s.forMessages {
			s.recordSubstitutions(step)
		}
		if failed && s.forMessages && !step.Outcome.Found() && step.Directive.Kind != syntax.Not {
			if at := nearest(s.example(), step.Searched.In(s.input.Bytes)); at > 0 {
				step.intended = step.Searched.Start + at
			}
		}
	}
	s.steps = append(s.steps, *step)
}

func (s *searcher) recordCaptures(step *Step) {
	uses, captures := step.Uses, s.captures.take(len(s.definitions))
	step.Captures = s.pointers.take(len(captures))
	for i, d := range s.definitions {
		uses = s.resolveUses(uses, d.part.Name.Start)
		matched := s.pattern.Group(d.group)
		captures[i] = Capture{step.Origin, d.variable.name, d.part.Name, matched.In(s.input.Bytes), matched, d.variable.number}
		step.Captures[i], d.variable.capture = &captures[i], &captures[i]
	}
	s.resolveUses(uses, len(s.text))
}

// resolveUses links the back-references before an offset to their captures, and returns the later uses.
func (s *searcher) resolveUses(uses []Use, before int) []Use {
	for ; len(uses) > 0 && uses[0].Place.Start < before; uses = uses[1:] {
		if uses[0].From == nil {
			uses[0].From = s.variable(uses[0].Place).capture
		}
	}
	return uses
}

// recordSubstitutions takes the values after the match, as FileCheck does.
func (s *searcher) recordSubstitutions(step *Step) {
	defined := map[*variable]bool{}
	for i := range s.parsed.Parts {
		part := &s.parsed.Parts[i]
		add := func(written source.Span, value []byte) {
			step.Substitutions = append(step.Substitutions, Substitution{part.Span, string(s.canonical(written)), value})
		}
		switch {
		case part.Kind == syntax.Definition:
			defined[s.variable(part.Name)] = true
		case part.Kind == syntax.Use:
			if v := s.variable(part.Name); !defined[v] && s.hasValue(v) && v.number == nil {
				add(part.Name, v.text)
			}
		case len(part.Terms) > 0:
			if text, faults := s.number(part); len(faults) == 0 {
				add(part.Body, []byte(text))
			}
		}
	}
}

// canonical returns a span of the directive with its blanks as they count.
func (s *searcher) canonical(span source.Span) []byte {
	return syntax.AppendCanonical(nil, span.In(s.text), !s.squeezes())
}
