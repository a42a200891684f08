package browse

import (
	"context"
	"slices"

	"litscope/cmd/internal/ide"
	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/explain"
	"litscope/validate/suite"
	"litscope/validate/trial"
)

// A Run is the last run of a test, as seen from the test or from one of its check files. Showing it starts no tool.
type Run struct {
	*suite.Kept
	// CheckFiles are the other files whose directives the test's calls read.
	CheckFiles []string
	// Dropped says that some output that would stand beside the directives is not kept.
	Dropped bool
	// CallLines are the RUN lines whose output is kept and still stands.
	CallLines []int
	// Failed are the lines of the directives that this output does not meet.
	Failed []int
	Update *Update // nil if there are none
	// Unplaced are the failures against this output that have no directive in the test to stand under.
	Unplaced []Unplaced
	// Stopped is the account of what ended the run, unless that was a check of this test, or no longer stands.
	Stopped *explain.Account
	// Now says how the checks fare against the kept output, if nothing else has changed since the run.
	Now suite.State

	calls []*explain.Call
}

// An Unplaced failure is one of a flag, such as --implicit-check-not, or of a whole call.
type Unplaced struct {
	CallLine int
	Text     string
	Why      explain.Failure
}

// A Check is what one directive did in one call.
type Check struct {
	*explain.Directive
	CallLine int
	// Output is the line in which its match starts, and Match counts from the start of that.
	Output     []byte
	OutputLine int
	Match      source.Span
	Why        *explain.Failure
}

// A RunChoice picks the output to show in a file.
type RunChoice struct {
	Test string // one of those that read the file; "" for the file itself, or else for the one that has most to tell
	Line int    // of one of its RUN lines; 0 for all
}

// chooseRun prefers a check file's failing test to one that passes, and that to one whose run is outdated.
func (v *Visit) chooseRun(f *File, test string) (*suite.Kept, error) {
	const mostReaders = 50
	if slices.Contains(f.Readers, test) {
		return suite.Load(v.Corpus, test)
	}
	best, err := suite.Load(v.Corpus, f.Test.Path)
	if best != nil || err != nil {
		return best, err
	}
	interest := map[suite.State]int{suite.Outdated: 1, suite.Pass: 2, suite.Fail: 3}
	for _, reader := range f.Readers[:min(len(f.Readers), mostReaders)] {
		kept, err := suite.Load(v.Corpus, reader)
		if err != nil {
			return nil, err
		}
		if kept != nil && (best == nil || interest[kept.State] > interest[best.State]) {
			best = kept
		}
	}
	return best, nil
}

// renumber makes a run name its RUN lines as they are numbered now.
func renumber(result *results.Result, document *ide.Document) {
	then := *result
	then.Calls = slices.Clone(result.Calls)
	for i := range result.Calls {
		result.Calls[i].Line = document.RunLineNow(&then, then.Calls[i].Line).Number
	}
	for _, stop := range []*results.Failure{result.Failure, result.Blocker} {
		if stop != nil && stop.Line > 0 {
			stop.Line = document.RunLineNow(&then, stop.Line).Number
		}
	}
}

