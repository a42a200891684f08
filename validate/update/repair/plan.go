package repair

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
	"litscope/validate/compose"
)

// A plan is what one call needs done to its directives.
type plan struct {
	*align.Alignment
	ctx    context.Context
	call   *call
	style  *compose.Style
	values *values
	blocks []*block

	onLine      map[int][]*entry // those that check each line of the output
	holders     map[valueID][]*entry
	wholeInFile func() (whole, all int)
	moves       script           // of whole functions
	mentioned   map[valueID]bool // by new text
	old         map[string]bool  // the shapes of the last passing output's lines, if it is known
}

// A block is the checks from one label to the next.
type block struct {
	*align.Block
	entries []*entry // the directives as they stand; once ordered, as they will
	added   []*entry
	habits  habits
	runs    []source.Span // the lines, first and last, that a run of -NEXT ties together

	names   *compose.Names
	revived []string // the names of captures that were gone, and have been given to other values
	mirrors *bool    // see mirrorsIndent
}

// An entry is a check of the repaired file, or what is left of one that goes from its place.
type entry struct {
	check *align.Check // nil for a new one
	block *block
	kind  syntax.Kind
	line  int         // of the output
	match source.Span // the output that it is to check

	removed       bool
	floating      bool      // it is new or has moved, and is put where its output is
	segments      []segment // nil if its pattern stays as it is
	dropped       bool      // removed by force
	unplaced      bool      // it is what is left of a floating one that has been put elsewhere
	wanted        map[valueID]request
	before, after string // anchors
	depth         int    // how many new checks lead from it to an old one

	pattern string // once written
	written bool
}

func (e *entry) isPlaced() bool { return !e.removed && e.kind != syntax.Not }

func newPlan(ctx context.Context, c *call, style *compose.Style, force bool) (*plan, *Refusal) {
	refusal := refuseStrangeWords(c)
	if refusal != nil {
		return nil, refusal
	}
	alignment, err := align.Align(ctx, c.result)
	if err != nil {
		return nil, &Refusal{Unsolved, 0, err.Error()}
	}
	p := &plan{
		Alignment: alignment, ctx: ctx, call: c, style: style, values: newValues(alignment, c.Call.Input),
		onLine: map[int][]*entry{}, holders: map[valueID][]*entry{}, mentioned: map[valueID]bool{}, old: shapesOf(c.Previous),
	}
	for _, aligned := range alignment.Blocks {
		p.blocks = append(p.blocks, p.newBlock(aligned))
	}
	p.wholeInFile = sync.OnceValues(func() (whole, all int) {
		for _, b := range p.blocks {
			more, of := p.countWhole(b)
			whole, all = whole+more, all+of
		}
		return whole, all
	})
	for _, b := range p.failing() {
		b.habits, b.runs = p.habitsOf(b), b.findRuns()
	}
	if p.moveFunctions() {
		return p, nil
	}
	refusal = p.refuse(force)
	if refusal != nil {
		return nil, refusal
	}
	for _, b := range p.failing() {
		p.reword(b)
		p.freeConstants(b)
		p.fillRuns(b)
		p.replaceGone(b)
		p.keepOps(b)
		p.keepDense(b)
	}
	p.supplyValues()
	for _, b := range p.blocks {
		if !b.Holds || len(b.added) > 0 {
			p.order(b)
		}
	}
	p.pinAll()
	newWriter(p).writeAll()
	return p, nil
}

func (p *plan) failing() []*block {
	return slices.DeleteFunc(slices.Clone(p.blocks), func(b *block) bool { return b.Holds })
}

func (p *plan) newBlock(aligned *align.Block) *block {
	b := &block{Block: aligned}
	entries := make([]entry, len(aligned.Checks))
	for i, check := range aligned.Checks {
		e := &entries[i]
		*e = entry{check: check, block: b, kind: check.Kind, match: check.Match, removed: check.Fate == align.Gone, floating: check.Moved}
		b.entries = append(b.entries, e)
		if e.isPlaced() {
			e.line = p.Output.LineAt(e.match.Start)
			for line := e.line; line == e.line || line < len(p.Output.Lines) && p.Output.Lines[line].Start < e.match.End; line++ {
				p.onLine[line] = append(p.onLine[line], e)
			}
		}
	}
	return b
}

func isNext(kind syntax.Kind) bool { return kind == syntax.Next || kind == syntax.Empty }

