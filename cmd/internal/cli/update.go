package cli

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/changes"
	"litscope/corpus"
	"litscope/store/journal"
	"litscope/validate/trial"
	"litscope/validate/update"
)

func init() { register(updateCommand) }

type updateRun struct {
	*testChoice
	updater                 update.Updater
	diff, interactive, undo bool
	format, color           string

	journal   *journal.Journal
	decisions []*changes.Decision
	unsaved   bool // some file could not be written
}

func updateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "update [flags] [PATH...]",
		Short: "Repair the checks of failing tests, or write new ones",
		Long: `Run the tests under each PATH, and edit the checks that no longer match as their author would.
A file is saved only if its whole test then passes. A change that looks like a bug in the tool is
left alone, with the reason. A RUN line is an arbitrary command, so update only tests that you
trust. The exit status is 1 if a failing test is left.`,
		Example: `  litscope update --bin build/bin mlir/test/Dialect/SCF
  litscope update --failed --diff
  litscope update --add mlir/test/Transforms/cse.mlir:120`,
	}
	r := &updateRun{testChoice: addTestChoice(command, "update")}
	flags := command.Flags()
	flags.BoolVar(&r.updater.Add, "add", false, "also write checks for each function that has none, or for the one at FILE:LINE")
	flags.BoolVar(&r.updater.Force, "force", false, "accept a -NOT that matches, a function that is renamed or gone, a diagnostic that is gone, and a pass that does nothing")
	flags.BoolVar(&r.diff, "diff", false, "print the changes as a diff, and write nothing")
	flags.BoolVarP(&r.interactive, "interactive", "i", false, "ask about each group of like edits, and each block with others")
	flags.BoolVar(&r.undo, "undo", false, "restore the files of the last update, unless they have changed since")
	lookup.AddChoice(command, &r.format, "format", "output `format`", "text", render.JSON)
	lookup.AddColor(command, &r.color)
	command.RunE = func(_ *cobra.Command, paths []string) error { return r.run(paths) }
	return command
}

// readArguments checks the flags, and takes the line off a FILE:LINE.
func (r *updateRun) readArguments(args []string) ([]string, error) {
	switch {
	case r.undo && (r.diff || r.interactive || r.updater.Add || r.updater.Force):
		return nil, lookup.Usage(r.command, "--undo goes with none of --add, --diff, --force and --interactive")
	case r.interactive && (r.diff || r.format == render.JSON):
		return nil, lookup.Usage(r.command, "--interactive goes with neither --diff nor --format json")
	}
	paths, lines := splitLines(args)
	if !slices.ContainsFunc(lines, func(line int) bool { return line != 0 }) {
		return paths, nil
	}
	info, err := os.Stat(paths[0])
	if !r.updater.Add || len(paths) > 1 || err == nil && info.IsDir() {
		return nil, lookup.Usage(r.command, "FILE:LINE is for --add with one file")
	}
	r.updater.Line = lines[0]
	return paths, nil
}

func (r *updateRun) run(paths []string) error {
	paths, err := r.readArguments(paths)
	if err != nil {
		return err
	}
	if r.undo {
		return undo(r.command, paths)
	}
	return r.withChosen(paths, r.update)
}

func (r *updateRun) update(ctx context.Context, stop func(), chosen *chosenTests) error {
	r.journal = journal.New(chosen.Corpus, r.command.Name())
	err := r.propose(ctx, chosen)
	stopped := ctx.Err() != nil
	printer := &changes.Printer{Out: r.command.OutOrStdout(), Show: chosen.show}
	printer.Style, _ = render.NewStyle(printer.Out, r.color) // the flag has checked its value
	if r.interactive && !stopped {
		stop() // so that Ctrl-C ends a question
		printer.Ask(r.command.InOrStdin(), r.decisions)
		for _, decision := range r.decisions {
			r.save(decision)
		}
	}
	if stopped && r.interactive {
		return interrupted
	}
	r.print(printer)
	switch {
	case stopped:
		return interrupted
	case err == nil && printer.Err == nil && r.unsaved:
		return lookup.Failed
	case err == nil && printer.Err == nil && slices.ContainsFunc(r.decisions, (*changes.Decision).Left):
		return lookup.No
	}
	return cmp.Or(err, printer.Err, chosen.unread)
}

// propose saves each test as soon as it is proved, so that an interrupt loses no work.
func (r *updateRun) propose(ctx context.Context, chosen *chosenTests) error {
	options := r.runOptions()
	r.updater.Corpus, r.updater.Tools = chosen.Corpus, trial.ToolsOf(chosen.Plan, options.Timeout)
	progress, done, total := render.Progress(r.command.ErrOrStderr(), "Updating"), int64(0), int64(len(chosen.Tests))
	defer progress(total, total)
	err := r.updater.All(ctx, chosen.Plan, options.Jobs, func(proposal *update.Proposal) {
		decision := &changes.Decision{Proposal: proposal}
		r.decisions = append(r.decisions, decision)
		if !r.interactive {
			r.save(decision)
		}
		done += int64(len(proposal.Tests))
		progress(done, total)
	})
	for _, known := range chosen.Known {
		const why = "it failed last time and has not changed; --failed takes it too"
		refusal := &update.Refusal{Reason: update.NotChosen, Path: known.Path, Message: why}
		proposal := &update.Proposal{Tests: []string{known.Path}, Status: update.Refused, Refusal: refusal}
		r.decisions = append(r.decisions, &changes.Decision{Proposal: proposal})
	}
	slices.SortFunc(r.decisions, func(a, b *changes.Decision) int { return cmp.Compare(a.Tests[0], b.Tests[0]) })
	return err
}

func (r *updateRun) save(decision *changes.Decision) {
	defer decision.Release()
	if decision.Status != update.Updated || decision.Unsaved != "" || r.diff {
		return
	}
	err := r.journal.Save(decision.Changes...)
	if err != nil {
		decision.Unsaved, r.unsaved = corpus.NewProblem("", err).Cause, true
		return
	}
	decision.Saved = true
	_ = decision.Keep() // at worst the test runs again
}

func (r *updateRun) print(printer *changes.Printer) {
	if r.format == render.JSON {
		printer.JSON(r.decisions)
		return
	}
	if !r.diff {
		printer.Summary(r.decisions, false)
		return
	}
	for _, decision := range r.decisions {
		for _, change := range decision.Changes {
			err := changes.Patch(printer.Out, printer.Style, printer.Show(change.Path), change)
			if err != nil {
				decision.Unsaved, r.unsaved = corpus.NewProblem("", err).Cause, true
			}
		}
	}
	aside := &changes.Printer{Out: r.command.ErrOrStderr(), Show: printer.Show} // the diff stays fit for patch
	aside.Style, _ = render.NewStyle(aside.Out, r.color)
	aside.Summary(r.decisions, true)
}
