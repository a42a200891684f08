package indexer

import (
	"cmp"
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"litscope/corpus"
	"litscope/indexer/watch"
	"litscope/store"
)

const (
	// The copies take at most so many bytes, and such a share of the machine's memory.
	mostCopied, copiedShare = 256 << 20, 64
	// copiesIdle is how long they are kept after a look-up.
	copiesIdle = 5 * time.Minute
)

// A copier holds the smaller files of a corpus in memory while somebody looks names up. It is safe for concurrent use.
type copier struct {
	mutex    sync.Mutex
	copies   *corpus.Copies
	lastUsed time.Time
}

// use returns nil until the copies have been made.
func (c *copier) use() *corpus.Copies {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.lastUsed = time.Now()
	return c.copies
}

func (c *copier) state() (copies *corpus.Copies, wanted bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.copies, time.Since(c.lastUsed) < copiesIdle
}

func (c *copier) replace(copies *corpus.Copies) {
	c.mutex.Lock()
	c.copies = copies
	c.mutex.Unlock()
	debug.FreeOSMemory() // the old ones go with a collection
}

// keepCopies makes, renews and drops the copies. Old ones do no harm, as a file that has changed has another stamp.
func (w *watcher) keepCopies(ctx context.Context) {
	copier := &w.resident.copier
	checked := uint64(0) // the index that the copies were last compared with
	for rest(ctx, upkeepPause) {
		w.mutex.Lock()
		c, id := w.tracker.corpus, w.tracker.index.ID()
		w.mutex.Unlock()
		copies, wanted := copier.state()
		if !wanted && copies != nil {
			copier.replace(nil)
			checked = 0
		}
		if !wanted || id == checked || c == nil {
			continue
		}
		checked = id
		files := worthCopying(w.cache, c)
		if mostlyCopied(files, copies) {
			continue
		}
		copier.replace(nil)            // so that there are never two sets
		copies, _ = c.Copy(ctx, files) // without them, look-ups read the files
		copier.replace(copies)
	}
}

// worthCopying returns the smallest indexed files that fit, in the order in which look-ups read them.
func worthCopying(cache string, c *corpus.Corpus) (files []corpus.File) {
	index := openIndex(cache, c)
	defer index.Close()
	_ = index.Under("", func(entry store.Entry) { files = append(files, entry.File().File) }) // a query will mend any damage
	bySize := slices.SortedFunc(slices.Values(files), func(a, b corpus.File) int { return cmp.Compare(a.Size, b.Size) })
	room := min(mostCopied, watch.MachineMemory()/copiedShare)
	for _, first := range bySize {
		room -= first.Size
		if room < 0 {
			return slices.DeleteFunc(files, func(file corpus.File) bool { return file.Size >= first.Size })
		}
	}
	return files
}

func mostlyCopied(files []corpus.File, copies *corpus.Copies) bool {
	missing := 0
	for _, file := range files {
		if !copies.Has(file) {
			missing++
		}
	}
	return missing <= len(files)/16
}
