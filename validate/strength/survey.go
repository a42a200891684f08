package strength

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"litscope/corpus"
	"litscope/corpus/git"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/suite"
	"litscope/validate/trial"
	"litscope/validate/untouched"
)

// A Request says how to judge the tests of a plan.
type Request struct {
	Options
	Jobs    int           // 0 for one a CPU
	Timeout time.Duration // for each run
	Since   string        // a git commit; only the blocks that differ from it are judged
	Tighten bool          // make Report.Change
}

// A Report is the verdict on one test.
type Report struct {
	Path   string
	Blocks []Block
	// Unjudged says why the test, or one of its calls, has no blocks here.
	Unjudged string
	Status   results.Status

	// Change, under Request.Tighten, is a text with which the test still passes, and After are its blocks.
	// Once it is saved, call Saved. Refused says why there is none, if some block wanted one.
	Change    *corpus.Change
	After     []Block
	Tightened int
	Refused   string

	trial    *trial.Trial
	duration time.Duration // of the run
	job      execute.Job
	saved    bool
}

// Saved keeps the run that proved the change, so that the test need not run again.
func (r *Report) Saved() error {
	r.saved = true
	return r.trial.Keep()
}

// A surveyor holds what the tests of one survey share.
type surveyor struct {
	Request
	corpus  *corpus.Corpus
	tools   *trial.Tools
	keeper  *untouched.Keeper
	history *git.History
	readers trial.Readers
	states  map[string]suite.State // at the start
}

// Survey judges the tests of a plan side by side, and yields each report as it is done, never two at once. It runs
// a test, and runs it without its passes, unless that output is kept. It writes no file of the corpus.
// The plan's Unkept then says if some output could not be kept.
func Survey(ctx context.Context, plan *suite.Plan, request Request, yield func(*Report) error) (err error) {
	s := &surveyor{Request: request, corpus: plan.Corpus, tools: trial.ToolsOf(plan, request.Timeout)}
	if request.Since != "" {
		s.history, err = git.Since(ctx, plan.Corpus, request.Since)
		if err != nil {
			return err
		}
	}
	s.states = map[string]suite.State{}
	for _, target := range plan.Targets {
		states, _ := suite.States(plan.Corpus, target) // with a cache that can't be read, the tests run
		maps.Copy(s.states, states)
	}
	s.keeper = untouched.NewKeeper(plan.Corpus)
	var scores []results.Score
	var mutex sync.Mutex
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(request.Jobs, runtime.NumCPU()))
	for _, test := range plan.Tests {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			report, err := s.survey(ctx, test.Path)
			if err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			err = yield(report)
			if report.trial != nil && request.Since == "" {
				scores = append(scores, scoreOf(s.corpus, report))
			}
			return err
		})
	}
	err = workers.Wait()
	plan.Unkept = cmp.Or(s.keeper.Close(), keepScores(plan.Corpus, scores))
	return err
}

// survey's error is the context's, or says that no test can run.
func (s *surveyor) survey(ctx context.Context, path string) (*Report, error) {
	report := &Report{Path: path}
	text, err := s.corpus.Read(path)
	if err != nil {
		report.Unjudged, report.Status = corpus.NewProblem(path, err).Cause, results.Unresolved
		return report, nil
	}
	var foreign []corpus.Call
	if s.Tighten { // they must pass with the new checks too
		foreign, err = s.readers.CallsTo(ctx, s.corpus, path, []string{path})
		if err != nil {
			return nil, err
		}
	}
	test := s.corpus.NewTest(path, text, foreign)
	if !s.history.Changed(path) && !slices.ContainsFunc(test.CheckFiles(), s.history.Changed) {
		return report, nil
	}
	started, err := trial.Start(ctx, s.corpus, test, s.tools)
	if err != nil {
		return nil, err
	}
	own := slices.IndexFunc(started.Runs, func(run trial.Run) bool { return run.Job.Path == path })
	if own < 0 {
		report.Unjudged, report.Status = "it has no RUN line", results.Unresolved
		return report, nil
	}
	run := started.Runs[own]
	report.Status = run.Result.Status
	if report.Status != results.Pass {
		report.Unjudged = started.Obstacle()
		return report, nil
	}
	subject, err := NewSubject(ctx, test, run, s.keeper)
	if err == nil && s.history != nil {
		err = subject.compareWith(ctx, s.history)
	}
	if err != nil {
		return nil, err
	}
	report.trial, report.job, report.duration = started, run.Job, run.Result.Duration
	if !run.Ran && s.states[path] == suite.Outdated { // only its checks were edited, and pages are to know that it still passes
		_, err = started.Try(ctx, text, nil)
		if err != nil {
			return nil, err
		}
		_ = started.Keep() // the verdicts do not depend on it
	}
	report.Blocks, err = subject.Judge(ctx, s.Options)
	if err != nil {
		report.Unjudged = err.Error()
	}
	if s.Tighten && err == nil {
		return report, subject.tightenInto(ctx, report, s.Options)
	}
	return report, ctx.Err()
}

