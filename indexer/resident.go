package indexer

import (
	"errors"
	"sync"

	"litscope/store"
)

// A Resident lets queries in a watcher's own process ask it directly, and keeps the index open between them.
type Resident struct {
	watcher *watcher

	mutex sync.Mutex
	idle  []*store.Index
}

// ErrUnwatched says that a Resident has no current index of a corpus.
var ErrUnwatched = errors.New("this process does not watch that corpus, or has no index of it yet")

// open makes a view current. Give its index back with keep.
func (r *Resident) open(v *View) error {
	w := r.watcher
	if v.Corpus.Root != w.root || v.repairs > 0 { // the caller can do without a damaged index
		return ErrUnwatched
	}
	id, changes := w.changes(false)
	if changes == nil {
		return ErrUnwatched
	}
	v.Index.Close()
	v.Index = r.take()
	if v.Index.ID() != id || !v.Index.Stands(basisOf(v.Corpus)) {
		v.Index.Close()
		v.Index = openIndex(w.cache, v.Corpus)
	}
	if v.Index.ID() != id {
		return ErrUnwatched
	}
	v.Changes = new(*changes)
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
