package execute

import (
	"context"
	"slices"

	"litscope/store/results"
)

// Run runs a test in a temporary folder of its own, once for each suite that has it. The
// error is the context's, or says why that folder can't be made.
func Run(ctx context.Context, job Job) (*results.Result, error) {
	if len(job.Config.Also) == 0 {
		return runInTurn(ctx, job)
	}
	var worst *results.Result
	var all results.Result
	for _, config := range slices.Concat([]*Config{job.Config}, job.Config.Also) {
		job.Config = config
		result, err := runInTurn(ctx, job)
		if err != nil {
			return result, err
		}
		if result.Failure != nil {
			result.Failure.Message += " in the suite " + config.Suite
		}
		if worst == nil || gravity(result.Status) > gravity(worst.Status) {
			worst = result
		}
		all.Duration += result.Duration
		all.Dependencies = append(all.Dependencies, result.Dependencies...)
		all.Partial = all.Partial || result.Partial
	}
	results.SortDependencies(all.Dependencies)
	worst.Duration, worst.Dependencies, worst.Partial = all.Duration, slices.Compact(all.Dependencies), all.Partial
	for i := range worst.Views {
		worst.Views[i].Seen = 0 // one suite's output stands in for no other's
	}
	return worst, nil
}

// gravity picks the verdict of a test that several suites run.
func gravity(status results.Status) int {
	if status.Failed() {
		return 3
	}
	return slices.Index([]results.Status{results.Unsupported, results.XFail, results.Pass}, status)
}

// turns has, for each of lit's parallelism groups, a channel with room for the tests that may run at once.
var turns memo[turn, chan struct{}]

type turn struct {
	group string
	size  int
}

func runInTurn(ctx context.Context, job Job) (*results.Result, error) {
	if size := job.Config.GroupSize; size > 0 {
		running := turns.get(turn{job.Config.Group, size}, func() chan struct{} { return make(chan struct{}, size) })
		select {
		case running <- struct{}{}:
			defer func() { <-running }()
		case <-ctx.Done():
			return new(results.Result), ctx.Err()
		}
	}
	return runOnce(ctx, job)
}
