package trial

import (
	"context"
	"slices"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/explain"
)

// derive gives the run that some texts would have, from one that others had.
func (t *Trial) derive(ctx context.Context, run Run, texts files) (Run, error) {
	sure := t.stands(run, texts, execute.SameOutput)
	if sure || !t.mayRun() && t.stands(run, texts, execute.LikelySameOutput) {
		derived, err := t.rematch(ctx, run, texts)
		derived.unsure = run.unsure || !sure
		if err == nil || ctx.Err() != nil { // at a limit of the matcher, a run says which
			return derived, err
		}
	}
	if !t.mayRun() {
		return run, errNeedsRun
	}
	return run.again(ctx, texts.unsaved(t.corpus))
}

// stands reports whether a run's output is what the tools print for some texts.
func (t *Trial) stands(run Run, texts files, same func(*results.View, *corpus.Test) bool) bool {
	result := run.Result
	if !result.Complete || result.Status != results.Pass && result.Status != results.Fail || result.Attempts > 1 {
		return false
	}
	if slices.ContainsFunc(result.Calls, func(call results.Call) bool { return call.Dropped }) {
		return false
	}
	for path, file := range texts {
		view := result.View(t.corpus.Abs(path))
		if view == nil && execute.MayHaveRead(result, t.corpus.Abs(path)) || view != nil && !same(view, file) {
			return false
		}
	}
	return true
}

// rematch gives the run that some texts would have, for which its output stands.
func (t *Trial) rematch(ctx context.Context, run Run, texts files) (Run, error) {
	result := *run.Result
	result.Calls, result.Views = slices.Clone(result.Calls), slices.Clone(result.Views)
	result.Status, result.Failure = results.Pass, nil
	checks := map[string]*execute.CheckFile{}
	for path, file := range texts {
		checks[path] = execute.NewCheckFile(file.Text)
		view := result.View(t.corpus.Abs(path))
		if view == nil {
			continue
		}
		if path == run.Job.Path {
			moveCalls(result.Calls, view.ScriptLines, file)
		}
		*view = execute.NewView(view.File, file, view.Sight)
	}
	for i := range result.Calls {
		call := &result.Calls[i]
		if checks[call.File] != nil {
			matched, err := explain.Match(ctx, call, checks[call.File])
			if err != nil {
				return run, err
			}
			call.Passed = matched.Holds
		}
		if call.Passed == call.Negated && result.Failure == nil {
			result.Status, result.Failure = results.Fail, checkFailure(call, i)
		}
	}
	run.Result, run.Ran = &result, false
	return run, nil
}

func checkFailure(call *results.Call, index int) *results.Failure {
	if call.Negated {
		return &results.Failure{Cause: results.CommandFailed, Message: "FileCheck was to fail, but succeeded", Line: call.Line}
	}
	return &results.Failure{Cause: results.CheckFailed, Message: "a check failed", Line: call.Line, Call: index}
}

// moveCalls follows the RUN lines, which had some numbers, to their places in a test with the same script.
func moveCalls(calls []results.Call, numbers []int, test *corpus.Test) {
	for i := range calls {
		if at, found := slices.BinarySearch(numbers, calls[i].Line); found {
			calls[i].Line = test.Script.Lines[at].Number
		}
	}
}
