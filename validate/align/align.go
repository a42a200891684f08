// Package align finds, for all the directives of a failing block at once, the output that each
// was meant for. FileCheck stops at the first that fails, which is often not the one that is wrong.
//
// Labels are placed first, and bound the blocks. In a block that fails, each directive is fitted
// to a few likely lines token by token. The best chain of fits in order is then chosen, again and
// again, each time with the evidence of which value each capture's definition and uses have met.
package align

import (
	"context"
	"errors"
	"maps"
	"slices"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// An Alignment pairs the directives of one call with its output.
type Alignment struct {
	File   *syntax.File
	Output *Output
	Blocks []*Block // they hold each directive, in order
}

// A Block is a -LABEL and the directives up to the next. The first has no label.
// Where one fails, it takes in those that only the labels of basic blocks part from it.
type Block struct {
	Label  *Check      // the first of Checks, or nil
	Checks []*Check    // a -COUNT that fails has one for each repetition
	Region source.Span // of the output, from the label's match up to the next's
	Holds  bool        // it passes as it is, once the blocks before it do

	first, end int // its directives
	isWanted   bool
	isJoined   bool                          // of several, of which one fails
	isApart    bool                          // it holds, and uses no value from outside
	bound      map[string]*filecheck.Capture // what it then captures
	closing    source.Span
	units      []*unit
	search     *search
}

// A Check is a directive and the output that it was meant for.
type Check struct {
	*syntax.Directive
	Index    int // in File.Directives
	Fate     Fate
	Moved    bool        // its output is no longer in the order of the directives
	Match    source.Span // of the output, unless it is Gone or a -NOT
	Captures []Capture
	Pieces   []Piece // the whole pattern, unless it is Gone or in a block that holds

	swapped []int // the two pieces whose patterns have changed places, if any
}

// Fate is what became of the output that a directive describes.
type Fate uint8

// The fates.
const (
	Gone    Fate = iota
	Differs      // it is there, but the pattern does not match it, or captures the wrong text
	Holds        // also of every -NOT, which has no output of its own
)

// Placed reports whether the check has a Match.
func (c *Check) Placed() bool { return c.Fate != Gone && c.Kind != syntax.Not }

// A Capture is the output that a variable is meant to take.
type Capture struct {
	Name    string
	Numeric bool
	Span    source.Span
}

// A Piece is a token or a block of a pattern beside the output in its place. One side may be empty.
type Piece struct {
	Part     *syntax.Part // nil for output that the pattern lacks
	Pattern  source.Span  // in the check file
	Output   source.Span
	Expected []byte // the value of a use, if it has one
	Differs  bool
}

// ErrTooLong is the answer where a pattern and a line are too long to compare.
var ErrTooLong = errors.New("a pattern and a line of the output are too long to compare")

// An aligner holds what the steps of one alignment share.
type aligner struct {
	*Alignment
	ctx       context.Context
	result    *filecheck.Result
	probe     *filecheck.Probe
	fitter    fitter
	variables map[string]*variable // as the directives read so far leave them
	patterns  *syntax.File         // a copy, for its parsed regexes
	tooLong   bool
}

func newAligner(ctx context.Context, result *filecheck.Result, alignment *Alignment) *aligner {
	return &aligner{
		Alignment: alignment, ctx: ctx, result: result, probe: result.Probe(ctx), patterns: result.File.Copy(),
		fitter: fitter{fold: result.File.Options.IgnoreCase}, variables: map[string]*variable{},
	}
}

// Align aligns the check file of a result with its input. The errors are ErrTooLong and those of a filecheck.Probe.
func Align(ctx context.Context, result *filecheck.Result) (*Alignment, error) {
	return alignWithin(ctx, result, source.Span{End: len(result.File.Directives)})
}

// Around aligns only the block of one directive, and returns that too. Blocks far from it may be left without checks.
func Around(ctx context.Context, result *filecheck.Result, index int) (*Alignment, *Block, error) {
	alignment, err := alignWithin(ctx, result, source.Span{Start: index, End: index + 1})
	if err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(alignment.Blocks, func(b *Block) bool { return index < b.end })
	return alignment, alignment.Blocks[i], nil
}

// alignWithin aligns the blocks of some directives, and the block before them, which may define the aliases that they use.
func alignWithin(ctx context.Context, result *filecheck.Result, directives source.Span) (*Alignment, error) {
	a := newAligner(ctx, result, &Alignment{File: result.File, Output: newOutput(result.Input.Text)})
	a.findBlocks()
	a.joinBasicBlocks()
	var failing []*search
	a.Blocks = slices.DeleteFunc(a.Blocks, func(block *Block) bool { return block.first >= max(directives.End, 1) })
	for i, block := range a.Blocks {
		block.isWanted = i == 0 || a.Blocks[min(i+1, len(a.Blocks)-1)].end > directives.Start
		holds := a.tryAsItIs(block)
		for name := range block.bound {
			delete(a.variables, name)
		}
		if !holds && block.isWanted {
			block.units = a.unitsOf(block)
			block.search = a.newSearch(block.units, block.Region)
			failing = append(failing, block.search)
		}
	}
	a.place(failing)
	err := a.probe.Err()
	a.probe = result.Probe(ctx)
	for _, block := range a.Blocks {
		a.settle(block)
	}
	if a.tooLong {
		err = ErrTooLong
	}
	err = errors.Join(err, a.probe.Err(), ctx.Err())
	if err != nil {
		return nil, err
	}
	return a.Alignment, nil
}

func (a *aligner) origin(index int) filecheck.Origin {
	return filecheck.Origin{Directive: &a.File.Directives[index], Index: index}
}

// tryAsItIs runs a block as FileCheck would. If it holds, its checks and its captures are those of that run.
func (a *aligner) tryAsItIs(block *Block) bool {
	first, region := block.first, source.Span{Start: block.Region.Start, End: block.closing.End}
	if block.isJoined {
		return false
	}
	if block.isApart {
		maps.Copy(a.probe.Values, block.bound)
		return true
	}
	var checks []*Check
	if block.Label != nil {
		if block.Label.Fate != Holds {
			return false
		}
		first, region.Start, checks = first+1, block.Label.Match.End, append(checks, block.Label)
	}
	closerDiffers := block.end < len(a.File.Directives) && a.probe.Find(a.origin(block.end), block.closing).Outcome.Failed()
	steps, _ := a.probe.Block(first, block.end, region)
	if slices.ContainsFunc(steps, func(step filecheck.Step) bool {
		return step.Outcome.Failed() && (step.Index != block.end || !closerDiffers)
	}) {
		return false
	}
	all := make([]Check, block.end-first)
	for i := range all {
		all[i] = Check{Directive: &a.File.Directives[first+i], Index: first + i, Fate: Holds}
		checks = append(checks, &all[i])
	}
	block.isApart, block.bound = true, map[string]*filecheck.Capture{}
	for i := range steps {
		step := &steps[i]
		isOutside := func(use filecheck.Use) bool { return use.From == nil || use.From.Index < first }
		block.isApart = block.isApart && !slices.ContainsFunc(step.Uses, isOutside)
		if step.Index < 0 || step.Index == block.end || step.Outcome != filecheck.Matched {
			continue
		}
		check := &all[step.Index-first]
		a.adopt(check, step)
		if len(step.Earlier) > 0 {
			check.Match.Start = step.Earlier[0].Start
		}
		for _, capture := range step.Captures {
			block.bound[capture.Name] = capture
		}
	}
	block.Checks, block.Holds = checks, true
	return true
}

// adopt takes a real match for a check's own.
func (a *aligner) adopt(check *Check, step *filecheck.Step) {
	check.Fate, check.Match, check.Captures = Holds, step.Match, nil
	for _, capture := range step.Captures {
		check.Captures = append(check.Captures, Capture{capture.Name, capture.Numeric(), capture.Matched})
	}
	a.probe.Bind(step)
}
