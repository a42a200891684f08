package indexer

import (
	"bytes"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/store"
)

// The names of the index's marks.
const (
	// MarkNonASCII flags a block with bytes that the index's words leave out.
	MarkNonASCII = "non-ascii"
	// MarkGenerated flags a test whose checks a script wrote.
	MarkGenerated = "generated"
	// markUnread flags a file that could not be read, or that queries read in different ways.
	markUnread = "unread"
	// markReads, with a path after it, flags a test that names that check file.
	markReads = "reads "
)

// Marked returns the files of scope that have a mark.
func (v *View) Marked(mark string, scope store.Scope) (store.Scope, error) {
	files := make(store.Scope, len(scope))
	err := v.Index.Terms(store.Names{Kind: store.Mark, Prefix: mark, Whole: true}, func(term *store.Term) bool {
		for posting := range term.Postings(scope) {
			files.Add(posting.File)
		}
		return true
	})
	return files, err
}

// valueMark parts a symbol's name from its value in a term. Neither spans lines.
const valueMark = '\n'

// TermKind returns the kind of term under which a kind of symbol is indexed.
func TermKind(kind symbol.Kind) store.Kind { return store.FirstSymbolKind + store.Kind(kind) }

// SplitTerm returns the name and value of the symbols that a term stands for.
func SplitTerm(term []byte) (name, value []byte) {
	name, value, _ = bytes.Cut(term, []byte{valueMark})
	return name, value
}

// detail packs what a posting needs besides its offset. Most symbols are as long
// as their names, and then it takes one byte.
func detail(s *symbol.Symbol) uint32 {
	return uint32(s.Span.Len()^len(s.Name))<<4 | uint32(s.Place)<<1 | uint32(s.Role)
}

// Unpack returns the length, role and place of a posted symbol with a name.
func Unpack(detail uint32, name []byte) (length int, role symbol.Role, place corpus.Place) {
	return int(detail>>4) ^ len(name), symbol.Role(detail & 1), corpus.Place(detail >> 1 & 7)
}

// addSymbols reads a file as a test on its own. What other tests make of it is
// left to queries, so that no file's postings depend on another file.
func (w *worker) addSymbols(path string, text []byte) {
	w.test.Load(w.reader.Corpus, path, text, nil)
	if w.test.Generated {
		w.mark(MarkGenerated)
	}
	for _, checkFile := range w.test.CheckFiles() {
		w.mark(markReads + checkFile)
	}
	w.scan.Scan(&w.test, func(s *symbol.Symbol) {
		term := s.Name
		if len(s.Value) > 0 {
			w.name = append(append(append(w.name[:0], s.Name...), valueMark), s.Value...)
			term = w.name
		}
		w.batch.Add(TermKind(s.Kind), term, uint32(s.Span.Start), detail(s))
	})
}

func (w *worker) mark(name string) { w.batch.Add(store.Mark, []byte(name), 0, 0) }
