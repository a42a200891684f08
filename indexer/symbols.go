package indexer

import (
	"bytes"

	"litscope/corpus/symbol"
	"litscope/store"
)

// The names of the index's marks.
const (
	// MarkNonASCII flags a block with bytes that the index's words leave out.
	MarkNonASCII = "non-ascii"
	// MarkGenerated flags a test whose checks a script wrote.
	MarkGenerated = "generated"
	// MarkPipelines flags a test in which some pass may not feed some FileCheck call.
	MarkPipelines = "pipelines"
	// markUnread flags a file that could not be read, or that queries read in different ways.
	markUnread = "unread"
	// markReads, with a path after it, flags a test that names that check file.
	markReads = "reads "
)

// Marked returns the files of scope that have a mark.
func (v *View) Marked(mark string, scope store.Scope) (store.Scope, error) {
	files, err := v.Index.Marked(mark)
	files.Intersect(scope)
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

// addSymbols reads a file as a test on its own. What other tests make of it is
// left to queries, so that no file's postings depend on another file.
func (w *worker) addSymbols(path string, text []byte) {
	w.test.Load(w.reader.Corpus, path, text, nil)
	if w.test.Generated {
		w.mark(MarkGenerated)
	}
	if !symbol.PassesFeedAll(&w.test) {
		w.mark(MarkPipelines)
	}
	for _, checkFile := range w.test.CheckFiles() {
		w.mark(markReads + checkFile)
	}
	w.poster.Scan(&w.test)
}

func (w *worker) mark(name string) { w.batch.Add(store.Mark, []byte(name), 0, 0) }
