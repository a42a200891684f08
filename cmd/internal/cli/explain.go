package cli

import (
	"bufio"
	"cmp"
	"fmt"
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
		Long: `For a file, show its tools' output with each directive beside its match, and why any failed.
For a line, show what it matched and the values of its captures.

The output comes from the last run. If that is outdated or absent the test is run, the way it
was last time unless flags say otherwise. The exit status is 1 if the test fails.`,
		Example: `  litscope explain mlir/test/Dialect/SCF/canonicalize.mlir:42
  litscope explain --bin build/bin new-test.mlir`,
		Args: cobra.MatchAll(lookup.NeedsArgument("FILE"), atMostOne),
	}
	flags := addRunFlags(command)
	var format, color string
	lookup.AddChoice(command, &format, "format", "output `format`", "text", render.JSON)
	lookup.AddColor(command, &color)
	command.RunE = func(command *cobra.Command, args []string) error {
		dir, err := lookup.WorkingFolder()
		if err != nil {
			return err
		}
		file, at := lookup.SplitPlace(args[0])
		c, path, err := indexer.Locate(dir, file)
		if err != nil {
			return err
		}
		request := explain.Request{Path: path, Line: at.Line, Timeout: time.Duration(flags.timeout)}
		if setup, err := flags.setup(); err != nil {
			return err
		} else if flags.any() {
			request.Setup = &setup
		}
		ctx, stop := untilSignal(command)
		report, err := explain.Test(ctx, c, request)
		if ctx.Err() != nil {
			return interrupted
		} else if stop(); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		out := bufio.NewWriter(command.OutOrStdout())
		printer := testrun.Printer{Out: out, Show: shower(c, dir)}
		printer.Style, _ = render.NewStyle(command.OutOrStdout(), color) // the flag has checked its value
		if format == render.JSON {
			printer.ExplanationJSON(command.Context(), report)
		} else {
			printer.Explanation(command.Context(), report)
		}
		if err := cmp.Or(printer.Err, out.Flush()); err != nil || !report.Result.Status.Failed() {
			return err
		}
		return lookup.No
	}
	return command
}
