package ide

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"

	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query"
	"litscope/store"
	"litscope/validate/audit"
)

// A Workspace is the corpora in which an editor has opened files. It is safe for concurrent use.
type Workspace struct {
	// Folders are absolute. Each is the root for the files in it that have no other.
	Folders []string
	Options indexer.Options

	mutex   sync.Mutex
	surveys map[string]*survey // by root
}

// A survey is what the features need of a whole corpus, at hand for every keystroke.
type survey struct {
	readers  *indexer.Readers
	facts    *audit.Facts
	rewrites rewriteFinder
	names    [symbol.KindCount][]Candidate // ops and passes, most frequent first
}

// WantsSurvey returns the root to survey for a document's sake. Only a test in a
// project is worth a new index, but any file may turn out to be a check file.
func (d *Document) WantsSurvey() (root string, wanted bool) {
	root = d.around.Corpus.Root
	return root, root != "" && (d.around.chosen && d.Test.Role().Written || store.Indexed(root))
}

// Survey brings the index of the corpus at root up to date, and takes from it
// what later calls of Surround pass on.
func (w *Workspace) Survey(ctx context.Context, root string, progress indexer.Progress) error {
	options := w.Options
	options.Symbols, options.Progress = true, progress
	selection, err := indexer.Select(ctx, root, nil, options)
	if err != nil {
		return err
	}
	defer selection.Close()
	if len(selection.Targets) == 0 {
		return nil // the folder is not there yet
	}
	s := new(survey)
	if s.readers, err = selection.Targets[0].Readers(ctx); err != nil {
		return err
	}
	usages, err := query.Usages(ctx, selection, query.UsageRequest{Kinds: []symbol.Kind{symbol.Op, symbol.Pass}})
	if err != nil {
		return err
	}
	for _, usage := range usages {
		s.names[usage.Kind] = append(s.names[usage.Kind], nameCandidate(usage.Kind, usage.Name, usage.Count, "the corpus"))
	}
	options.NoUpdate, options.Progress = true, nil // a keystroke must not wait for an update
	s.rewrites.root, s.rewrites.options = root, options
	s.facts = audit.NewFacts(ctx, selection.Targets[0].View.Corpus, options)
	// Documents may go on using a survey after the next has taken its place.
	runtime.AddCleanup(s, func(facts *audit.Facts) { _ = facts.Close() }, s.facts)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.surveys == nil {
		w.surveys = map[string]*survey{}
	}
	w.surveys[root] = s
	return nil
}

// Close releases the indexes that the surveys hold.
func (w *Workspace) Close() (err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, s := range w.surveys {
		err = errors.Join(err, s.facts.Close())
	}
	return err
}

func (w *Workspace) surveyed() (roots []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Sorted(maps.Keys(w.surveys))
}
