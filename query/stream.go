package query

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"litscope/corpus"
)

// Stream evaluates a plan on all processors, a batch of files at a time. It copies nothing,
// for printing and counting many files; Search and Collect are simpler.
//
// It calls add, concurrently, with each file of a batch that matches or cannot be
// read. The file is valid only during that call. It calls flush with each batch in
// the order of the results, never concurrently. Batches start as zero values and
// are used again, so flush must empty its batch.
func Stream[Batch any](ctx context.Context, plan *Plan, add func(*Batch, *File), flush func(*Batch) error) error {
	workers := runtime.GOMAXPROCS(0)
	if plan.ranked != nil {
		return streamRanked(ctx, plan, add, flush)
	}
	batches := plan.divide(workers)
	order := &sequencer[Batch]{flush: flush, ready: make([]*Batch, 16*workers), total: len(batches)}
	order.moved.L = &order.mutex
	work := func() {
		e := newEvaluator(plan.Query)
		defer e.reader.Close()
		defer order.catch()
		for number, batch := order.take(ctx); batch != nil; number, batch = order.take(ctx) {
			for i := 0; i < len(batches[number]) && ctx.Err() == nil; i++ {
				if file := e.evaluate(&batches[number][i]); file != nil {
					add(batch, file)
				}
			}
			order.deliver(number, batch)
			corpus.Yield()
		}
	}
	var others sync.WaitGroup
	for range min(workers, len(batches)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	if order.fault != nil {
		panic(order.fault) // here a server can recover from it
	}
	return cmp.Or(order.err, context.Cause(ctx))
}

// divide cuts the candidates into batches that are worth a hand-over and keep their output in the processor's cache.
func (p *Plan) divide(workers int) (batches [][]candidate) {
	const largest, fewest = 1 << 20, 16
	most := min(max(len(p.candidates)/(8*workers), fewest), 128)
	start, size := 0, int64(0)
	for i := range p.candidates {
		if size += p.candidates[i].Size; size >= largest || i+1-start >= most || i+1 == len(p.candidates) {
			batches, start, size = append(batches, p.candidates[start:i+1]), i+1, 0
		}
	}
	return batches
}

// A sequencer hands out numbered batches and flushes them in order. Whoever
// completes the next one flushes, so that no thread exists only to wait.
type sequencer[Batch any] struct {
	flush func(*Batch) error

	mutex                 sync.Mutex
	moved                 sync.Cond
	ready                 []*Batch // a ring; it also bounds how far the workers run ahead
	spare                 []*Batch
	total, taken, flushed int
	err, fault            error
}

// catch ends the stream if a worker panics.
func (s *sequencer[Batch]) catch() {
	if cause := recover(); cause != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.fault = fmt.Errorf("%v\n%s", cause, debug.Stack())
		s.moved.Broadcast()
	}
}

func (s *sequencer[Batch]) ended() bool { return s.err != nil || s.fault != nil }

func (s *sequencer[Batch]) take(ctx context.Context) (number int, batch *Batch) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for !s.ended() && s.taken >= s.flushed+len(s.ready) {
		s.moved.Wait()
	}
	if s.ended() || s.taken == s.total || ctx.Err() != nil {
		return 0, nil
	}
	s.taken++
	if last := len(s.spare) - 1; last >= 0 {
		batch, s.spare = s.spare[last], s.spare[:last]
		return s.taken - 1, batch
	}
	return s.taken - 1, new(Batch)
}

func (s *sequencer[Batch]) deliver(number int, batch *Batch) {
	s.mutex.Lock()
	if number != s.flushed {
		s.ready[number%len(s.ready)], batch = batch, nil
	}
	for batch != nil && !s.ended() {
		s.mutex.Unlock()
		err := s.flush(batch)
		s.mutex.Lock()
		s.err, s.flushed, s.spare = err, s.flushed+1, append(s.spare, batch)
		next := &s.ready[s.flushed%len(s.ready)]
		batch, *next = *next, nil
		s.moved.Broadcast()
	}
	s.mutex.Unlock()
}
