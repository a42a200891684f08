// Package query answers questions about a corpus with plain values.
//
// A search has three steps. Compile turns a syntax tree into finders. Plan asks
// the index which files, and which parts of them, are worth reading. Stream reads
// those and yields their matching lines, so all text comes from the files themselves.
package query

import (
	"fmt"
	"slices"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query/syntax"
)

// Scope is the unit of text in which the terms of a query must meet.
type Scope uint8

// The scopes.
const (
	InFile Scope = iota
	InSection
	InBlock
	InLine
)

// ScopeNames lists the scopes' names, in their order.
func ScopeNames() []string { return []string{"file", "section", "block", "line"} }

// ParseScope returns the scope with a name.
func ParseScope(name string) (Scope, error) {
	if scope := slices.Index(ScopeNames(), name); scope >= 0 {
		return Scope(scope), nil
	}
	return 0, fmt.Errorf("there is no scope %q; use file, section, block or line", name)
}

// Request is a search and how much to say of its results.
type Request struct {
	Query      syntax.Node // nil matches every file, with no lines
	Scope      Scope
	IgnoreCase bool
	Multiline  bool // phrases and regexes may cross lines
	Globs      corpus.Globs

	Before, After int  // lines of context
	PathsOnly     bool // the paths are enough, so a file may have only some of its lines, or none
	Describe      bool // give each hit of a word its place, and its kind if it is a symbol too
	Tests         bool // set File.Test
	WholeTests    bool // read all of a test that holds a NUL, as lit does, and not only what ripgrep would

	// Statuses serves status:, Outputs in:output and becomes:, and Rank text:. They are passed in
	// so that a program that lacks them need not link the runner or bleve.
	Statuses func(*corpus.Corpus) (map[string]string, error)
	Outputs  Outputs
	Rank     Ranker
	// RankLimit is the number of tests that a ranked search returns.
	RankLimit int
}

// Refs is the query for the lines that hold a name as a whole word.
func Refs(name string) syntax.Node { return &syntax.Term{Field: "refs", Text: name} }

// Defs is the query for the definitions of a name.
func Defs(name string) syntax.Node { return &syntax.Term{Field: "defs", Text: name} }

// File is a file that matched, or that could not be read.
type File struct {
	Target *indexer.Target
	Path   string // in the target's corpus
	Shown  string // from the working folder
	Lines  []Line
	Test   *corpus.Test // if asked for
	Err    error

	// These are set while the file is lent.
	document  *document
	candidate *candidate
}

// Line is a line with hits, or a line of context.
type Line struct {
	Number int
	// InOutput, unless 0, is its number in the output that the RUN line at Number gave FileCheck. Offset counts there too.
	InOutput int
	Offset   int    // of its start in the file's text
	Text     []byte // without its line end
	Hits     []Hit  // in order, with spans that count from the start of Text
}

// Hit is a match of one term.
type Hit struct {
	source.Span
	IsSymbol bool // else it is just text, and has no Kind or Role
	Kind     symbol.Kind
	Role     symbol.Role
	Place    corpus.Place // known for a symbol, or with Request.Describe
	Negated  bool         // it stands in a -NOT; known when Place is

	leaf uint16
}

// Term tells the hits of one of the query's terms from those of another.
func (h *Hit) Term() int { return int(h.leaf) }

// KindName is the symbol's kind, or "word".
func (h *Hit) KindName() string {
	if h.IsSymbol {
		return h.Kind.String()
	}
	return "word"
}

// Query is a compiled Request.
type Query struct {
	Request
	root   expr
	leaves []*leaf
	ranked *rankFinder
	// usesTests says that the answer depends on what the files mean as tests.
	usesTests                   bool
	usesGenerated, usesStatuses bool
	usesOutputs, joinsCalls     bool
	findsLines                  bool // some leaf has a finder
}

// Options adds to options what the query needs of indexer.Select.
func (q *Query) Options(options indexer.Options) indexer.Options {
	options.Symbols, options.Skipped = q.usesTests, q.Globs.Includes()
	options.Hurry = options.Hurry && q.ranked == nil // the ranking is kept beside the index
	return options
}

// Ranks reports whether the query has a text: term, and so gives only the best tests.
func (q *Query) Ranks() bool { return q.ranked != nil }

// UsesStatuses reports whether the query has a status: term.
func (q *Query) UsesStatuses() bool { return q.usesStatuses }

// IsPlainName reports whether the query is one fixed text with a word in it, so that only the blocks with that word are read.
func (q *Query) IsPlainName() bool {
	if len(q.leaves) != 1 || q.usesTests {
		return false
	}
	finder, isText := q.leaves[0].finder.(*textFinder)
	return isText && finder.isLiteral && len(finder.words) > 0
}

// findsNames reports whether the query is one term that looks for words or symbols.
func (q *Query) findsNames() bool {
	if len(q.leaves) != 1 {
		return false
	}
	switch q.leaves[0].finder.(type) {
	case *textFinder, *symbolFinder:
		return true
	}
	return false
}
