// Package untouched gives what a test's tools print with the passes taken out:
// the test's input, spelt as its output is.
package untouched

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
)

// Outputs runs a test again without its passes. For each call of the run that it is given, it
// returns what that call would have read, or nil if no pass comes before the call or the tool prints nothing.
func Outputs(ctx context.Context, job execute.Job, ran *results.Result) ([][]byte, error) {
	bare, err := run(ctx, job)
	if err != nil {
		return nil, err
	}
	return pair(ran.Calls, bare.Calls), nil
}

func run(ctx context.Context, job execute.Job) (*results.Result, error) {
	config := *job.Config
	config.ExternalShell, config.Retries = false, 0 // bash would run the commands as they are written
	config.Real = nil
	job.Config, job.Rewrite, job.Stamper, job.KeepTemp = &config, withoutPasses, nil, false
	return execute.Run(ctx, job)
}

// pair goes by the RUN line, and the order within it.
func pair(calls, bare []results.Call) [][]byte {
	byLine := map[int][][]byte{}
	for _, call := range bare {
		byLine[call.Line] = append(byLine[call.Line], call.Input)
	}
	outputs := make([][]byte, len(calls))
	for i, call := range calls {
		left := byLine[call.Line]
		if len(left) == 0 {
			continue
		}
		byLine[call.Line] = left[1:]
		if len(left[0]) > 0 {
			outputs[i] = left[0]
		}
	}
	return outputs
}

// A Keeper is Outputs with a memory that lasts between processes. It is safe for concurrent use.
type Keeper struct {
	mutex sync.Mutex
	db    *results.DB // nil if nothing can be kept
	err   error
}

// NewKeeper opens what is kept of a corpus.
func NewKeeper(c *corpus.Corpus) *Keeper {
	db, err := results.CreateUntouched(c)
	if err != nil {
		return &Keeper{err: err}
	}
	return &Keeper{db: db}
}

// Close returns why some outputs could not be kept. They were right all the same.
func (k *Keeper) Close() error {
	if k.db != nil {
		k.db.Close()
	}
	return k.err
}

// Outputs starts no tool if it was asked before about a run with the same input, tools and configuration.
func (k *Keeper) Outputs(ctx context.Context, job execute.Job, ran *results.Result) ([][]byte, error) {
	if k.db == nil || !ran.Observed() { // nothing would tell when it is out of date
		return Outputs(ctx, job, ran)
	}
	conditions := results.Conditions{Config: job.Config.Fingerprint(), Settings: inputDigest(job, ran)}
	record := k.get(job.Path)
	if record != nil && record.Conditions == conditions && !slices.ContainsFunc(record.Result.Calls, isDropped) {
		return pair(ran.Calls, record.Result.Calls), nil
	}
	bare, err := run(ctx, job)
	if err != nil {
		return nil, err
	}
	if bare.Status != results.Timeout {
		k.put(results.Pack(&results.Record{Path: job.Path, Root: job.Corpus.Root, Conditions: conditions, Result: bare}))
	}
	return pair(ran.Calls, bare.Calls), nil
}

func isDropped(call results.Call) bool { return call.Dropped }

func (k *Keeper) get(path string) *results.Record {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	record, _ := k.db.Get(path) // what can't be read is made again
	return record
}

func (k *Keeper) put(packed results.Packed) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.err == nil {
		k.err = k.db.Put(packed)
	}
}

// inputDigest stands for all that a run's tools read, and where its calls stand. An edit to the checks leaves it as it is.
func inputDigest(job execute.Job, ran *results.Result) uint64 {
	digest := xxhash.New()
	for _, view := range ran.Views {
		fmt.Fprintln(digest, view.Seen)
	}
	for _, call := range ran.Calls {
		fmt.Fprintln(digest, call.Line)
		_, _ = digest.Write(call.Input)
	}
	for _, d := range ran.Dependencies {
		if d.Path != job.Corpus.Abs(job.Path) {
			fmt.Fprintln(digest, d)
		}
	}
	return digest.Sum64()
}
