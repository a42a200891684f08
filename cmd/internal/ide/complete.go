package ide

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/symbol"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// MaxCandidates is how many candidates a completion has at most. Typing on narrows them.
const MaxCandidates = 100

// CandidateKind says what a candidate is.
type CandidateKind uint8

// The kinds of candidate.
const (
	CaptureCandidate CandidateKind = iota
	KeywordCandidate               // a directive's prefix and suffix, or one of lit's keywords
	OpCandidate
	PassCandidate
	SubstitutionCandidate
)

// A Candidate is one way to go on.
type Candidate struct {
	Kind   CandidateKind
	Label  string
	Ending string // what to insert after the label
	Detail string
}

// A Completion is the candidates, best first, that may replace a span.
type Completion struct {
	Span       source.Span
	Candidates []Candidate

	typed   string
	offered map[string]bool
}

// begin takes what has been typed just before an offset as the start of each candidate.
func (c *Completion) begin(offset int, typed string) {
	*c = Completion{Span: source.Span{Start: offset - len(typed), End: offset}, typed: typed, offered: map[string]bool{}}
}

func (c *Completion) wants(label string) bool {
	return len(c.Candidates) < MaxCandidates && len(label) >= len(c.typed) && strings.EqualFold(label[:len(c.typed)], c.typed) && !c.offered[label]
}

func (c *Completion) offer(candidate Candidate) {
	if c.wants(candidate.Label) {
		c.Candidates, c.offered[candidate.Label] = append(c.Candidates, candidate), true
	}
}

// Complete returns what may be typed at an offset.
func (d *Document) Complete(offset int) (c Completion) {
	t, line := d.Test, d.lineAround(offset)
	offset = min(offset, line.End)
	before, place := string(t.Text[line.Start:offset]), t.PlaceAt(max(offset-1, line.Start))
	language := t.Sections[t.SectionAt(offset)].Language
	head := lastWord(before, "-")
	marker := strings.TrimSpace(before[:len(before)-len(head)])
	switch at := d.directiveAt(offset); {
	case strings.Trim(marker, "/;#!@*") == "" && (marker != "" && place != corpus.InInput || head != "" && language == corpus.Text):
		c.begin(offset, head)
		d.offerKeywords(&c)
	case at >= 0 && offset > t.Directives[at].Suffix.End:
		if !d.offerCaptures(&c, at, before, offset) {
			d.offerOps(&c, before, offset, language)
		}
	case place == corpus.InRun:
		d.offerInCommand(&c, before, offset)
	case place == corpus.InInput && (language == corpus.MLIR || language == corpus.LLVM || language == corpus.MIR):
		d.offerOps(&c, before, offset, language)
	}
	return c
}

// offerKeywords offers the live prefixes with their suffixes, and lit's keywords.
func (d *Document) offerKeywords(c *Completion) {
	ending := ": "
	if d.follows(c.Span.End, ":") {
		ending = ""
	}
	var prefixes []string
	for i := range d.Test.Calls {
		if call := &d.Test.Calls[i]; d.Test.Reads(call) {
			prefixes = append(prefixes, call.Options.PrefixNames()...)
		}
	}
	if above := d.directivesFrom(c.Span.Start) - 1; above >= 0 { // most likely it goes on
		prefixes = slices.Insert(prefixes, 0, string(d.Test.Directives[above].Prefix.In(d.Test.Text)))
	}
	for _, prefix := range prefixes {
		c.offer(Candidate{KeywordCandidate, prefix, ending, meanings[syntax.Plain]})
		for kind := syntax.Next; kind < syntax.Count; kind++ {
			c.offer(Candidate{KeywordCandidate, prefix + "-" + kind.Suffix(), ending, meanings[kind]})
		}
		c.offer(Candidate{KeywordCandidate, prefix + "-COUNT-2", ending, meanings[syntax.Count]})
	}
	for _, keyword := range []lit.Keyword{lit.Run, lit.Requires, lit.Unsupported, lit.XFail, lit.Define, lit.Redefine} {
		c.offer(Candidate{KeywordCandidate, strings.TrimSuffix(string(keyword), ":"), ending, "a line that lit reads"})
	}
}

func (d *Document) follows(offset int, text string) bool {
	return string(d.Test.Text[offset:min(offset+len(text), len(d.Test.Text))]) == text
}

func (d *Document) offerOps(c *Completion, before string, offset int, language corpus.Language) {
	typed := lastWord(before, ".%@#!^$")
	if typed == "" || !isWordByte(typed[0], "") || isDigit(typed[0]) {
		return
	}
	c.begin(offset, typed)
	wantsDialect := language == corpus.MLIR || strings.Contains(typed, ".")
	d.offerNames(c, symbol.Op, func(name string) bool {
		// Only MLIR's ops have a dialect, and "llvm." starts both one of those and LLVM's intrinsics.
		return strings.HasPrefix(name, typed) && (strings.HasPrefix(name, "llvm.") || strings.Contains(name, ".") == wantsDialect)
	})
}

// offerNames offers the names of the corpus by frequency, and then those that only this text has.
func (d *Document) offerNames(c *Completion, kind symbol.Kind, fits func(name string) bool) {
	if survey := d.around.survey; survey != nil {
		for _, candidate := range survey.names[kind] {
			if c.wants(candidate.Label) && fits(candidate.Label) {
				c.offer(candidate)
			}
		}
	}
	file, counts := d.symbols(), map[string]int{}
	for i := range file.Len() {
		if s := file.Symbol(i); s.Kind == kind && (s.Span.End < c.Span.End || s.Span.Start > c.Span.End) { // not the word being typed
			counts[string(s.Name)]++
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		if fits(name) {
			c.offer(nameCandidate(kind, name, counts[name], "this file"))
		}
	}
}

func nameCandidate(kind symbol.Kind, name string, count int, where string) Candidate {
	candidate := Candidate{Kind: OpCandidate, Label: name, Detail: fmt.Sprintf("%d in %s", count, where)}
	if kind == symbol.Pass {
		candidate.Kind = PassCandidate
	}
	return candidate
}
