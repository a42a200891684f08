// Package run runs one test as lit would: its RUN lines through lit's internal
// shell, with FileCheck and the small helpers of LLVM's tests in process.
package run

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/source"
)

// A Job is one test to run.
type Job struct {
	Corpus  *corpus.Corpus
	Path    string
	Config  *Config
	Timeout time.Duration // for each attempt; 0 for none

	// Replaced gives files of the corpus, by path, another text for this run. The
	// script and all that runs in process read it. To add a FileCheck call, edit the RUN line.
	// Under the external shell, a replaced test is always Unsaved, and bash sees no other replacement.
	Replaced map[string][]byte
	// Unsaved makes the tools too read the test's replaced text: %s is then a copy.
	Unsaved bool
	// KeepGoing goes on after a failing FileCheck call in process, so that later ones get their input.
	KeepGoing bool
	KeepTemp  bool
	// Stamper, if set, records the result's Dependencies.
	Stamper *Stamper
}

// Run runs a test in a temporary folder of its own. The error is the
// context's, or says why that folder can't be made.
func Run(ctx context.Context, job Job) (*Result, error) {
	started := time.Now()
	r := runner{Job: job, source: job.Corpus.Abs(job.Path), named: map[Dependency]bool{}}
	r.folder = filepath.Dir(r.source)
	r.Unsaved = r.Unsaved || job.Config.ExternalShell && job.Replaced[job.Path] != nil
	r.dependOn(r.source)
	for _, file := range job.Config.Files {
		r.dependOn(file)
	}
	err := r.run(ctx)
	r.Duration = time.Since(started)
	return &r.Result, errors.Join(err, ctx.Err())
}

type runner struct {
	Job
	Result
	source  string // %s
	folder  string // %S
	scratch string
	named   map[Dependency]bool // the dependencies so far, less their State
}

func (r *runner) run(ctx context.Context) error {
	raw, err := r.readFile(r.source)
	if err != nil {
		r.stop(Unresolved, Failure{Cause: BadScript, Message: err.Error()})
		return nil
	}
	test := r.Corpus.NewTest(r.Path, corpus.Decode(raw), nil)
	r.Shape = ShapeOf(test)
	expectsFailure, runnable := r.admit(test)
	if !runnable {
		return nil
	}
	r.dependOnIncludes(r.source, test.Text)
	if r.scratch, err = os.MkdirTemp(realPath(os.TempDir()), "litscope-"); err != nil {
		return noScratch(err)
	} else if r.KeepTemp {
		r.Temp = r.scratch
	} else {
		defer removeAll(r.scratch)
	}
	paths := r.paths()
	commands, problems := test.Script.Expand(lit.Env{
		Paths: paths, Features: r.Config.Features, Substitutions: r.Config.Substitutions, Recursion: r.Config.Recursion,
	})
	for _, command := range commands {
		if command.Malformed != "" && !r.Config.ExternalShell {
			problems = append(problems, lit.Problem{Span: command.Span, Message: command.Malformed})
		}
	}
	if len(problems) > 0 {
		r.refuse(test, problems[0])
		return nil
	}
	folder, err := r.makeWorkingFolder(paths, commands, raw)
	if err != nil {
		return noScratch(err)
	}
	for r.Attempts = 1; ; r.Attempts++ {
		r.attempt(ctx, commands, folder)
		if r.Status != Fail || r.Attempts > cmp.Or(test.Script.Retries, r.Config.Retries) || ctx.Err() != nil {
			break
		}
	}
	if expectsFailure && r.Status == Pass {
		r.Status = XPass
	} else if expectsFailure && r.Status == Fail {
		r.Status = XFail
	}
	return nil
}

func (r *runner) stop(status Status, failure Failure) { r.Status, r.Failure = status, &failure }

func (r *runner) refuse(test *corpus.Test, problem lit.Problem) {
	line := source.NewLines(test.Text).Position(problem.Span.Start).Line
	r.stop(Unresolved, Failure{Cause: BadScript, Line: line, Message: problem.Message})
}

// admit gives a verdict at once to a test that is not to run.
func (r *runner) admit(test *corpus.Test) (expectsFailure, runnable bool) {
	script := test.Script
	problems := slices.Clone(script.Problems)
	those := func(conditions []lit.Condition, want bool) (texts []string) {
		for _, condition := range conditions {
			if holds, err := condition.Holds(r.Config.Features); err != nil {
				problems = append(problems, lit.Problem{Span: condition.Span, Message: err.Error()})
			} else if holds == want {
				texts = append(texts, condition.Text)
			}
		}
		return texts
	}
	lacking, excluding, failing := those(script.Requires, false), those(script.Unsupported, true), those(script.XFails, true)
	switch {
	case r.Config.Unsupported:
		r.stop(Unsupported, Failure{Cause: Features, Message: "lit's configuration turns its folder off"})
	case len(problems) > 0:
		r.refuse(test, problems[0])
	case !script.Runs():
		r.stop(Unresolved, Failure{Cause: BadScript, Message: "the file has no RUN: line"})
	case len(lacking) > 0:
		r.stop(Unsupported, Failure{Cause: Features, Message: "requires " + strings.Join(lacking, ", ")})
	case len(excluding) > 0:
		r.stop(Unsupported, Failure{Cause: Features, Message: "is unsupported with " + strings.Join(excluding, ", ")})
	}
	return len(failing) > 0, r.Status == ""
}

func (r *runner) attempt(ctx context.Context, commands []lit.Command, folder string) {
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	r.Calls = nil
	sh := shell{runner: r, dir: folder, env: r.Config.Env, parts: map[string]madePart{}}
	defer sh.groups.kill()
	if r.Config.ExternalShell && slices.ContainsFunc(commands, sh.needsBash) {
		r.Failure = sh.runExternally(ctx, commands)
	} else {
		r.Failure = sh.runScript(ctx, commands)
	}
	switch {
	case r.Failure == nil:
		r.Status = Pass
	case r.Failure.Cause == TimedOut:
		r.Status = Timeout
	case slices.Contains([]Cause{MissingTool, UnknownSubstitution, BadScript, GaveUp}, r.Failure.Cause):
		r.Status = Unresolved
	default:
		r.Status = Fail
	}
}