// A Subject is a passing run of a test, with all that its calls are judged by.
type Subject struct {
	corpus *corpus.Corpus
	test   *corpus.Test
	ran    []results.Call
	calls  []Call // for each of ran, less its File
	checks map[string]*execute.CheckFile
}

// NewSubject runs a test without its passes, unless it has none or that output is kept. The keeper may be nil.
func NewSubject(ctx context.Context, test *corpus.Test, run trial.Run, keeper *untouched.Keeper) (*Subject, error) {
	s := newSubject(run.Job.Corpus, test, run.Result)
	if !s.hasPasses() {
		return s, nil
	}
	get := untouched.Outputs
	if keeper != nil {
		get = keeper.Outputs
	}
	outputs, err := get(ctx, run.Job, run.Result)
	if err != nil {
		return nil, err
	}
	s.setUntouched(outputs)
	return s, nil
}

func newSubject(c *corpus.Corpus, test *corpus.Test, ran *results.Result) *Subject {
	s := &Subject{corpus: c, test: test, ran: ran.Calls, checks: map[string]*execute.CheckFile{test.Path: execute.NewCheckFile(test.Text)}}
	commands := untouched.Describe(test.Commands)
	for _, call := range ran.Calls {
		s.calls = append(s.calls, Call{Path: call.File, RunLine: call.Line, Output: call.Input, Command: commands[call.Line], generated: test.Generated})
	}
	return s
}

// hasPasses is also true where a substitution may hide some.
func (s *Subject) hasPasses() bool {
	return slices.ContainsFunc(s.calls, func(call Call) bool { return len(call.Passes) > 0 || call.Hidden })
}

func (s *Subject) setUntouched(outputs [][]byte) {
	for i, output := range outputs {
		s.calls[i].Untouched = output
	}
}

// judged leaves out a call that is to fail, and one whose checks are made while the test runs.
func (s *Subject) judged(i int) bool {
	return !s.ran[i].Negated && s.ran[i].Passed && s.ran[i].File != ""
}

// call returns the i-th call with its directives.
func (s *Subject) call(i int) (Call, error) {
	call, ran := s.calls[i], &s.ran[i]
	if ran.Dropped {
		return call, results.ErrDropped
	}
	if s.checks[ran.File] == nil {
		text, err := s.corpus.Read(ran.File)
		if err != nil {
			return call, err
		}
		s.checks[ran.File] = execute.NewCheckFile(text)
	}
	var err error
	call.File, err = s.checks[ran.File].Parse(ran)
	return call, err
}

// Judge returns the blocks of all the calls. It goes on after one that can't be judged.
func (s *Subject) Judge(ctx context.Context, options Options) (all []Block, failed error) {
	for i := range s.calls {
		if !s.judged(i) || ctx.Err() != nil {
			continue
		}
		call, err := s.call(i)
		var blocks []Block
		if err == nil {
			blocks, err = Judge(ctx, call, options)
		}
		if err != nil && failed == nil {
			failed = fmt.Errorf("the call on line %d: %w", call.RunLine, err)
		}
		all = append(all, blocks...)
	}
	markVariants(all)
	return all, cmp.Or(ctx.Err(), failed)
}

func (s *Subject) compareWith(ctx context.Context, history *git.History) error {
	then := func(path string) ([]byte, error) {
		if !history.Changed(path) {
			return s.corpus.Read(path)
		}
		return history.Text(ctx, path)
	}
	text, err := then(s.test.Path)
	if err != nil {
		return err
	}
	was := s.corpus.WithText(s.test, text)
	for i := range s.calls {
		if !s.judged(i) {
			continue
		}
		checks, readErr := then(s.ran[i].File)
		file, _ := execute.NewCheckFile(checks).Parse(&s.ran[i]) // a part that was not there had no blocks
		s.calls[i].Since, err = newEarlier(was, s.test, file), errors.Join(err, readErr)
	}
	return err
}
