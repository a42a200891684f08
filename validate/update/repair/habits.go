package repair

import (
	"bytes"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// habits are how much of its output a block's author chose to check. New checks follow them.
type habits struct {
	dense    bool // nearly every op has a check
	whole    bool // most checks run to the end of their line
	operands bool // checks mention values at all
	linked   bool // nearly all do so by captures
	loose    bool // most do so by wildcards
	verbatim bool // most do so by their printed names
}

func (p *plan) habitsOf(b *block) habits {
	var uses, wildcards, verbatim int
	first, last := len(p.Output.Lines), 0
	for _, e := range b.entries {
		if e.kind == syntax.Label || e.kind == syntax.Not {
			continue
		}
		count := func(text string) int { return bytes.Count(e.check.Pattern.In(p.File.Text), []byte(text)) }
		uses += count("[[")
		wildcards += count("%{{") + count("{{%") + count(" {{.*}}")
		verbatim += count("%") - count("%[[") - count("%{{") - count("{{%") - count(":%")
		if e.isPlaced() && e.kind != syntax.Same {
			first, last = min(first, e.line), max(last, e.line)
		}
	}
	var ops, checked int
	for line := first; line <= last; line++ {
		if p.hasInstruction(line, line+1) {
			ops++
			checked += min(len(p.onLine[line]), 1)
		}
	}
	whole, all := p.countWhole(b)
	if all < 2 {
		whole, all = p.wholeInFile()
	}
	return habits{
		dense: checked >= 2 && 3*checked >= 2*ops, whole: 2*whole >= all, operands: uses+wildcards+verbatim > 0 || p.values.isText(),
		verbatim: verbatim > uses+wildcards, linked: uses > 4*(wildcards+verbatim), loose: wildcards > uses,
	}
}

// countWhole counts the checks of a block that still hold, and those of them that run to the end of their line.
func (p *plan) countWhole(b *block) (whole, all int) {
	for i, e := range b.entries {
		continues := i+1 < len(b.entries) && b.entries[i+1].kind == syntax.Same
		if !e.isPlaced() || e.kind == syntax.Label || e.check.Fate != align.Holds || continues || !p.hasInstruction(e.line, e.line+1) {
			continue
		}
		all++
		if e.match.End >= p.code(e.line).End {
			whole++
		}
	}
	return whole, all
}

// code returns the content of a line without the printer's comment.
func (p *plan) code(line int) source.Span {
	span := p.content(line)
	text := span.In(p.Output.Text)
	span.End = span.Start + len(bytes.TrimRight(text[:p.values.commentStart(text)], " \t"))
	return span
}

// content returns a line of the output without the blanks at its ends.
func (p *plan) content(line int) source.Span {
	span, text := p.Output.Lines[line], p.Output.Line(line)
	if p.File.Options.StrictWhitespace && p.File.Options.MatchFullLines {
		return span
	}
	span.End = span.Start + len(bytes.TrimRight(text, " \t\r"))
	span.Start = min(span.End, span.Start+len(text)-len(bytes.TrimLeft(text, " \t")))
	return span
}

// extentOfNew returns as much of a line as the checks around it would check.
func (p *plan) extentOfNew(b *block, line int) source.Span {
	span := p.content(line)
	if p.File.Options.MatchFullLines || b.Holds {
		return span
	}
	text := span.In(p.Output.Text)
	end := p.values.commentStart(text)
	op := align.Op(text)
	switch {
	case b.habits.whole:
	case !b.habits.operands && op.Len() > 0:
		end = op.End
	case bytes.Contains(text, []byte(" : ")) && !bytes.HasSuffix(op.In(text), []byte("constant")):
		end = min(end, lastOutsideBrackets(text, " : "))
	}
	span.End = span.Start + len(bytes.TrimRight(text[:end], " \t"))
	if !b.habits.operands && op.Len() > 0 && bytes.Contains(text[:op.Start], []byte("= ")) {
		span.Start += bytes.Index(text, []byte("= ")) + 2
	}
	return span
}

// lastOutsideBrackets returns the offset of the last separator that no bracket encloses, or the end of the text.
func lastOutsideBrackets(text []byte, separator string) int {
	found, depth := len(text), 0
	for at := range text {
		depth += align.Nesting(text, at)
		if depth == 0 && bytes.HasPrefix(text[at:], []byte(separator)) {
			found = at
		}
	}
	return found
}
