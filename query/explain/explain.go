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
	"litscope/corpus/run"
	"litscope/corpus/source"
	"litscope/query/verdict"
)

// A Report is the last run of a test, call by call.
type Report struct {
	Path   string
	Line   int // of the directive or the first RUN line that was asked about, or 0
	Result *run.Result
	Calls  []*Call
}

// Request names what to explain.
type Request struct {
	Path string
	Line int // 0 for the whole test
	// Setup is nil to run the test, if need be, the way it was last run.
	Setup   *run.Setup
	Timeout time.Duration
}

// Test explains a test from its kept output. It runs the test, and keeps the
// result, if that output is outdated or absent.
func Test(ctx context.Context, c *corpus.Corpus, request Request) (*Report, error) {
	report := &Report{Path: request.Path}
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
	kept, err := verdict.Load(c, request.Path)
	if err != nil {
		return nil, err
	}
	var setup run.Setup
	if kept != nil {
		setup = kept.Setup
	}
	if kept != nil && kept.State != verdict.Outdated && kept.HasOutput() && (request.Setup == nil || request.Setup.Equal(&setup)) {
		err := report.fill(ctx, c, kept.Result)
		// A plain run stops at the first failing check, and the line may belong to a later call.
		if failure := kept.Result.Failure; err != nil || report.Line == 0 || report.Reaches(report.Line) || failure == nil || failure.Cause != run.CheckFailed {
			return report, err
		}
	}
	if request.Setup != nil {
		setup = *request.Setup
	}
	if kept, err = verdict.Rerun(ctx, c, request.Path, setup, request.Timeout); err != nil {
		return nil, err
	}
	return report, report.fill(ctx, c, kept.Result)
}

// lineToExplain refuses, before anything is run, a line that no run could tell about. For a RUN line it returns the first.
func lineToExplain(test *corpus.Test, line int) (int, error) {
	lines := source.NewLines(test.Text)
	switch {
	case !test.Script.Runs():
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

func (r *Report) fill(ctx context.Context, c *corpus.Corpus, result *run.Result) error {
	r.Result, r.Calls = result, nil
	for i := range result.Calls {
		call, err := Saved(ctx, c, &result.Calls[i])
		if err != nil {
			return fmt.Errorf("the call on line %d: %w", result.Calls[i].Line, err)
		}
		r.Calls = append(r.Calls, call)
	}
	return nil
}

// Saved explains one call against its check file as it is saved.
func Saved(ctx context.Context, c *corpus.Corpus, call *run.Call) (*Call, error) {
	var text []byte
	if call.File != "" {
		real, err := filepath.EvalSymlinks(c.Abs(call.File)) // as the run did, and as a corpus does not
		if err == nil {
			text, err = (&corpus.Corpus{Root: filepath.Dir(real)}).Read(filepath.Base(real))
		}
		if err != nil {
			return nil, err
		}
	}
	return Match(ctx, call, text)
}

// Reaches reports whether a line of the test is a directive or the RUN line of a call that ran.
func (r *Report) Reaches(line int) bool {
	return slices.ContainsFunc(r.Calls, func(call *Call) bool {
		return call.Line == line || call.File == r.Path && call.At(line) != nil
	})
}
