package repair

import (
	"bytes"
	"fmt"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// usesNumber reports whether a piece is the use of a variable that holds a number.
func (p *plan) usesNumber(piece align.Piece) bool {
	part := piece.Part
	switch {
	case part == nil || part.Defines():
		return false
	case part.Kind == syntax.Numeric:
		return slices.ContainsFunc(part.Terms, func(term syntax.Term) bool { return term.Kind == syntax.Variable })
	case part.Kind != syntax.Use || p.File.Text[part.Span.Start-1] == '%':
		return false
	case piece.Expected == nil:
		return p.regexOf(part) == decimal
	}
	return isDecimal(piece.Expected)
}

func isDecimal(text []byte) bool { return len(text) > 0 && len(bytes.Trim(text, "0123456789")) == 0 }

// noteLiterals records a use of a number in whose place a span of a segment is written as it is printed.
// The check would no longer tie two lines together, and would fail at the next renumbering.
func (s *spelling) noteLiterals(seg *segment, span source.Span) {
	for _, piece := range seg.replaces {
		if contains(span, piece.Output) && isDecimal(piece.Output.In(s.Output.Text)) && s.usesNumber(piece) {
			use, number := piece.Pattern.In(s.File.Text), piece.Output.In(s.Output.Text)
			s.entry.flaw = fmt.Sprintf("output line %d has %s in the place of %s, and no capture holds that number", s.entry.line+1, number, use)
		}
	}
}

// flawed refuses a plan that has written a pattern with a flaw.
func (p *plan) flawed() *Refusal {
	for _, b := range p.failing() {
		for _, e := range b.entries {
			if e.flaw != "" && e.isPlaced() {
				return p.refusal(Unsolved, e.check, "%s", e.flaw)
			}
		}
	}
	return nil
}

// capturesID reports whether a check takes a bare number from output that is no code. A new check of a like line would hard-code that id.
func (p *plan) capturesID(check *align.Check) bool {
	if check == nil || p.values.isCode() {
		return false
	}
	var pattern syntax.Pattern
	pattern.Parse(p.File.Text, check.Directive)
	return slices.ContainsFunc(pattern.Parts, func(part syntax.Part) bool {
		return part.Defines() && (part.Kind == syntax.Numeric || string(part.Body.In(p.File.Text)) == decimal)
	})
}

// isStray reports whether a check of numbers is on a line that only chance makes like its own.
func (p *plan) isStray(check *align.Check) bool {
	if check.Fate != align.Differs || check.Kind == syntax.Label || check.Kind == syntax.Same {
		return false
	}
	// Any line with its op fits a check whose number is no longer captured, so only order can tell its own.
	isOrphan := func(piece align.Piece) bool { return piece.Expected == nil && p.usesNumber(piece) }
	if check.Moved && len(check.Captures) == 0 && slices.ContainsFunc(check.Pieces, isOrphan) {
		return true
	}
	return p.capturesID(check) && p.meetsOnlyOperands(check)
}

// meetsOnlyOperands reports whether a check names an op, and has been fitted to the operands of another.
func (p *plan) meetsOnlyOperands(check *align.Check) bool {
	line := p.Output.LineAt(check.Match.Start)
	opEnd := p.Output.Lines[line].Start + align.Op(p.Output.Line(line)).End
	there := wordsIn(p.Output.Line(line))
	words := p.wordsOf(check.Directive)
	sharesWord := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(there, word) })
	return check.Match.Start >= opEnd && len(words) > 0 && !sharesWord
}
