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
	err     error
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
		job.Timeout, job.Stamper = v.Timeout, nil
		result := b.run(job, b.test.Text)
		if result == nil {
			return ""
		} else if result.Status != run.Pass && result.Failure != nil {
			return fmt.Sprintf("the test is %s as it is: %s", result.Status, result.Failure.Message)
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

// sift returns findings whose fixes hold together. One can need another, as a
// -NEXT needs the line before it, so each is tried on top of those that hold.
func (b *bench) sift(findings []*Finding, judge func(*Finding, Verdict)) (holding []*Finding) {
	if len(findings) > 1 && b.try(findings, findings).Outcome == Holds {
		for _, finding := range findings {
			judge(finding, Verdict{Outcome: Holds})
		}
		return findings
	}
	for left, before := slices.Clone(findings), -1; len(holding) > before; {
		before = len(holding)
		left = slices.DeleteFunc(left, func(finding *Finding) bool {
			verdict := b.try(append(slices.Clip(holding), finding), []*Finding{finding})
			if judge(finding, verdict); verdict.Outcome == Holds {
				holding = append(holding, finding)
			}
			return verdict.Outcome == Holds
		})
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
	rerun := run.ShapeOf(withText(b.corpus, b.test, text)) != run.ShapeOf(b.test)
	// A fix to a command is tried by running it, and any other by a call that reads its line.
	watched = slices.DeleteFunc(slices.Clone(watched), func(finding *Finding) bool {
		return finding.Rule == misspeltRun.Name || finding.Rule == unverifiedDiagnostic.Name
	})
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
			call, err := explain.Match(b.ctx, &result.Calls[j], text)
			if err != nil {
				return unverified(err.Error())
			} else if call.Holds == call.Negated {
				return Verdict{Outcome: Fails, Reason: whyNot(call), Call: call, Test: job.Path}
			}
			watched = slices.DeleteFunc(watched, func(finding *Finding) bool { return !call.Negated && call.At(finding.Line) != nil })
		}
		if failure := result.Failure; failure != nil && (failure.Cause == run.MissingTool || failure.Cause == run.UnknownSubstitution) {
			return unverified(failure.Message)
		} else if failure != nil {
			return Verdict{Outcome: Fails, Reason: failure.Message}
		}
	}
	if len(watched) > 0 {
		return unverified("no FileCheck call that ran reads this line")
	}
	return Verdict{Outcome: Holds}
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
