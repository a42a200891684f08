package ide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/audit"
	"litscope/validate/explain"
)

// LastRun is the rule of the findings that come from kept output.
const LastRun = "last-run"

// MaxExplained is how many failures are explained at a time. Each takes several searches of the output.
const MaxExplained = 10

// Findings returns what the audit finds, which includes all for which FileCheck would reject a directive.
// A fault in the settings comes first, on the first line, since it may be the cause of the others.
func (d *Document) Findings() []audit.Finding {
	if d.around.problem == "" {
		return d.findings()
	}
	fault := audit.Finding{Rule: "set-up", Severity: audit.Error, Span: d.lineAround(0), Line: 1, Lines: []int{1}, Message: clip(d.around.problem, maxShown)}
	return append([]audit.Finding{fault}, d.findings()...)
}

func (d *Document) audit() []audit.Finding {
	var options audit.Options
	if d.around.survey != nil {
		options.Facts = d.around.survey.facts
	}
	return audit.Test(d.around.Corpus, d.Test, options)
}

// Failures returns the directives that the output of the last run does not meet, and
// the command that stopped that run. There are none once anything but checks has changed.
func (d *Document) Failures(ctx context.Context) (failures []audit.Finding, err error) {
	calls, err := d.rematch().Failing(ctx)
	if err != nil || d.around.Kept == nil {
		return nil, err
	}
	severity := audit.Error
	if status := d.around.Kept.Result.Status; status == results.XFail || status == results.XPass {
		severity = audit.Warning
	}
	reported := map[source.Span]bool{}
	add := func(span source.Span, message string) {
		line := d.lineOf(span.Start)
		reported[span] = true
		failures = append(failures, audit.Finding{Rule: LastRun, Severity: severity, Span: span, Line: line, Lines: []int{line}, Message: message})
	}
	for _, call := range calls {
		for directive := range call.Failed {
			if ctx.Err() != nil {
				break
			}
			runLine := d.runLineOf(call.Line)
			span, message := directive.Span, fmt.Sprintf("fails against the last run of line %d", runLine.Number)
			if directive.Line == 0 {
				span, message = runLine.Span, clip(directive.Text, maxQuoted)+" fails against the last run"
			}
			if reported[span] {
				continue
			}
			if len(failures) < MaxExplained {
				message += ": " + describeFailure(call.Why(directive))
			}
			add(span, message)
		}
	}
	if account := explain.ToolAccount(d.Test.Path, d.around.Kept.Result); d.stoppedByCommand(account) {
		printed := clip(account.Printed(printedLines), maxShown)
		add(d.runLineOf(account.Stop.Line).Span, strings.TrimSpace("stopped the last run: "+describeStop(account)+"\n"+printed))
	}
	slices.SortStableFunc(failures, func(a, b audit.Finding) int { return a.Span.Start - b.Span.Start })
	return failures, ctx.Err()
}

// printedLines is how much of a failed program's output a diagnostic has.
const printedLines = 12

func (d *Document) stoppedByCommand(account *explain.Account) bool {
	return account != nil && account.Stop.Line > 0 && d.around.Kept.Result.Status.Failed() && d.keptOutputStands()
}

func describeFailure(failure explain.Failure) string {
	message := clip(failure.Summary, maxShown)
	if nearest := failure.Nearest; nearest != nil {
		var line strings.Builder
		for _, fragment := range nearest.Output {
			line.WriteString(fragment.Text)
		}
		message += fmt.Sprintf("\noutput line %d: %s", nearest.Line, clip(strings.TrimSpace(line.String()), maxQuoted))
	}
	if blame := failure.Blame; blame != nil {
		message += fmt.Sprintf("\nsee line %d: %s", blame.Line, clip(blame.Message, maxShown))
	}
	return message
}
