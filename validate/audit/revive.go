package audit

import (
	"fmt"
	"slices"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// misspellings returns the lookalikes with a flaw that are meant as directives.
// Those with the same mistake are one group, as one was copied from another.
func (p *pass) misspellings(flaw flaw) [][]*lookalike {
	meant := p.flawed(flaw, func(l *lookalike) bool { return l.meant })
	return groupBy(meant, func(l *lookalike) string {
		if stem, suffix := cutSuffix(l.word); suffix == l.suffix {
			return stem
		}
		return l.word
	})
}

func (p *pass) flawed(flaw flaw, accept func(*lookalike) bool) (some []*lookalike) {
	all := p.lookalikes()
	for i := range all {
		if all[i].flaw == flaw && accept(&all[i]) {
			some = append(some, &all[i])
		}
	}
	return some
}

// revive returns the fix that makes lookalikes the directives that were meant.
func (p *pass) revive(lines ...*lookalike) *Fix {
	// Under a FIXME, a spoilt word may be how the line was turned off.
	fix := &Fix{Certain: lines[0].flaw == wellSpelt || !p.excused(lines[0].head)}
	for _, l := range lines {
		fix.Edits = append(fix.Edits, source.Edit{Span: l.head, Text: l.prefix + l.suffix + ":"})
		fix.Certain = fix.Certain && l.sure && !p.mayBeProse(l) && p.acceptable(l)
		if l.word == "Check" && isTerse(l.rest.In(p.Text)) { // it could be a heading
			fix.Certain = false
		}
	}
	fix.Title = "write " + fix.Edits[0].Text
	return fix
}

// acceptable reports whether FileCheck would take a lookalike for a valid directive once it is revived.
func (p *pass) acceptable(l *lookalike) bool {
	if countsFromMatch(kindNamed(strings.Trim(strings.TrimSuffix(l.suffix, literal), "-"))) && !p.anchored(l.prefix, l.head.Start) {
		return false
	}
	return !hasBlock(l.rest.In(p.Text)) || syntax.Parse([]byte("CHECK: first\nCHECK"+l.suffix+": "+p.text(l.rest)), &syntax.Options{}).Valid()
}

// reportLines reports lookalikes as one finding, at the first.
func (p *pass) reportLines(lines []*lookalike, message string, fix *Fix) {
	var heads []source.Span
	for _, l := range lines {
		heads = append(heads, l.head)
	}
	p.reportSpans(heads, message, fix)
}

// ignored ends a message about some lines.
func ignored(lines int) string {
	if lines == 1 {
		return ", so FileCheck ignores this line"
	}
	return fmt.Sprintf(", so FileCheck ignores %d lines", lines)
}

// deadAbove reports whether a misspelt directive above a live one, in the text that its call reads, defines a capture,
// or for the name "", exists. It is then the cause of what is amiss at the offset, and has its own finding.
func (p *pass) deadAbove(offset int, name string) bool {
	if p.deadDefinitions == nil {
		p.deadDefinitions = map[string][]int{}
		var pattern syntax.Pattern
		for _, l := range p.lookalikes() {
			if !l.meant {
				continue
			}
			p.deadDefinitions[""] = append(p.deadDefinitions[""], l.head.Start)
			pattern.Parse(p.Text, &syntax.Directive{Pattern: l.rest})
			for _, part := range pattern.Parts {
				if part.Defines() {
					p.deadDefinitions[p.text(part.Name)] = append(p.deadDefinitions[p.text(part.Name)], l.head.Start)
				}
			}
		}
	}
	places := p.deadDefinitions[name]
	above, _ := slices.BinarySearch(places, offset)
	live := &p.Directives[max(p.directiveAfter(offset+1)-1, 0)]
	return above > 0 && p.Scope(&p.Calls[p.Readers(live)[0]]).Holds(places[above-1])
}
