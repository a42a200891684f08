// Package indexer keeps the index in step with a corpus. It finds what has
// changed, by a sweep or from the watcher, and gives queries a View that is
// exact whether or not those changes have been indexed yet.
package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/store"
)

const (
	// smallWeight and smallCount are how much text, in how many files, is read in the time that a person does not notice.
	smallWeight = 64 << 20
	smallCount  = 4000
	// largeCount is the number of files from which a sweep costs more than the rest of a query.
	largeCount = 1000
)

// Options says how to reach the index. The zero value never starts a process.
type Options struct {
	// NoWatcher sweeps even where a watcher runs.
	NoWatcher bool
	// StartWatcher starts a process that calls Watch for the corpus at root.
	StartWatcher func(root string)
	// NoUpdate leaves the index as it is, for an answer that must come at once.
	NoUpdate bool
	// Skipped asks for the hidden and ignored paths too.
	Skipped bool
	// Symbols says that files will be read as tests. Tests anywhere in the corpus then
	// matter, since one may name a selected file as its check file.
	Symbols bool
	// Progress follows an update of the index.
	Progress Progress
	// Warn hears why the index could not be updated. The answer is exact all the same.
	Warn func(error)
}

// A View is a corpus as it is now: the files of Index less Stale, and the changed Files.
// It covers the folders that it was opened for, and serves one goroutine at a time.
type View struct {
	Corpus *corpus.Corpus
	Index  *store.Index
	*Changes

	folders []string
	options Options
	repairs int
	readers *Readers
}

// Scope returns the files in a folder for which the index holds good.
func (v *View) Scope(folder string) (store.Scope, error) {
	scope, err := v.Index.Scope(folder)
	if err == nil {
		for _, id := range v.Stale {
			scope.Remove(id)
		}
	}
	return scope, err
}

// Use calls read, which looks things up in the view. If read meets damage, Use
// replaces the index and calls it again, in the end with no index at all.
func (v *View) Use(ctx context.Context, read func() error) error {
	for {
		if err := read(); !errors.Is(err, store.ErrDamaged) {
			return err
		}
		v.discard()
		if err := v.load(ctx); err != nil {
			return err
		}
	}
}

func (v *View) discard() {
	v.Index.Discard()
	v.repairs++
	v.readers, v.Changes = nil, nil
}

func openIndex(cache string, c *corpus.Corpus) *store.Index {
	var basis []byte
	for _, table := range c.Settings.Tests {
		basis = fmt.Appendf(basis, "%q %q %q %q\n", table.Glob, table.FileCheckOptions, table.Prefixes, table.Substitutions)
	}
	return store.Open(cache, xxhash.Sum64(basis))
}

// unindexedView holds just the given files.
func unindexedView(c *corpus.Corpus, listing corpus.Listing) *View {
	return &View{Corpus: c, Index: &store.Index{}, Changes: &Changes{Listing: listing}}
}

func (v *View) load(ctx context.Context) error {
	for {
		err := v.tryLoad(ctx)
		if !errors.Is(err, store.ErrDamaged) {
			return err
		}
		v.discard()
	}
}

func (v *View) tryLoad(ctx context.Context) (err error) {
	cache, err := store.Folder(v.Corpus.Root)
	if err != nil || v.repairs > 1 {
		v.warn(err)
		v.Index = &store.Index{}
		return v.sweep()
	}
	watcher := v.openWithWatcher(cache)
	if watcher == answered {
		return nil
	}
	first := v.Index.ID() == 0
	if v.options.Symbols && !first {
		v.folders = []string{""}
	}
	if err := v.sweep(); err != nil {
		return err
	}
	if v.options.NoUpdate {
		return nil
	}
	whole := slices.Contains(v.folders, "")
	leftToWatcher := first && !whole && v.weight() < smallWeight && !isSmall(v.Corpus)
	if !leftToWatcher && (first || v.weight() > foldWeight) {
		if first && !whole {
			v.folders = []string{""}
			if err := v.sweep(); err != nil {
				return err
			}
		}
		if err := v.update(ctx, false); errors.Is(err, store.ErrDamaged) || ctx.Err() != nil {
			return err
		} else if err != nil && !errors.Is(err, store.ErrBusy) {
			v.warn(err)
			return nil
		}
	}
	if watcher == absent && (leftToWatcher || v.Index.Len() >= largeCount) {
		v.startWatcher()
	}
	return nil
}

func (v *View) startWatcher() {
	if v.options.StartWatcher != nil && !v.options.NoWatcher && CanWatch {
		v.options.StartWatcher(v.Corpus.Root)
	}
}

func (v *View) warn(err error) {
	if err != nil && v.options.Warn != nil {
		v.options.Warn(fmt.Errorf("reading the files instead of an index: %w", err))
	}
}

func isSmall(c *corpus.Corpus) bool {
	walker := newWalker(c)
	walker.Limit = smallCount
	files := walker.Walk("").Files
	return len(files) <= smallCount && store.Weight(files...) < smallWeight
}

func (v *View) sweep() error {
	changes, err := sweep(newWalker(v.Corpus), v.Index, v.folders)
	if err == nil {
		v.Changes = changes
	}
	return err
}

// update puts the changes in the view's folders into the index. A query does
// not wait for another writer, since it can read the files in less time.
func (v *View) update(ctx context.Context, wait bool) error {
	cache, err := store.MakeFolder(v.Corpus.Root)
	if err != nil {
		return err
	}
	unlock, err := store.Lock(cache, wait)
	if err != nil {
		return err
	}
	defer unlock()
	reopen := func() (same bool) {
		before := v.Index.ID()
		v.Index.Close()
		v.Index = openIndex(cache, v.Corpus)
		return v.Index.ID() == before
	}
	if !reopen() || v.Changes == nil {
		if err := v.sweep(); err != nil {
			return err
		}
	}
	if v.Index.ID() != 0 && v.weight() == 0 {
		return nil
	}
	limit := int64(math.MaxInt64)
	if !slices.Contains(v.folders, "") {
		if limit = smallWeight; v.Index.ID() == 0 {
			return nil // removed meanwhile, and these are not all the files
		}
	}
	written, err := writeLayer(ctx, v.Corpus, v.Index, v.Changes, limit, v.options.Progress)
	if errors.Is(err, store.ErrDamaged) {
		return err
	}
	if reopen(); err != nil || v.Index.ID() != written {
		return cmp.Or(v.sweep(), err)
	}
	v.Files, v.Stale = nil, nil // each was read after the sweep
	return nil
}

// Update brings the index of a whole corpus up to date now, and returns a view of it.
func Update(ctx context.Context, c *corpus.Corpus, options Options) (*View, error) {
	v := &View{Corpus: c, Index: &store.Index{}, folders: []string{""}, options: options}
	err := v.update(ctx, true)
	if errors.Is(err, store.ErrDamaged) {
		v.discard()
		err = v.update(ctx, true)
	}
	if err != nil {
		v.Index.Close()
		return nil, err
	}
	if v.Index.Len() >= largeCount {
		if _, running := WatcherStatus(c.Root); !running {
			v.startWatcher()
		}
	}
	return v, nil
}
