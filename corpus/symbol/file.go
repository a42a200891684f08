package symbol

import (
	"bytes"
	"slices"
	"sort"
	"sync"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/internal/source"
)

// File is every symbol of a test, numbered from 0 in order of their starts: what
// a Scanner emits, and the prefix of each directive as a use. It is safe for
// concurrent use, for as long as its Test does not change.
type File struct {
	Test *corpus.Test

	records []record
	texts   []text
	scopes  []scopeEdge

	// Each kind is bound when first asked about, since an edit is followed by few questions.
	bindings [KindCount]func() *bindings
	captures func() *captures
}

// A record is a Symbol without pointers, which the collector need not look at.
type record struct {
	start, length int32
	text          int32 // 1 + an index in texts; 0 if the span spells the name and there is no value
	kind          Kind
	role          Role
	place         corpus.Place
	trait         trait
	negated       bool
}

type text struct{ name, value []byte }

// A scopeEdge is where a function or region opens or closes.
type scopeEdge struct {
	at    int32
	opens bool
}

// Entry is a symbol of a File. Its bytes stay valid, and must not be changed.
type Entry struct {
	Symbol
	Section int // an index in Test.Sections
	Block   int // an index in Test.Blocks, or -1
}

// Resolve finds the symbols of a test.
func Resolve(test *corpus.Test) *File {
	f := &File{Test: test, records: make([]record, 0, len(test.Text)/12)}
	known := map[string]int32{}
	var key []byte
	s := Scanner{scope: func(token *ir.Token) {
		f.scopes = append(f.scopes, scopeEdge{int32(token.Span.Start), token.Kind == ir.Enter})
	}}
	s.begin(test, func(symbol *Symbol) {
		r := record{int32(symbol.Span.Start), int32(symbol.Span.Len()), 0, symbol.Kind, symbol.Role, symbol.Place, symbol.trait, symbol.Negated}
		if len(symbol.Value) > 0 || !bytes.Equal(symbol.Name, symbol.Span.In(test.Text)) {
			key = append(append(append(key[:0], symbol.Name...), '\n'), symbol.Value...)
			if r.text = known[string(key)]; r.text == 0 {
				f.texts = append(f.texts, text{bytes.Clone(symbol.Name), bytes.Clone(symbol.Value)})
				r.text = int32(len(f.texts))
				known[string(key)] = r.text
			}
		}
		f.records = append(f.records, r)
	})
	s.scanText()
	f.addPrefixUses()
	f.captures = sync.OnceValue(f.findCaptures)
	for kind := range KindCount {
		f.bindings[kind] = sync.OnceValue(func() *bindings { return f.bind(kind) })
	}
	return f
}

// addPrefixUses merges in the directives' prefixes, from the end so that it needs no second array.
func (f *File) addPrefixUses() {
	directives := f.Test.Directives
	from := len(f.records)
	f.records = slices.Grow(f.records, len(directives))[:from+len(directives)]
	for i := len(directives) - 1; i >= 0; i-- {
		prefix := directives[i].Prefix
		for ; from > 0 && int(f.records[from-1].start) > prefix.Start; from-- {
			f.records[from+i] = f.records[from-1]
		}
		f.records[from+i] = record{start: int32(prefix.Start), length: int32(prefix.Len()), kind: Prefix, place: corpus.InCheck}
	}
}

// Len is the number of symbols.
func (f *File) Len() int { return len(f.records) }

// Symbol returns symbol number i.
func (f *File) Symbol(i int) Symbol {
	r := &f.records[i]
	symbol := Symbol{Kind: r.kind, Role: r.role, Place: r.place, Negated: r.negated, trait: r.trait, Op: ir.Nothing, Span: r.span(), Name: f.name(r)}
	if r.text > 0 {
		symbol.Value = f.texts[r.text-1].value
	}
	return symbol
}

// Entry returns symbol number i with its section and block.
func (f *File) Entry(i int) Entry {
	start := int(f.records[i].start)
	return Entry{f.Symbol(i), f.Test.SectionAt(start), f.Test.BlockAt(start)}
}

// Numeric reports whether the symbol is a capture of a number.
func (s *Symbol) Numeric() bool { return s.trait == numeric }

func (r *record) span() source.Span {
	return source.Span{Start: int(r.start), End: int(r.start + r.length)}
}

func (f *File) name(r *record) []byte {
	if r.text > 0 {
		return f.texts[r.text-1].name
	}
	return f.Test.Text[r.start : r.start+r.length]
}

// Within returns the numbers, from first up to end, of the symbols that start in a span.
func (f *File) Within(span source.Span) (first, end int) { return f.from(span.Start), f.from(span.End) }

func (f *File) from(offset int) int {
	return sort.Search(len(f.records), func(i int) bool { return int(f.records[i].start) >= offset })
}

// At returns the number of the symbol at an offset: the innermost, and a pass
// before the flag that it also is. A cursor on its sigil or just past it counts too.
func (f *File) At(offset int) (i int, found bool) {
	if i, found = f.holding(offset); found {
		return i, true
	}
	if text := f.Test.Text; 0 <= offset && offset < len(text) && bytes.IndexByte([]byte("%@#!"), text[offset]) >= 0 {
		if i, found = f.holding(offset + 1); found {
			return i, true
		}
	}
	return f.holding(offset - 1)
}

func (f *File) holding(offset int) (best int, found bool) {
	for i := f.from(offset+1) - 1; i >= 0 && offset-int(f.records[i].start) <= ir.MaxLength; i-- {
		if r := &f.records[i]; r.span().Holds(offset) && (!found || r.start == f.records[best].start) {
			best, found = i, true
		}
	}
	return best, found
}
