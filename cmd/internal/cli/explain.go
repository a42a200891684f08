package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/testrun"
	"litscope/indexer"
	"litscope/validate/explain"
)

func init() { register(explainCommand) }

func explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [flags] FILE[:LINE]",
		Short: "Show what a test's checks matched, and why one failed",
		Long: `For a file, show why it fails, if it does, and then its tools' output with each directive beside its match.
For a line, show what it matched and the values of its captures.

The output comes from the last run. If that is outdated or absent the test is run, the way it
was last time unless flags say otherwise. The exit status is 1 if the test fails.`,
		Example: `  litscope explain mlir/test/Dialect/SCF/canonicalize.mlir:42
  litscope explain --bin build/bin new-test.mlir`,
		Args: cobra.MatchAll(lookup.NeedsArgument("FILE"), atMostOne),
	}
	e := &explanation{runFlags: addRunFlags(command)}
	command.Flags().BoolVar(&e.failures, "failures", false, "print only what failed")
	command.Flags().BoolVar(&e.output, "output", false, "print only the text that a FileCheck call read, as it is")
	lookup.AddChoice(command, &e.format, "format", "output `format`", "text", render.JSON)
	lookup.AddColor(command, &e.color)
	command.RunE = func(_ *cobra.Command, args []string) error { return e.run(args[0]) }
	return command
}

type explanation struct {
	*runFlags
	format, color    string
	failures, output bool
}

func (e *explanation) run(place string) error {
	if e.failures && e.output {
		return lookup.Usage(e.command, "give --failures or --output, not both")
	}
	dir, err := lookup.WorkingFolder()
	if err != nil {
		return err
	}
	file, at := lookup.SplitPlace(place)
	c, path, err := indexer.Locate(dir, file)
	if err != nil {
		return err
	}
	setup, err := e.setup()
	if err != nil {
		return err
	}
	request := explain.Request{Path: path, Line: at.Line, Timeout: time.Duration(e.timeout)}
	if e.any() {
		request.Setup = &setup
	}
	ctx, stop := untilSignal(e.command)
	report, err := explain.Test(ctx, c, request)
	if ctx.Err() != nil {
		return interrupted
	}
	stop()
	if err != nil {
		return fmt.Errorf("%s: %w", place, err)
	}
	out := bufio.NewWriter(e.command.OutOrStdout())
	printer := &testrun.Printer{Out: out, Show: shower(c, dir)}
	printer.Style, _ = render.NewStyle(e.command.OutOrStdout(), e.color) // the flag has checked its value
	if err := e.print(printer, report); err != nil {
		return fmt.Errorf("%s: %w", place, err)
	}
	err = cmp.Or(printer.Err, out.Flush())
	if report.Result.Status.Failed() && (err == nil || errors.Is(err, syscall.EPIPE)) {
		return lookup.No
	}
	return err
}

func (e *explanation) print(printer *testrun.Printer, report *explain.Report) error {
	ctx := e.command.Context()
	switch {
	case e.output:
		calls, err := report.Outputs(ctx)
		printer.Outputs(calls, e.format)
		return err
	case e.format == render.JSON:
		printer.ExplanationJSON(ctx, report, e.failures)
	default:
		printer.Explanation(ctx, report, e.failures)
	}
	return nil
}
