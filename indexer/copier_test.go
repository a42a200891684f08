package indexer

import (
	"context"
	"os"
	"sync"
	"testing"
	"time"

	"litscope/corpus"
)

func TestCopiesComeWithLookUpsFollowTheIndexAndGoWhenIdle(t *testing.T) {
	w, _ := watchOne(t)
	ctx, stop := context.WithCancel(t.Context())
	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer stop()
	tasks.Go(func() { w.keepCopies(ctx) })
	copier, c := &w.resident.copier, &corpus.Corpus{Root: w.root}
	await := func(copied bool) {
		t.Helper()
		file, err := c.Stat("a.ll")
		must(t, err)
		for range 1200 {
			copies, _ := copier.state()
			if copies.Has(file) == copied {
				return
			}
			time.Sleep(25 * time.Millisecond)
		}
		t.Fatalf("copied is never %v", copied)
	}
	copier.use()
	await(true)

	must(t, os.WriteFile(c.Abs("a.ll"), []byte("after\n"), 0o666))
	time.Sleep(2 * corpus.Tick)
	must(t, w.update(ctx))
	await(true)

	copier.mutex.Lock()
	copier.lastUsed = time.Now().Add(-copiesIdle)
	copier.mutex.Unlock()
	await(false)
}
