package repair

import (
	"bytes"
	"slices"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/validate/align"
)

// fillRuns checks each new line within a run of -NEXT.
func (p *plan) fillRuns(b *block) {
	for _, run := range b.runs {
		for line := run.Start + 1; line < run.End; line++ {
			if len(p.onLine[line]) == 0 {
				p.add(line, 0)
			}
		}
	}
}

// add makes a check for a line that has none.
func (p *plan) add(line, depth int) *entry {
	span := p.Output.Lines[line]
	i, _ := slices.BinarySearchFunc(p.blocks, span.End, func(b *block, offset int) int { return b.Region.End - offset })
	b := p.blocks[min(i, len(p.blocks)-1)]
	e := &entry{block: b, line: line, floating: true, depth: depth, match: p.extentOfNew(b, line)}
	e.segments = []segment{{output: e.match}}
	b.added = append(b.added, e)
	p.onLine[line] = append(p.onLine[line], e)
	return e
}

// keepDense checks the last few ops of a block that has lost as many checks, and in which all others have one.
func (p *plan) keepDense(b *block) {
	lost, first, last := -len(b.added), len(p.Output.Lines), 0
	for _, e := range b.entries {
		if e.isPlaced() {
			first, last = min(first, e.line), max(last, e.line)
		} else if p.wantsReplacing(e) {
			lost++
		}
	}
	var free []int
	for line := first; line < last && len(free) <= lost; line++ {
		if len(p.onLine[line]) == 0 && p.isWorthChecking(line) {
			free = append(free, line)
		}
	}
	for _, line := range free {
		if b.habits.dense && len(free) <= lost && p.values.isCode() {
			p.add(line, 0)
		}
	}
}

// keepSplitLines checks all of the next line where an op has lost a -SAME, and that line is another of the same op.
func (p *plan) keepSplitLines(b *block) {
	line := -1
	for _, e := range b.entries {
		if e.isPlaced() {
			line = e.line
		}
		if e.kind != syntax.Same || !e.removed || e.dropped || line < 0 || line+1 >= p.Output.LineAt(b.Region.End) {
			continue
		}
		if len(p.onLine[line+1]) == 0 && len(p.opOf(line)) > 0 && bytes.Equal(p.opOf(line), p.opOf(line+1)) {
			added := p.add(line+1, 0)
			added.kind = syntax.Next
			added.extendTo(p.code(line + 1))
		}
	}
}

// keepOps checks an op that is still there, where its check has followed the operands or the uses to another.
func (p *plan) keepOps(b *block) {
	free := map[string][]int{} // by op
	for line := p.Output.LineAt(b.Region.Start); line < p.Output.LineAt(b.Region.End); line++ {
		if len(p.onLine[line]) == 0 && p.isWorthChecking(line) {
			free[string(p.opOf(line))] = append(free[string(p.opOf(line))], line)
		}
	}
	for _, e := range b.entries {
		if !e.isPlaced() || e.kind == syntax.Same || e.check.Fate != align.Differs {
			continue
		}
		text := p.longestText(e.check.Directive)
		op := align.Op(text).In(text)
		lines := free[string(op)]
		if bytes.Equal(op, p.opOf(e.line)) || len(lines) == 0 {
			continue
		}
		below, _ := slices.BinarySearch(lines, e.line)
		for _, line := range lines[max(below-1, 0):min(below+1, len(lines))] {
			isBeside := bytes.Contains(op, []byte(".")) && (line == e.line-1 || line == e.line+1)
			if len(p.onLine[line]) == 0 && (isBeside || b.habits.dense && len(lines) == 1) {
				p.add(line, 0)
			}
		}
	}
}

// replaceGone checks the lines that stand where checked lines have gone.
func (p *plan) replaceGone(b *block) {
	var gone []*entry
	above := p.Output.LineAt(b.Region.Start) - 1
	for _, e := range b.entries {
		if p.wantsReplacing(e) {
			gone = append(gone, e)
		}
		if !e.isPlaced() || e.floating {
			continue
		}
		if len(gone) > 0 && e.line > above {
			p.replace(b, gone, above+1, e.line, e)
			gone = nil
		}
		above = max(above, e.line)
	}
	if len(gone) > 0 {
		p.replace(b, gone, above+1, p.Output.LineAt(b.Region.End), nil)
	}
}

