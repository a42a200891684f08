package audit

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"litscope/corpus"
	"litscope/corpus/harness"
	"litscope/internal/source"
)

// A lookalike is a line that nothing reads, and whose first word might be meant as a directive.
type lookalike struct {
	head      source.Span // the word, and its colon or whatever stands for that
	rest      source.Span // the would-be pattern
	wordEnd   int
	word      string
	end       ending
	strayMark bool // something other than a semicolon stands in the colon's place

	meaning
	meant bool // it is a misspelt directive, and neither prose nor under a prefix of its own
}

// An ending is what follows a lookalike's word.
type ending uint8

const (
	noColon ending = iota
	colon
	blankAndColon
)

// lookalikes returns those of a test, in order.
func (p *pass) lookalikes() []lookalike {
	if p.dead != nil {
		return p.dead
	}
	p.dead = []lookalike{}
	if !p.role.Runs && len(p.Calls) == 0 && (p.role.SetAside() || !bytes.Contains(p.Text, []byte("CHECK"))) {
		return p.dead
	}
	prefixes := slices.DeleteFunc(slices.Clone(p.prefixes()), isUnknownPrefix)
	if p.MayRead("CHECK") {
		prefixes = withPrefixes(prefixes, "CHECK")
	}
	p.findLookalikes(prefixes)
	adopted := p.noteDoubtful()
	if p.hasUnknownHarness() {
		adopted = append(adopted, "CHECK")
	}
	if len(adopted) > 0 {
		p.findLookalikes(withPrefixes(prefixes, adopted...))
	}
	p.spareOwnPrefixes()
	p.findMeant()
	return p.dead
}

// hasUnknownHarness reports whether a test has CHECK lines that something unknown, such as a build rule, must be reading.
func (p *pass) hasUnknownHarness() bool {
	if p.role.Runs || len(p.Calls) > 0 || !strings.Contains(strings.ToLower(p.Path), "test") {
		return false
	}
	isCheck := func(l lookalike) bool { return l.prefix == "CHECK" && l.end == colon && l.rest.Len() > 0 }
	return slices.ContainsFunc(p.dead, isCheck) && !p.isOrphan()
}

// isUnknownPrefix reports whether a substitution or a variable is a part of a prefix.
func isUnknownPrefix(prefix string) bool { return strings.ContainsAny(prefix, "%$`") }

func withPrefixes(sorted []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(sorted, more))))
}

// findLookalikes compares the unread lines with the directives of some prefixes.
func (p *pass) findLookalikes(prefixes []string) {
	p.dead = p.dead[:0]
	speller, parts := speller{prefixes: prefixes}, map[string]bool{}
	for i := range p.Calls {
		if call := &p.Calls[i]; p.Reads(call) {
			parts[p.partReadBy(call)] = true
		}
	}
	everywhere := len(parts) == 0 || parts[""]
	consider := func(line source.Span) {
		l, found := p.readHead(line)
		if !found || !speller.mayConcern(p.Text, &l) {
			return
		}
		speller.judge(p.Text, &l)
		if l.flaw != innocent && (everywhere || parts[p.partAt(line.Start)]) {
			p.dead = append(p.dead, l)
		}
	}
	p.unreadLines(consider)
	before := len(p.dead)
	p.unreadQuotedLines(consider)
	if speller.compared > maxCompared {
		p.stopAtLimit("its prefixes and the unknown words in its comments make over 2 million pairs")
	}
	// With a colon in the dash's place, "CHECK:NEXT: x" is read, but not as was meant.
	for _, d := range p.screen().cramped {
		l, _ := headEnding(p.Text[:d.Pattern.End], d.Prefix)
		if speller.judgeWide(p.Text, &l) && l.suffix != "" && l.word == strings.ToUpper(l.word) {
			p.dead = append(p.dead, l)
		}
	}
	if len(p.dead) > before {
		slices.SortFunc(p.dead, func(a, b lookalike) int { return a.head.Start - b.head.Start })
		p.dead = slices.CompactFunc(p.dead, func(a, b lookalike) bool { return a.head == b.head })
	}
}

// noteDoubtful lists the prefixes that the test has lines for, that no call names, and that one
// may yet have unseen. It returns those that are sure to be prefixes, which can have slips too.
func (p *pass) noteDoubtful() (adopted []string) {
	for i := range p.dead {
		l := &p.dead[i]
		stem, suffix := cutSuffix(l.word)
		_, twoSuffixes := cutSuffix(stem)
		if l.end != colon || l.sure || twoSuffixes != "" || !p.MayRead(stem) {
			continue
		}
		isPrefix := suffix != "" || strings.HasPrefix(stem, "CHECK")
		if isPrefix {
			adopted = append(adopted, stem)
		}
		if isPrefix || hasBlock(l.rest.In(p.Text)) || inCapitals(stem) && !corpus.IsProseTag(stem) {
			p.doubtful = append(p.doubtful, stem)
		}
	}
	p.doubtful = withPrefixes(p.doubtful)
	return adopted
}

// unreadLines yields each comment that neither lit nor FileCheck reads. In
// a test that has directives with no comment marker, any other line counts too.
func (p *pass) unreadLines(yield func(source.Span)) {
	done, bare := 0, p.writesBare()
	bareLinesUpTo := func(end int) {
		for bare && done < end {
			line := source.LineAround(p.Text, done)
			if line.Start == done && line.End < end {
				yield(line)
			}
			done = line.End + 1
		}
	}
	for _, region := range p.Regions {
		bareLinesUpTo(region.Start)
		done = region.End
		if region.Place != corpus.InCheck && region.Place != corpus.InRun {
			yield(region.Span)
		}
	}
	bareLinesUpTo(len(p.Text) + 1)
}

// writesBare reports whether a directive or a RUN line has no comment marker: it is plain text, a string or under "#if 0".
func (p *pass) writesBare() bool {
	if p.Generated {
		return false
	}
	return p.Harness == harness.Literals || slices.ContainsFunc(p.Regions, func(region corpus.Region) bool {
		return (region.Place == corpus.InCheck || region.Place == corpus.InRun) && isLetter(p.Text[region.Start])
	})
}

// spareOwnPrefixes takes back the slips that the rest of the test shows to be prefixes. CHECK-DBG: is no
// slip for CHECK-DAG: where there is a CHECK-DBG-NEXT: too, or a disabled RUN line that names it.
func (p *pass) spareOwnPrefixes() {
	stems, turnedOff := map[string]bool{}, sync.OnceValue(p.turnedOffPrefixes)
	for _, l := range p.dead {
		stems[l.prefix] = stems[l.prefix] || l.flaw == unnamed
	}
	for i := range p.dead {
		l := &p.dead[i]
		if l.flaw == wellSpelt || l.flaw == unnamed {
			continue
		}
		if stem, suffix := cutSuffix(l.word); l.flaw == badSuffix && stems[l.word] || turnedOff()[stem] && !p.names(stem) {
			l.meaning = meaning{flaw: unnamed, prefix: stem, suffix: suffix}
		}
	}
}
