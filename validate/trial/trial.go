// Package trial starts from a test, tries a changed text of it, and gives the
// result. A text holds only if the test would pass when really run: kept output stands
// in for a run only where the edit cannot change it. It writes no file of the corpus.
package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/explain"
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
	Test    string        // the path of the test that fails
	Runs    []Run         // those that the text gave
	Likely  bool          // it is unverified, but meets the kept output; see FromKept
}

// NotTried is the result for a text that could not be tried.
func NotTried(reason string) Result { return Result{Verdict: Unverified, Reason: reason} }

// A Trial holds the runs of the tests that read some files. It is for one goroutine at a time.
type Trial struct {
	// Runs are with the files as they were at the start.
	Runs []Run

	corpus *corpus.Corpus
	tools  *Tools
	path   string // of the first file
	files  files
	held   *attempt // the last that held
}

// files are texts of a trial's files, by path.
type files map[string]*corpus.Test

// A Run is one test that went on past its failing checks, so that each call has its input
// if Result.Complete is set. Nothing may change its Result.
type Run struct {
	Job    execute.Job
	Result *results.Result
	Ran    bool // the tools were started for it; otherwise kept output stood in

	test   planned
	unsure bool // kept output stood in where it was only likely to be the same
}

// An attempt is some texts with the runs that they give.
type attempt struct {
	files files
	runs  []Run
}

// Start gets a run of each test that reads a file, whether it passes or not. It takes a kept result
// that still stands, and keeps the result of a new run. More are other files to be edited along
// with it, such as its check files; give those their foreign calls, so that all their readers are tried.
func Start(ctx context.Context, c *corpus.Corpus, file *corpus.Test, tools *Tools, more ...*corpus.Test) (*Trial, error) {
	t := &Trial{corpus: c, tools: tools, path: file.Path, files: files{file.Path: file}}
	for _, other := range more {
		t.files[other.Path] = other
	}
	tests, err := tools.find(ctx, c, t.files.readers())
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		run, err := t.start(ctx, test)
		if err != nil {
			return nil, err
		}
		t.Runs = append(t.Runs, run)
	}
	return t, nil
}

func (f files) readers() (paths []string) {
	for _, file := range f {
		if file.Role().Runs || len(file.Calls) == 0 {
			paths = append(paths, file.Path)
		}
		for i := range file.Calls {
			paths = append(paths, file.Calls[i].Test)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// unsaved returns the texts that are not those on the disk, as they would be saved.
func (f files) unsaved(c *corpus.Corpus) map[string][]byte {
	texts := map[string][]byte{}
	for path, file := range f {
		saved, err := c.Read(path)
		if err == nil && bytes.Equal(saved, file.Text) {
			continue
		}
		_, texts[path], err = corpus.Change{Corpus: c, Path: path, Old: saved, New: file.Text}.Bytes()
		if err != nil {
			texts[path] = file.Text
		}
	}
	return texts
}

func (t *Trial) start(ctx context.Context, test planned) (Run, error) {
	run := Run{Job: test.plan.Job(test.Planned), test: test}
	run.Job.Timeout, run.Job.KeepGoing, run.Job.Stamper = t.tools.Timeout, true, &t.tools.stamper
	unsaved := t.files.unsaved(t.corpus)
	kept, _ := test.plan.Last(test.Planned) // with a cache that can't be read, the test runs
	if kept != nil && kept.HasOutput() && kept.StandsApartFrom(slices.Collect(maps.Keys(t.files))) {
		run.Result = kept.Result
		stoppedEarly := !kept.Result.Complete && kept.Result.Failure != nil && kept.Result.Failure.Cause == results.CheckFailed
		if kept.Current() && len(unsaved) == 0 && !stoppedEarly {
			return run, nil
		}
		if t.stands(run, t.files, execute.SameOutput) {
			return t.derive(ctx, run, t.files)
		}
	}
	run, err := run.again(ctx, unsaved)
	if err == nil && len(unsaved) == 0 {
		_ = test.plan.Keep(test.Planned, run.Result) // the trial does not depend on it
	}
	return run, err
}

func (r Run) again(ctx context.Context, unsaved map[string][]byte) (_ Run, err error) {
	job := r.Job
	job.Replaced = unsaved
	r.Result, err = execute.Run(ctx, job)
	r.Ran = true
	return r, err
}

// Obstacle says what keeps the tests from passing as they are, or is empty.
func (t *Trial) Obstacle() string {
	if len(t.Runs) == 0 {
		return noReader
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

const noReader = "no test reads this file"

// Try judges another text of the first file. It holds if the tests pass, every call that
// reads an edited directive was tried, and some call reads each of the watched lines of that text.
func (t *Trial) Try(ctx context.Context, text []byte, watched []int) (Result, error) {
	return t.TryAll(ctx, map[string][]byte{t.path: text}, watched)
}

// TryAll is Try for texts of several of the trial's files, by path. The watched lines are in the first file.
func (t *Trial) TryAll(ctx context.Context, texts map[string][]byte, watched []int) (Result, error) {
	tried, err := t.attempt(ctx, texts)
	if errors.Is(err, errNeedsRun) {
		return NotTried(err.Error()), nil
	}
	if err != nil {
		return NotTried("the run was cut short"), err
	}
	result, err := t.judge(ctx, tried, watched)
	if result.Verdict == Holds && slices.ContainsFunc(tried.runs, func(run Run) bool { return run.unsure }) {
		result = Result{Verdict: Unverified, Reason: errNeedsRun.Error(), Likely: true}
	}
	result.Runs = tried.runs
	if result.Verdict == Holds {
		t.held = tried
	}
	return result, err
}

func (t *Trial) attempt(ctx context.Context, texts map[string][]byte) (*attempt, error) {
	tried := &attempt{files: maps.Clone(t.files)}
	for path, text := range texts {
		if t.files[path] == nil {
			return nil, fmt.Errorf("%s is not a file of this trial", path)
		}
		tried.files[path] = t.corpus.WithText(t.files[path], text)
	}
	for _, run := range t.Runs {
		run, err := t.derive(ctx, run, tried.files)
		if err != nil {
			return nil, err
		}
		tried.runs = append(tried.runs, run)
	}
	return tried, nil
}

// Keep keeps the results of the last texts that held, once the caller has saved them, so that their tests need not run again.
func (t *Trial) Keep() (err error) {
	if t.held == nil || !t.mayRun() {
		return nil
	}
	saved := map[string][]byte{}
	for path, file := range t.held.files {
		saved[t.corpus.Abs(path)] = file.Text
	}
	for _, run := range t.held.runs {
		result := execute.AsSaved(run.Result, saved)
		if result != nil {
			err = errors.Join(err, run.test.plan.Keep(run.test.Planned, result))
		}
	}
	return err
}
