package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/changes"
	"litscope/cmd/internal/render/findings"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/internal/version"
	"litscope/validate/audit"
	"litscope/validate/trial"
)

func init() { register(auditCommand) }

type auditRun struct {
	*runFlags
	request                           audit.Request
	format, color, explain, baseline  string
	verify, fix, diff, updateBaseline bool

	selection *indexer.Selection
	printer   findings.Printer
	tally     findings.Tally
}

func auditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "audit [flags] [PATH...]",
		Short: "Find the checks that check nothing, and fix them",
		Long: `Find the directives under each PATH that FileCheck ignores or rejects, and captures that check less
than they seem to. Nothing is run, unless --verify asks for it. The exit status is 1 if findings remain.`,
		Example: `  litscope audit mlir/test
  litscope audit --since origin/main --format github
  litscope audit --verify --fix --bin build/bin mlir/test/Dialect/SCF
  litscope audit --explain missing-colon`,
	}
	a := &auditRun{runFlags: addRunFlags(command)}
	flags := command.Flags()
	flags.StringSliceVar(&a.request.Select, "select", nil, "use only these `RULES`; 'default' and 'all' name groups")
	flags.StringSliceVar(&a.request.Ignore, "ignore", nil, "leave out these `RULES`")
	flags.StringVar(&a.explain, "explain", "", "describe a `RULE`, or all, and audit nothing")
	flags.StringVar(&a.baseline, "baseline", "", "leave out the findings that `FILE` records")
	flags.BoolVar(&a.updateBaseline, "update-baseline", false, "record the present findings in the --baseline file")
	flags.StringVar(&a.request.Since, "since", "", "report only the findings that are new since the git `REF`")
	flags.BoolVar(&a.verify, "verify", false, "run the tests, and try each fix against their tools' output")
	flags.BoolVar(&a.fix, "fix", false, "make the fixes that are certain; with --verify, those of them that hold")
	flags.BoolVar(&a.request.Possible, "possible", false, "let --fix and --diff take the fixes that are not certain too")
	flags.BoolVar(&a.diff, "diff", false, "print what --fix would change, as a patch")
	lookup.AddChoice(command, &a.format, "format", "output `format`", findings.Text, render.JSON, findings.SARIF, findings.GitHub)
	lookup.AddColor(command, &a.color)
	names := []string{audit.All}
	for _, rule := range audit.Rules() {
		names = append(names, rule.Name)
	}
	lookup.OfferValues(command, "explain", names...)
	lookup.OfferValues(command, "select", append(names, audit.Default)...)
	lookup.OfferValues(command, "ignore", names[1:]...)
	command.RunE = func(_ *cobra.Command, paths []string) error {
		if flags.Changed("explain") {
			return explainRule(command.OutOrStdout(), a.explain, a.format)
		}
		return a.run(paths)
	}
	return command
}

func explainRule(out io.Writer, name, format string) error {
	if err := audit.CheckNames(name); err != nil {
		return err
	}
	rules, text := audit.Rules(), findings.Rules()
	if rule := audit.RuleNamed(name); rule != nil {
		rules, text = []*audit.Rule{rule}, findings.Rule(rule)
	}
	if format == render.JSON {
		text = findings.RulesJSON(rules)
	}
	_, err := io.WriteString(out, text)
	return err
}

func (a *auditRun) readFlags() (err error) {
	changed := a.command.Flags().Changed
	switch {
	case a.diff && (a.fix || changed("format")):
		return lookup.Usage(a.command, "--diff prints a patch and changes nothing, so it goes with neither --fix nor --format")
	case a.request.Possible && !a.fix && !a.diff:
		return lookup.Usage(a.command, "--possible needs --fix or --diff")
	case a.updateBaseline && a.baseline == "":
		return lookup.Usage(a.command, "--update-baseline needs --baseline FILE")
	case a.updateBaseline && (a.fix || a.diff || a.verify || changed("since")):
		return lookup.Usage(a.command, "--update-baseline records all findings, so it goes with none of --fix, --diff, --verify and --since")
	case changed("since") && a.request.Since == "":
		return lookup.Usage(a.command, "--since needs a git ref")
	case a.any() && !a.verify:
		return lookup.Usage(a.command, "the flags that say how to run tests need --verify")
	}
	a.request.Index, a.request.Repair = lookup.Options(a.command), a.fix || a.diff
	if a.verify {
		a.request.Index.AllReaders = true // a fix holds only if it does for each
		a.request.Verify = &trial.Tools{Timeout: time.Duration(a.timeout)}
		a.request.Verify.Setup, err = a.setup()
	}
	if err == nil && a.baseline != "" {
		a.request.Baseline, err = audit.OpenBaseline(a.baseline, a.updateBaseline)
	}
	return cmp.Or(err, audit.CheckNames(slices.Concat(a.request.Select, a.request.Ignore)...))
}

