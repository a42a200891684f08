package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/testrun"
	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/explain"
	"litscope/validate/suite"
)

func init() { register(runCommand) }

type testRun struct {
	*testChoice
	options              suite.Options
	format, color, junit string
	verbose, list        bool
}

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run [flags] [PATH...]",
		Short: "Run tests, and keep what each CHECK matched",
		Long: `Run the tests under each PATH as lit would, with FileCheck in process, and keep their results
for 'explain', '--changed' and the query field status:. A RUN line is an arbitrary
command, so run only tests that you trust. The exit status is 1 if a test fails.`,
		Example: `  litscope run --bin build/bin mlir/test/Dialect/SCF
  litscope run --build build --changed mlir/test
  litscope run --bin build/bin --query 'op:scf.for pass:canonicalize'`,
	}
	r := &testRun{testChoice: addTestChoice(command, "run")}
	flags := command.Flags()
	flags.BoolVar(&r.list, "list", false, "print the paths of the tests, and run none")
	flags.IntVar(&r.options.MaxFailures, "max-failures", 0, "stop after `N` failures")
	flags.Int64Var(&r.options.Budget, "keep-mb", results.DefaultBudget>>20, "drop the oldest tool output when the results pass `N` megabytes")
	flags.BoolVar(&r.options.KeepTemp, "keep-temp", false, "leave each test's temporary files, and say where")
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "list every test, not just those that fail")
	flags.StringVar(&r.junit, "junit", "", "also write a JUnit report to `FILE`")
	lookup.AddChoice(command, &r.format, "format", "output `format`", "text", render.JSON)
	lookup.AddColor(command, &r.color)
	command.RunE = func(_ *cobra.Command, paths []string) error { return r.run(paths) }
	return command
}

func (r *testRun) readFlags() error {
	if r.options.MaxFailures < 0 || r.options.Budget < 1 || r.options.Budget > 1<<30 {
		return lookup.Usage(r.command, "--max-failures and --keep-mb take a positive number")
	}
	r.options.Budget <<= 20
	shared := r.runOptions()
	r.options.Jobs, r.options.Timeout = shared.Jobs, shared.Timeout
	return nil
}

func (r *testRun) run(paths []string) error {
	started := time.Now()
	if err := r.readFlags(); err != nil {
		return err
	}
	ctx, stop := untilSignal(r.command)
	defer stop()
	chosen, err := r.choose(ctx, paths)
	if err != nil {
		return err
	}
	plan, unread := chosen.Plan, chosen.unread
	printer := &testrun.Printer{Out: r.command.OutOrStdout(), Show: chosen.show}
	printer.Style, _ = render.NewStyle(printer.Out, r.color) // the flag has checked its value
	if r.list {
		printer.List(plan)
		return cmp.Or(printer.Err, unread)
	}

	if err := r.writeJUnit(nil); err != nil { // better now than after an hour
		return err
	}
	var tally testrun.Tally
	err = r.runPlan(ctx, plan, printer, &tally)
	if r.warn(tally.Lacking()...); plan.Unkept != nil {
		r.warn("not all results were kept (" + plan.Unkept.Error() + "); LITSCOPE_CACHE names another folder for them")
	}
	if r.format != render.JSON {
		printer.Summary(&tally, plan, time.Since(started))
	}
	if r.junit != "" {
		err = cmp.Or(r.writeJUnit(tally.JUnit(time.Since(started))), err)
	}
	switch {
	case ctx.Err() != nil:
		return interrupted
	case printer.Err != nil && tally.Ran < len(plan.Tests):
		return errors.New("stopped early, as the output can't be written: " + printer.Err.Error())
	case err == nil && tally.Failed > 0:
		return lookup.No
	}
	return cmp.Or(err, printer.Err, unread)
}

func (r *testRun) writeJUnit(report []byte) error {
	if r.junit == "" {
		return nil
	} else if err := os.WriteFile(r.junit, report, 0o666); err != nil {
		return fmt.Errorf("--junit %s: %s; name a file that can be written", r.junit, corpus.NewProblem(r.junit, err).Cause)
	}
	return nil
}

func (r *testRun) runPlan(ctx context.Context, plan *suite.Plan, printer *testrun.Printer, tally *testrun.Tally) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	progress, total := render.Progress(r.command.ErrOrStderr(), "Testing"), int64(len(plan.Tests))
	defer progress(total, total)
	return plan.Run(ctx, r.options, func(record *results.Record) {
		path, result := record.Path, record.Result
		failed := sync.OnceValue(func() *explain.Call { return failedCall(ctx, plan, result) })
		var details strings.Builder
		if r.junit != "" && result.Status.Failed() {
			describe(&testrun.Printer{Out: &details, Show: printer.Show}, record, failed())
		}
		tally.Add(printer.Show(path), result, details.String())
		if r.format == render.JSON {
			progress(total, total)
			printer.JSON(path, result, failed())
		} else if r.verbose || r.options.KeepTemp || result.Status.Failed() && !testrun.Lacks(result.Failure) {
			progress(total, total)
			if printer.Status(path, result); result.Status != results.XFail {
				describe(printer, record, failed())
			}
		}
		if progress(int64(tally.Ran), total); printer.Err != nil {
			stop()
		}
	})
}

// describe prints what stopped a test: for a failing check its explanation, or else FileCheck's own words.
func describe(printer *testrun.Printer, record *results.Record, failed *explain.Call) {
	failure := record.Result.Failure
	if failure == nil {
		return
	}
	if failed != nil && printer.Failures(record.Path, failed, 3) {
		printer.Command(record.Path, failure)
	} else {
		printer.Stop(record.Path, failure)
	}
}

// failedCall explains the call whose check failed. It is nil if there is none, or its texts are gone.
func failedCall(ctx context.Context, plan *suite.Plan, result *results.Result) *explain.Call {
	if result.Failure == nil || result.Failure.Cause != results.CheckFailed {
		return nil
	}
	call, _ := explain.Saved(ctx, plan.Corpus, &result.Calls[result.Failure.Call])
	return call
}
