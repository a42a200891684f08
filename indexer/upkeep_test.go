package indexer

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/edsrzf/mmap-go"

	"litscope/corpus"
	"litscope/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// watchOne returns the watcher of a corpus with the one file a.ll, and a way to count the changes that it knows of.
func watchOne(t *testing.T) (w *watcher, changed func() int) {
	if !CanWatch {
		t.Skip("this system has no watcher")
	}
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	c := &corpus.Corpus{Root: t.TempDir()}
	must(t, os.WriteFile(c.Abs("a.ll"), []byte("before\n"), 0o666))
	time.Sleep(corpus.Tick)
	view, err := Update(t.Context(), c, Options{})
	must(t, err)
	view.Index.Close()
	cache, _ := store.Folder(c.Root)
	w = &watcher{root: c.Root, cache: cache, tracker: newTracker(c.Root, cache)}
	t.Cleanup(w.tracker.close)
	changed = func() int {
		_, changes := decodeChanges(w.answer(changesRequest(verbChanges, false)))
		if changes == nil {
			t.Skip("this file system cannot be watched")
		}
		return len(changes.Files)
	}
	if changed() != 0 {
		t.Fatal("the index is not current")
	}
	return w, changed
}

func TestAWriteThroughANewLinkElsewhereIsSeenAtOnce(t *testing.T) {
	w, changed := watchOne(t)
	if !w.tracker.tree.HearsOfLinks() {
		t.Skip("this system refuses fanotify")
	}
	link := filepath.Join(t.TempDir(), "link")
	must(t, cmp.Or(os.Link(filepath.Join(w.root, "a.ll"), link), os.WriteFile(link, []byte("after\n"), 0o666), os.Remove(link)))
	if changed() != 1 {
		t.Error("the change went unseen")
	}
}

func TestAWriteThroughALinkThatIsGoneIsSeenAtOnce(t *testing.T) {
	w, changed := watchOne(t)
	if !w.tracker.tree.HearsOfLinks() {
		t.Skip("this system refuses fanotify")
	}
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Link(filepath.Join(w.root, "a.ll"), link))
	file, err := os.OpenFile(link, os.O_WRONLY, 0)
	must(t, cmp.Or(err, os.Remove(link)))
	defer file.Close()
	time.Sleep(corpus.Tick)
	must(t, w.update(t.Context()))
	if changed() != 0 {
		t.Fatal("the index is not current")
	}
	_, err = file.WriteString("after!\n")
	must(t, err)
	if changed() != 1 {
		t.Error("the change went unseen")
	}
}

func TestAPatrolFindsAWriteThroughAnOpenMap(t *testing.T) {
	w, changed := watchOne(t)
	file, err := os.OpenFile(filepath.Join(w.root, "a.ll"), os.O_RDWR, 0)
	must(t, err)
	defer file.Close()
	mapped, err := mmap.Map(file, mmap.RDWR, 0)
	must(t, err)
	defer mapped.Unmap()
	copy(mapped, "after!")

	var patrol sync.WaitGroup
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer patrol.Wait()
	defer stop()
	patrol.Go(func() { w.patrol(ctx, time.Millisecond) })
	for changed() == 0 {
		must(t, ctx.Err())
		time.Sleep(time.Millisecond)
	}
}

func TestAWatcherThatLeavesTurnsQueriesAway(t *testing.T) {
	w, _ := watchOne(t)
	var queries sync.WaitGroup
	queries.Go(func() { w.stand(false) }) // for the race detector
	w.close()
	queries.Wait()
	if w.stand(false) != nil || w.tracker.tree != nil {
		t.Error("a query has started it again")
	}
}
