package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/query"
	"litscope/query/syntax"
	"litscope/store/results"
	"litscope/validate/suite"
)

// testChoice is the flags of a command that runs many tests: which ones, with what tools, and how many at once.
type testChoice struct {
	*runFlags
	selection    suite.Selection
	query, shard string
	jobs         int
	quiet        bool
}

// addTestChoice gives a command the flags. Their help starts with verb, such as "run".
func addTestChoice(command *cobra.Command, verb string) *testChoice {
	t := &testChoice{runFlags: addRunFlags(command)}
	flags := command.Flags()
	flags.StringVar(&t.query, "query", "", verb+" only the tests that match `QUERY`")
	flags.BoolVar(&t.selection.Failed, "failed", false, verb+" only the tests that failed last time")
	flags.BoolVar(&t.selection.Changed, "changed", false, verb+" only the tests that are new, or whose text, inputs or tools changed")
	flags.StringVar(&t.selection.Group, "group", "", verb+" only the tests that failed last time for `CAUSE`, or for one that starts so")
	flags.BoolVar(&t.selection.NoLinks, "no-links", false, "follow no symbolic link in a folder")
	flags.StringVar(&t.shard, "shard", "", verb+" only the Ith of N even shares, as `I/N`")
	flags.IntVarP(&t.jobs, "jobs", "j", 0, "run `N` tests at once (default one for each CPU)")
	return t
}

// runOptions returns what the flags say of how to run a plan.
func (t *testChoice) runOptions() suite.Options {
	return suite.Options{Jobs: t.jobs, Timeout: time.Duration(t.timeout)}
}

// request checks the flags, and returns what they ask for under some paths.
func (t *testChoice) request(paths []string) (suite.Request, error) {
	r := suite.Request{Paths: paths, Selection: t.selection, Index: lookup.Options(t.command)}
	if t.jobs < 0 {
		return r, lookup.Usage(t.command, "--jobs takes a positive number")
	}
	if t.shard != "" {
		_, _ = fmt.Sscanf(t.shard, "%d/%d", &r.Shard, &r.Shards) // the comparison tells
		if t.shard != fmt.Sprint(r.Shard, "/", r.Shards) || r.Shard < 1 || r.Shard > r.Shards {
			return r, lookup.Usage(t.command, "--shard takes I/N with I from 1 to N, not %q", t.shard)
		}
	}
	var err error
	r.Dir, err = lookup.WorkingFolder()
	if err != nil {
		return r, err
	}
	r.Setup, err = t.setup()
	if err == nil && t.command.Flags().Changed("query") {
		r.Query, err = compileChoice(t.query)
	}
	return r, err
}

// chosenTests is a plan as a command needs it.
type chosenTests struct {
	*suite.Plan
	// show turns a path in the corpus into one from the working folder.
	show func(path string) string
	// unread is lookup.Failed if some files could not be read. Return it if nothing else goes wrong.
	unread error
}

// withChosen hands the tests under some paths to a command's work. A signal ends ctx, until work calls stop.
func (t *testChoice) withChosen(paths []string, work func(ctx context.Context, stop func(), chosen *chosenTests) error) error {
	request, err := t.request(paths)
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(t.command)
	defer stop()
	chosen, err := t.choose(ctx, request)
	if err != nil {
		return err
	}
	_ = chosen.Remember() // the work reports a cache that can't be written
	return work(ctx, stop, chosen)
}

// choose makes the plan for a request, and warns of what it leaves out. Give it the context of untilSignal.
func (t *testChoice) choose(ctx context.Context, request suite.Request) (*chosenTests, error) {
	plan, err := suite.Choose(ctx, request)
	if ctx.Err() != nil {
		return nil, interrupted
	}
	if plan == nil {
		return nil, err
	}
	chosen := &chosenTests{Plan: plan, show: shower(plan.Corpus, request.Dir)}
	for i := range plan.Problems {
		plan.Problems[i].Path = chosen.show(plan.Problems[i].Path)
	}
	chosen.unread = lookup.Report(t.command, plan.Problems)
	t.warn(plan.Notes...)
	recalled := flagsOf(plan.Recalled)
	if recalled != "" && !t.quiet {
		t.warn("as last time, with " + recalled)
	}
	return chosen, err
}

// flagsOf spells a setup as the flags that give it.
func flagsOf(setup results.Setup) string {
	var words []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, shellWord(value))
			}
		}
	}
	add("--bin", setup.Bin...)
	add("--build", setup.Build)
	add("--lit", setup.Lit)
	add("--param", setup.Params...)
	add("--feature", setup.Features...)
	add("--real", setup.Real...)
	for _, name := range slices.Sorted(maps.Keys(setup.Substitutions)) {
		add("--subst", name+"="+setup.Substitutions[name])
	}
	return strings.Join(words, " ")
}

// shellWord quotes a word if a shell would not take it as it is.
func shellWord(word string) string {
	if !strings.ContainsAny(word, " \t\n'\"\\$`*?[]{}()<>|&;#~!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func (t *testChoice) warn(messages ...string) {
	for _, message := range messages {
		lookup.Warn(t.command, errors.New(message))
	}
}

// compileChoice compiles the query that chooses tests.
func compileChoice(text string) (*query.Query, error) {
	node, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	request := fullRequest()
	request.Query, request.PathsOnly = node, true
	return lookup.Compile(request, text)
}
