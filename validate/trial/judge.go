package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/explain"
)

func (t *Trial) judge(ctx context.Context, tried *attempt, watched []int) (Result, error) {
	if len(tried.runs) == 0 {
		return NotTried(noReader), nil
	}
	var untried string
	for _, run := range tried.runs {
		status, failure := run.Result.Status, run.Result.Failure
		switch {
		case run.Result.Partial:
			untried = "the tools could not be given the edited text"
		case status == results.Pass:
		case status == results.Fail || status == results.Timeout || status == results.Unresolved && failure.Cause == results.BadScript:
			return t.whyFailed(ctx, run, tried.files), ctx.Err()
		case failure != nil && status != results.XFail:
			untried = advice(failure)
		default:
			untried = "the test is marked XFAIL"
		}
	}
	for path, file := range tried.files {
		if call := t.untriedReader(tried, t.files[path], file); call != nil && untried == "" {
			untried = fmt.Sprintf("the FileCheck call at %s:%d reads it too, and did not run", call.Test, call.Line)
		}
	}
	if untried != "" {
		return NotTried(untried), nil
	}
	if !readsAll(tried.runs, tried.files[t.path], watched) {
		return NotTried("no FileCheck call that ran reads this line"), nil
	}
	return Result{Verdict: Holds}, nil
}

func (t *Trial) whyFailed(ctx context.Context, run Run, texts files) Result {
	failure := run.Result.Failure
	result := Result{Verdict: Fails, Reason: failure.Message, Test: run.Job.Path}
	// FileCheck's refusal of a check file is not a failed check, but its call tells more than its status.
	at := slices.IndexFunc(run.Result.Calls, func(call results.Call) bool { return call.Line == failure.Line && call.Passed == call.Negated })
	if at < 0 || failure.Cause != results.CheckFailed && len(run.Result.Calls[at].Input) == 0 {
		return result
	}
	ran := &run.Result.Calls[at]
	var call *explain.Call
	if file := texts[ran.File]; file != nil {
		call, _ = explain.Match(ctx, ran, execute.NewCheckFile(file.Text))
	} else {
		call, _ = explain.Saved(ctx, t.corpus, ran)
	}
	if call != nil && (failure.Cause == results.CheckFailed && !call.Holds || len(call.Rejections) > 0 || call.Negated) {
		result.Call, result.Reason = call, whyNot(call)
	}
	return result
}

// untriedReader returns a call that did not run, as under %if, though the edit changes its directives.
func (t *Trial) untriedReader(tried *attempt, before, after *corpus.Test) *corpus.Call {
	type place struct {
		test string
		line int
	}
	missing := map[place]int{}
	for i := range after.Calls {
		missing[place{after.Calls[i].Test, after.Calls[i].Line}]++
	}
	for _, run := range tried.runs {
		for i := range run.Result.Calls {
			call := &run.Result.Calls[i]
			if run.Job.Path == after.Path || call.File == after.Path {
				missing[place{run.Job.Path, call.Line}]--
			}
		}
	}
	for i := range after.Calls {
		call := &after.Calls[i]
		if call.Line == 0 || !after.Reads(call) || missing[place{call.Test, call.Line}] <= 0 || t.surelyRan(tried, call) {
			continue
		}
		if digestDirectives(&call.Options, before.Scope(call).In(before.Text), false) != digestDirectives(&call.Options, after.Scope(call).In(after.Text), false) {
			return call
		}
	}
	return nil
}

// surelyRan is for a call that left no record, as one behind a wrapper does: its test ran, and its command has no branch.
func (t *Trial) surelyRan(tried *attempt, call *corpus.Call) bool {
	if !slices.ContainsFunc(tried.runs, func(run Run) bool { return run.Job.Path == call.Test }) {
		return false
	}
	test := tried.files[call.Test]
	if test == nil {
		text, err := t.corpus.Read(call.Test)
		if err != nil {
			return false
		}
		test = t.corpus.NewTest(call.Test, text, nil)
	}
	return !slices.ContainsFunc(test.Commands, func(command lit.Command) bool {
		return command.Line == call.Line && (len(command.Conditions) > 0 || strings.Contains(command.Text, "||") || strings.Contains(command.Text, "%if "))
	})
}

// readsAll reports whether each of some lines is a directive of a call that ran and must pass.
func readsAll(runs []Run, file *corpus.Test, lines []int) bool {
	unread := map[int]bool{}
	for _, line := range lines {
		unread[line] = true
	}
	checks := execute.NewCheckFile(file.Text)
	for _, run := range runs {
		for i := range run.Result.Calls {
			call := &run.Result.Calls[i]
			if len(unread) == 0 || call.File != file.Path || call.Negated {
				continue
			}
			for line := range checks.DirectiveLines(call) {
				delete(unread, line)
			}
		}
	}
	return len(unread) == 0
}

// advice is a failure's message, with what to do if the set-up is at fault.
func advice(failure *results.Failure) string {
	switch {
	case failure.Cause == results.MissingTool:
		return failure.Message + "; name its folder with --bin DIR"
	case failure.Cause == results.UnknownSubstitution && !failure.Advises:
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