func (a *auditRun) run(paths []string) error {
	dir, err := lookup.WorkingFolder()
	if err = cmp.Or(err, a.readFlags()); err != nil {
		return err
	}
	a.selection, err = audit.Select(a.command.Context(), dir, paths, a.request.Index)
	if err != nil {
		return err
	}
	defer a.selection.Close()
	ctx := a.command.Context()
	if a.verify || a.fix {
		var stop context.CancelFunc
		ctx, stop = untilSignal(a.command)
		defer stop()
	}
	out := bufio.NewWriterSize(a.command.OutOrStdout(), 64<<10)
	a.tally.Verified = a.verify
	a.printer = findings.Printer{Out: out, Format: a.format, Show: func(r *audit.Report) func(string) string { return shower(r.Corpus, dir) }}
	a.printer.Style, _ = render.NewStyle(a.command.OutOrStdout(), a.color) // the flag has checked its value
	switch {
	case a.updateBaseline:
		err = a.record(ctx)
	case a.diff:
		err = audit.Stream(ctx, a.selection, a.request, a.printDiff)
	default:
		err = a.report(ctx)
	}
	err = cmp.Or(err, out.Flush())
	if ctx.Err() != nil {
		return interrupted
	}
	if errors.Is(err, syscall.EPIPE) { // the reader has left, and the status must still tell
		err = nil
	}
	err = cmp.Or(err, lookup.Report(a.command, a.selection.Problems))
	if err == nil && a.tally.Findings > 0 && !a.updateBaseline {
		return lookup.No
	}
	return err
}

func (a *auditRun) report(ctx context.Context) error {
	type placed struct {
		report  *audit.Report
		finding *audit.Finding
	}
	var later []placed // under --verify, all but those that fail
	var doubts findings.Doubts
	a.request.OnDoubts = doubts.Add
	err := audit.Stream(ctx, a.selection, a.request, func(report *audit.Report) error {
		if len(report.Fixed) > 0 {
			if err := report.Change().Save(); err != nil {
				a.refuse(report, err)
				return nil
			}
		}
		a.tally.Add(report)
		for i := range report.Findings {
			if finding := &report.Findings[i]; a.verify && finding.Tried.Verdict != trial.Fails {
				later = append(later, placed{report, finding})
			} else {
				a.printer.Print(report, finding)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(later, func(a, b placed) int { return cmp.Compare(a.finding.Tried.Verdict, b.finding.Tried.Verdict) })
	for _, p := range later {
		a.printer.Print(p.report, p.finding)
	}
	if a.printer.Finish(version.String()); a.format == findings.Text && (a.tally.Findings+a.tally.Fixed > 0 || len(a.selection.Problems) == 0) {
		io.WriteString(a.printer.Out, doubts.Summary(a.printer.Style)+a.tally.Summary())
	}
	return nil
}

func (a *auditRun) refuse(report *audit.Report, err error) {
	a.selection.Problems = append(a.selection.Problems, corpus.Problem{Path: report.Shown, Cause: "not fixed: " + corpus.NewProblem(report.Shown, err).Cause})
}

func (a *auditRun) printDiff(report *audit.Report) error {
	if a.tally.Findings += len(report.Findings) + len(report.Fixed); len(report.Fixed) == 0 {
		return nil
	}
	if err := changes.Patch(a.printer.Out, a.printer.Style, report.Shown, report.Change()); err != nil {
		a.refuse(report, err)
	}
	return nil
}

func (a *auditRun) record(ctx context.Context) error {
	err := a.request.Baseline.Update(ctx, a.selection, a.request, a.tally.Add)
	if err != nil {
		return err
	}
	if len(a.selection.Problems) > 0 {
		lookup.Warn(a.command, errors.New("the baseline is left as it was, since not all could be read"))
		return nil
	}
	err = a.request.Baseline.Save()
	if err == nil {
		a.printer.Recorded(a.baseline, a.tally.Findings)
	}
	return err
}
