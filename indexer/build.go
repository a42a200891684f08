package indexer

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"litscope/corpus"
	"litscope/store"
)

const (
	// batchWeight bounds the postings that one worker holds, and maxWorkers the workers.
	batchWeight = 32 << 20
	maxWorkers  = 8
)

// Progress hears how much of a job is done, from one goroutine at a time. Its last call has done == total.
type Progress func(done, total int64)

// writeLayer indexes the changes as a new layer, and returns the ID that the index then has. The caller holds the lock.
// It closes the index, since Windows cannot replace a file that is open.
func writeLayer(ctx context.Context, c *corpus.Corpus, ix *store.Index, changes *Changes, limit int64, progress Progress) (id uint64, err error) {
	writer, err := ix.NewWriter(changes.Stale, changes.Files, limit)
	if err != nil {
		return 0, err
	}
	ix.Close()
	defer writer.Close()
	var total, done int64
	for i := range writer.Files {
		total += store.Weight(writer.Files[i].File)
	}
	var mutex sync.Mutex
	report := func(weight int64) {
		mutex.Lock()
		defer mutex.Unlock()
		if done += weight; progress != nil {
			progress(done, total+total/10+1) // the last tenth is the writing
		}
	}
	defer func() { report(total + total/10 + 1 - done) }()

	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	stretches := divide(writer.Files, total, workers)
	group, ctx := errgroup.WithContext(ctx)
	for range min(workers, len(stretches)) {
		group.Go(func() error {
			w := newWorker(c)
			defer w.reader.Close()
			for s := range stretches {
				for place := s.start; place < s.end && ctx.Err() == nil; place++ {
					w.index(place, &writer.Files[place])
				}
				if err := context.Cause(ctx); err != nil {
					return err
				}
				if err := writer.Drain(w.batch, s.start); err != nil {
					return err
				}
				report(s.weight)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	return writer.ID(), writer.Commit()
}

type stretch struct {
	start, end int
	weight     int64
}

// divide cuts the files into stretches that shrink toward the end, so that the workers finish together.
func divide(files []store.File, total int64, workers int) chan stretch {
	var all []stretch
	var next stretch
	for i := range files {
		next.end, next.weight = i+1, next.weight+store.Weight(files[i].File)
		if next.weight >= min(batchWeight, total/int64(2*workers)+1<<20) || next.end == len(files) {
			all, total = append(all, next), total-next.weight
			next = stretch{start: next.end}
		}
	}
	queue := make(chan stretch, len(all))
	for _, s := range all {
		queue <- s
	}
	close(queue)
	return queue
}

type worker struct {
	reader corpus.Reader
	batch  *store.Batch
	test   corpus.Test
	poster Poster
}

func newWorker(c *corpus.Corpus) *worker {
	batch := store.NewBatch()
	return &worker{reader: corpus.Reader{Corpus: c}, batch: batch, poster: Poster{Post: batch.Add}}
}

func (w *worker) index(place int, file *store.File) {
	w.batch.StartFile(place)
	file.Reading = w.reader.Corpus.Settings.Lit(corpus.Parent(file.Path)).Reading().Sum
	var text []byte
	var verbatim bool
	now, err := w.reader.Open(file.Path)
	if err == nil {
		file.File = now
		text, verbatim, err = w.reader.Text(false)
	} else if corpus.Gone(err) {
		file.Stamp = corpus.Unsettled
	}
	if err != nil {
		w.mark(markUnread) // each query then tries it, and reports the error
	} else if w.reader.CutATestShort() {
		w.mark(markUnread) // a search stops at its NUL, and a choice of tests does not
		text, _, _ = w.reader.Text(true)
	} else if blocks := addWords(w.batch, text); verbatim {
		file.Blocks = blocks
	}
	w.addSymbols(file.Path, text)
}
