// Package explain says what each directive of a test matched in its tools'
// output, and why one failed. It returns plain values and prints nothing.
package explain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/suite"
)

// A Report is the last run of a test, call by call.
type Report struct {
	Path   string
	Line   int // of the directive or the first RUN line that was asked about, or 0
	Result *results.Result

	corpus *corpus.Corpus
	checks map[string]*execute.CheckFile // by path
}

// Request names what to explain.
type Request struct {
	Path string
	Line int // 0 for the whole test
	// Setup is nil to run the test, if need be, the way it was last run.
	Setup   *results.Setup
	Timeout time.Duration
}

// Test explains a test from its kept output. It runs the test, and keeps the
// result, if that output is outdated or absent.
func Test(ctx context.Context, c *corpus.Corpus, request Request) (*Report, error) {
	report := &Report{Path: request.Path, corpus: c, checks: map[string]*execute.CheckFile{}}
	if info, err := os.Stat(c.Abs(request.Path)); err == nil && info.IsDir() {
		return nil, errors.New("this is a folder; name a test")
	}
	text, err := c.Read(request.Path)
	if err != nil {
		return nil, errors.New(corpus.NewProblem(request.Path, err).Cause)
	}
	if report.Line, err = lineToExplain(c.NewTest(request.Path, text, nil), request.Line); err != nil {
		return nil, err
	}
	kept, err := suite.Load(c, request.Path)
	if err != nil {
		return nil, err
	}
	var setup results.Setup
	if kept != nil {
		setup = kept.Setup
	}
	sameTools := kept != nil && kept.Inherited == execute.Inherited() && (request.Setup == nil || request.Setup.Equal(&setup))
	if sameTools && kept.State != suite.Outdated && kept.HasOutput() {
		report.Result = kept.Result
		// A plain run stops at the first failing check, and the line may belong to a later call.
		if failure := kept.Result.Failure; report.Line == 0 || failure == nil || failure.Cause != results.CheckFailed || report.reached(ctx) {
			return report, nil
		}
	}
	if request.Setup != nil {
		setup = *request.Setup
	}
	if kept, err = suite.Rerun(ctx, c, request.Path, setup, request.Timeout); err != nil {
		return nil, err
	}
	report.Result = kept.Result
	clear(report.checks) // the test may have written them
	return report, nil
}

// lineToExplain refuses, before anything is run, a line that no run could tell about. For a RUN line it returns the first.
func lineToExplain(test *corpus.Test, line int) (int, error) {
	lines := source.NewLines(test.Text)
	switch {
	case !test.Role().Runs:
		return 0, errors.New("the file has no RUN: line; for a check file, name the test that reads it")
	case line == 0:
		return 0, nil
	case line > lines.Count():
		return 0, fmt.Errorf("the file ends at line %d", lines.Position(len(test.Text)-1).Line)
	}
	span := lines.Span(line)
	for _, step := range test.Script.Steps {
		if step.Keyword == lit.Run && overlap(step.Span, span) {
			return step.Line, nil
		}
	}
	// Where a substitution hides the calls or their prefixes, only a run can tell.
	hidden := !test.PrefixesKnown() || len(test.Calls) == 0 && slices.ContainsFunc(test.Commands, func(c lit.Command) bool { return c.Unknown != nil })
	switch place := test.PlaceAt(span.End - 1); {
	case place == corpus.InCheck || hidden:
		return line, nil
	case place == corpus.InDead:
		return 0, errors.New("this looks like a directive, but no FileCheck call of the test reads it")
	}
	return 0, errors.New("this is neither a directive nor a RUN line")
}

// Call explains the ith of Result.Calls. The report holds none of them, as a test may make thousands.
func (r *Report) Call(ctx context.Context, i int) (*Call, error) {
	ran := &r.Result.Calls[i]
	if r.checks[ran.File] == nil {
		checks, err := readChecks(r.corpus, ran.File)
		if err != nil {
			return nil, err
		}
		r.checks[ran.File] = checks
	}
	return Match(ctx, ran, r.checks[ran.File])
}

// Saved explains one call against its check file as it is saved.
func Saved(ctx context.Context, c *corpus.Corpus, call *results.Call) (*Call, error) {
	checks, err := readChecks(c, call.File)
	if err != nil {
		return nil, err
	}
	return Match(ctx, call, checks)
}

// readChecks returns nil for a call that holds its checks itself.
func readChecks(c *corpus.Corpus, path string) (*execute.CheckFile, error) {
	if path == "" {
		return nil, nil
	}
	real, err := filepath.EvalSymlinks(c.Abs(path)) // as the run did, and as a corpus does not
	if err != nil {
		return nil, err
	}
	text, err := (&corpus.Corpus{Root: filepath.Dir(real)}).Read(filepath.Base(real))
	return execute.NewCheckFile(text), err
}

// Reaches reports whether the line that was asked about is a directive or the RUN line of a call.
func (r *Report) Reaches(call *Call) bool {
	return call.Line == r.Line || call.File == r.Path && call.At(r.Line) != nil
}

func (r *Report) reached(ctx context.Context) bool {
	for i := range r.Result.Calls {
		if call, err := r.Call(ctx, i); err == nil && r.Reaches(call) {
			return true
		}
	}
	return false
}
