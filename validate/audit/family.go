package audit

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"litscope/corpus"
	"litscope/corpus/harness"
	"litscope/internal/source"
)

// A family is the lookalikes under one prefix that no call names, or may name.
type family struct {
	prefix string
	lines  []*lookalike
}

// families returns those whose lines are directives beyond doubt, in order of their first lines.
func (p *pass) families() []family {
	if p.unread != nil || p.role.Data {
		return p.unread
	}
	p.unread = []family{}
	written := p.flawed(unnamed, func(l *lookalike) bool {
		rest := l.rest.In(p.Text)
		lacksColon := strings.HasPrefix(l.prefix, "CHECK-") && l.head.End < l.rest.Start && (hasValue(rest) || p.besideCheck(l.head) && !readsAsProse(rest, true))
		return (l.end == colon || lacksColon) && (l.rest.Len() > 0 || l.suffix == "-EMPTY") && (l.suffix != "" || !p.commentedOut(l)) && !p.MayRead(l.prefix)
	})
	kin := map[string]bool{}
	for _, prefix := range p.prefixes() {
		kin[clan(prefix)] = true
	}
	for _, lines := range groupBy(written, func(l *lookalike) string { return l.prefix }) {
		if slices.ContainsFunc(lines, func(l *lookalike) bool { return p.isUnnamedDirective(l, kin[clan(l.prefix)]) }) {
			p.unread = append(p.unread, family{lines[0].prefix, lines})
		}
	}
	p.adoptSlips()
	return p.unread
}

// isUnnamedDirective tells a line under a prefix of its own from a remark or a legend.
// It is akin if a prefix in force opens with the same letters.
func (p *pass) isUnnamedDirective(l *lookalike, akin bool) bool {
	rest := l.rest.In(p.Text)
	switch {
	case string(rest) == "{{.*}}" || bytes.HasPrefix(rest, []byte("expected-")): // a script's list of unused prefixes; "PR123: expected-error"
		return false
	case defaced(l.prefix, "RUN"): // a command that is crossed out
		return false
	case l.suffix != "" || clan(l.prefix) == "CHECK":
		return true
	case !inCapitals(l.prefix): // compiletest's revisions are often in small letters
		return p.Harness == harness.Compiletest && !disabled(l.word, l.prefix, nil) && l.prefix == strings.ToLower(l.prefix) && p.besideCheck(l.head) && (hasBlock(rest) || !readsAsProse(rest, true))
	case hasBlock(rest):
		return true
	case isHeading(l.prefix):
		return false
	case akin || l.prefix[0] == 'C' && levenshtein.ComputeDistance(clan(l.prefix), "CHECK") <= 2:
		return !readsAsProse(rest, false) || p.besideCheck(l.head) || p.isInUncheckedSection(l.head)
	case !isLetter(l.prefix[0]) || !p.isRead() || p.PlaceOfLine(p.lineAt(l.head.Start)) == corpus.InInput:
		return false
	}
	if p.isInUncheckedSection(l.head) || p.missesDirectives("") || quotesDiagnostic(rest) {
		return true
	}
	isLabel := len(l.prefix) <= len("S1") || l.prefix[0] == 'X' // of a statement in a remark, or crossed out
	return !readsAsProse(rest, true) && (p.besideCheck(l.head) || looksLikeIR(rest) || !isLabel && p.readsAsOutput(rest))
}

// besideCheck is besideDirective as if the test's slips were fixed.
func (p *pass) besideCheck(span source.Span) bool {
	at, _ := slices.BinarySearchFunc(p.dead, span.Start, func(l lookalike, start int) int { return l.head.Start - start })
	isNeighbour := func(i int) bool {
		return 0 <= i && i < len(p.dead) && p.dead[i].meant && p.lineOf(p.dead[i].head.Start)-p.lineOf(span.Start) == i-at
	}
	return p.besideDirective(span) || isNeighbour(at-1) || isNeighbour(at+1)
}

// isHeading reports whether a word in capitals is one that opens remarks, or names a report or a clause of a standard.
func isHeading(word string) bool {
	const headings = " SEE REF CASE TEST EXAMPLE INPUT OUTPUT BEFORE AFTER ISSUE REASON STEP GOAL CAUTION ATTENTION INFO EDIT UPDATE LICENSE DEBUG SAFETY DR CWG CVE RFC ID "
	return corpus.IsProseTag(clan(word)) || strings.Contains(headings, " "+clan(word)+" ")
}

// isInUncheckedSection reports whether a span lies in a case that is left with no directive and no expected diagnostic.
func (p *pass) isInUncheckedSection(span source.Span) bool {
	section := &p.Sections[p.SectionAt(span.Start)]
	if section.Part != "" || len(p.Sections) == 1 && (len(p.Directives) > 0 || !p.role.Runs) {
		return false
	}
	next := p.directiveAfter(section.Start)
	unchecked := next == len(p.Directives) || !section.Holds(p.Directives[next].Prefix.Start)
	const reach = 1 << 14
	return unchecked && section.Len() < reach && !bytes.Contains(section.In(p.Text), []byte("expected-"))
}

// adoptSlips adds to each family the lines that would be slips if its prefix were named.
func (p *pass) adoptSlips() {
	numbers, members := map[string]int{}, map[*lookalike]bool{}
	for i, f := range p.unread {
		numbers[f.prefix] = i
		for _, l := range f.lines {
			members[l] = true
		}
	}
	speller := speller{prefixes: withPrefixes(slices.Collect(maps.Keys(numbers)), "CHECK")}
	for _, l := range p.flawed(unnamed, func(l *lookalike) bool { return !members[l] }) {
		slip := *l
		speller.judge(p.Text, &slip)
		i, known := numbers[slip.prefix]
		if !slip.mayBeDirective() || p.MayRead(slip.prefix) || p.mayBeProse(&slip) || !p.meansDirective(&slip, false) {
			continue
		}
		if !known && (slip.suffix != "" || looksLikeCode(slip.rest.In(p.Text))) {
			i, known = len(p.unread), true
			numbers[slip.prefix], p.unread = i, append(p.unread, family{prefix: slip.prefix})
		}
		if known {
			p.unread[i].lines = append(p.unread[i].lines, l)
		}
	}
}

// inCapitals allows for a small letter here and there, as in VFPv4.
func inCapitals(word string) bool {
	for i := range len(word) {
		if word[i] >= 'a' && (i == 0 || word[i-1] >= 'a') {
			return false
		}
	}
	return true
}

// clan returns the letters that open a prefix, which its siblings share.
func clan(prefix string) string {
	if end := strings.IndexAny(prefix, "-_0123456789"); end > 0 {
		return prefix[:end]
	}
	return prefix
}
