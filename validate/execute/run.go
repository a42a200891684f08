// Package execute runs one test as lit would: its RUN lines through lit's internal
// shell, with FileCheck and the small helpers of LLVM's tests in process.
package execute

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/observe"
)

// A Job is one test to run.
type Job struct {
	Corpus  *corpus.Corpus
	Path    string
	Config  *Config
	Timeout time.Duration // for each attempt; 0 for none

	// Replaced gives files of the corpus, by path, another text for this run. To add a FileCheck call, edit the RUN line.
	Replaced map[string][]byte
	// KeepGoing goes on after a failing FileCheck call in process, so that later ones get their input.
	KeepGoing bool
	KeepTemp  bool
	// Stamper, if set, has the test's processes observed, without which its result is never current.
	Stamper *Stamper
	// Rewrite, if set, is given the test's commands and returns those to run in their place.
	Rewrite func([]lit.Command) []lit.Command
}

// runOnce runs a test a second time, unobserved, only if observing may be what made it fail.
func runOnce(ctx context.Context, job Job) (*results.Result, error) {
	r, err := runWith(ctx, job, job.Stamper != nil || len(job.Replaced) > 0)
	if err != nil || !r.recorder.interrupted.Load() || r.Status != results.Fail && r.Status != results.XFail {
		return &r.Result, err
	}
	unobserved, err := runWith(ctx, job, false)
	if unobserved.Status == r.Status {
		return &r.Result, err
	}
	return &unobserved.Result, err
}

func runWith(ctx context.Context, job Job, observing bool) (*runner, error) {
	started := time.Now()
	r := &runner{Job: job, observing: observing, source: job.Corpus.Abs(job.Path), expired: ctx.Done()}
	r.folder = filepath.Dir(r.source)
	r.recorder = newRecorder(job.Stamper, &r.groups)
	for _, file := range job.Config.Files {
		r.recorder.note(observe.Stat, file)
	}
	err := r.run(ctx)
	r.Dependencies = r.recorder.dependencies()
	r.Partial = r.missedReplacement()
	r.distrustVariedViews()
	r.Duration = time.Since(started)
	return r, errors.Join(err, ctx.Err())
}

type runner struct {
	Job
	results.Result
	source  string // %s
	folder  string // %S
	scratch string
	expired <-chan struct{} // closed when the attempt is to end

	groups    groups
	recorder  *recorder
	observing bool              // if the system allows it
	observer  *observe.Observer // nil where processes can't be observed
	copied    bool              // %s is a copy with the replaced text, for want of an observer

	uses     []use
	pieces   []piece // made by split-file
	branches bool    // see branchesOnChecks
}

func (r *runner) run(ctx context.Context) error {
	raw, err := r.readFile(r.source)
	if err != nil {
		r.stop(results.Unresolved, results.Failure{Cause: results.BadScript, Message: err.Error()})
		return nil
	}
	test := r.Corpus.NewTest(r.Path, corpus.Decode(raw), nil)
	expectsFailure, runnable := r.admit(test)
	if !runnable {
		r.Views = []results.View{NewView(r.source, test, results.SeesNothing)}
		return nil
	}
	release, err := r.prepare()
	if err != nil {
		return err
	}
	defer release()
	paths := r.paths()
	commands, problems := r.expand(test, paths)
	if len(problems) > 0 {
		r.refuse(test, problems[0])
		return nil
	}
	folder, err := r.makeWorkingFolder(paths, commands, raw)
	if err != nil {
		return noScratch(err)
	}
	if r.Config.InSource {
		folder = r.folder
	}
	for r.Attempts = 1; ; r.Attempts++ {
		r.attempt(ctx, commands, folder)
		if r.Status != results.Fail || r.Attempts > cmp.Or(test.Script.Retries, r.Config.Retries) || ctx.Err() != nil {
			break
		}
	}
	if r.observer != nil && r.Status == results.Fail {
		r.observer.CatchUp()
	}
	r.branches = slices.ContainsFunc(commands, branchesOnChecks)
	r.Views = r.views(test)
	// With a build tree the tools and substitutions are lit's own, so a missing one is the test's failure.
	lacksSomething := r.Status == results.Unresolved && r.Config.LitVersion > 0 &&
		(r.Failure.Cause == results.MissingTool || r.Failure.Cause == results.UnknownSubstitution)
	if expectsFailure && r.Status == results.Pass {
		r.Status = results.XPass
	} else if expectsFailure && (r.Status == results.Fail || lacksSomething) {
		r.Status = results.XFail
	}
	return nil
}

// prepare gets what only a test that runs needs.
func (r *runner) prepare() (release func(), err error) {
	var removeScratch func()
	r.scratch, removeScratch, err = makeScratch()
	if err != nil {
		return nil, err
	}
	r.recorder.disregard(r.scratch)
	removeSubstitutes, err := r.laySubstitutes()
	if err != nil {
		removeScratch()
		return nil, err
	}
	if r.KeepTemp {
		r.Temp = r.scratch
		removeScratch = func() { guard(leftover{leftFolder, r.scratch}, false) }
	}
	if r.observing {
		r.observer = observe.Attach(r.recorder)
	}
	r.copied = r.observer == nil && r.Replaced[r.Path] != nil
	return func() {
		if r.observer != nil {
			r.observer.Release()
		}
		removeSubstitutes()
		removeScratch()
	}, nil
}

func (r *runner) stop(status results.Status, failure results.Failure) {
	r.Status, r.Failure = status, &failure
}

func (r *runner) refuse(test *corpus.Test, problem lit.Problem) {
	line := source.NewLines(test.Text).Position(problem.Span.Start).Line
	r.stop(results.Unresolved, results.Failure{Cause: results.BadScript, Line: line, Message: problem.Message})
}

func (r *runner) attempt(ctx context.Context, commands []lit.Command, folder string) {
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	r.Calls, r.Blocker = nil, nil
	sh := shell{runner: r, dir: folder, env: r.environment(), parts: map[string]madePart{}}
	r.expired = ctx.Done()
	r.groups.reopen()
	defer r.groups.kill()
	if r.Config.ExternalShell && slices.ContainsFunc(commands, sh.needsBash) {
		r.Failure = sh.runExternally(ctx, commands)
	} else {
		r.Failure = sh.runScript(ctx, commands)
	}
	switch {
	case r.Failure == nil:
		r.Status = results.Pass
	case r.Failure.Cause == results.TimedOut:
		r.Status = results.Timeout
	case slices.Contains([]results.Cause{results.MissingTool, results.UnknownSubstitution, results.BadScript, results.GaveUp}, r.Failure.Cause):
		r.Status = results.Unresolved
	default:
		r.Status = results.Fail
	}
}
