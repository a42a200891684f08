package filecheck

import (
	"context"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// Apart runs the blocks of a file one at a time, each where its caller says, on an input in which
// some labels may be missing. Variables carry over from block to block as they do in a whole run.
type Apart struct {
	Input *Input // spans count in its Text
	m     *matcher
	whole *syntax.File
}

// NewApart takes a file that is Valid.
func NewApart(ctx context.Context, file *syntax.File, input []byte) *Apart {
	a := &Apart{Input: newInput(input, file.Options.StrictWhitespace), m: newMatcher(ctx, file), whole: file}
	a.m.input.Bytes, a.m.stopAtFailure = a.Input.Text, true
	a.m.define()
	return a
}

// Label searches a region for the -LABEL at an index of the file's Directives.
func (a *Apart) Label(index int, region source.Span) (match source.Span, found bool) {
	a.m.file = a.whole
	step := a.m.find(a.m.origin(index), region)
	return step.Match, step.Outcome == Matched
}

// Holds runs the directives from first up to end, none of them a -LABEL, as if the input ended with the region.
func (a *Apart) Holds(first, end int, region source.Span) bool {
	cut := *a.whole
	cut.Directives = cut.Directives[:end]
	a.m.file, a.m.steps, a.m.step = &cut, a.m.steps[:0], Step{}
	if first > 0 && cut.Options.EnableVarScope {
		a.m.scope++
	}
	_, held := a.m.block(first, end, region)
	return held && a.m.err == nil
}

// Err is the context's error or a *CostError, after which nothing is found and nothing holds.
func (a *Apart) Err() error { return a.m.err }
