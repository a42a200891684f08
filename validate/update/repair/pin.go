package repair

import (
	"bytes"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
	"litscope/validate/compose"
)

// isPinned reports whether an entry's new pattern says something that the old output did not have.
func (p *plan) isPinned(e *entry) bool {
	if e.check == nil || e.removed {
		return false
	}
	for i, s := range e.segments {
		was, now := p.replacedText(&s), bytes.TrimSpace(s.output.In(p.Output.Text))
		isCut := i == 0 && bytes.HasSuffix(bytes.TrimSpace(was), now) || i == len(e.segments)-1 && bytes.HasPrefix(bytes.TrimSpace(was), now)
		if s.kept == nil && !isCut {
			return true
		}
	}
	return slices.ContainsFunc(e.check.Pieces, func(piece align.Piece) bool {
		return piece.Differs && piece.Part != nil && piece.Part.Defines() && piece.Output.Len() > 0
	})
}

// pinAll pins each block. Aliases come and go with their uses, so their loss is pinned only if nothing else is.
func (p *plan) pinAll() {
	isPinned := false
	for _, b := range p.failing() {
		isPinned = p.pin(b, false) || isPinned
	}
	for _, b := range p.failing() {
		isPinned = isPinned || p.pin(b, true)
	}
	p.keepPrefixes()
}

// keepPrefixes forbids what the last check of a prefix asked for, since FileCheck rejects a prefix with none.
func (p *plan) keepPrefixes() {
	isKept := map[int]bool{}
	for _, b := range p.blocks {
		for _, e := range b.entries {
			if e.check != nil && !e.removed {
				isKept[e.check.PrefixIndex] = true
			}
		}
	}
	for _, b := range p.failing() {
		for i, e := range b.entries {
			if e.check != nil && !isKept[e.check.PrefixIndex] && !e.dropped {
				isKept[e.check.PrefixIndex] = p.pinAbsence(b, i)
			}
		}
	}
}

// pin sees that a block which has only lost checks, or the ends of some, would not also accept the old output.
func (p *plan) pin(b *block, aliasesToo bool) bool {
	isPinned := func(e *entry) bool {
		return p.isPinned(e) || e.floating && e.kind != syntax.DAG && (e.check != nil || isNext(e.kind))
	}
	if slices.ContainsFunc(b.entries, isPinned) {
		return true
	}
	for i, e := range b.entries {
		if e.removed && e.check.Fate == align.Gone && isNext(e.kind) && i+1 < len(b.entries) && b.entries[i+1].isPlaced() && isNext(b.entries[i+1].kind) {
			return true
		}
	}
	isAnchored := false
	for _, e := range b.entries {
		isAnchored = e.isPlaced() && e.check != nil && e.segments != nil && p.pinEnds(e) || isAnchored
	}
	if isAnchored {
		return true
	}
	for i, e := range b.entries {
		isGone := e.removed && !e.dropped && e.check.Fate == align.Gone && (aliasesToo || !p.isAlias(e.check))
		if isGone && p.pinAbsence(b, i) {
			return true
		}
	}
	return slices.ContainsFunc(b.entries, func(e *entry) bool { return e.removed && !e.dropped && e.check.Fate == align.Gone && b.tieAcross(e) })
}

// tieAcross makes a -NEXT of the check after one that is gone, if its line now follows that of the check before.
func (b *block) tieAcross(gone *entry) bool {
	var above *entry
	isPast := false
	for _, e := range b.entries {
		isPast = isPast || e == gone
		switch {
		case !e.isPlaced():
		case !isPast:
			above = e
		case above != nil && above.kind != syntax.DAG && e.kind == syntax.Plain && e.line == above.line+1:
			e.kind = syntax.Next
			return true
		default:
			return false
		}
	}
	return false
}

// pinEnds anchors a pattern that has lost its end or its start.
func (p *plan) pinEnds(e *entry) bool {
	content := p.content(e.line)
	switch {
	case e.segments[len(e.segments)-1].kept == nil && e.match.End == p.Output.Lines[e.line].End:
		e.after = "{{$}}"
	case e.segments[len(e.segments)-1].kept == nil && e.match.End < p.room(e).End:
		e.extendTo(source.Span{Start: e.match.Start, End: p.nextWordEnd(e)})
	case e.segments[0].kept == nil && e.match.Start > p.room(e).Start:
		e.extendTo(source.Span{Start: p.room(e).Start, End: e.match.End})
	case e.segments[0].kept == nil && e.match.Start <= content.Start:
		e.before = "{{^ *}}"
	default:
		return false
	}
	return true
}

// nextWordEnd returns the end of the first word or name after an entry's match.
func (p *plan) nextWordEnd(e *entry) int {
	rest := p.Output.Text[:p.room(e).End]
	end := e.match.End
	for end < len(rest) && !align.IsWordByte(rest[end]) {
		end++
	}
	for end < len(rest) && (align.IsWordByte(rest[end]) || rest[end] == '.') {
		end++
	}
	return end
}

// pinAbsence forbids the op of the i-th entry, which is gone, where it stood.
func (p *plan) pinAbsence(b *block, i int) bool {
	gone, gap := b.entries[i], b.Region
	for _, e := range b.entries[:i] {
		if e.isPlaced() {
			gap.Start = max(gap.Start, e.match.End)
		}
	}
	isAmongDAG := false
	for j, e := range b.entries[i:] {
		if e.isPlaced() {
			gap.End = min(gap.End, e.match.Start)
			isAmongDAG = isAmongDAG || e.kind == syntax.DAG && j == 1 && gone.kind == syntax.DAG
		}
	}
	op := bytes.TrimRight(bytes.TrimLeft(p.longestText(gone.check.Directive), " \t=,"), " \t=,:%#$@^!([{<")
	if isAmongDAG || gone.kind == syntax.Label || gap.Len() < 0 || len(wordsIn(op)) == 0 || bytes.Contains(gap.In(p.Output.Text), op) {
		return false
	}
	gone.removed, gone.kind, gone.pattern, gone.written = false, syntax.Not, compose.Escape(string(op)), true
	return true
}

// longestText returns the plain text of a pattern that has its op, or else the longest.
func (p *plan) longestText(d *syntax.Directive) (longest []byte) {
	var pattern syntax.Pattern
	pattern.Parse(p.File.Text, d)
	for _, part := range pattern.Parts {
		text := syntax.AppendCanonical(nil, part.Body.In(p.File.Text), p.File.Options.StrictWhitespace)
		if part.Kind == syntax.Text && align.Op(text).Len() > 2 {
			return text
		}
		if part.Kind == syntax.Text && len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}