// loadRun matches a file against kept output.
func (v *Visit) loadRun(ctx context.Context, f *File, choice RunChoice) (*Run, error) {
	c, test := v.Corpus, f.Test
	kept, err := v.chooseRun(f, choice.Test)
	if kept == nil {
		return nil, err
	}
	r := &Run{Kept: kept}
	for _, call := range kept.Result.Calls {
		if call.File != "" && call.File != test.Path && kept.Path == test.Path && !slices.Contains(r.CheckFiles, call.File) {
			r.CheckFiles = append(r.CheckFiles, call.File)
		}
		r.Dropped = r.Dropped || call.File == test.Path && call.Dropped
	}
	r.CheckFiles = slices.DeleteFunc(r.CheckFiles, func(path string) bool {
		_, err := v.List(ctx, path)
		return err != nil // it is not on offer
	})
	stands := kept.OnlyChecksChanged(test)
	if stands && !kept.Current() && kept.Path == test.Path {
		renumber(kept.Result, f.Document)
	}
	if stands || kept.Current() {
		r.Stopped = explain.ToolAccount(kept.Path, kept.Result)
	}
	failure := kept.Result.Failure
	untold := r.Stopped == nil && kept.Current() && failure != nil
	if untold && (!stands || !isShown(kept.Result.Calls[failure.Call], test)) {
		r.Stopped = explain.NewAccount(kept.Path, kept.Result).WithChecks(ctx, c, nil)
	}
	r.Stopped = fromRoot(r.Stopped, kept.Root)
	if r.Stopped != nil && !kept.Current() {
		r.Stopped.Cause.Line = 0 // the line that the tool named may have moved
	}
	if !stands {
		return r, nil
	}
	var chosen, others []results.Call
	for _, ran := range explain.SoundCalls(kept.Result) {
		if !isShown(ran, test) {
			continue
		}
		r.CallLines = append(r.CallLines, ran.Line)
		if choice.Line == 0 || ran.Line == choice.Line {
			chosen = append(chosen, ran)
		} else if !kept.Current() {
			others = append(others, ran)
		}
	}
	r.calls, err = trial.NewOutputs(chosen, test.Path).Against(test.Text).All(ctx)
	if err != nil {
		return nil, err
	}
	unshown, err := trial.NewOutputs(others, test.Path).Against(test.Text).All(ctx)
	if err != nil {
		return nil, err
	}
	if !kept.Current() && r.Stopped == nil && len(r.calls) > 0 {
		r.Now = suite.Pass
		if slices.ContainsFunc(slices.Concat(r.calls, unshown), func(call *explain.Call) bool { return call.Holds == call.Negated }) {
			r.Now = suite.Fail
		}
	}
	for _, call := range r.calls {
		r.addFailures(call)
	}
	r.CallLines, r.Failed = slices.Compact(r.CallLines), slices.Compact(slices.Sorted(slices.Values(r.Failed)))
	if kept.Path == test.Path && !r.Expected() {
		r.Update, err = previewUpdate(ctx, c, test, r)
	}
	return r, err
}

// Expected reports whether what stopped the test is no fault: it was meant to fail, or not to run.
func (r *Run) Expected() bool {
	return r.Result.Status == results.XFail || r.Result.Status == results.Unsupported
}

// isShown reports whether a call's output can stand beside the test's directives.
func isShown(call results.Call, test *corpus.Test) bool {
	return call.File == test.Path && !call.Dropped
}

func (r *Run) addFailures(call *explain.Call) {
	add := func(text string, why func() explain.Failure) {
		if len(r.Unplaced) < ide.MaxExplained {
			r.Unplaced = append(r.Unplaced, Unplaced{call.Line, text, why()})
		}
	}
	if call.Negated {
		if call.Holds && r.Stopped == nil {
			add("not FileCheck", func() explain.Failure {
				return explain.Failure{Summary: "the checks hold, and the test expects them to fail"}
			})
		}
		return
	}
	for _, rejection := range call.Rejections {
		add("FileCheck", func() explain.Failure { return explain.Failure{Summary: rejection.Message} })
	}
	for directive := range call.Failed {
		if directive.Line > 0 {
			r.Failed = append(r.Failed, directive.Line)
		} else {
			add(directive.Text, func() explain.Failure { return call.Why(directive) })
		}
	}
}

// explain gives each directive among some lines its check. Of the calls that read
// it, that is the first in which it fails, or else the first that reached it.
func (r *Run) explain(ctx context.Context, lines []Line) {
	explained := 0
	for _, call := range r.calls {
		for directive := range call.OnLines(lines[0].Number, lines[0].Number+len(lines)-1) {
			if ctx.Err() != nil {
				return
			}
			at := directive.Line - lines[0].Number
			fails := directive.Outcome == explain.Failed && !call.Negated
			known := lines[at].Check
			if known == nil || known.Outcome == explain.NotReached || fails && known.Outcome != explain.Failed {
				lines[at].Check = checkOf(call, directive)
				if fails && explained < ide.MaxExplained {
					lines[at].Check.Why = new(call.Why(directive))
					explained++
				}
			}
		}
	}
}

func checkOf(call *explain.Call, directive *explain.Directive) *Check {
	check := &Check{Directive: directive, CallLine: call.Line}
	if len(directive.Matches) > 0 {
		match := directive.Matches[0]
		line := call.Output.Span(match.From.Line)
		check.Output, check.OutputLine = line.In(call.Input), match.From.Line
		check.Match = source.Span{Start: min(match.Start, line.End) - line.Start, End: min(match.End, line.End) - line.Start}
	}
	return check
}
