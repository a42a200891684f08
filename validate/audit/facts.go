package audit

import (
	"context"
	"path"
	"slices"
	"sync"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
	"litscope/store"
)

// Facts answer what one file cannot show. They open the index when a rule first
// asks, and keep their answers, so make new ones when the corpus has changed.
// They are safe for concurrent use.
type Facts struct {
	ctx     context.Context
	corpus  *corpus.Corpus
	options indexer.Options

	mutex    sync.Mutex
	whole    *indexer.Selection // of the root
	scope    store.Scope
	err      error
	meant    map[string]string   // see slipFor
	fresh    []string            // see freshOps
	dialects map[string][]string // see opsOf
	sizes    map[int64][]string  // see filesOfSize
}

// NewFacts returns the facts of a corpus, and reads nothing yet. Close them after use.
func NewFacts(ctx context.Context, c *corpus.Corpus, options indexer.Options) *Facts {
	options.Symbols = true
	return &Facts{ctx: ctx, corpus: c, options: options, meant: map[string]string{}, dialects: map[string][]string{}}
}

// Close releases the index. It returns the error, if any, for which rules had to keep quiet.
func (f *Facts) Close() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.whole != nil {
		f.whole.Close()
		f.whole = nil
	}
	return f.err
}

// ask calls read with a view of the whole corpus, unless there is none to be had.
func (f *Facts) ask(read func(*indexer.View) error) {
	if f == nil {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.whole == nil && f.err == nil {
		f.whole, f.err = indexer.Select(f.ctx, f.corpus.Root, nil, f.options)
	}
	if f.err != nil || len(f.whole.Targets) == 0 {
		return
	}
	view := f.whole.Targets[0].View
	f.err = view.Use(f.ctx, func() (err error) {
		if f.scope == nil {
			f.scope, err = view.Scope("")
		}
		if err == nil {
			err = read(view)
		}
		if err != nil {
			f.scope, f.fresh = nil, nil // the index may be replaced
		}
		return err
	})
}

// filesOfSize returns, sorted, the paths of the files with so many bytes.
func (f *Facts) filesOfSize(size int64) (paths []string) {
	f.ask(func(view *indexer.View) error {
		if f.sizes == nil {
			sizes := map[int64][]string{}
			if err := view.Index.Files(f.scope.IDs(), func(file store.File) { sizes[file.Size] = append(sizes[file.Size], file.Path) }); err != nil {
				return err
			}
			for _, file := range view.Files {
				sizes[file.Size] = append(sizes[file.Size], file.Path)
			}
			f.sizes = sizes
		}
		paths = slices.Sorted(slices.Values(f.sizes[size]))
		return nil
	})
	return paths
}

// isUnnamed reports whether it is known that no other file near one has its name in its text.
func (f *Facts) isUnnamed(file string) (unnamed bool) {
	f.ask(func(*indexer.View) error {
		node, err := syntax.Parse("refs:" + syntax.Escape(path.Base(file)))
		if err != nil {
			return err
		}
		for found, err := range query.Search(f.ctx, f.whole, query.Request{Query: node}) {
			if err != nil || found.Path != file && corpus.Within(found.Path, corpus.Parent(corpus.Parent(file))) {
				return err
			}
		}
		unnamed = true
		return nil
	})
	return unnamed
}
