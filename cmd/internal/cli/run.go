package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/testrun"
	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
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
		Use:   "run [flags] [PATH[:LINE]...]",
		Short: "Run tests, and keep what each CHECK matched",
		Long: `Run the tests under each PATH as lit would, with FileCheck in process, and keep their results
for 'explain', '--changed' and the query field status:. A RUN line is an arbitrary
command, so run only tests that you trust. The exit status is 1 if a test fails.

With a LINE, only that section of a test with --split-input-file runs. Without --bin or
--build, the tools are those of the last run. A run ends with the causes of its failures.`,
		Example: `  litscope run --bin build/bin mlir/test/Dialect/SCF
  litscope run --build build --changed mlir/test
  litscope run --bin build/bin --query 'op:scf.for pass:canonicalize'
  litscope run --kept --group 'unknown op' mlir/test`,
	}
	r := &testRun{testChoice: addTestChoice(command, "run")}
	flags := command.Flags()
	flags.BoolVar(&r.list, "list", false, "print the paths of the tests, and run none")
	flags.BoolVar(&r.selection.KeptOnly, "kept", false, "show the failures of earlier runs again, and run nothing")
	flags.IntVar(&r.options.Repeat, "repeat", 1, "run each test `N` times, and report a verdict that varies")
	flags.IntVar(&r.options.MaxFailures, "max-failures", 0, "stop after `N` failures")
	flags.Int64Var(&r.options.Budget, "keep-mb", results.DefaultBudget>>20, "drop the oldest tool output when the results pass `N` megabytes")
	flags.BoolVar(&r.options.KeepTemp, "keep-temp", false, "leave each test's temporary files, and say where")
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "list every test, not just those that fail")
	flags.BoolVarP(&r.quiet, "quiet", "q", false, "print only the names and causes of failures")
	flags.StringVar(&r.junit, "junit", "", "also write a JUnit report to `FILE`")
	lookup.AddChoice(command, &r.format, "format", "output `format`", "text", render.JSON)
	lookup.AddColor(command, &r.color)
	command.RunE = func(_ *cobra.Command, paths []string) error { return r.run(paths) }
	return command
}

func (r *testRun) readFlags() error {
	s := &r.selection
	switch {
	case r.options.MaxFailures < 0 || r.options.Repeat < 1 || r.options.Budget < 1 || r.options.Budget > 1<<30:
		return lookup.Usage(r.command, "--max-failures, --repeat and --keep-mb take a positive number")
	case r.quiet && r.verbose:
		return lookup.Usage(r.command, "give --quiet or --verbose, not both")
	case s.KeptOnly && (s.Changed || r.shard != "" || r.options.Repeat > 1):
		return lookup.Usage(r.command, "--kept runs nothing, so it goes with none of --changed, --shard and --repeat")
	}
	r.options.Budget <<= 20
	shared := r.runOptions()
	r.options.Jobs, r.options.Timeout = shared.Jobs, shared.Timeout
	return nil
}

func (r *testRun) run(args []string) error {
	started := time.Now()
	err := r.readFlags()
	if err != nil {
		return err
	}
	paths, lines := splitLines(args)
	request, err := r.request(paths)
	if err != nil {
		return err
	}
	request.PathLines = lines
	ctx, stop := untilSignal(r.command)
	defer stop()
	chosen, err := r.choose(ctx, request)
	if err != nil {
		return err
	}
	reporter := r.reporter(chosen, paths)
	if r.list {
		reporter.List(chosen.Plan, r.format)
		return cmp.Or(reporter.Err, chosen.unread)
	}
	err = r.writeJUnit(nil) // better now than after an hour
	if err != nil {
		return err
	}
	if !chosen.KeptOnly {
		_ = chosen.Remember() // the results can't be kept either, which is reported
	}
	err = reporter.Run(ctx, r.options)
	r.warn(reporter.Lacking()...)
	if chosen.Unkept != nil {
		r.warn("not all results were kept (" + chosen.Unkept.Error() + "); LITSCOPE_CACHE names another folder for them")
	}
	reporter.Finish(time.Since(started))
	if r.junit != "" {
		err = cmp.Or(r.writeJUnit(reporter.JUnit(time.Since(started))), err)
	}
	switch {
	case ctx.Err() != nil:
		return interrupted
	case reporter.Err != nil && reporter.Ran < len(chosen.Tests):
		return errors.New("stopped early, as the output can't be written: " + reporter.Err.Error())
	case reporter.Failed > 0 && (err == nil || reporter.Err != nil):
		return lookup.No
	}
	return cmp.Or(err, chosen.unread, reporter.Err)
}

// splitLines reads PATH[:LINE]. A file whose name really ends so is taken whole.
func splitLines(args []string) (paths []string, lines []int) {
	for _, arg := range args {
		path, at := arg, source.Position{}
		_, err := os.Lstat(arg)
		if err != nil {
			path, at = lookup.SplitPlace(arg)
		}
		paths, lines = append(paths, path), append(lines, at.Line)
	}
	return paths, lines
}

func (r *testRun) reporter(chosen *chosenTests, paths []string) *testrun.Reporter {
	reporter := &testrun.Reporter{
		Printer: testrun.Printer{Out: r.command.OutOrStdout(), Show: chosen.show},
		Plan:    chosen.Plan, Format: r.format, KeepCases: r.junit != "", Review: "litscope run --kept",
	}
	reporter.Style, _ = render.NewStyle(reporter.Out, r.color) // the flag has checked its value
	for i := 0; i < len(paths) && len(paths) <= 4; i++ {
		reporter.Review += " " + shellWord(paths[i])
	}
	if r.verbose {
		reporter.Detail = testrun.Verbose
	}
	if r.quiet {
		reporter.Detail = testrun.Quiet
	} else {
		reporter.Progress = render.Progress(r.command.ErrOrStderr(), "Testing")
	}
	return reporter
}

func (r *testRun) writeJUnit(report []byte) error {
	if r.junit == "" {
		return nil
	}
	err := os.WriteFile(r.junit, report, 0o666)
	if err != nil {
		return fmt.Errorf("--junit %s: %s; name a file that can be written", r.junit, corpus.NewProblem(r.junit, err).Cause)
	}
	return nil
}
