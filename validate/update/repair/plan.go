package repair

import (
	"context"
	"slices"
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
	early       script           // moves or renames whole functions, before all else
	mentioned   map[valueID]bool // by new text
}

// A block is the checks from one label to the next.
type block struct {
	*align.Block
	entries []*entry // the directives as they stand; once ordered, as they will
	added   []*entry
	habits  habits
	runs    []source.Span // the lines, first and last, that a run of -NEXT ties together

	names   *compose.Names
	adopted []string // the names of captures that were gone, and have been given to other values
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
	flaw    string // why that pattern must not be saved, if it must not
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
		onLine: map[int][]*entry{}, holders: map[valueID][]*entry{}, mentioned: map[valueID]bool{},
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
	if force && p.followRenamings() {
		return p, nil
	}
	refusal = p.refuse(force)
	if refusal != nil {
		return nil, refusal
	}
	for _, b := range p.failing() {
		p.reword(b)
		p.keepSplitLines(b)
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
	return p, p.flawed()
}

func (p *plan) failing() []*block {
	return slices.DeleteFunc(slices.Clone(p.blocks), func(b *block) bool { return b.Holds })
}

func (p *plan) newBlock(aligned *align.Block) *block {
	b := &block{Block: aligned}
	entries := make([]entry, len(aligned.Checks))
	for i, check := range aligned.Checks {
		if p.isStray(check) {
			*check = align.Check{Directive: check.Directive, Index: check.Index, Fate: align.Gone}
		}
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

func (p *plan) opOf(line int) []byte {
	text := p.Output.Line(line)
	return align.Op(text).In(text)
}
