package explain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"litscope/store/results"
)

// Outputs returns the calls whose input a report was asked about: those of a RUN line, or else one that stands
// for those which read the directive or the test. That is the first to fail, or any if all read the same.
func (r *Report) Outputs(ctx context.Context) ([]*results.Call, error) {
	var made, reading []*results.Call
	for i := range r.Result.Calls {
		ran := &r.Result.Calls[i]
		if ran.Line == r.Line {
			made = append(made, ran)
		} else if r.Line == 0 || r.reaches(ctx, i) {
			reading = append(reading, ran)
		}
	}
	if len(made) == 0 && len(reading) > 0 {
		failed := slices.IndexFunc(reading, func(call *results.Call) bool { return call.Passed == call.Negated })
		if failed < 0 && slices.ContainsFunc(reading, func(call *results.Call) bool { return !bytes.Equal(call.Input, reading[0].Input) }) {
			return nil, fmt.Errorf("the calls on lines %s read different output; name one of those lines", linesOf(reading))
		}
		made = reading[max(failed, 0):][:1]
	}
	if len(made) == 0 {
		reason := "no FileCheck call ran"
		if account := NewAccount(r.Path, r.Result); account != nil {
			reason += ": " + account.Headline()
		}
		return nil, errors.New(reason)
	}
	if slices.ContainsFunc(made, func(call *results.Call) bool { return call.Dropped }) {
		return nil, results.ErrDropped
	}
	return made, nil
}

func (r *Report) reaches(ctx context.Context, i int) bool {
	call, err := r.Call(ctx, i)
	return err == nil && r.Reaches(call)
}

func linesOf(calls []*results.Call) string {
	var lines []string
	for _, call := range calls {
		lines = append(lines, fmt.Sprint(call.Line))
	}
	return strings.Join(slices.Compact(lines), ", ")
}

// Account returns nil for a test that nothing stopped.
func (r *Report) Account(ctx context.Context) *Account {
	return NewAccount(r.Path, r.Result).WithChecks(ctx, r.corpus, nil)
}

// Blames reports whether the directives of the ith of Result.Calls failed, and no tool is at fault for that.
func (r *Report) Blames(i int) bool {
	ran := &r.Result.Calls[i]
	return !ran.Passed && !ran.Negated && !CutOff(r.Result, ran)
}
