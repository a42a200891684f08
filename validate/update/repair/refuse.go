package repair

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// refuseStrangeWords refuses, before any alignment, an output that has few of the words that the checks ask for.
func refuseStrangeWords(c *call) *Refusal {
	const sample, least = 64, 8 // directives and words
	file, output := c.result.File, bytes.ToLower(c.result.Input.Text)
	wanted, found, isThere := 0, 0, map[string]bool{}
	for i := 0; i < len(file.Directives); i += len(file.Directives)/sample + 1 {
		for _, word := range patternWords(file.Text, &file.Directives[i]) {
			if len(word) < 3 || file.Directives[i].Kind == syntax.Not {
				continue
			}
			_, known := isThere[word]
			if !known {
				isThere[word] = bytes.Contains(output, []byte(strings.ToLower(word)))
			}
			wanted++
			if isThere[word] {
				found++
			}
		}
	}
	if wanted < least || 4*found >= wanted {
		return nil
	}
	return &Refusal{Unlike, 0, fmt.Sprintf("the output of the RUN line at line %d is nothing like what the checks describe", c.Call.Line)}
}

// refuse looks for signs that the tool is at fault, and not the checks. With force it plans for them instead.
func (p *plan) refuse(force bool) *Refusal {
	for _, find := range []func(bool) *Refusal{p.lostLabel, p.forbiddenText, p.idlePass, p.unlike} {
		refusal := find(force)
		if refusal != nil {
			return refusal
		}
	}
	return nil
}

func (p *plan) refusal(reason Reason, check *align.Check, format string, args ...any) *Refusal {
	return &Refusal{reason, lineOf(p.File.Text, check.Prefix.Start), fmt.Sprintf(format, args...)}
}

func (p *plan) patternOf(check *align.Check) string { return string(check.Pattern.In(p.File.Text)) }

func (p *plan) unlike(bool) *Refusal {
	found, all := 0, 0
	for _, b := range p.blocks {
		for _, e := range b.entries {
			if e.kind != syntax.Not && !e.dropped {
				all++
			}
			if e.isPlaced() {
				found++
			}
		}
	}
	if 3*found >= all {
		return nil
	}
	return &Refusal{Unlike, 0, fmt.Sprintf("the output of the RUN line at line %d has a line for only %d of its %d checks", p.call.Call.Line, found, all)}
}

// lostLabel finds a function that is gone. With force, its checks go too.
func (p *plan) lostLabel(force bool) *Refusal {
	for _, b := range p.failing() {
		isLost := false
		for _, e := range b.entries {
			if e.kind == syntax.Label {
				isLost = p.isLost(e)
			}
			if isLost && !force {
				return p.functionGone(e)
			}
			if isLost {
				p.drop(e)
			}
		}
	}
	return nil
}

func (p *plan) functionGone(label *entry) *Refusal {
	refusal := p.refusal(FunctionGone, label.check, "the output no longer has %q", p.patternOf(label.check))
	for _, r := range p.renamings() {
		if r.label == label {
			refusal.Message += "; the function seems to be named " + r.to + " now"
		}
	}
	return refusal
}

// isLost reports whether an entry is the label of a function that is not in its place. That of a basic block is a check like any other.
func (p *plan) isLost(e *entry) bool {
	return e.kind == syntax.Label && e.check != e.block.Label && !p.IsBasicBlock(e.check)
}

// drop removes a check that force has overruled.
func (p *plan) drop(e *entry) {
	p.onLine[e.line] = slices.DeleteFunc(p.onLine[e.line], func(other *entry) bool { return other == e })
	e.removed, e.dropped = true, true
}

