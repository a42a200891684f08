package indexer

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/store"
)

func TestAPatrolFindsAWriteThroughANewLinkElsewhere(t *testing.T) {
	if !CanWatch {
		t.Skip("this system has no watcher")
	}
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	c, link := &corpus.Corpus{Root: t.TempDir()}, filepath.Join(t.TempDir(), "link")
	must(os.WriteFile(c.Abs("a.ll"), []byte("before\n"), 0o666))
	time.Sleep(corpus.Tick)
	view, err := Update(t.Context(), c, Options{})
	must(err)
	view.Index.Close()
	cache, _ := store.Folder(c.Root)
	w := &watcher{root: c.Root, cache: cache, tracker: newTracker(c.Root, cache)}
	defer w.tracker.close()
	changed := func() int {
		_, changes := decodeChanges(w.answer(changesRequest(verbChanges, false)))
		if changes == nil {
			t.Skip("this file system cannot be watched")
		}
		return len(changes.Files)
	}
	if changed() != 0 {
		t.Fatal("the index is not current")
	}
	must(cmp.Or(os.Link(c.Abs("a.ll"), link), os.WriteFile(link, []byte("after\n"), 0o666), os.Remove(link)))

	var patrol sync.WaitGroup
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer patrol.Wait()
	defer stop()
	patrol.Go(func() { w.patrol(ctx, time.Millisecond) })
	for changed() == 0 {
		must(ctx.Err())
		time.Sleep(time.Millisecond)
	}
}
