package repair

import (
	"bytes"
	"slices"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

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
	p.keepUses(e, room)
	if p.endsInSwallower(e) && room.End == p.content(e.line).End {
		e.extendTo(p.code(e.line))
		return
	}
	if p.cutsTypeList(e) && room.End == p.content(e.line).End {
		e.extendTo(source.Span{Start: e.match.Start, End: p.code(e.line).End})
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

// keepUses lengthens a check as far as each value that it used, and that now stands further along its line.
func (p *plan) keepUses(e *entry, room source.Span) {
	for _, piece := range e.check.Pieces {
		if !piece.Differs || len(piece.Expected) == 0 {
			continue
		}
		name := strings.TrimLeft(string(piece.Expected), " %")
		mentions := p.values.within(source.Span{Start: e.match.Start, End: room.End})
		i := slices.IndexFunc(mentions, func(m mention) bool {
			if m.isWord() {
				return m.at.Start >= e.match.End && e.dropsUseOf(m)
			}
			return !m.Result && piece.Part.Kind == syntax.Use && strings.TrimLeft(m.Name, "%") == name
		})
		if i >= 0 {
			e.extendTo(source.Span{Start: e.match.Start, End: mentions[i].at.End})
		}
	}
}

// cutsTypeList reports whether a check has gained an operand, and stops before the type of that.
func (p *plan) cutsTypeList(e *entry) bool {
	gainsOperand := slices.ContainsFunc(e.segments, func(s segment) bool {
		return s.kept == nil && bytes.Count(s.output.In(p.Output.Text), []byte(",")) > bytes.Count(p.replacedText(&s), []byte(","))
	})
	hasTypes := bytes.Contains(e.check.Pattern.In(p.File.Text), []byte(" : "))
	return gainsOperand && hasTypes && p.openBrackets(e) == 0 && bytes.HasPrefix(p.Output.Text[e.match.End:], []byte(", "))
}

// endsInSwallower reports whether all that is wrong with a check is that its last capture now takes new text after its value.
func (p *plan) endsInSwallower(e *entry) bool {
	last := e.segments[len(e.segments)-1].kept
	isGreedy := last != nil && last.Part.Kind == syntax.Definition && bytes.ContainsAny(last.Part.Body.In(p.File.Text), ".")
	return isGreedy && !slices.ContainsFunc(e.check.Pieces, func(piece align.Piece) bool { return piece.Differs })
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
	isClosed := bytes.ContainsAny(pattern[len(pattern)-1:], ").") || bytes.Contains(pattern, []byte(" : "))
	switch {
	case e.kind == syntax.Label || p.openBrackets(e) > 0 || !bytes.ContainsAny(afterResults, " \t("):
		return e.match.End
	case bytes.HasSuffix(pattern, []byte("{")) && bytes.HasSuffix(text, []byte("{")):
		return code.End
	case !e.block.habits.whole && !isClosed && !isCut:
		return e.match.End
	case bytes.Contains(text, []byte(" : ")) && !bytes.Contains(pattern, []byte(" :")) && !isCut:
		return code.Start + lastOutsideBrackets(text, " : ")
	case bytes.Contains(text, []byte(", !")) && !bytes.Contains(pattern, []byte("!")):
		return code.Start + bytes.Index(text, []byte(", !"))
	case bytes.Contains(text, []byte(") #")) && !bytes.Contains(pattern, []byte("#")) && pattern[len(pattern)-1] == ')':
		return code.Start + bytes.LastIndex(text, []byte(") #")) + 1
	}
	return code.End
}

// openBrackets counts the brackets that a check's old pattern leaves open, but for a last one that is gone.
func (p *plan) openBrackets(e *entry) (open int) {
	for i, piece := range e.check.Pieces {
		if piece.Part == nil || piece.Part.Kind != syntax.Text {
			continue
		}
		nesting := align.Nesting(p.File.Text, piece.Pattern.Start)
		isGone := nesting > 0 && piece.Differs && i == len(e.check.Pieces)-1
		if !isGone {
			open += nesting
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
	for i, s := range slices.Backward(e.segments) {
		if s.kept == nil {
			m, isValue := p.values.around(s.output)
			if isValue && p.hadUse(&s, m) && len(wordsIn(p.replacedText(&s))) == 1 { // only another value stands there
				return false
			}
			return i+1 == len(e.segments) || len(p.replacedText(&s)) > 0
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
		open += align.Nesting(text, at)
		if at <= e.match.Start && open >= 0 {
			return at
		}
	}
	return e.match.Start
}

// closeBrackets returns the end at which a pattern leaves no more brackets or strings open than it did.
func (p *plan) closeBrackets(e *entry, end, limit int) int {
	text, open := p.Output.Text, -max(p.openBrackets(e), 0)
	endsInString := func(text []byte) bool { return bytes.Count(text, []byte(`"`))%2 == 1 }
	if endsInString(e.check.Pattern.In(p.File.Text)) {
		return end
	}
	if endsInString(text[e.match.Start:end]) {
		end += bytes.IndexByte(text[end:limit], '"') + 1
	}
	for at := e.match.Start; at < limit; at++ {
		if at >= end && open <= 0 {
			return at
		}
		open += align.Nesting(text, at)
	}
	if open > 0 {
		return end
	}
	return limit
}
