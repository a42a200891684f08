package filecheck

import (
	"slices"

	"litscope/corpus/check"
)

// keep completes the step of the last search and adds it to the result, if it is wanted.
// A passing run of the command wants none, and so pays for none.
func (s *searcher) keep(step *Step) {
	if !s.keepAll && !step.Outcome.Failed() || s.err != nil {
		return
	}
	if step.Directive != nil {
		if step.Outcome.Found() {
			s.recordCaptures(step)
		}
		s.recordSubstitutions(step)
		if step.Outcome.Failed() && !step.Outcome.Found() && step.Directive.Kind != check.Not {
			if at := nearest(s.example(), step.Searched.In(s.input)); at > 0 {
				step.Intended = step.Searched.Start + at
			}
		}
	}
	s.steps = append(s.steps, *step)
}

func (s *searcher) recordCaptures(step *Step) {
	uses := step.Uses
	for _, d := range s.definitions {
		uses = s.resolveUses(uses, d.part.Name.Start)
		matched := shift(s.pattern.Group(d.group), step.Searched.Start)
		d.variable.capture = &Capture{step.Origin, string(d.part.Name.In(s.text)), d.part.Name, matched.In(s.input), matched}
		step.Captures = append(step.Captures, d.variable.capture)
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
		written, value := part.Name, ""
		switch {
		case part.Kind == check.Definition:
			defined[s.variable(part.Name)] = true
		case part.Kind == check.Use:
			if v := s.variable(part.Name); !defined[v] && s.hasValue(v) && v.number == nil {
				value = quoteValue(v.text)
			}
		case len(part.Terms) > 0:
			if text, faults := s.number(part); len(faults) == 0 {
				written, value = part.Body, `"`+text+`"`
			}
		}
		if value != "" {
			name := check.AppendCanonical(nil, written.In(s.text), !s.squeezes())
			step.substitutions = append(step.substitutions, "with "+quote(name)+" equal to "+value)
		}
	}
}

// quoteValue leaves backslashes alone where it can, for the sake of Windows paths.
func quoteValue(value []byte) string {
	if slices.ContainsFunc(value, func(c byte) bool { return !isPrintable(c) || c == '"' }) {
		return quote(value) + " (escaped value)"
	}
	return `"` + string(value) + `"`
}

func isPrintable(c byte) bool { return ' ' <= c && c <= '~' }

func quote(text []byte) string {
	quoted := []byte{'"'}
	for _, c := range text {
		switch {
		case c == '\\' || c == '"':
			quoted = append(quoted, '\\', c)
		case c == '\t':
			quoted = append(quoted, `\t`...)
		case c == '\n':
			quoted = append(quoted, `\n`...)
		case isPrintable(c):
			quoted = append(quoted, c)
		default:
			quoted = append(quoted, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
	}
	return string(quoted) + `"`
}
