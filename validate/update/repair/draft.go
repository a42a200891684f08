package repair

import (
	"bytes"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// A segment is a stretch of a pattern to be: a piece of the old one that stays, or output to write a pattern for.
type segment struct {
	kept     *align.Piece
	output   source.Span
	replaces []align.Piece // of the old pattern
}

// had reports whether the text that a segment replaces had a part of some kind.
func (s *segment) had(kind syntax.PartKind) *syntax.Part {
	for _, piece := range s.replaces {
		if piece.Part != nil && piece.Part.Kind == kind {
			return piece.Part
		}
	}
	return nil
}

// hadUse reports whether the text that a segment replaces used a variable for a value of this sort.
func (p *plan) hadUse(s *segment, m mention) bool {
	return slices.ContainsFunc(s.replaces, func(piece align.Piece) bool {
		if piece.Part == nil || piece.Part.Kind != syntax.Use && piece.Part.Kind != syntax.Numeric {
			return false
		}
		sigil := p.File.Text[piece.Pattern.Start-1]
		if len(piece.Expected) > 0 && !isSigil(sigil) {
			sigil = piece.Expected[0]
		}
		return !isSigil(sigil) || m.isWord() || sigil == m.Name[0]
	})
}

// dropsUseOf reports whether a check used a word, such as a register, at a place that its line no longer has.
func (e *entry) dropsUseOf(m mention) bool {
	return slices.ContainsFunc(e.check.Pieces, func(piece align.Piece) bool {
		return piece.Differs && piece.Output.Len() == 0 && string(piece.Expected) == m.Name
	})
}

func isSigil(c byte) bool { return c == '%' || c == '^' || c == '#' || c == '!' }

// hadPrintedName reports whether the text that a segment replaces named a value as it is printed.
func (p *plan) hadPrintedName(s *segment) bool {
	return slices.ContainsFunc(s.replaces, func(piece align.Piece) bool {
		text, at := p.File.Text, piece.Pattern.Start
		return piece.Part != nil && piece.Part.Kind == syntax.Text && align.IsWordByte(text[at]) && isSigil(text[at-1])
	})
}

// reword drafts a new pattern for each check that differs from its line.
func (p *plan) reword(b *block) {
	for _, e := range b.entries {
		if e.isPlaced() && e.check.Fate == align.Differs {
			p.draft(e, differs)
			p.roundOff(e)
		}
	}
}

func differs(piece *align.Piece) bool { return piece.Differs }

// draft keeps the pieces of a check's pattern but those to change, and any others in the same value's name.
func (p *plan) draft(e *entry, changes func(*align.Piece) bool) {
	pieces := e.check.Pieces
	changed := make([]bool, len(pieces))
	for i := range pieces {
		captures := pieces[i].Part != nil && pieces[i].Part.Defines() && pieces[i].Output.Len() > 0
		changed[i] = (pieces[i].Part == nil || changes(&pieces[i])) && !captures
	}
	for i := range pieces {
		changed[i] = changed[i] || p.isStrayWildcard(pieces, changed, i)
	}
	for _, m := range p.values.on(e.line) {
		first, _ := slices.BinarySearchFunc(pieces, m.at.Start+1, func(piece align.Piece, at int) int { return piece.Output.End - at })
		end, hasBlock := first, false
		for ; end < len(pieces) && pieces[end].Output.Start < m.at.End; end++ {
			part := pieces[end].Part
			hasBlock = hasBlock || part != nil && !changed[end] && part.Kind != syntax.Text && (part.Kind != syntax.Use || !contains(m.at, pieces[end].Output))
		}
		if !hasBlock && slices.Contains(changed[first:end], true) {
			copy(changed[first:end], slices.Repeat([]bool{true}, end-first))
		}
	}
	e.segments = nil
	for i := range pieces {
		last := len(e.segments) - 1
		switch {
		case !changed[i]:
			e.segments = append(e.segments, segment{kept: &pieces[i], output: pieces[i].Output})
		case last >= 0 && e.segments[last].kept == nil:
			e.segments[last].output.End = pieces[i].Output.End
			e.segments[last].replaces = append(e.segments[last].replaces, pieces[i])
		default:
			e.segments = append(e.segments, segment{output: pieces[i].Output, replaces: []align.Piece{pieces[i]}})
		}
	}
	e.match = source.Span{Start: pieces[0].Output.Start, End: pieces[len(pieces)-1].Output.End}
}

// isStrayWildcard reports whether the i-th piece is a regex whose place is lost, as the text around it has changed.
func (p *plan) isStrayWildcard(pieces []align.Piece, changed []bool, i int) bool {
	part := pieces[i].Part
	if part == nil || part.Kind != syntax.Regex || !bytes.Contains(part.Body.In(p.File.Text), []byte(".")) {
		return false
	}
	isBlank := func(j int) bool { return len(bytes.TrimSpace(pieces[j].Output.In(p.Output.Text))) == 0 }
	sides := 0
	for _, step := range []int{-1, 1} {
		j := i + step
		for 0 <= j && j < len(pieces) && !changed[j] && isBlank(j) {
			j += step
		}
		if 0 <= j && j < len(pieces) && changed[j] {
			sides++
		}
	}
	isOuter := i == 0 || i == len(pieces)-1
	return sides == 2 || sides == 1 && !isOuter && isBlank(i)
}

// room returns the part of an entry's line that no other entry checks.
func (p *plan) room(e *entry) source.Span {
	room := p.content(e.line)
	for _, other := range p.onLine[e.line] {
		if other != e && other.match.Start < e.match.Start {
			room.Start = max(room.Start, other.match.End)
		} else if other != e {
			room.End = min(room.End, other.match.Start)
		}
	}
	return source.Span{Start: min(room.Start, e.match.Start), End: max(room.End, e.match.End)}
}

// extendTo makes a drafted entry check more of its line.
func (e *entry) extendTo(span source.Span) {
	if span.Start < e.match.Start && e.segments[0].kept != nil {
		e.segments = slices.Insert(e.segments, 0, segment{output: source.Span{End: e.match.Start}})
	}
	if span.Start < e.match.Start {
		e.segments[0].output.Start, e.match.Start = span.Start, span.Start
	}
	if span.End > e.match.End && e.segments[len(e.segments)-1].kept != nil {
		e.segments = append(e.segments, segment{output: source.Span{Start: e.match.End}})
	}
	if span.End > e.match.End {
		e.segments[len(e.segments)-1].output.End, e.match.End = span.End, span.End
	}
}

// open drafts a check that holds, so that it can be added to. It reports whether that is possible.
func (p *plan) open(e *entry) bool {
	if e.segments == nil && len(e.check.Pieces) > 0 && !e.check.Literal {
		p.draft(e, differs)
	}
	return e.segments != nil
}
