package suite

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
)

// DefaultTimeout ends a test that hangs, and is far more than any sound one needs.
const DefaultTimeout = 10 * time.Minute

// Options say how to run a plan.
type Options struct {
	Jobs        int           // 0 for one a CPU
	Timeout     time.Duration // for each test; 0 for none
	MaxFailures int           // stop after this many; 0 never to
	Budget      int64         // for kept output, in bytes; 0 for the default
	KeepGoing   bool          // see execute.Job
	KeepTemp    bool
	Repeat      int // how often to run each test; 0 for once
}

type finished struct {
	record *results.Record
	packed results.Packed
}

// Run runs the tests, and calls report for each, one at a time, once its
// result is safely kept or p.Unkept is set. If ctx ends, so do the tests that are running, with no result.
func (p *Plan) Run(ctx context.Context, options Options, report func(*results.Record)) error {
	stoppable, stop := context.WithCancel(ctx)
	defer stop()
	jobs := cmp.Or(options.Jobs, runtime.NumCPU())
	done := make(chan finished, jobs)
	var runErr error
	go func() {
		runErr = p.runAll(stoppable, jobs, options, done)
		close(done)
	}()
	p.keepAll(options, done, report) // it opens the database while the first tests run
	stop()
	for range done {
	}
	if errors.Is(runErr, context.Canceled) {
		runErr = nil
	}
	return cmp.Or(ctx.Err(), runErr)
}

func (p *Plan) runAll(ctx context.Context, jobs int, options Options, done chan<- finished) error {
	var stamper execute.Stamper
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(jobs)
	for _, test := range p.Tests {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			job := p.Job(test)
			job.Timeout, job.KeepGoing, job.KeepTemp, job.Stamper = options.Timeout, options.KeepGoing, options.KeepTemp, &stamper
			result, err := repeat(ctx, job, options.Repeat)
			if err == nil {
				record := p.record(test, result)
				done <- finished{record, results.Pack(record)}
			}
			return err
		})
	}
	return workers.Wait()
}

// repeat runs a job so many times, one after another. It returns the first result that is a failure, or else the first.
func repeat(ctx context.Context, job execute.Job, times int) (*results.Result, error) {
	if times <= 1 {
		return execute.Run(ctx, job)
	}
	var chosen *results.Result
	verdicts := map[results.Status]int{}
	for range times {
		result, err := execute.Run(ctx, job)
		if err != nil {
			return nil, err
		}
		verdicts[result.Status]++
		if chosen == nil || result.Status.Failed() && !chosen.Status.Failed() {
			chosen, result = result, chosen
		}
		if result != nil && result.Temp != "" {
			os.RemoveAll(result.Temp) // nothing will say where it is
		}
	}
	chosen.Verdicts = verdicts
	return chosen, nil
}

// keepAll goes on where results cannot be kept, since the verdicts are what was asked for.
func (p *Plan) keepAll(options Options, done <-chan finished, report func(*results.Record)) {
	db, err := results.Create(p.Corpus)
	if p.Unkept = err; err == nil {
		defer db.Close()
		db.Budget = cmp.Or(options.Budget, db.Budget)
		p.Unkept = db.Forget(p.gone...)
	}
	failures := 0
	for first := range done {
		batch := gather(first, done)
		if p.Unkept == nil {
			var packed []results.Packed
			for _, test := range batch {
				if p.Sections[test.record.Path] == nil {
					packed = append(packed, test.packed)
				}
			}
			p.Unkept = db.Put(packed...)
		}
		for _, test := range batch {
			report(test.record)
			if test.record.Result.Status.Failed() {
				failures++
			}
			if failures > 0 && failures == options.MaxFailures {
				return
			}
		}
	}
}

// gather waits a moment for more results, since a commit costs more than what it writes. A failure does not wait.
func gather(first finished, done <-chan finished) []finished {
	const patience, mostHeld = 200 * time.Millisecond, 32
	batch, timeUp := []finished{first}, time.After(patience)
	for len(batch) < mostHeld && !batch[len(batch)-1].record.Result.Status.Failed() {
		select {
		case <-timeUp:
			return batch
		case test, more := <-done:
			if !more {
				return batch
			}
			batch = append(batch, test)
		}
	}
	return batch
}

// Rerun runs one test, going on past failing checks, and keeps the result.
func Rerun(ctx context.Context, c *corpus.Corpus, path string, setup results.Setup, timeout time.Duration) (*Kept, error) {
	plan, err := Select(ctx, c, Selection{Setup: setup, Targets: []string{path}})
	if err != nil {
		return nil, err
	} else if len(plan.Tests) != 1 || plan.Tests[0].Path != path {
		return nil, errors.New("lit finds no such test through the build tree; check the suite's suffixes and exclusions, or give --bin in place of --build")
	}
	var kept *Kept
	err = plan.Run(ctx, Options{Timeout: timeout, KeepGoing: true}, func(record *results.Record) {
		kept = &Kept{Record: record, State: stateOf(record.Result.Status, false), corpus: c}
	})
	return kept, err
}
