package audit

import (
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/filecheck/syntax"
)

// meantToPass reports whether a call reads this test, and FileCheck itself is not what is under test.
func (p *pass) meantToPass(call *corpus.Call) bool {
	return p.Reads(call) && (call.Test != p.Path || !p.role.Data) && !call.Negated && !call.Examined
}

// trusted reports whether a call is meant to pass, and surely reads just the directives that it is known to.
func (p *pass) trusted(call *corpus.Call) bool {
	return p.meantToPass(call) && !call.Guessed && call.Err == nil && (call.PrefixesKnown || !p.hasDoubtfulLines())
}

func (p *pass) hasDoubtfulLines() bool {
	p.lookalikes()
	return len(p.doubtful) > 0
}

// prefixes lists, sorted, those of the calls that read the test.
func (p *pass) prefixes() []string {
	if p.prefixNames == nil {
		for i := range p.Calls {
			if call := &p.Calls[i]; p.Reads(call) {
				p.prefixNames = append(p.prefixNames, call.Options.PrefixNames()...)
			}
		}
		slices.Sort(p.prefixNames)
		p.prefixNames = slices.Compact(p.prefixNames)
	}
	return p.prefixNames
}

// isRead reports whether any call reads the test.
func (p *pass) isRead() bool { return len(p.prefixes()) > 0 }

// names reports whether a call that reads the test has a prefix.
func (p *pass) names(prefix string) bool {
	_, found := slices.BinarySearch(p.prefixes(), prefix)
	return found
}

// partReadBy returns the split-file part that a call reads, or "" if it reads all the text.
func (p *pass) partReadBy(call *corpus.Call) string {
	if p.Scope(call).Len() == len(p.Text) {
		return ""
	}
	return call.Part
}

func (p *pass) partAt(offset int) string { return p.Sections[p.SectionAt(offset)].Part }

// firstMatches returns for each call the index of its first directive that a -NEXT could count from, or len(Directives).
func (p *pass) firstMatches() []int {
	if p.firsts != nil {
		return p.firsts
	}
	p.firsts = slices.Repeat([]int{len(p.Directives)}, len(p.Calls))
	seen, left := map[int]bool{}, len(p.Calls)
	for i := 0; i < len(p.Directives) && left > 0; i++ {
		d := &p.Directives[i]
		if d.Kind == syntax.Not || d.Kind == syntax.DAG || seen[d.Readers] {
			continue
		}
		seen[d.Readers] = true
		for _, call := range p.Readers(d) {
			if i < p.firsts[call] {
				p.firsts[call], left = i, left-1
			}
		}
	}
	return p.firsts
}

// A prefixIn is a prefix as the calls that read one part have it.
type prefixIn struct{ prefix, part string }

// anchored reports whether a -NEXT with a prefix, put at an offset, would have a match before it in every call.
func (p *pass) anchored(prefix string, offset int) bool {
	if p.anchors == nil {
		p.anchors = map[prefixIn]int{}
		for i, first := range p.firstMatches() {
			if call := &p.Calls[i]; p.Reads(call) {
				for _, name := range call.Options.PrefixNames() {
					key := prefixIn{name, p.partReadBy(call)}
					p.anchors[key] = max(p.anchors[key], first)
				}
			}
		}
	}
	return max(p.anchors[prefixIn{prefix, ""}], p.anchors[prefixIn{prefix, p.partAt(offset)}]) < p.directiveAfter(offset)
}

// maxReread bounds the directives that one rule goes through in one test, where it follows each call by itself.
const maxReread = 16_000_000

// distinctReaders returns the calls, meant to pass, that read some directives, one of each that read the test in the same way.
func (p *pass) distinctReaders(directives suspects) (calls []int) {
	if len(directives) == 0 {
		return nil
	}
	reads := make([]bool, len(p.Calls))
	for _, d := range directives {
		for _, call := range p.Readers(d) {
			reads[call] = true
		}
	}
	seen := map[string]bool{}
	for i := range p.Calls {
		if call := &p.Calls[i]; reads[i] && p.meantToPass(call) {
			key := fmt.Appendln(nil, call.Part, call.Options.PrefixNames(), call.Options.CommentNames(), call.Options.EnableVarScope, call.Options.StrictWhitespace,
				call.Python, call.Guessed, call.Wrapped, call.PrefixesKnown)
			for _, define := range call.Options.Defines {
				name, _, _ := strings.Cut(define.Value, "=")
				key = fmt.Appendln(key, name)
			}
			if !seen[string(key)] {
				seen[string(key)], calls = true, append(calls, i)
			}
		}
	}
	return calls
}
