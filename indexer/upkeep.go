package indexer

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"time"

	"litscope/store"
)

// maintain empties the event queue as it fills, and indexes what has changed
// once the corpus has been still for a moment, or has been busy for long.
func (w *watcher) maintain(ctx context.Context) {
	const overdue, pauseAfterFailure = 10 * time.Second, time.Minute
	var before *Changes
	var notBefore time.Time
	for current := time.Now(); ctx.Err() == nil; {
		w.mutex.Lock()
		changes, _ := w.tracker.current(false)
		unbuilt := w.tracker.index.ID() == 0
		w.mutex.Unlock()
		if changes == nil || !unbuilt && changes.weight() <= foldWeight {
			current = time.Now()
		} else if (unbuilt || changes == before || time.Since(current) > overdue) && time.Now().After(notBefore) {
			if err := w.update(ctx); err != nil && !errors.Is(err, store.ErrBusy) && !errors.Is(err, store.ErrDamaged) {
				notBefore = time.Now().Add(pauseAfterFailure)
			}
			current = time.Now()
			w.resident.release()
			debug.FreeOSMemory()
		}
		before = changes
		rest(ctx, upkeepPause)
	}
}

const upkeepPause = 500 * time.Millisecond

// rest reports whether it slept for the whole pause.
func rest(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// update indexes the tracker's changes. Queries are answered meanwhile.
func (w *watcher) update(ctx context.Context) error {
	unlock, err := store.Lock(w.cache, false) // fails if the cache was removed, which must not come back
	if err != nil {
		return err
	}
	defer unlock()
	w.mutex.Lock()
	w.tracker.reload()
	changes, err := w.tracker.current(false)
	c, id := w.tracker.corpus, w.tracker.index.ID()
	w.tracker.touched = map[string]bool{}
	w.mutex.Unlock()
	if err == nil {
		index := openIndex(w.cache, c)
		if index.ID() == id { // else a query has just discarded it
			_, err = writeLayer(ctx, c, index, changes, math.MaxInt64, nil)
		}
		if errors.Is(err, store.ErrDamaged) {
			index.Discard()
		}
		index.Close()
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tracker.reload()
	w.tracker.touched = nil
	return err
}

// patrolPause is the least time between two patrols.
const patrolPause = 20 * time.Second

// patrol sweeps now and then, beside the queries, for the changes that raise no event: a write
// through a new hard link elsewhere, or through a map. It rests a hundred times as long as it works.
func (w *watcher) patrol(ctx context.Context, least time.Duration) {
	for pause := least; rest(ctx, pause); {
		w.mutex.Lock()
		c, tracking := w.tracker.corpus, w.tracker.changes != nil
		w.mutex.Unlock()
		if !tracking {
			continue
		}
		started, index := time.Now(), openIndex(w.cache, c)
		walker := newWalker(c.Reread(nil))
		walker.Configured = true
		found, err := sweep(walker, index, []string{""})
		if index.Close(); err == nil {
			w.mutex.Lock()
			w.tracker.noticed = found
			w.mutex.Unlock()
		}
		debug.FreeOSMemory()
		pause = max(least, 100*time.Since(started))
	}
}