// isWorthChecking reports whether a line deserves a check even if no other check needs its value.
func (p *plan) isWorthChecking(line int) bool {
	op := p.opOf(line)
	isFrame := string(op) == "module" || p.isFunctionHeader(line) || bytes.HasPrefix(p.Output.Line(line), []byte("#"))
	return p.hasInstruction(line, line+1) && !isFrame && !bytes.HasSuffix(op, []byte("constant"))
}

// wantsReplacing reports whether an entry is the lost check of an op. An alias or a constant
// is checked only for its uses, unless its function has no other check.
func (p *plan) wantsReplacing(e *entry) bool {
	if !e.removed || e.dropped || e.kind == syntax.Same || e.kind == syntax.Label || p.isAlias(e.check) && !isNext(e.kind) {
		return false
	}
	text := p.longestText(e.check.Directive)
	op := align.Op(text).In(text)
	if bytes.HasSuffix(op, []byte("constant")) && !isNext(e.kind) {
		return e.block.Label != nil && !slices.ContainsFunc(e.block.entries, func(other *entry) bool {
			return other.isPlaced() && other.kind != syntax.Label && other.kind != syntax.Same
		})
	}
	return isNext(e.kind) || len(op) > 0 || p.values.isText()
}

// replace chooses, among some lines, those to check in the place of checks that are gone.
func (p *plan) replace(b *block, gone []*entry, first, end int, below *entry) {
	var free, all []int // the ops of this function; in other text than IR, any line
	hasEnded := false
	for line := first; line < end; line++ {
		hasEnded = hasEnded || below == nil && p.values.endsFunction(line)
		if len(p.onLine[line]) > 0 {
			continue
		}
		if p.values.isText() {
			all = append(all, line)
		}
		if !hasEnded && p.isWorthChecking(line) {
			free = append(free, line)
		}
	}
	isTied := isNext(gone[0].kind) || below != nil && isNext(below.kind)
	isFirst := first == 0 && !b.habits.dense
	switch {
	case len(free) == 0, !p.values.isCode() && !isTied:
		free = p.likest(gone, all)
	case b.habits.dense && below != nil && first > 0, len(free) <= len(gone)+1 && !isFirst:
	case isNext(gone[0].kind):
		free = free[:len(gone)]
	case below != nil && isNext(below.kind):
		free = free[len(free)-len(gone):]
	default:
		free = p.likest(gone, free)
	}
	for _, line := range free {
		e := p.add(line, 0)
		if isNext(gone[len(gone)-1].kind) || gone[0].kind == syntax.DAG {
			e.kind = min(gone[len(gone)-1].kind, syntax.DAG)
		}
	}
}

// likest returns, for each check that is gone, the line that has most of its words, if any has a fair share.
func (p *plan) likest(gone []*entry, lines []int) (chosen []int) {
	for _, e := range gone {
		if p.capturesID(e.check) {
			continue
		}
		words, best, most := p.wordsOf(e.check.Directive), -1, 0
		for _, line := range lines[:min(len(lines), 20000/len(gone)/max(len(words), 1))] {
			shared, there := 0, wordsIn(p.Output.Line(line))
			for _, word := range words {
				if slices.Contains(there, word) {
					shared++
				}
			}
			if shared > most && 2*shared >= len(words) && !slices.Contains(chosen, line) {
				best, most = line, shared
			}
		}
		if best >= 0 {
			chosen = append(chosen, best)
		}
	}
	return chosen
}

func wordsIn(text []byte) (words []string) {
	for _, word := range bytes.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !align.IsWordByte(byte(r)) }) {
		words = append(words, string(word))
	}
	return words
}

// wordsOf leaves out numbers, which agree by chance.
func (p *plan) wordsOf(d *syntax.Directive) []string {
	return slices.DeleteFunc(patternWords(p.File.Text, d), func(word string) bool { return strings.Trim(word, "0123456789") == "" })
}

// patternWords returns the words of a pattern's plain text.
func patternWords(text []byte, d *syntax.Directive) (words []string) {
	var pattern syntax.Pattern
	pattern.Parse(text, d)
	for _, part := range pattern.Parts {
		if part.Kind == syntax.Text {
			words = append(words, wordsIn(part.Body.In(text))...)
		}
	}
	return words
}
