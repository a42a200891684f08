// Package rename gives an op, attribute, type, pass or flag another name across a
// corpus. It returns edits and the places that it could not decide, and writes nothing.
package rename

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
)

// A Renaming is a name of one kind, and the name that takes its place.
type Renaming struct {
	Kind     symbol.Kind
	Old, New string
	Force    bool // take each doubtful place that spells the whole name for that name
}

// Parse reads "KIND:OLD" and NEW as a user types them. Sigils and dashes are optional.
func Parse(subject, name string) (Renaming, error) {
	field, old, _ := strings.Cut(subject, ":")
	if field == "type" {
		field = symbol.IRType.String()
	}
	kind, err := symbol.ParseKind(field)
	if err != nil || !slices.Contains([]symbol.Kind{symbol.Op, symbol.Attr, symbol.IRType, symbol.Pass, symbol.Flag}, kind) {
		return Renaming{}, fmt.Errorf("%q does not say what to rename: start it with op:, attr:, type:, pass: or flag:, as in op:tensor.pad", subject)
	}
	return New(kind, old, strings.TrimPrefix(name, field+":"))
}

// New checks both names.
func New(kind symbol.Kind, old, name string) (Renaming, error) {
	r := Renaming{Kind: kind, Old: strings.TrimLeft(old, "#!-"), New: strings.TrimLeft(name, "#!-")}
	if kind == symbol.Op && (r.Old == "return" || r.Old == "module") {
		r.Old, _, _ = symbol.Normalize(kind, r.Old) // as in a query
	}
	for _, name := range []string{r.Old, r.New} {
		if !r.isValid(name) {
			return r, fmt.Errorf("%q is no name of this kind: use letters, digits and '_', joined by one of %q", name, r.joiners())
		}
	}
	if r.Old == r.New {
		return r, fmt.Errorf("the old and the new name are both %s", r.Old)
	}
	return r, nil
}

func (r Renaming) isValid(name string) bool {
	if name == "" || len(name) > ir.MaxLength || '0' <= name[0] && name[0] <= '9' || !isWordByte(name[0]) || strings.Trim(name, "._-") == "" {
		return false
	}
	return r.nameAround([]byte(name), source.Span{End: 1}).Len() == len(name)
}

// A File is what a renaming does to one file.
type File struct {
	Corpus *corpus.Corpus
	Path   string // in the corpus
	Shown  string // from the working folder
	Text   []byte // in which the spans count
	Edits  []source.Edit
	Doubts []Doubt
}

// A Doubt is a place that may mean the old name, and that is left as it is.
type Doubt struct {
	source.Span
	Reason string
	Whole  bool // it spells the whole name, so Force would rename it
}

// Change is the renaming of the file, ready to be saved.
func (f *File) Change() corpus.Change {
	return corpus.Change{Corpus: f.Corpus, Path: f.Path, Old: f.Text, New: source.Apply(f.Text, f.Edits)}
}

// Files yields, in order, each file with an edit or a doubt. The selection is made with
// indexer.Options.Symbols, and the files that cannot be read are added to its Problems.
func (r Renaming) Files(ctx context.Context, selection *indexer.Selection) iter.Seq2[*File, error] {
	return func(yield func(*File, error) bool) {
		plan, err := query.NewPlan(ctx, selection, query.Request{Query: r.candidates(), PathsOnly: true})
		if err != nil {
			yield(nil, err)
			return
		}
		readers := map[*indexer.Target]*indexer.Readers{}
		for i := range selection.Targets {
			target := &selection.Targets[i]
			readers[target], err = target.Readers(ctx)
			if err != nil {
				yield(nil, err)
				return
			}
		}
		type result struct {
			*File
			err error
		}
		read := func(found *query.File) (result, bool) {
			file := &File{Corpus: found.Target.View.Corpus, Path: found.Path, Shown: found.Shown}
			if found.Err != nil {
				return result{file, found.Err}, true
			}
			text, err := found.Text()
			if err == nil && r.mayConcern(text) {
				file = r.In(file.Corpus, file.Corpus.NewTest(file.Path, bytes.Clone(text), readers[found.Target].Calls(file.Path)))
				file.Shown = found.Shown
			}
			return result{file, err}, err != nil || len(file.Edits)+len(file.Doubts) > 0
		}
		for found, err := range query.Collect(ctx, plan, read) {
			if found.err != nil {
				selection.Problems = append(selection.Problems, corpus.NewProblem(found.Shown, found.err))
			} else if !yield(found.File, err) {
				return
			}
		}
	}
}

// In returns what the renaming does to one text.
func (r Renaming) In(c *corpus.Corpus, test *corpus.Test) *File {
	j := &judge{Renaming: r, corpus: c, test: test}
	j.judgeSymbols()
	j.judgeSpellings()
	j.judgeShortForms()
	j.judgePatterns()
	slices.SortFunc(j.edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	slices.SortFunc(j.doubts, func(a, b Doubt) int { return a.Start - b.Start })
	return &File{Corpus: c, Path: test.Path, Shown: test.Path, Text: test.Text, Edits: j.edits, Doubts: j.doubts}
}