// forbiddenText runs each -NOT between the checks that stood around it. It does so before any
// check is added or lengthened, since one that matched the forbidden text would hide it.
func (p *plan) forbiddenText(force bool) *Refusal {
	probe := p.call.result.Probe(p.ctx)
	for _, b := range p.blocks {
		start := b.Region.Start
		for i, e := range b.entries {
			p.bindCaptures(probe, e.check)
			if e.isPlaced() && !e.floating {
				start = max(start, e.match.End)
			}
			if b.Holds || e.kind != syntax.Not || e.removed {
				continue
			}
			origin := filecheck.Origin{Directive: e.check.Directive, Index: e.check.Index}
			lines := p.unexcused(probe, origin, source.Span{Start: start, End: max(start, b.nextStart(i))})
			if len(lines) > 0 && !force {
				return p.refusal(NotMatches, e.check, "output line %d has %q, which this forbids", lines[0]+1, p.patternOf(e.check))
			}
			if len(lines) == 0 {
				continue
			}
			p.drop(e)
			if len(p.onLine[lines[0]]) == 0 { // a check of the line pins the change
				p.add(lines[0], 0)
			}
		}
		for i := 0; !b.Holds && i < len(p.File.ImplicitNots); i++ {
			origin := filecheck.Origin{Directive: &p.File.ImplicitNots[i].Directive, Index: -1, Implicit: i + 1}
			for _, line := range p.unexcused(probe, origin, b.Region) {
				if !force {
					return &Refusal{NotMatches, 0, fmt.Sprintf("output line %d has %q, which --implicit-check-not forbids", line+1, p.File.Options.ImplicitNots[i].Value)}
				}
				if len(p.onLine[line]) == 0 {
					p.add(line, 0)
				}
			}
		}
	}
	return nil
}

// bindCaptures gives a probe what a check is meant to capture. Only a match can give a number its value.
func (p *plan) bindCaptures(probe *filecheck.Probe, check *align.Check) {
	hasNumber := false
	for _, capture := range check.Captures {
		probe.Values[capture.Name] = &filecheck.Capture{Value: capture.Span.In(p.Output.Text)}
		hasNumber = hasNumber || capture.Numeric
	}
	if !hasNumber {
		return
	}
	if check.Fate == align.Holds {
		probe.Bind(probe.Find(filecheck.Origin{Directive: check.Directive, Index: check.Index}, check.Match))
		return
	}
	alone := *check.Directive
	alone.Kind = syntax.Plain
	for _, piece := range check.Pieces {
		if piece.Part != nil && piece.Part.Kind == syntax.Numeric && piece.Part.Defines() {
			probe.Bind(probe.Try(alone, string(piece.Part.Span.In(p.File.Text)), piece.Output))
		}
	}
}

// nextStart returns where the range of the -NOT that is a block's i-th entry ends.
func (b *block) nextStart(i int) int {
	for j := i; j < len(b.entries); j++ {
		if b.entries[j].isPlaced() && !b.entries[j].floating {
			group := slices.DeleteFunc(slices.Clone(b.entries[j:j+groupLength(b.entries[j:])]), func(e *entry) bool { return e.floating })
			start, _ := extentOf(group)
			return start
		}
	}
	return b.Region.End
}

// unexcused returns the lines of a region with forbidden text that no check already asks for.
func (p *plan) unexcused(probe *filecheck.Probe, origin filecheck.Origin, region source.Span) (lines []int) {
	for region.Len() > 0 {
		step := probe.Find(origin, region)
		if step.Outcome != filecheck.Forbidden {
			break
		}
		line := p.Output.LineAt(step.Match.Start)
		asksFor := func(e *entry) bool {
			isNew := func(piece align.Piece) bool { return piece.Differs && overlap(piece.Output, step.Match) }
			return e.check != nil && overlap(e.match, step.Match) && (e.check.Fate == align.Holds || !slices.ContainsFunc(e.check.Pieces, isNew))
		}
		if !slices.ContainsFunc(p.onLine[line], asksFor) {
			lines = append(lines, line)
		}
		region.Start = max(step.Match.End, step.Match.Start+1)
	}
	return lines
}
