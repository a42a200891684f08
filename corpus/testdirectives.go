package corpus

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A Directive is a CHECK line that some call reads. Its spans and line count in
// the whole file, even in a split-file part, and its PrefixIndex means nothing.
// It can lie in the pattern of the one before it, which other calls read.
type Directive struct {
	syntax.Directive
	// Readers stands for the calls that read it: see Test.Readers. It is small,
	// and in one test the same number means the same calls.
	Readers int
}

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
	python     bool
	shadowing  string // those of the calls' prefixes that may hide another's directives
}

func (t *Test) findDirectives() {
	named := sync.OnceValue(t.prefixSet)
	var order []pass
	calls := map[pass][]int{}
	for i := range t.Calls {
		call := &t.Calls[i]
		if !t.Reads(call) {
			continue
		}
		key := pass{part: call.Part, python: call.Python, keepBlanks: call.Options.StrictWhitespace && call.Options.MatchFullLines}
		if len(call.Options.CommentPrefixes) > 0 {
			key.comments = strings.Join(call.Options.CommentNames(), ",")
		}
		var shadowing []string
		for _, prefix := range call.Options.Prefixes {
			if stem, found := Shadowed(prefix.Value); found && named()[stem] {
				shadowing = append(shadowing, prefix.Value)
			}
		}
		key.shadowing = strings.Join(shadowing, ",")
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

func (t *Test) prefixSet() map[string]bool {
	named := map[string]bool{}
	for i := range t.Calls {
		for _, prefix := range t.Calls[i].Options.PrefixNames() {
			named[prefix] = true
		}
	}
	return named
}

// Shadowed returns the prefix whose directives another may hide. FileCheck tries only the longest
// prefix that fits, so a call that names both CHECK and CHECK-NO never sees a CHECK-NOT.
func Shadowed(prefix string) (stem string, found bool) {
	dash := strings.LastIndexByte(prefix, '-')
	for kind := syntax.Next; dash > 0 && kind.Valid(); kind++ {
		if strings.HasPrefix(kind.Suffix(), prefix[dash+1:]) {
			return prefix[:dash], true
		}
	}
	return "", false
}

// appendDirectives searches for the prefixes of some calls all at once.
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
	finder := syntax.NewFinder(prefixes, first.Options.CommentNames())
	finder.KeepBlanks = keepBlanks
	scope, linesBefore := t.Scope(first), t.scopes[first.Part].linesBefore
	for d := range finder.All(scope.In(t.Text)) {
		if first.Python && !d.Kind.Valid() {
			continue // the Python filecheck skips what LLVM's rejects
		}
		d.Loose = first.Python
		if len(t.Directives) == cap(t.Directives) { // doubling copies less than append's small steps
			t.Directives = slices.Grow(t.Directives, max(len(t.Directives), 32))
		}
		t.Directives = t.Directives[:len(t.Directives)+1]
		last := &t.Directives[len(t.Directives)-1]
		if last.Directive, last.Readers = d, base+d.PrefixIndex; scope.Start > 0 {
			last.move(scope.Start, linesBefore)
		}
		// The update scripts write one directive a line, and most of the directives that there are.
		if !t.Generated && len(t.readers[last.Readers]) < len(calls) && bytes.IndexByte(last.Pattern.In(t.Text), ':') >= 0 {
			t.appendNested(finder, base, *last)
		}
	}
}

func (d *Directive) move(offset, lines int) {
	d.Line += lines
	d.Prefix.Start, d.Prefix.End = d.Prefix.Start+offset, d.Prefix.End+offset
	d.Suffix.Start, d.Suffix.End = d.Suffix.Start+offset, d.Suffix.End+offset
	d.Pattern.Start, d.Pattern.End = d.Pattern.Start+offset, d.Pattern.End+offset
}

// appendNested adds the directives in a pattern, as in "A-NOT: B: x", for the calls that read none before them on the line.
func (t *Test) appendNested(finder *syntax.Finder, base int, outer Directive) {
	const deepest = 16
	var taken []int // the readers of the directives so far
	for rest := outer.Pattern; len(taken) < deepest; {
		var inner Directive
		for inner.Directive = range finder.All(rest.In(t.Text)) {
			break
		}
		if inner.Line == 0 {
			return
		} else if taken == nil {
			taken = append(taken, outer.Readers)
		}
		inner.move(rest.Start, outer.Line-1)
		inner.Readers = base + inner.PrefixIndex
		for _, before := range taken {
			inner.Readers = t.combine(inner.Readers, before, without)
		}
		if rest, taken = inner.Pattern, append(taken, base+inner.PrefixIndex); len(t.Readers(&inner)) > 0 {
			t.Directives = append(t.Directives, inner)
		}
	}
}

// mergeDirectives orders the finds of several passes, and makes one of those that are the same.
func (t *Test) mergeDirectives() {
	slices.SortStableFunc(t.Directives, func(a, b Directive) int {
		return cmp.Or(a.Prefix.Start-b.Prefix.Start, a.Prefix.End-b.Prefix.End)
	})
	merged := t.Directives[:0]
	for _, d := range t.Directives {
		if n := len(merged); n > 0 && merged[n-1].Prefix == d.Prefix {
			merged[n-1].Readers = t.combine(merged[n-1].Readers, d.Readers, union)
		} else {
			merged = append(merged, d)
		}
	}
	t.Directives = merged
}
