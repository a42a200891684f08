// Package trial starts from a test, tries a changed text of it, and gives the
// result. It writes no file of the corpus.
package trial

import (
	"context"
	"fmt"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/explain"
	"litscope/validate/suite"
)

// A Verdict is what came of trying a text.
type Verdict string

// The verdicts.
const (
	Holds      Verdict = "holds"
	Fails      Verdict = "fails"
	Unverified Verdict = "unverified" // it could not be tried
)

// A Result is a verdict and its reason.
type Result struct {
	Verdict Verdict
	Reason  string        // empty if it holds
	Call    *explain.Call // the FileCheck call that fails, if one does
	Test    string        // the path of the test that makes that call
}

// NotTried is the result for a text that could not be tried.
func NotTried(reason string) Result { return Result{Verdict: Unverified, Reason: reason} }

// Tools say how to run tests.
type Tools struct {
	Setup   results.Setup
	Timeout time.Duration // for each run
}

// A Trial holds the runs of the tests that read one file.
type Trial struct {
	Runs []Run

	corpus *corpus.Corpus
	test   *corpus.Test
	// copied says that a call reads a copy that the test makes of itself, which only a new run can renew.
	copied bool
}

// A Run is one test, run with the file as it was at the start.
type Run struct {
	Job    execute.Job
	Result *results.Result
}

// Start runs each test that reads a file.
func Start(ctx context.Context, c *corpus.Corpus, test *corpus.Test, tools Tools) (*Trial, error) {
	t := &Trial{corpus: c, test: test}
	t.copied = slices.ContainsFunc(test.Calls, func(call corpus.Call) bool { return call.Guessed && test.Reads(&call) })
	plan, err := suite.Select(ctx, c, suite.Selection{Setup: tools.Setup, Targets: readersOf(test)})
	if err != nil {
		return nil, err
	}
	for _, planned := range plan.Tests {
		job := plan.Job(planned)
		job.Timeout, job.Unsaved = tools.Timeout, t.copied
		result, err := t.run(ctx, job, test.Text)
		if err != nil {
			return nil, err
		}
		t.Runs = append(t.Runs, Run{job, result})
	}
	return t, nil
}

func readersOf(test *corpus.Test) (paths []string) {
	if test.Role().Runs || len(test.Calls) == 0 {
		paths = append(paths, test.Path)
	}
	for i := range test.Calls {
		paths = append(paths, test.Calls[i].Test)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (t *Trial) run(ctx context.Context, job execute.Job, text []byte) (*results.Result, error) {
	job.Replaced = map[string][]byte{t.test.Path: text}
	return execute.Run(ctx, job)
}

// Obstacle says what keeps the tests from passing as they are, or is empty.
func (t *Trial) Obstacle() string {
	if len(t.Runs) == 0 {
		return "no test reads this file"
	}
	for _, run := range t.Runs {
		status, failure := run.Result.Status, run.Result.Failure
		if status != results.Pass && failure != nil {
			return fmt.Sprintf("the test is %s as it is: %s", status, advice(failure))
		}
		if status != results.Pass {
			return fmt.Sprintf("the test is %s as it is", status)
		}
	}
	return ""
}

// Try judges another text of the file. It holds if the tests pass, and some call reads each of the watched lines of that text.
func (t *Trial) Try(ctx context.Context, text []byte, watched []int) (Result, error) {
	rerun := t.copied || execute.ShapeOf(t.corpus.WithText(t.test, text)) != execute.ShapeOf(t.test)
	watched = slices.Clone(watched)
	for _, run := range t.Runs {
		if rerun {
			var err error
			run.Result, err = t.run(ctx, run.Job, text)
			if err != nil {
				return NotTried("the run was cut short"), err
			}
		}
		for call, err := range NewOutputs(run.Result.Calls, t.test.Path).Against(text).each(ctx) {
			if err != nil {
				return NotTried(err.Error()), nil
			}
			if call.Holds == call.Negated {
				return Result{Verdict: Fails, Reason: whyNot(call), Call: call, Test: run.Job.Path}, nil
			}
			watched = slices.DeleteFunc(watched, func(line int) bool { return !call.Negated && call.At(line) != nil })
		}
		failure := run.Result.Failure
		if failure != nil && (failure.Cause == results.MissingTool || failure.Cause == results.UnknownSubstitution) {
			return NotTried(advice(failure)), nil
		}
		if failure != nil {
			return Result{Verdict: Fails, Reason: failure.Message}, nil
		}
	}
	if len(watched) > 0 {
		return NotTried("no FileCheck call that ran reads this line"), nil
	}
	return Result{Verdict: Holds}, nil
}

// advice is a failure's message, with what to do if the set-up is at fault.
func advice(failure *results.Failure) string {
	switch failure.Cause {
	case results.MissingTool:
		return failure.Message + "; name its folder with --bin DIR"
	case results.UnknownSubstitution:
		return failure.Message + "; define it with --subst, or use --build"
	}
	return failure.Message
}

func whyNot(call *explain.Call) string {
	if len(call.Rejections) > 0 {
		return "FileCheck rejects the file: " + call.Rejections[0].Message
	}
	for d := range call.Failed {
		return fmt.Sprintf("line %d: %s", d.Line, call.Why(d).Summary)
	}
	return "a FileCheck call that the test expects to fail then passes"
}
