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
	// tinyWeight and tinyCount are how much is indexed in about the time that another process takes to start.
	tinyWeight = 2 << 20
	tinyCount  = 300
	// largeCount is the number of files from which a sweep costs more than the rest of a query.
	largeCount = 1000
)

// Options says how to reach the index. The zero value never starts a process.
type Options struct {
	// NoWatcher sweeps even where a watcher runs.
	NoWatcher bool
	// StartWatcher starts a process that calls Watch for the corpus at root.
	StartWatcher func(root string)
	// StartBuilder starts a process that calls Build for it.
	StartBuilder func(root string)
	// Resident, in a watcher's own process, is the only source of an index.
	Resident *Resident
	// Hurry reads the files where indexing them first would keep the user waiting.
	Hurry bool
	// NoUpdate leaves the index as it is, for an answer that must come at once.
	NoUpdate bool
	// AsGiven shows an absolute path as it is, even if it lies in the working folder.
	AsGiven bool
	// Skipped asks for the hidden and ignored paths too.
	Skipped bool
	// Symbols says that files will be read as tests. Tests anywhere in the corpus then
	// matter, since one may name a selected file as its check file.
	Symbols bool
	// AllReaders, with Symbols, finds those tests even in a corpus that has no index yet, if something marks its root.
	AllReaders bool
	// Progress follows an update of the index.
	Progress Progress
	// Warn hears why the index could not be updated. The answer is exact all the same.
	Warn func(error)

	standing *standing // the Resident's, when the query began
}

// A View is a corpus as it is now: the files of Index less Stale, and the changed Files.
// It covers the folders that it was opened for, and serves one goroutine at a time.
type View struct {
	Corpus *corpus.Corpus
	Index  *store.Index
	*Changes
	Copies *corpus.Copies // of some of the files, in a watcher's own process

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

func openIndex(cache string, c *corpus.Corpus) *store.Index { return store.Open(cache, basisOf(c)) }

// basisOf stands for the settings that give the index's terms their meaning.
func basisOf(c *corpus.Corpus) uint64 {
	var basis []byte
	for _, table := range c.Settings.Tests {
		basis = fmt.Appendf(basis, "%q %q %q %q\n", table.Glob, table.FileCheckOptions, table.Prefixes, table.Substitutions)
	}
	return xxhash.Sum64(basis)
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

func (v *View) tryLoad(ctx context.Context) error {
	if v.options.Resident != nil {
		return v.options.Resident.open(v, v.options.standing)
	}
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
	if v.Index.ID() == 0 {
		err = v.loadFirst(ctx)
	} else {
		err = v.loadChanges(ctx)
	}
	if err == nil && watcher == absent && !v.options.NoUpdate && v.Index.Len() >= largeCount {
		v.startWatcher()
	}
	return err
}

// loadFirst is for a corpus with no index.
func (v *View) loadFirst(ctx context.Context) error {
	if v.options.AllReaders {
		v.folders = []string{""}
	}
	if v.options.NoUpdate {
		return v.sweep()
	}
	hurried := v.options.Hurry && !isWithin(v.Corpus, tinyCount, tinyWeight)
	if hurried && !v.options.Symbols {
		v.startBuilder()
		walker := newWalker(v.Corpus)
		walker.NamesOnly = true // each file is opened next, which tells the rest
		return v.sweepWith(walker)
	}
	err := v.sweep()
	whole := slices.Contains(v.folders, "")
	smallPart := err == nil && !whole && v.weight() < smallWeight && !isWithin(v.Corpus, smallCount, smallWeight)
	if err == nil && !whole && !smallPart {
		v.folders = []string{""}
		err = v.sweep()
	}
	if err != nil {
		return err
	}
	if hurried || smallPart {
		v.startBuilder()
		return nil
	}
	return v.tryUpdate(ctx)
}

// loadChanges is for a corpus with an index, where no watcher has answered.
func (v *View) loadChanges(ctx context.Context) error {
	if v.options.Symbols {
		v.folders = []string{""}
	}
	err := v.sweep()
	if err != nil || v.options.NoUpdate || v.weight() <= foldWeight {
		return err
	}
	if v.options.Hurry && v.weight() > smallWeight {
		v.startBuilder()
		return nil
	}
	return v.tryUpdate(ctx)
}

// tryUpdate fails only where the view cannot be used as it is.
func (v *View) tryUpdate(ctx context.Context) error {
	err := v.update(ctx, false)
	if errors.Is(err, store.ErrDamaged) || ctx.Err() != nil {
		return err
	}
	if !errors.Is(err, store.ErrBusy) {
		v.warn(err)
	}
	return nil
}

func (v *View) startBuilder() {
	if v.options.StartBuilder == nil {
		return
	}
	_, err := store.MakeFolder(v.Corpus.Root) // the builder could tell nobody of this
	v.warn(err)
	if err == nil {
		v.options.StartBuilder(v.Corpus.Root)
	}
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

// isWithin reports whether a corpus has at most so many files, of at most a total weight.
func isWithin(c *corpus.Corpus, count int, weight int64) bool {
	walker := newWalker(c)
	walker.Limit = count
	files := walker.Walk("").Files
	return len(files) <= count && store.Weight(files...) < weight
}

func (v *View) sweep() error { return v.sweepWith(newWalker(v.Corpus)) }

func (v *View) sweepWith(walker *corpus.Walker) error {
	var changes *Changes
	var err error
	walker.Listings = v.keptListings()
	defer v.keepListings(walker.Listings)
	if v.options.Symbols && v.Index.ID() != 0 && slices.Contains(v.folders, "") {
		changes, err = sweepAsTests(walker, v.Index)
	} else {
		walker.Configured = v.options.Symbols && v.Index.ID() != 0 // words do not depend on the configuration
		changes, err = sweep(walker, v.Index, v.folders)
	}
	if err == nil {
		v.Changes = changes
	}
	return err
}

// close lets go of the index.
func (v *View) close() {
	if v.options.Resident == nil {
		v.Index.Close()
		return
	}
	v.options.Resident.keep(v.Index)
	v.Index = &store.Index{}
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
	options.Symbols = true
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

// Build brings the index of the corpus at root up to date, unless another process is at it.
func Build(ctx context.Context, root string) error {
	c, err := corpus.Open(root)
	if err != nil {
		return err
	}
	v := &View{Corpus: c, Index: &store.Index{}, folders: []string{""}}
	defer v.close()
	return v.update(ctx, false)
}
