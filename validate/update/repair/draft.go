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

// roundOff lets a pattern whose start or end has changed start and end where a person would have it.
func (p *plan) roundOff(e *entry) {
	text, room := p.Output.Text, p.room(e)
	isName := func(c byte) bool {
		return align.IsWordByte(c) || c == '.' || c == '%' || c == '@' || c == '#' || c == '-'
	}
	if e.segments[0].kept == nil {
		start := p.openBefore(e, room.Start)
		for start > room.Start && isName(text[start-1]) {
			start--
		}
		op := align.Op(p.Output.Line(e.line))
		opStart := p.Output.Lines[e.line].Start + op.Start
		if e.kind != syntax.Same && len(wordsIn(p.replacedText(&e.segments[0]))) > 0 && room.Start <= opStart && opStart < start {
			start = opStart // the op that the check began with has another name
		}
		e.extendTo(source.Span{Start: start, End: e.match.End})
	}
	if p.endsInSwallower(e) && room.End == p.content(e.line).End {
		e.extendTo(p.code(e.line))
		return
	}
	if !p.endChanged(e) {
		e.extendTo(source.Span{Start: e.match.Start, End: p.closeBrackets(e, e.match.End, room.End)})
		return
	}
	end := e.match.End
	if room.End == p.content(e.line).End {
		end = max(end, p.likelyEnd(e))
	}
	for end < room.End && isName(text[end]) && isName(text[end-1]) {
		end++
	}
	e.extendTo(source.Span{Start: e.match.Start, End: p.closeBrackets(e, end, room.End)})
}

// endsInSwallower reports whether all that is wrong with a check is that its last capture now takes new text after its value.
func (p *plan) endsInSwallower(e *entry) bool {
	last := e.segments[len(e.segments)-1].kept
	return last != nil && last.Part.Kind == syntax.Definition && bytes.ContainsAny(last.Part.Body.In(p.File.Text), ".") && !slices.ContainsFunc(e.check.Pieces, func(piece align.Piece) bool { return piece.Differs })
}

// likelyEnd returns how far into its line a check whose end has changed was meant to reach.
func (p *plan) likelyEnd(e *entry) int {
	pattern, code := e.check.Pattern.In(p.File.Text), p.code(e.line)
	text := code.In(p.Output.Text)
	_, afterResults, assigns := bytes.Cut(pattern, []byte(" = "))
	if !assigns {
		afterResults = pattern
	}
	last := &e.segments[len(e.segments)-1]
	isCut := last.kept == nil && last.output.Len() == 0
	isClosed := bytes.ContainsAny(pattern[len(pattern)-1:], ")>.") || bytes.Contains(pattern, []byte(" : "))
	switch {
	case e.kind == syntax.Label || p.openBrackets(e) > 0 || !bytes.ContainsAny(afterResults, " \t("):
		return e.match.End
	case !e.block.habits.whole && !isClosed && !isCut:
		return e.match.End
	case bytes.Contains(text, []byte(" : ")) && !bytes.Contains(pattern, []byte(" :")) && !isCut:
		return code.Start + lastOutsideBrackets(text, " : ")
	case bytes.Contains(text, []byte(", !")) && !bytes.Contains(pattern, []byte("!")):
		return code.Start + bytes.Index(text, []byte(", !"))
	}
	return code.End
}

// openBrackets counts the brackets that a check's old pattern leaves open.
func (p *plan) openBrackets(e *entry) (open int) {
	for _, piece := range e.check.Pieces {
		if piece.Part != nil && piece.Part.Kind == syntax.Text {
			open += align.Nesting(p.File.Text, piece.Pattern.Start, p.File.Text[piece.Pattern.Start])
		}
	}
	return open
}

func (p *plan) replacedText(s *segment) []byte {
	if len(s.replaces) == 0 {
		return nil
	}
	return p.File.Text[s.replaces[0].Pattern.Start:s.replaces[len(s.replaces)-1].Pattern.End]
}

// endChanged reports whether no word of the old pattern is left after its last change.
func (p *plan) endChanged(e *entry) bool {
	for _, s := range slices.Backward(e.segments) {
		if s.kept == nil {
			return true
		}
		if s.kept.Part.Kind != syntax.Text || align.IsWordByte(p.File.Text[s.kept.Pattern.Start]) {
			break
		}
	}
	return false
}

// openBefore returns the start at which a pattern closes no more brackets than it did.
func (p *plan) openBefore(e *entry, limit int) int {
	text, open := p.Output.Text, -min(p.openBrackets(e), 0)
	for at := e.match.End - 1; at >= limit; at-- {
		open += align.Nesting(text, at, text[at])
		if at <= e.match.Start && open >= 0 {
			return at
		}
	}
	return e.match.Start
}

// closeBrackets returns the end at which a pattern leaves no more brackets open than it did.
func (p *plan) closeBrackets(e *entry, end, limit int) int {
	text, open := p.Output.Text, -max(p.openBrackets(e), 0)
	for at := e.match.Start; at < limit; at++ {
		if at >= end && open <= 0 {
			return at
		}
		open += align.Nesting(text, at, text[at])
	}
	if open > 0 {
		return end
	}
	return limit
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
