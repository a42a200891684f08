package indexer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"litscope/indexer/watch"
	"litscope/store"
)

// WatcherArgument, with a root after it, is how a command starts itself as a watcher.
const WatcherArgument = "--watcher-of"

// ErrWatched says that the corpus has a watcher already.
var ErrWatched = errors.New("another watcher has just started for this corpus")

// watcher answers queries from a tracker, and keeps the index up to date between them.
type watcher struct {
	root, cache string
	stop        context.CancelFunc
	resident    Resident

	mutex    sync.Mutex
	tracker  *tracker
	lastUsed time.Time
}

// Watch serves the corpus at root until ctx ends, it is told to stop, the corpus
// or its cache is gone, or no query has come for the idle time, if that is not 0.
// It calls listening once queries can reach it, and what that returns before another watcher can start.
func Watch(ctx context.Context, root string, idle time.Duration, listening func(*Resident) (leave func())) error {
	cache, err := store.MakeFolder(root)
	if err != nil {
		return err
	}
	lock := watcherLock(filepath.Join(cache, strings.TrimSuffix(socketName, ".sock")))
	if !waitForLock(lock, 20*time.Millisecond) {
		return ErrWatched
	}
	defer lock.Close()
	listener, err := watch.Listen(cache, socketName)
	if err != nil {
		return err
	}
	var tasks sync.WaitGroup
	ctx, stop := context.WithCancel(ctx)
	w := &watcher{root: root, cache: cache, stop: stop, tracker: newTracker(root, cache), lastUsed: time.Now()}
	w.resident.watcher = w
	defer w.resident.release()
	defer w.close()
	defer tasks.Wait()
	defer listener.Close()
	defer stop()
	tasks.Go(func() { listener.Serve(w.answer) })
	tasks.Go(func() { w.maintain(ctx) })
	tasks.Go(func() { w.patrol(ctx, patrolPause) })
	tasks.Go(func() { w.keepCopies(ctx) })
	leave := listening(&w.resident)
	defer leave()
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		w.mutex.Lock()
		unused := idle > 0 && time.Since(w.lastUsed) > idle
		w.mutex.Unlock()
		if _, err := os.Stat(root); unused || err != nil || !listener.Reachable() {
			return nil
		}
	}
}

// close turns away the Resident's queries, some of which may still be on their way.
func (w *watcher) close() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tracker.close()
}

func (w *watcher) answer(request string) []byte {
	verb, _, _ := strings.Cut(request, "\x00")
	if verb == verbStop {
		w.stop()
		return nil
	}
	if verb == verbStatus {
		return w.status()
	}
	skipped := request == changesRequest(verb, true)
	if !skipped && request != changesRequest(verb, false) {
		return nil
	}
	now := w.stand(verb == verbReload)
	if now == nil {
		return nil
	}
	return encodeChanges(now.index, now.changes, skipped)
}

func (w *watcher) status() []byte {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, err := w.tracker.current(false)
	if err != nil {
		return fmt.Appendf(nil, "process %d, but queries sweep: %v", os.Getpid(), err)
	}
	return fmt.Appendf(nil, "process %d", os.Getpid())
}

// stand says, for a query, how the corpus differs from an index. It returns nil if it can't tell.
func (w *watcher) stand(reload bool) *standing {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.lastUsed = time.Now()
	if reload {
		w.tracker.reload()
	}
	changes, err := w.tracker.current(true)
	if err != nil || w.tracker.index.ID() == 0 {
		return nil
	}
	return &standing{index: w.tracker.index.ID(), changes: changes, corpus: w.tracker.corpus, isRoot: w.tracker.isRoot}
}

func watcherLock(base string) *flock.Flock {
	return flock.New(base+".lock", flock.SetPermissions(0o600))
}

func waitForLock(lock *flock.Flock, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	held, _ := lock.TryLockContext(ctx, 2*time.Millisecond)
	return held
}
