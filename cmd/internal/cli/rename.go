package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/changes"
	"litscope/corpus"
	"litscope/validate/rename"
)

func init() { register(renameCommand) }

type renaming struct {
	command           *cobra.Command
	format, color     string
	diff, undo, force bool
}

func renameCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rename [flags] KIND:OLD NEW [PATH...]",
		Short: "Rename an op, attribute, type, pass or flag in all tests",
		Long: `Rename an op:, attr:, type:, pass: or flag: in inputs, CHECK patterns, RUN lines, expected
diagnostics and strings that name it, and never in prose or in a longer name. Each place
that cannot be decided, such as arith.{{add|sub}}i, is listed and left as it is.

The exit status is 1 if nothing has the name, and 2 if a file could not be read or saved.`,
		Example: `  litscope rename --diff op:tensor.pad tensor.extend examples
  litscope rename pass:convert-scf-to-cf lower-scf mlir/test
  litscope rename --undo mlir/test`,
	}
	r := &renaming{command: command}
	command.Flags().BoolVar(&r.diff, "diff", false, "print the edits as a patch, and write nothing")
	command.Flags().BoolVar(&r.undo, "undo", false, "restore the files of the last rename, unless they have changed since")
	command.Flags().BoolVar(&r.force, "force", false, "also rename the undecided places that spell the whole name")
	command.MarkFlagsMutuallyExclusive("diff", "undo")
	command.MarkFlagsMutuallyExclusive("force", "undo")
	lookup.AddChoice(command, &r.format, "format", "output `format`", "text", render.JSON)
	lookup.AddColor(command, &r.color)
	command.RunE = func(_ *cobra.Command, args []string) error { return r.run(args) }
	return command
}

func (r *renaming) run(args []string) error {
	if r.undo {
		return undo(r.command, args)
	}
	if len(args) < 2 {
		return lookup.Usage(r.command, "give KIND:OLD and NEW, as in op:tensor.pack linalg.pack")
	}
	names, err := rename.Parse(args[0], args[1])
	if err != nil {
		return err
	}
	names.Force = r.force
	dir, err := lookup.WorkingFolder()
	if err != nil {
		return err
	}
	selection, err := lookup.SelectTests(r.command, args[2:])
	if err != nil {
		return err
	}
	defer selection.Close()
	ctx, stop := untilSignal(r.command)
	defer stop()
	style, _ := render.NewStyle(r.command.OutOrStdout(), r.color) // the flag has checked its value
	printer := r.printer(style)
	savers := map[*corpus.Corpus]*saver{}
	var unsaved error
	for file, err := range names.Files(ctx, selection) {
		if ctx.Err() != nil {
			return interrupted
		}
		if err != nil {
			return err
		}
		if savers[file.Corpus] == nil {
			savers[file.Corpus] = newSaver(r.command, file.Corpus, shower(file.Corpus, dir), style, r.diff)
		}
		saves := len(file.Edits) > 0 && !(r.diff && printer.JSON)
		if saves && savers[file.Corpus].save(file.Change()) != nil {
			file.Edits, unsaved = nil, lookup.Failed
		}
		printer.File(file)
	}
	found, err := printer.Summary(names)
	err = cmp.Or(err, lookup.Report(r.command, selection.Problems), unsaved)
	if err == nil && !found {
		where := cmp.Or(strings.Join(args[2:], ", "), "this folder")
		lookup.Warn(r.command, fmt.Errorf("nothing in %s has the %s %s", where, names.Kind, names.Old))
		return lookup.No
	}
	return err
}

// printer leaves standard output to the patch, if there is one.
func (r *renaming) printer(style render.Style) *changes.Renames {
	out, json := r.command.OutOrStdout(), r.format == render.JSON
	if r.diff && !json {
		out = r.command.ErrOrStderr()
		style, _ = render.NewStyle(out, r.color)
	}
	return &changes.Renames{Style: style, Out: bufio.NewWriter(out), JSON: json, Preview: r.diff}
}
