package query

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query/syntax"
	"litscope/store"
)

// A symbolFinder finds symbols by kind, name and value.
type symbolFinder struct {
	kinds           [symbol.KindCount]*symbolPattern
	definitionsOnly bool
	anyOp           bool // it takes the ops of every name
}

type symbolPattern struct {
	name  namePattern
	value func([]byte) bool // nil for any
}

func (p *symbolPattern) matches(name, value []byte) bool {
	return p != nil && p.name.match(name) && (p.value == nil || p.value(value))
}

// terms returns the pattern for the index's terms, which have a value after the name unless they are ops.
func (p *symbolPattern) terms(kind symbol.Kind) namePattern {
	return namePattern{prefix: p.name.prefix, whole: p.name.whole && kind == symbol.Op, match: func(term []byte) bool { return p.matches(indexer.SplitTerm(term)) }}
}

func newSymbolFinder(kind symbol.Kind, term *syntax.Term, fold bool) (f *symbolFinder, err error) {
	f = &symbolFinder{}
	f.kinds[kind], err = newSymbolPattern(kind, term, fold)
	return f, err
}

// newDefinitionFinder takes a name of any kind that has definitions, unless its sigil tells which.
func newDefinitionFinder(term *syntax.Term, fold bool) (f *symbolFinder, err error) {
	kinds := []symbol.Kind{symbol.Capture, symbol.Value, symbol.Func, symbol.Map, symbol.Attr, symbol.IRType, symbol.Prefix}
	if term.Form != syntax.Regex {
		bySigil := map[string][]symbol.Kind{"%": {symbol.Value, symbol.IRType}, "%[[": {symbol.Capture}, "[[": {symbol.Capture},
			"@": {symbol.Func}, "#": {symbol.Map, symbol.Attr}, "!": {symbol.IRType}}
		if named := bySigil[regexp.MustCompile(`^(%?\[\[|[%@#!])`).FindString(term.Text)]; named != nil {
			kinds = named
		}
	}
	f, err = newKindsFinder(kinds, term, fold)
	f.definitionsOnly = true
	return f, err
}

// newKindsFinder takes a name of any of some kinds.
func newKindsFinder(kinds []symbol.Kind, term *syntax.Term, fold bool) (f *symbolFinder, err error) {
	f = &symbolFinder{}
	for _, kind := range kinds {
		var cause error
		f.kinds[kind], cause = newSymbolPattern(kind, term, fold)
		if kind == kinds[0] {
			err = cause // that a later kind has no such name is no fault
		}
	}
	return f, err
}

func newSymbolPattern(kind symbol.Kind, term *syntax.Term, fold bool) (*symbolPattern, error) {
	name, value := term.Text, ""
	if term.Form != syntax.Regex {
		var err error
		if name, value, err = symbol.Normalize(kind, term.Text); err != nil {
			return nil, term.Errorf("%v", err)
		}
	}
	p := &symbolPattern{name: namePattern{match: func([]byte) bool { return true }}}
	if value != "" {
		form := *term
		if form.Form == syntax.Fuzzy || kind == symbol.Map { // in a map, * multiplies
			form.Form = syntax.Literal
		}
		pattern, err := newNamePattern(&form, value, fold)
		if err != nil {
			return nil, err
		}
		if p.value = pattern.match; kind == symbol.Attr && value[0] == '[' {
			p.value = func(value []byte) bool { return pattern.match(value) || pattern.match(asList(value)) }
		}
	}
	if name == "" {
		return p, nil
	}
	var err error
	if p.name, err = newNamePattern(term, name, fold); err != nil {
		return nil, err
	}
	return p, nil
}

// asList spells MLIR's other forms of a list, array<i64:1,2> and dense<[1,2]>, as [1,2].
func asList(value []byte) []byte {
	body := bytes.TrimSuffix(value, []byte(">"))
	if list, dense := bytes.CutPrefix(body, []byte("dense<")); dense {
		return list
	} else if bytes.HasPrefix(body, []byte("array<")) {
		_, items, _ := bytes.Cut(body, []byte(":"))
		return slices.Concat([]byte("["), items, []byte("]"))
	}
	return nil
}

