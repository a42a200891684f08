package audit

import (
	"bytes"
	"context"
	"slices"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/trial"
)

// A ranPass is a test under audit that has been run, and passes.
type ranPass struct {
	*pass
	ctx   context.Context
	trial *trial.Trial
	own   trial.Run
}

// A runRule needs a test's output, so it works only under Request.Verify.
type runRule struct {
	*Rule
	concerns func(*pass) bool // false spares the run
	check    func(*ranPass) error
}

func runRules() []runRule {
	return []runRule{
		{&blindBlock, hasPasses, findBlindBlocks},
		{&otherSection, hasSections, findOtherSections},
		{&disabledCheckHolds, func(p *pass) bool { return len(p.disabledChecks()) > 0 }, findHoldingChecks},
	}
}

// needsRun is the check, for an audit that runs nothing, of a runRule.
func needsRun(*pass) {}

// wantsRun returns the rules that would look at a run of the test.
func (a *auditor) wantsRun(test *corpus.Test) (p *pass, wanting []runRule) {
	if a.Verify == nil || !test.Role().Runs {
		return nil, nil
	}
	p = &pass{Test: test, corpus: a.corpus, options: a.options, named: RuleNamed, role: test.Role(), suppressions: findSuppressions(test)}
	inForce := a.options.inForce(a.corpus, test.Path)
	return p, slices.DeleteFunc(runRules(), func(rule runRule) bool { return !inForce(rule.Rule) || !rule.concerns(p) })
}

// withRun adds the findings of the rules that need a run. A test that does not pass has none: 'run' tells of that.
func (a *auditor) withRun(ctx context.Context, test *corpus.Test, findings []Finding) ([]Finding, error) {
	p, wanting := a.wantsRun(test)
	if len(wanting) == 0 {
		return findings, nil
	}
	started, err := trial.Start(ctx, a.corpus, test, a.Verify)
	if err != nil {
		return nil, err
	}
	own := slices.IndexFunc(started.Runs, func(run trial.Run) bool { return run.Job.Path == test.Path })
	if own < 0 || started.Runs[own].Result.Status != results.Pass {
		return findings, nil
	}
	for _, rule := range wanting {
		p.rule = rule.Rule
		err := rule.check(&ranPass{p, ctx, started, started.Runs[own]})
		if err != nil {
			return nil, err
		}
	}
	p.dropSuppressed()
	if a.history != nil { // the commit's own text is not run, so a finding is news only if its line is
		old, err := a.history.Text(ctx, test.Path)
		if err != nil {
			return nil, err
		}
		p.findings = slices.DeleteFunc(p.findings, func(f Finding) bool { return bytes.Contains(old, p.lineAt(f.Span.Start).In(p.Text)) })
	}
	findings = append(findings, p.findings...)
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Span.Start - b.Span.Start })
	return findings, nil
}
