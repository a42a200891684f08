// Package ide answers an editor's questions about a test, in plain values with
// byte spans. It knows nothing of any protocol, and each feature has one file.
//
// A Document is one version of a text, and all that needs only that text is a
// method of it. A Workspace supplies the rest: the corpus, its index and the last
// run. Nothing here executes a test but Document.Run and Document.Update.
package ide

import (
	"sort"
	"sync"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
	"litscope/validate/audit"
	"litscope/validate/trial"
)

// A Document is one version of a file's text. It never changes, works out each
// answer when first asked, and is safe for concurrent use.
type Document struct {
	Test *corpus.Test

	around   *Surroundings
	symbols  func() *symbol.File
	lines    func() *source.Lines
	findings func() []audit.Finding

	// keptOutputStands reports whether the tools would print again what they did in the last run.
	keptOutputStands func() bool
	rematch          func() *trial.Rematch // with no calls if it does not
}

// NewDocument returns a test as a document that knows nothing beyond itself.
// Surroundings.Read returns one that does.
func NewDocument(test *corpus.Test) *Document {
	d := &Document{
		Test:    test,
		around:  &Surroundings{Corpus: new(corpus.Corpus), Path: test.Path},
		symbols: sync.OnceValue(func() *symbol.File { return symbol.Resolve(test) }),
		lines:   sync.OnceValue(func() *source.Lines { return source.NewLines(test.Text) }),
	}
	d.keptOutputStands = sync.OnceValue(func() bool { return d.around.Kept != nil && d.around.Kept.OnlyChecksChanged(test) })
	d.rematch = sync.OnceValue(func() *trial.Rematch {
		if !d.keptOutputStands() {
			return new(trial.Rematch)
		}
		return d.around.outputs.Against(test.Text)
	})
	d.findings = sync.OnceValue(d.audit)
	return d
}

// Symbols returns the document's symbols.
func (d *Document) Symbols() *symbol.File { return d.symbols() }

// LineTable returns the document's lines.
func (d *Document) LineTable() *source.Lines { return d.lines() }

// lineAround leaves out the line's end.
func (d *Document) lineAround(offset int) source.Span { return d.lines().Span(d.lineOf(offset)) }

func (d *Document) lineOf(offset int) int { return d.lines().Position(offset).Line }

// directivesFrom returns the index of the first directive that starts at or after an offset.
func (d *Document) directivesFrom(offset int) int {
	directives := d.Test.Directives
	return sort.Search(len(directives), func(i int) bool { return directives[i].Prefix.Start >= offset })
}

// directiveAt returns the index of the directive that starts on the line of an offset and not after it, or -1.
func (d *Document) directiveAt(offset int) int {
	if i := d.directivesFrom(offset+1) - 1; i >= 0 && d.Test.Directives[i].Prefix.Start >= d.lineAround(offset).Start {
		return i
	}
	return -1
}

// directivesIn returns the directives on the lines that a span touches.
func (d *Document) directivesIn(span source.Span) []corpus.Directive {
	return d.Test.Directives[d.directivesFrom(d.lineAround(span.Start).Start):d.directivesFrom(max(span.Start, span.End))]
}

// isOwn reports whether one of the document's RUN lines makes a call.
func (d *Document) isOwn(call *corpus.Call) bool { return call.Test == d.Test.Path && call.Line > 0 }

// headOf covers a directive's prefix and suffix.
func headOf(directive *corpus.Directive) source.Span {
	return source.Span{Start: directive.Prefix.Start, End: max(directive.Prefix.End, directive.Suffix.End)}
}
