package indexer

import (
	"errors"
	"sync"

	"litscope/corpus"
	"litscope/store"
)

// A Resident lets queries in a watcher's own process ask it directly, and keeps the index open between them.
type Resident struct {
	watcher *watcher
	copier  copier

	mutex sync.Mutex
	idle  []*store.Index
}

// ErrUnwatched says that a Resident has no current index of a corpus.
var ErrUnwatched = errors.New("this process does not watch that corpus, or has no index of it yet")

// A standing is what a watcher knows of its corpus at one moment. It is not changed later.
type standing struct {
	index   uint64
	changes *Changes
	corpus  *corpus.Corpus
	isRoot  bool // no folder above has become the root since the watcher started
}

// corpusFor returns the corpus for a query. The watcher's own has read lit's configuration, which may be old in a folder that is not watched.
func (s *standing) corpusFor(options Options) *corpus.Corpus {
	if options.Symbols {
		return s.corpus.Reread(nil)
	}
	return s.corpus
}

// open makes a view as current as a standing. Give its index back with keep.
func (r *Resident) open(v *View, now *standing) error {
	if v.Corpus.Root != now.corpus.Root || v.repairs > 0 { // the caller can do without a damaged index
		return ErrUnwatched
	}
	v.Index.Close()
	v.Index = r.take()
	if v.Index.ID() != now.index || !v.Index.Stands(basisOf(v.Corpus)) {
		v.Index.Close()
		v.Index = openIndex(r.watcher.cache, v.Corpus)
	}
	if v.Index.ID() != now.index {
		return ErrUnwatched
	}
	v.Changes, v.Copies = new(*now.changes), r.copier.use()
	return nil
}

func (r *Resident) take() *store.Index {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.idle) == 0 {
		return &store.Index{}
	}
	index := r.idle[len(r.idle)-1]
	r.idle = r.idle[:len(r.idle)-1]
	return index
}

func (r *Resident) keep(index *store.Index) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.idle = append(r.idle, index)
}

// release closes the kept indexes, whose files may have been replaced and so take room on the disk.
func (r *Resident) release() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, index := range r.idle {
		index.Close()
	}
	r.idle = nil
}
