package ide

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
	"litscope/query/syntax"
)

// MaxReferences is how many places a search of the corpus returns. An editor
// lists them all at once, and a common op has a million.
const MaxReferences = 10_000

const maxWorkspaceSymbols = 200

// A Location is a symbol in some file.
type Location struct {
	File string // absolute
	Line int
	Text []byte      // of the line
	Span source.Span // in Text
	Role symbol.Role
}

// A Subject is a name that means the same all over a corpus.
type Subject struct {
	Kind symbol.Kind
	Name string
}

// SubjectAt returns the op, attribute, function or pass at an offset. Any
// other symbol has no references but its Occurrences.
func (d *Document) SubjectAt(offset int) (subject Subject, found bool) {
	i, found := d.symbolAt(offset)
	if !found {
		return subject, false
	}
	s := d.symbols().Symbol(i)
	return Subject{s.Kind, string(s.Name)}, slices.Contains([]symbol.Kind{symbol.Op, symbol.Attr, symbol.Func, symbol.Pass}, s.Kind)
}

// References finds a subject in a document and then in the rest of its corpus, up
// to MaxReferences. The text of the open documents stands in for their files.
func (w *Workspace) References(ctx context.Context, from *Document, subject Subject, open []*Document) ([]Location, error) {
	s := search{
		kind: subject.Kind, limit: MaxReferences,
		request: query.Request{Query: &syntax.Term{Field: subject.Kind.String(), Text: subject.Name, Form: syntax.Phrase}},
		wants:   func(name []byte, _ symbol.Role) bool { return string(name) == subject.Name },
	}
	open = slices.DeleteFunc(slices.Clone(open), func(d *Document) bool { return d.File() == from.File() })
	err := s.run(ctx, w, from.around.Corpus.Root, slices.Insert(open, 0, from))
	return s.found, err
}

// Functions finds the definitions of the functions whose names hold a text, in
// either case, in every corpus that has been surveyed.
func (w *Workspace) Functions(ctx context.Context, text string, open []*Document) ([]Location, error) {
	if text = lastWord(text, ".$-"); text == "" {
		return nil, nil
	}
	lower := bytes.ToLower([]byte(text))
	s := search{
		kind: symbol.Func, limit: maxWorkspaceSymbols, definitions: true,
		request: query.Request{Query: &syntax.Term{Field: symbol.Func.String(), Text: "*" + text + "*", Form: syntax.Wildcard}, IgnoreCase: true},
		wants: func(name []byte, role symbol.Role) bool {
			return role == symbol.Definition && bytes.Contains(bytes.ToLower(name), lower)
		},
	}
	for _, root := range w.surveyed() {
		if err := s.run(ctx, w, root, open); err != nil {
			return nil, err
		}
	}
	return s.found, nil
}

// A search asks the same of the index, by request, and of open documents, by wants.
type search struct {
	kind        symbol.Kind
	definitions bool
	request     query.Request
	wants       func(name []byte, role symbol.Role) bool
	limit       int
	found       []Location
}

func (s *search) run(ctx context.Context, w *Workspace, root string, open []*Document) error {
	seen := map[string]bool{}
	for _, d := range open {
		if d.around.Corpus.Root == root {
			seen[d.Test.Path] = true
			s.inDocument(d)
		}
	}
	if root == "" {
		return nil
	}
	q, err := query.Compile(s.request)
	if err != nil {
		return err
	}
	options := q.Options(w.Options)
	options.NoUpdate = true // that is Survey's job, and the answer is exact without it
	selection, err := indexer.Select(ctx, root, nil, options)
	if err != nil {
		return err
	}
	defer selection.Close()
	plan, err := q.Plan(ctx, selection)
	if err != nil {
		return err
	}
	locate := func(file *query.File) ([]Location, bool) {
		if file.Err != nil && options.Warn != nil {
			options.Warn(fmt.Errorf("%s was not searched: %s", file.Shown, corpus.NewProblem(file.Shown, file.Err).Cause))
		}
		return s.appendHits(nil, file), !seen[file.Shown]
	}
	for locations, err := range query.Collect(ctx, plan, locate) {
		s.found = append(s.found, locations[:min(len(locations), s.limit-len(s.found))]...)
		if err != nil || len(s.found) == s.limit {
			return err
		}
	}
	return nil
}

func (s *search) appendHits(locations []Location, file *query.File) []Location {
	abs := file.Target.View.Corpus.Abs(file.Path)
	for _, line := range file.Lines {
		text := bytes.Clone(line.Text)
		for _, hit := range line.Hits {
			if len(locations) < s.limit && (!s.definitions || hit.Role == symbol.Definition) {
				locations = append(locations, Location{abs, line.Number, text, hit.Span, hit.Role})
			}
		}
	}
	return locations
}

func (s *search) inDocument(d *Document) {
	file, abs := d.symbols(), d.File()
	for i := 0; i < file.Len() && len(s.found) < s.limit; i++ {
		if found := file.Symbol(i); found.Kind == s.kind && s.wants(found.Name, found.Role) {
			line := d.lineAround(found.Span.Start)
			span := source.Span{Start: found.Span.Start - line.Start, End: min(found.Span.End, line.End) - line.Start}
			s.found = append(s.found, Location{abs, d.lineOf(line.Start), line.In(d.Test.Text), span, found.Role})
		}
	}
}
