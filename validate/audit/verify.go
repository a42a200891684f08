package audit

import (
	"context"
	"fmt"
	"slices"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/validate/trial"
)

// A verifier tries the fixes of one file.
type verifier struct {
	ctx   context.Context
	trial *trial.Trial
	text  []byte
	err   error
}

// verify gives each finding the result of trying its fix, and returns those of the wanted that hold together.
func verify(ctx context.Context, tools *trial.Tools, c *corpus.Corpus, test *corpus.Test, findings []Finding, wanted []*Finding) ([]*Finding, error) {
	var fixable []*Finding
	for i := range findings {
		findings[i].Tried = trial.NotTried("there is no fix to try")
		if findings[i].Fix != nil {
			fixable = append(fixable, &findings[i])
		}
	}
	if len(fixable) == 0 {
		return nil, nil
	}
	started, err := trial.Start(ctx, c, test, tools)
	if err != nil {
		return nil, err
	}
	obstacle := started.Obstacle()
	if obstacle != "" {
		for _, finding := range fixable {
			finding.Tried = trial.NotTried(obstacle)
		}
		return nil, nil
	}
	v := &verifier{ctx: ctx, trial: started, text: test.Text}
	holding := v.sift(fixable, func(finding *Finding, result trial.Result) { finding.Tried = result })
	wanted = slices.DeleteFunc(wanted, func(finding *Finding) bool { return finding.Tried.Verdict != trial.Holds })
	if len(wanted) < len(holding) { // a wanted fix may hold only together with one that is not wanted
		wanted = v.sift(wanted, func(*Finding, trial.Result) {})
	}
	return wanted, v.err
}

// holdBack returns those of the wanted fixes that kept output does not show to fail, and runs nothing. Where one
// does fail, it also holds back those that would outdate that output, or else the next --fix would make it.
func holdBack(ctx context.Context, c *corpus.Corpus, test *corpus.Test, wanted []*Finding) ([]*Finding, error) {
	kept := trial.FromKept(ctx, c, test)
	if kept == nil || kept.Obstacle() != "" {
		return wanted, nil
	}
	v := &verifier{ctx: ctx, trial: kept, text: test.Text}
	holding := v.sift(wanted, func(finding *Finding, result trial.Result) { finding.Tried = result })
	if slices.ContainsFunc(wanted, func(finding *Finding) bool { return finding.Tried.Verdict == trial.Fails }) {
		return holding, v.err
	}
	return wanted, v.err
}

// maxFailing bounds the work on one file, since each fix that fails is matched by itself.
const maxFailing = 200

// sift returns findings whose fixes hold together. One can need another, as a
// -NEXT needs the line before it, so each is tried on top of those that hold.
func (v *verifier) sift(findings []*Finding, judge func(*Finding, trial.Result)) (holding []*Finding) {
	var left []*Finding
	// Most fixes hold, so halving what fails takes far fewer tries than one for each.
	var add func(some []*Finding)
	add = func(some []*Finding) {
		result := trial.NotTried(fmt.Sprintf("%d other fixes in this file do not hold; settle those first", maxFailing))
		if len(left) < maxFailing {
			result = v.try(slices.Concat(holding, some), some)
		}
		switch {
		case result.Verdict == trial.Holds || result.Likely:
			holding = append(holding, some...)
		case len(some) == 1 || len(left) >= maxFailing || v.ctx.Err() != nil:
			left = append(left, some...)
		default:
			add(some[:len(some)/2])
			add(some[len(some)/2:])
			return
		}
		for _, finding := range some {
			judge(finding, result)
		}
	}
	for before := -1; len(findings) > 0 && len(holding) > before; findings, left = left, nil {
		before = len(holding)
		add(findings)
	}
	return holding
}

// try makes some fixes in memory. A watched fix to a check counts only if some call reads its line.
func (v *verifier) try(findings, watched []*Finding) trial.Result {
	edits, taken := Merge(findings)
	if len(taken) < len(findings) {
		return trial.NotTried("its fix overlaps another")
	}
	var offsets []int
	for _, finding := range watched {
		if !finding.Fix.ForTools {
			offsets = append(offsets, finding.Span.Start)
		}
	}
	slices.Sort(offsets)
	result, err := v.trial.Try(v.ctx, source.Apply(v.text, edits), source.MapLines(v.text, edits, offsets))
	if err != nil {
		v.err = err
	}
	result.Runs = nil // a finding outlives the trial, and must not hold all its output
	return result
}
