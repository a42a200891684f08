package update

import (
	"context"
	"maps"
	"slices"
	"sync"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/trial"
	"litscope/validate/untouched"
	"litscope/validate/update/repair"
)

// mend makes the edits that the draft's runs call for: to expected diagnostics if those stopped a tool, or else to checks.
func (d *draft) mend(ctx context.Context) (*Refusal, error) {
	stopped := map[string]bool{}
	for _, run := range d.runs {
		if run.Result.Status == results.XPass {
			return d.refuse(Unproved, run.Job.Path, 0, "it passes, though it is marked XFAIL; take that line out if the fault is mended"), nil
		}
		failure := blocker(run.Result)
		if failure == nil || !failed(run) {
			continue
		}
		if stopped[run.Job.Path] { // another suite runs the same file, and its lines have moved by now
			continue
		}
		stopped[run.Job.Path] = true
		refusal := d.mendDiagnostics(ctx, run, failure)
		if refusal != nil {
			return refusal, nil
		}
	}
	if len(stopped) > 0 {
		return nil, nil
	}
	return d.mendChecks(ctx)
}

func (d *draft) mendChecks(ctx context.Context) (*Refusal, error) {
	readings, failing := map[string][]repair.Reading{}, map[string]bool{}
	for _, run := range d.runs {
		if !failed(run) && !passed(run) {
			continue
		}
		for _, reading := range d.readingsOf(ctx, run) {
			call := reading.Call
			if d.Add && d.lacksChecks(call) {
				continue
			}
			readings[call.File] = append(readings[call.File], reading)
			if call.Passed || call.Negated || passed(run) {
				continue
			}
			refusal := d.obstacle(run, call)
			if refusal != nil {
				return refusal, nil
			}
			failing[call.File] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(failing)) {
		file := d.files[path]
		repaired, err := repair.Repair(ctx, repair.Subject{Corpus: d.Corpus, File: file, Readings: readings[path], Force: d.Force})
		if err != nil {
			return nil, err
		}
		refusal := repaired.Refusal
		if refusal != nil {
			return d.refuse(refusal.Reason, path, refusal.Line, refusal.Message), nil
		}
		d.set(path, source.Apply(file.Text, repaired.Edits))
	}
	return nil, nil
}

// obstacle says why the checks of a failing call can't be repaired at all.
func (d *draft) obstacle(run trial.Run, call *results.Call) *Refusal {
	switch {
	case call.Dropped:
		return d.refuse(Unproved, run.Job.Path, call.Line, results.ErrDropped.Error())
	case d.files[call.File] == nil:
		return d.refuse(NotEditable, run.Job.Path, call.Line, "this RUN line's checks are in a file that the test makes, or one that is not its own")
	case d.lacksChecks(call):
		return d.refuse(repair.Invalid, run.Job.Path, call.Line, "this RUN line has no checks yet; --add writes them")
	}
	return nil
}

func (d *draft) readingsOf(ctx context.Context, run trial.Run) []repair.Reading {
	test := d.testOf(run)
	bare := sync.OnceValue(func() [][]byte {
		job := run.Job
		job.Replaced = map[string][]byte{test.Path: test.Text}
		outputs, _ := untouched.Outputs(ctx, job, run.Result) // without them, the repair goes by the checks alone
		return outputs
	})
	readings := make([]repair.Reading, len(run.Result.Calls))
	for i := range readings {
		readings[i] = repair.Reading{Test: test, Call: &run.Result.Calls[i], Untransformed: func() []byte {
			if i >= len(bare()) {
				return nil
			}
			return bare()[i]
		}}
	}
	return readings
}

// testOf also reads a test that is only tried.
func (d *draft) testOf(run trial.Run) *corpus.Test {
	path := run.Job.Path
	if d.files[path] != nil {
		return d.files[path]
	}
	text, _ := d.Corpus.Read(path) // it has just run
	return d.Corpus.NewTest(path, text, nil)
}
