package repair

import (
	"bytes"
	"slices"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// moveFunctions plans to move, just as they are, the checks of each function that is now printed
// in another order. It reports whether there is any. All else waits for the next round.
func (p *plan) moveFunctions() bool {
	probe := p.call.result.Probe(p.ctx)
	var moved [][]*entry
	for _, b := range p.failing() {
		var function []*entry
		for _, e := range slices.Backward(b.entries) {
			function = append(function, e)
			if p.isLost(e) && p.findElsewhere(probe, e) {
				slices.Reverse(function)
				moved = append(moved, function)
			}
			if e.kind == syntax.Label && !p.IsBasicBlock(e.check) {
				function = nil
			}
		}
	}
	slices.SortFunc(moved, func(x, y []*entry) int { return x[0].line - y[0].line })
	p.early = script{}
	for _, function := range moved {
		next := slices.IndexFunc(p.blocks, func(b *block) bool { return b.Label != nil && b.Region.Start > function[0].match.Start })
		anchor, part := &p.File.Directives[len(p.File.Directives)-1], after
		if next >= 0 {
			anchor, part = p.blocks[next].Label.Directive, before
		}
		for _, e := range slices.CompactFunc(function, func(x, y *entry) bool { return x.check.Index == y.check.Index }) {
			p.early.at(e.check.Directive).isRewritten = true
			wish := p.early.at(anchor)
			wish.parts[part] = append(wish.parts[part], lineOfDirective(p.File.Text, e.check.Directive))
		}
	}
	return len(moved) > 0
}

// findElsewhere places a label on the first line that opens a function, has its text and has no other label.
func (p *plan) findElsewhere(probe *filecheck.Probe, label *entry) bool {
	rest := source.Span{End: len(p.Output.Text)}
	for {
		step := probe.Find(filecheck.Origin{Directive: label.check.Directive, Index: label.check.Index}, rest)
		if step.Outcome.Failed() || step.Match.Len() == 0 {
			return false
		}
		if p.mayLabel(label, step.Match) {
			label.line, label.match = p.Output.LineAt(step.Match.Start), step.Match
			return true
		}
		rest.Start = step.Match.End
	}
}

// mayLabel reports whether a match is on a line that opens a function and has no other label.
func (p *plan) mayLabel(label *entry, match source.Span) bool {
	line := p.Output.LineAt(match.Start)
	text := p.code(line).In(p.Output.Text)
	opens := bytes.HasSuffix(text, []byte("{")) || p.values.isText() && match.Start-p.content(line).Start <= 1 || bytes.HasPrefix(text, []byte("name:"))
	return opens && !slices.ContainsFunc(p.onLine[line], func(e *entry) bool { return e != label && e.kind == syntax.Label })
}