// A posting's Detail, once a symbolFinder has read it, holds these.
func packHit(kind symbol.Kind, facts indexer.Facts) uint32 {
	detail := uint32(facts.Length)<<10 | uint32(kind)<<6 | uint32(facts.Role)<<4 | uint32(facts.Place)
	if facts.Negated {
		detail |= 8
	}
	return detail
}

func unpackHit(p store.Posting) Hit {
	return Hit{Span: source.Span{Start: int(p.At), End: int(p.At + p.Detail>>10)}, IsSymbol: true,
		Kind: symbol.Kind(p.Detail >> 6 & 15), Role: symbol.Role(p.Detail >> 4 & 3), Negated: p.Detail&8 != 0, Place: corpus.Place(p.Detail & 7)}
}

func isInCheck(p store.Posting) bool { return unpackHit(p).Place == corpus.InCheck }

func isOutsideChecks(p store.Posting) bool { return !isInCheck(p) }

func appendPosted(hits []Hit, postings []store.Posting) []Hit {
	for _, posting := range postings {
		hits = append(hits, unpackHit(posting))
	}
	return hits
}

func (f *symbolFinder) narrow(l *lookup) (all narrowing, err error) {
	all.exact = true
	l.begin(parseCost)
	for kind, pattern := range f.kinds {
		if pattern == nil {
			continue
		}
		kind := symbol.Kind(kind)
		found, err := l.postings(indexer.TermKind(kind), pattern.terms(kind), func(term []byte, posting *store.Posting) bool {
			name, _ := indexer.SplitTerm(term)
			facts := indexer.Unpack(posting.Detail, kind, name)
			posting.Detail = packHit(kind, facts)
			return l.sites.has(facts.Place, facts.Negated, facts.Role) && (facts.Role == symbol.Definition || !f.definitionsOnly)
		})
		if err != nil {
			return all, err
		}
		all = all.union(found)
	}
	return all, nil
}

// mayBeIn is a quick test that spares most files a parse.
func (f *symbolFinder) mayBeIn(text []byte) bool {
	for kind, pattern := range f.kinds {
		if pattern == nil {
			continue
		}
		// A name can be spelt shorter than it is indexed, as "return" for "func.return".
		prefix := pattern.name.prefix
		part := prefix[strings.LastIndexFunc(prefix, func(r rune) bool { return !isWordRune(r) })+1:]
		if !pattern.name.whole || symbol.Kind(kind) >= symbol.Tool || bytes.Contains(text, []byte(part)) || newLiteral(part, true).mayBeIn(text) {
			return true
		}
	}
	return false
}

func (f *symbolFinder) find(d *document, n narrowing, hits []Hit) []Hit {
	if d.trusted && n.exact {
		return appendPosted(hits, n.postings)
	}
	if f.mayBeIn(d.text) {
		d.scan(func(s *symbol.Symbol) {
			if f.kinds[s.Kind].matches(s.Name, s.Value) && (s.Role == symbol.Definition || !f.definitionsOnly) {
				hits = append(hits, symbolHit(s))
			}
		})
	}
	return hits
}

// symbolHit returns a symbol as a hit.
func symbolHit(s *symbol.Symbol) Hit {
	return Hit{Span: s.Span, IsSymbol: true, Kind: s.Kind, Role: s.Role, Place: s.Place, Negated: s.Negated}
}

// A placeFinder finds all text, a hit to each stretch of a line in one place, for its leaf's sites to sift.
type placeFinder struct{}

func (placeFinder) narrow(*lookup) (narrowing, error) { return narrowing{everywhere: true}, nil }

func (placeFinder) find(d *document, _ narrowing, hits []Hit) []Hit {
	at := 0
	addUpTo := func(end int) {
		for line := range bytes.Lines(d.text[at:end]) {
			if words := bytes.TrimSpace(line); len(words) > 0 {
				start := at + bytes.Index(line, words[:1])
				hits = append(hits, Hit{Span: source.Span{Start: start, End: start + len(words)}})
			}
			at += len(line)
		}
	}
	for _, region := range d.asTest().Regions {
		addUpTo(region.Start)
		addUpTo(region.End)
	}
	addUpTo(len(d.text))
	return hits
}
