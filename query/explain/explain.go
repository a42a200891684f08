// Package explain says what each directive of a test matched in its tools'
// output, and why one failed. It returns plain values and prints nothing.
package explain

import (
	"context"
	"fmt"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/corpus/run"
	"litscope/query/verdict"
)

// A Report is the last run of a test, call by call.
type Report struct {
	Path   string
	Result *run.Result
	Fresh  bool // the test had to be run for this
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
	kept, err := verdict.Load(c, request.Path)
	if err != nil {
		return nil, err
	}
	var setup run.Setup
	if kept != nil {
		setup = kept.Setup
	}
	if kept != nil && kept.State != verdict.Outdated && kept.HasOutput() && (request.Setup == nil || request.Setup.Equal(&setup)) {
		report, err := Result(ctx, c, request.Path, kept.Result)
		// A plain run stops at the first failing check, and the line may belong to a later call.
		if err != nil || request.Line == 0 || report.Reaches(request.Line) || kept.Result.Failure == nil {
			return report, err
		}
	}
	if request.Setup != nil {
		setup = *request.Setup
	}
	if kept, err = verdict.Rerun(ctx, c, request.Path, setup, request.Timeout); err != nil {
		return nil, err
	}
	report, err := Result(ctx, c, request.Path, kept.Result)
	if report != nil {
		report.Fresh = true
	}
	return report, err
}

// Result explains every call of a run against the check files as they are saved.
func Result(ctx context.Context, c *corpus.Corpus, path string, result *run.Result) (*Report, error) {
	report := &Report{Path: path, Result: result}
	for i := range result.Calls {
		call, err := Saved(ctx, c, &result.Calls[i])
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, result.Calls[i].Line, err)
		}
		report.Calls = append(report.Calls, call)
	}
	return report, nil
}

// Saved explains one call against its check file as it is saved.
func Saved(ctx context.Context, c *corpus.Corpus, call *run.Call) (_ *Call, err error) {
	var text []byte
	if call.File != "" {
		if text, err = c.Read(call.File); err != nil {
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
