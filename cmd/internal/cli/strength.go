package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/weakness"
	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/strength"
)

func init() { register(strengthCommand) }

type strengthRun struct {
	*testChoice
	survey          strength.Request
	printer         weakness.Printer
	format, color   string
	failUnder       float64
	fix, diff, undo bool

	blocks            []strength.Block // as the files are when the command ends
	judged, broken    int              // tests
	unjudged, refused weakness.Reasons
	changes           []corpus.Change
	tightened         int
	before, after     strength.Sum // of all the blocks, without and with the changes
}

func strengthCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "strength [flags] [PATH...]",
		Short: "Find the checks that would miss a bug, and tighten them",
		Long: `Judge each -LABEL block of the tests under each PATH. A block is blind if it also holds with
the passes taken out. Its strength is the share that it catches of small faults, put one at a
time into what the passes changed. This runs the tests unless their output is kept, so give it
only tests that you trust. The exit status is 1 only under --fail-under.`,
		Example: `  litscope strength --bin build/bin mlir/test/Dialect/MemRef
  litscope strength --diff mlir/test/Dialect/MemRef/canonicalize.mlir
  litscope strength --since origin/main --fail-under 80`,
	}
	r := &strengthRun{testChoice: addTestChoice(command, "judge"), unjudged: weakness.Reasons{}, refused: weakness.Reasons{}}
	flags := command.Flags()
	flags.Uint64Var(&r.survey.Seed, "seed", 0, "choose the faults by the number `N`")
	flags.IntVar(&r.survey.Faults, "faults", strength.DefaultFaults, "try at most `N` faults on a block")
	flags.StringVar(&r.survey.Since, "since", "", "judge only the blocks that differ from the git commit `REF`")
	flags.Float64Var(&r.failUnder, "fail-under", 0, "exit with 1 if less than `PERCENT` of the faults are caught")
	flags.IntVar(&r.printer.Top, "top", 20, "list the `N` weakest blocks, or all for 0")
	flags.BoolVar(&r.printer.Meant, "meant", false, "also list the blocks that are blind on purpose")
	flags.BoolVar(&r.fix, "fix", false, "tighten the weak blocks, where the test then still passes")
	flags.BoolVar(&r.diff, "diff", false, "print what --fix would change, and change nothing")
	flags.BoolVar(&r.undo, "undo", false, "restore the files that the last --fix changed")
	lookup.AddChoice(command, &r.format, "format", "output `format`", "text", render.JSON)
	lookup.AddColor(command, &r.color)
	command.RunE = func(_ *cobra.Command, paths []string) error { return r.run(paths) }
	return command
}

func (r *strengthRun) readFlags() error {
	switch {
	case !(0 <= r.failUnder && r.failUnder <= 100):
		return lookup.Usage(r.command, "--fail-under takes a percentage from 0 to 100")
	case r.survey.Faults < 1 || r.printer.Top < 0:
		return lookup.Usage(r.command, "--faults and --top take a positive number")
	case r.diff && r.format == render.JSON:
		return lookup.Usage(r.command, "--diff prints a diff, so it does not go with --format=json")
	case r.undo && (r.fix || r.diff):
		return lookup.Usage(r.command, "--undo goes with neither --fix nor --diff")
	case r.command.Flags().Changed("since") && r.survey.Since == "":
		return lookup.Usage(r.command, "--since needs a git commit, such as origin/main")
	}
	options := r.runOptions()
	r.survey.Jobs, r.survey.Timeout, r.survey.Tighten = options.Jobs, options.Timeout, r.fix || r.diff
	r.printer.Out = r.command.OutOrStdout()
	r.printer.Style, _ = render.NewStyle(r.printer.Out, r.color) // the flag has checked its value
	return nil
}

func (r *strengthRun) run(paths []string) error {
	err := r.readFlags()
	if err != nil {
		return err
	}
	if r.undo {
		return undo(r.command, paths)
	}
	return r.withChosen(paths, r.measure)
}

