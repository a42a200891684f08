package audit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/corpus/run"
	"litscope/query/explain"
	"litscope/query/verdict"
)

// An Outcome is what came of trying a finding's fix.
type Outcome string

// The outcomes.
const (
	Holds      Outcome = "holds"      // the test passes with the check revived
	Fails      Outcome = "fails"      // the dead check hid a wrong expectation or a bug
	Unverified Outcome = "unverified" // it could not be tried
)

// A Verdict is an outcome and its reason.
type Verdict struct {
	Outcome Outcome
	Reason  string        // empty if it holds
	Call    *explain.Call // the FileCheck call that fails, if one does
	Test    string        // the path of the test that makes that call
}

// A Verifier tries fixes against the output of the real tools. It runs the tests that have fixes to try.
type Verifier struct {
	Setup   run.Setup
	Timeout time.Duration // for each run
}

// A bench holds the runs of the tests that read one file.
type bench struct {
	ctx     context.Context
	test    *corpus.Test
	corpus  *corpus.Corpus
	jobs    []run.Job
	results []*run.Result
	// copied says that a call reads a copy that the test makes of itself, which only a new run can renew.
	copied bool
	err    error
}

// verify gives each finding a verdict, and returns those of the wanted that hold together.
func (v *Verifier) verify(ctx context.Context, c *corpus.Corpus, test *corpus.Test, findings []Finding, wanted []*Finding) ([]*Finding, error) {
	var fixable []*Finding
	for i := range findings {
		if findings[i].Verdict = unverified("there is no fix to try"); findings[i].Fix != nil {
			fixable = append(fixable, &findings[i])
		}
	}
	if len(fixable) == 0 {
		return nil, nil
	}
	b := &bench{ctx: ctx, corpus: c, test: test}
	b.copied = slices.ContainsFunc(test.Calls, func(call corpus.Call) bool { return call.Guessed && test.Reads(&call) })
	if obstacle := b.start(v); obstacle != "" || b.err != nil {
		for _, finding := range fixable {
			finding.Verdict = unverified(obstacle)
		}
		return nil, b.err
	}
	holding := b.sift(fixable, func(finding *Finding, verdict Verdict) { finding.Verdict = verdict })
	wanted = slices.DeleteFunc(wanted, func(finding *Finding) bool { return finding.Verdict.Outcome != Holds })
	if len(wanted) < len(holding) { // one may have leant on a fix that is not to be made
		wanted = b.sift(wanted, func(*Finding, Verdict) {})
	}
	return wanted, b.err
}

func unverified(reason string) Verdict { return Verdict{Outcome: Unverified, Reason: reason} }

// start runs the tests as they are, and says what keeps them from passing.
func (b *bench) start(v *Verifier) (obstacle string) {
	var paths []string
	if b.test.Script.Runs() || len(b.test.Calls) == 0 {
		paths = append(paths, b.test.Path)
	}
	for i := range b.test.Calls {
		paths = append(paths, b.test.Calls[i].Test)
	}
	slices.Sort(paths)
	plan, err := verdict.Select(b.ctx, b.corpus, verdict.Selection{Setup: v.Setup, Targets: slices.Compact(paths)})
	if b.err = err; err != nil || len(plan.Tests) == 0 {
		return "no test reads this file"
	}
	for _, planned := range plan.Tests {
		job := plan.Job(planned)
		job.Timeout, job.Stamper, job.Unsaved = v.Timeout, nil, b.copied
		result := b.run(job, b.test.Text)
		if result == nil {
			return ""
		} else if result.Status != run.Pass && result.Failure != nil {
			return fmt.Sprintf("the test is %s as it is: %s", result.Status, advice(result.Failure))
		} else if result.Status != run.Pass {
			return fmt.Sprintf("the test is %s as it is", result.Status)
		}
		b.jobs, b.results = append(b.jobs, job), append(b.results, result)
	}
	return ""
}

func (b *bench) run(job run.Job, text []byte) (result *run.Result) {
	if job.Replaced = map[string][]byte{b.test.Path: text}; b.err == nil {
		result, b.err = run.Run(b.ctx, job)
	}
	return result
}

// maxFailing bounds the work on one file, since each fix that fails is matched by itself.
const maxFailing = 200

// sift returns findings whose fixes hold together. One can need another, as a
// -NEXT needs the line before it, so each is tried on top of those that hold.
func (b *bench) sift(findings []*Finding, judge func(*Finding, Verdict)) (holding []*Finding) {
	var left []*Finding
	// Most fixes hold, so halving what fails takes far fewer tries than one for each.
	var add func(some []*Finding)
	add = func(some []*Finding) {
		verdict := unverified(fmt.Sprintf("%d other fixes in this file do not hold; settle those first", maxFailing))
		if len(left) < maxFailing {
			verdict = b.try(slices.Concat(holding, some), some)
		}
		switch {
		case verdict.Outcome == Holds:
			holding = append(holding, some...)
		case len(some) == 1 || len(left) >= maxFailing || b.ctx.Err() != nil:
			left = append(left, some...)
		default:
			add(some[:len(some)/2])
			add(some[len(some)/2:])
			return
		}
		for _, finding := range some {
			judge(finding, verdict)
		}
	}
	for before := -1; len(findings) > 0 && len(holding) > before; findings, left = left, nil {
		before = len(holding)
		add(findings)
	}
	return holding
}

// try makes some fixes in memory. They hold if the tests pass, and some call reads each of the watched.
func (b *bench) try(findings, watched []*Finding) Verdict {
	edits, taken := Merge(findings)
	if len(taken) < len(findings) {
		return unverified("its fix overlaps another")
	}
	text := Apply(b.test.Text, edits)
	rerun := b.copied || run.ShapeOf(withText(b.corpus, b.test, text)) != run.ShapeOf(b.test)
	// A fix to a command is tried by running it, and any other by a call that reads its line.
	watched = slices.DeleteFunc(slices.Clone(watched), func(finding *Finding) bool {
		return finding.Rule == misspeltRun.Name || finding.Rule == unverifiedDiagnostic.Name
	})
	checks := run.NewCheckFile(text)
	for i, job := range b.jobs {
		result := b.results[i]
		if rerun {
			if result = b.run(job, text); result == nil {
				return unverified("the run was cut short")
			}
		}
		for j := range result.Calls {
			if result.Calls[j].File != b.test.Path {
				continue
			}
			call, err := explain.Match(b.ctx, &result.Calls[j], checks)
			if err != nil {
				return unverified(err.Error())
			} else if call.Holds == call.Negated {
				return Verdict{Outcome: Fails, Reason: whyNot(call), Call: call, Test: job.Path}
			}
			watched = slices.DeleteFunc(watched, func(finding *Finding) bool { return !call.Negated && call.At(finding.Line) != nil })
		}
		if failure := result.Failure; failure != nil && (failure.Cause == run.MissingTool || failure.Cause == run.UnknownSubstitution) {
			return unverified(advice(failure))
		} else if failure != nil {
			return Verdict{Outcome: Fails, Reason: failure.Message}
		}
	}
	if len(watched) > 0 {
		return unverified("no FileCheck call that ran reads this line")
	}
	return Verdict{Outcome: Holds}
}

// advice is a failure's message, with what to do if the set-up is at fault.
func advice(failure *run.Failure) string {
	switch failure.Cause {
	case run.MissingTool:
		return failure.Message + "; name its folder with --bin DIR"
	case run.UnknownSubstitution:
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
