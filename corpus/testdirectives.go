package corpus

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"litscope/corpus/check"
	"litscope/corpus/lit"
	"litscope/corpus/source"
)

// A Directive is a CHECK line that some call reads. Its spans and line count in
// the whole file, even in a split-file part, and its PrefixIndex means nothing.
type Directive struct {
	check.Directive
	// Readers stands for the calls that read it: see Test.Readers. It is small,
	// and in one test the same number means the same calls.
	Readers int
}

// Readers returns the indexes in Calls of the calls that read a directive. Do not change them.
func (t *Test) Readers(d *Directive) []int { return t.readers[d.Readers] }

// Scope returns the text that a call reads in this file: all of it, or one split-file part.
func (t *Test) Scope(call *Call) source.Span {
	if part, found := t.scopes[call.Part]; found {
		return part.Span
	}
	return source.Span{End: len(t.Text)}
}

type scope struct {
	source.Span
	linesBefore int
}

func scopesOf(text []byte, parts []lit.Part) map[string]scope {
	scopes := map[string]scope{}
	lines, counted := 0, 0
	for _, part := range parts {
		lines += bytes.Count(text[counted:part.Body.Start], []byte{'\n'})
		counted = part.Body.Start
		scopes[part.Name] = scope{part.Body, lines}
	}
	delete(scopes, "")
	return scopes
}

// A pass finds the directives of all the calls that read one text in the same way.
type pass struct {
	part       string
	comments   string
	keepBlanks bool
	prefixes   string // set only where calls must not share a pass
}

func (t *Test) findDirectives() {
	apart := t.prefixesHideEachOther()
	var order []pass
	calls := map[pass][]int{}
	for i := range t.Calls {
		call := &t.Calls[i]
		if !t.Reads(call) {
			continue
		}
		key := pass{part: call.Part, keepBlanks: call.Options.StrictWhitespace && call.Options.MatchFullLines}
		if len(call.Options.CommentPrefixes) > 0 {
			key.comments = strings.Join(call.Options.CommentNames(), ",")
		}
		if apart {
			key.prefixes = strings.Join(call.Options.PrefixNames(), ",")
		}
		if calls[key] == nil {
			order = append(order, key)
		}
		calls[key] = append(calls[key], i)
	}
	for _, key := range order {
		t.appendDirectives(calls[key], key.keepBlanks)
	}
	if len(order) > 1 {
		t.mergeDirectives()
	}
}

// prefixesHideEachOther reports whether, searched for together, a prefix like
// CHECK-NO would take the CHECK-NOT lines of another call.
func (t *Test) prefixesHideEachOther() bool {
	for i := range t.Calls {
		for _, prefix := range t.Calls[i].Options.Prefixes {
			dash := strings.LastIndexByte(prefix.Value, '-')
			for kind := check.Next; dash > 0 && kind.Valid(); kind++ {
				if strings.HasPrefix(kind.Suffix(), prefix.Value[dash+1:]) {
					return true
				}
			}
		}
	}
	return false
}

func (t *Test) appendDirectives(calls []int, keepBlanks bool) {
	var prefixes []string
	known := map[string]int{}
	base := len(t.readers)
	for _, i := range calls {
		for _, prefix := range t.Calls[i].Options.PrefixNames() {
			at, found := known[prefix]
			if !found {
				at, known[prefix] = len(prefixes), len(prefixes)
				prefixes, t.readers = append(prefixes, prefix), append(t.readers, nil)
			}
			t.readers[base+at] = append(t.readers[base+at], i)
		}
	}
	first := &t.Calls[calls[0]]
	finder := check.NewFinder(prefixes, first.Options.CommentNames())
	finder.KeepBlanks = keepBlanks
	scope := t.Scope(first)
	for d := range finder.All(scope.In(t.Text)) {
		if scope.Start > 0 {
			d.Line += t.scopes[first.Part].linesBefore
			for _, span := range [...]*source.Span{&d.Prefix, &d.Suffix, &d.Pattern} {
				span.Start, span.End = span.Start+scope.Start, span.End+scope.Start
			}
		}
		t.Directives = append(t.Directives, Directive{d, base + d.PrefixIndex})
	}
}

// mergeDirectives orders the finds of several passes, and makes one of those that are the same.
func (t *Test) mergeDirectives() {
	slices.SortStableFunc(t.Directives, func(a, b Directive) int {
		return cmp.Or(a.Prefix.Start-b.Prefix.Start, a.Prefix.End-b.Prefix.End)
	})
	unions := map[[2]int]int{}
	merged := t.Directives[:0]
	for _, d := range t.Directives {
		if len(merged) == 0 || merged[len(merged)-1].Prefix != d.Prefix {
			merged = append(merged, d)
			continue
		}
		last := &merged[len(merged)-1]
		pair := [2]int{last.Readers, d.Readers}
		if _, found := unions[pair]; !found {
			union := slices.Concat(t.Readers(last), t.Readers(&d))
			slices.Sort(union)
			unions[pair], t.readers = len(t.readers), append(t.readers, union)
		}
		last.Readers = unions[pair]
	}
	t.Directives = merged
}