func (r *strengthRun) measure(ctx context.Context, _ func(), chosen *chosenTests) error {
	r.printer.Show = chosen.show
	saver := newSaver(r.command, chosen.Corpus, chosen.show, r.printer.Style, r.diff)
	err := r.judge(ctx, chosen, saver)
	if ctx.Err() != nil {
		return interrupted
	}
	if err != nil {
		return err
	}
	r.warn(r.unjudged.Lines("did not judge")...)
	r.warn(r.refused.Lines("did not tighten")...)
	if chosen.Unkept != nil {
		r.warn("not all output was kept (" + chosen.Unkept.Error() + "); LITSCOPE_CACHE names another folder for it")
	}
	if r.judged == 0 && r.broken > 0 {
		return errors.New("no test passes as it is, so none could be judged; 'litscope run' shows why")
	}
	sum := r.report(saver)
	switch {
	case saver.failed:
		return lookup.Failed
	case sum.Strength() < r.failUnder:
		r.warn(fmt.Sprintf("the strength, %d%%, is under %g%%", sum.Percent(), r.failUnder))
		return lookup.No
	}
	return cmp.Or(r.printer.Err, chosen.unread)
}

func (r *strengthRun) judge(ctx context.Context, chosen *chosenTests, saver *saver) error {
	progress, total, done := render.Progress(r.command.ErrOrStderr(), "Judging"), int64(len(chosen.Tests)), int64(0)
	defer progress(total, total)
	return strength.Survey(ctx, chosen.Plan, r.survey, func(report *strength.Report) error {
		r.take(report, saver)
		done++
		progress(done, total)
		return nil
	})
}

// take counts a test's report, and saves its change.
func (r *strengthRun) take(report *strength.Report, saver *saver) {
	shown := r.printer.Show(report.Path)
	if report.Unjudged != "" {
		r.unjudged[report.Unjudged] = append(r.unjudged[report.Unjudged], shown)
	}
	if report.Refused != "" {
		r.refused[report.Refused] = append(r.refused[report.Refused], shown)
	}
	if report.Status == results.Pass {
		r.judged++
	} else if report.Status != "" && report.Status.Failed() {
		r.broken++
	}
	now, after := report.Blocks, report.Blocks
	if report.Change != nil && (r.diff || saver.save(*report.Change) == nil) {
		r.changes, after = append(r.changes, *report.Change), report.After
		r.tightened += report.Tightened
		if !r.diff {
			now = after
			_ = report.Saved() // without it, the test only runs once more
		}
	}
	r.before.Add(strength.Total(report.Blocks).All)
	r.after.Add(strength.Total(after).All)
	r.blocks = append(r.blocks, now...)
}

func (r *strengthRun) report(saver *saver) strength.Sum {
	strength.Rank(r.blocks)
	totals := strength.Total(r.blocks)
	extent := render.Count(r.tightened, "block") + " in " + render.Count(len(r.changes), "file")
	outcome := fmt.Sprintf("%s: strength %d%% → %d%%, blind blocks %d → %d",
		extent, r.before.Percent(), r.after.Percent(), r.before.Blind, r.after.Blind)
	switch {
	case r.diff:
		slices.SortFunc(r.changes, func(a, b corpus.Change) int { return strings.Compare(a.Path, b.Path) })
		for _, change := range r.changes {
			_ = saver.save(change) // it has warned
		}
		fmt.Fprintln(r.command.ErrOrStderr(), "--fix would tighten "+outcome)
	case r.format == render.JSON:
		r.printer.JSON(r.blocks)
	default:
		r.printer.Blocks(r.blocks)
		r.printer.Sums(totals)
		say(r.command, "%s", weakness.Summary(totals.All, r.judged))
		if r.fix {
			say(r.command, "tightened %s", outcome)
		}
	}
	return totals.All
}