// findRuns finds the lines from the first check of each run of -NEXT that stays in order to the last.
func (b *block) findRuns() (runs []source.Span) {
	run, members := source.Span{}, 0
	for i, e := range b.entries {
		inGroup := e.kind == syntax.DAG && i > 0 && b.entries[i-1].kind == syntax.DAG
		if !isNext(e.kind) && e.kind != syntax.Same && e.kind != syntax.Not && !inGroup {
			members = 0
		}
		if !e.isPlaced() || e.floating {
			continue
		}
		if members == 0 || !isNext(e.kind) {
			run.End, members = max(run.End, e.line), members+1
			continue
		}
		run = source.Span{Start: run.End, End: e.line}
		runs = append(runs, run)
	}
	return runs
}

// isTied reports whether a run of -NEXT ties a line to the one above it.
func (b *block) isTied(line int) bool {
	i, _ := slices.BinarySearchFunc(b.runs, line, func(run source.Span, line int) int { return run.End - line })
	return i < len(b.runs) && b.runs[i].Start < line
}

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
		} else if e.removed && !e.dropped {
			lost++
		}
	}
	var free []int
	for line := first; line < last && len(free) <= lost; line++ {
		if len(p.onLine[line]) == 0 && p.hasInstruction(line, line+1) && !p.old[shapeOf(p.Output.Line(line))] {
			free = append(free, line)
		}
	}
	for _, line := range free {
		if b.habits.dense && len(free) <= lost {
			p.add(line, 0)
		}
	}
}

// keepOps checks an op that has been split in two, where its check has followed the operands to the other half.
func (p *plan) keepOps(b *block) {
	for _, e := range b.entries {
		if !e.isPlaced() || e.kind == syntax.Same || e.check.Fate != align.Differs {
			continue
		}
		text := p.longestText(e.check.Directive)
		op := align.Op(text).In(text)
		for _, line := range []int{e.line - 1, e.line + 1} {
			isFree := 0 <= line && line < len(p.Output.Lines) && contains(b.Region, p.Output.Lines[line]) && len(p.onLine[line]) == 0
			if isFree && bytes.Contains(op, []byte(".")) && bytes.Equal(op, p.opOf(line)) && !bytes.Equal(op, p.opOf(e.line)) {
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
		if e.removed && !e.dropped && e.kind != syntax.Same && e.kind != syntax.Label {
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

// replace chooses, among some lines, those to check in the place of checks that are gone.
func (p *plan) replace(b *block, gone []*entry, first, end int, below *entry) {
	var free, all []int // the first are the ops of this function
	hasEnded := false
	for line := first; line < end; line++ {
		text := bytes.TrimSpace(p.Output.Line(line))
		hasEnded = hasEnded || below == nil && p.values.endsFunction(line)
		if len(p.onLine[line]) > 0 || p.old[shapeOf(text)] {
			continue
		}
		if !hasEnded || p.values.isText() {
			all = append(all, line)
		}
		if !hasEnded && p.values.isInstruction(text) {
			free = append(free, line)
		}
	}
	isFirst := first == 0 && !b.habits.dense
	switch {
	case len(free) == 0:
		free = p.likest(gone, all)
	case p.old != nil && len(free) <= 4*len(gone), b.habits.dense && below != nil && first > 0, len(free) <= len(gone)+1 && !isFirst:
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

// freeConstants makes -DAG of a run of constants that have only changed places. Since that would
// accept the old order too, it does so only where other edits pin the block's change.
func (p *plan) freeConstants(b *block) {
	if !slices.ContainsFunc(b.entries, p.isPinned) {
		return
	}
	isConstant := func(e *entry) bool {
		return e.isPlaced() && e.kind == syntax.Plain && !b.isTied(e.line) && !b.isTied(e.line+1) && bytes.HasSuffix(p.opOf(e.line), []byte("constant"))
	}
	for first, end := 0, 0; first < len(b.entries); first = max(end, first+1) {
		top, bottom := len(p.Output.Lines), 0
		for end = first; end < len(b.entries) && isConstant(b.entries[end]); end++ {
			top, bottom = min(top, b.entries[end].line), max(bottom, b.entries[end].line)
		}
		run := b.entries[first:end]
		stays := slices.ContainsFunc(run, func(e *entry) bool { return !e.floating })
		moves := slices.ContainsFunc(run, func(e *entry) bool { return e.floating })
		if !stays || !moves || end < len(b.entries) && b.entries[end].kind == syntax.Same {
			continue
		}
		checked := 0
		for line := top; line <= bottom; line++ {
			checked += len(p.onLine[line])
		}
		for _, e := range run {
			if checked == len(run) {
				e.kind, e.floating = syntax.DAG, false
			}
		}
	}
}

func (p *plan) opOf(line int) []byte {
	text := p.Output.Line(line)
	return align.Op(text).In(text)
}
