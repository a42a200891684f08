package suite

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
)

// Selection says which tests to run.
type Selection struct {
	Setup   results.Setup
	Targets []string               // files and folders of the corpus
	Admits  func(path string) bool // nil to admit all
	// Shard, from 1 to Shards, is taken before Failed and Changed, whose answers differ between machines.
	Shard, Shards int
	// Failed and Changed each keep some tests. With neither, all are kept.
	Failed, Changed bool
}

// A Plan is the tests to run, the longest first.
type Plan struct {
	Selection
	Corpus   *corpus.Corpus
	Tests    []Planned
	Problems []corpus.Problem // files and folders that could not be read
	Notes    []string         // suites and linked folders that were left out
	Found    int              // how many tests there were before Shard, Failed and Changed chose among them
	// Skipped is how many tests Failed and Changed left out, and StillFailing how many of those failed last time.
	Skipped, StillFailing int
	// Unkept, after Run, is why some results could not be kept.
	Unkept error

	gone []string // tests that have a result but no file
}

// Planned is one test of a plan.
type Planned struct {
	Path   string
	Config *execute.Config
	cost   time.Duration
}

// Job returns the job that runs a test once and keeps nothing. Its fields can replace text.
func (p *Plan) Job(test Planned) execute.Job {
	return execute.Job{Corpus: p.Corpus, Path: test.Path, Config: test.Config}
}

// Select finds the tests and their configuration.
func Select(ctx context.Context, c *corpus.Corpus, s Selection) (*Plan, error) {
	plan := &Plan{Selection: s, Corpus: c}
	found := map[string]Planned{}
	if s.Setup.Build == "" {
		plan.discover(ctx, found)
	} else if err := plan.discoverWithLit(ctx, found); err != nil {
		return nil, err
	}
	last, err := lastRuns(c, s.Targets)
	if err != nil {
		return nil, err
	}
	plan.Found = len(found)
	var stamper execute.Stamper
	for i, path := range slices.Sorted(maps.Keys(found)) {
		if s.Shards > 0 && i%s.Shards != s.Shard-1 {
			continue
		}
		test := found[path]
		summary, ran := last[path]
		failed := ran && summary.Status.Failed()
		changed := s.Changed && (!ran || summary.Conditions != plan.conditions(test) || slices.ContainsFunc(summary.Dependencies, stamper.Changed))
		if (s.Failed || s.Changed) && !changed && !(s.Failed && failed) {
			if plan.Skipped++; failed {
				plan.StillFailing++
			}
			continue
		}
		if ran {
			test.cost = summary.Duration
		}
		plan.Tests = append(plan.Tests, test)
	}
	slices.SortStableFunc(plan.Tests, func(a, b Planned) int { return cmp.Compare(b.cost, a.cost) })
	for path := range last {
		if _, there := found[path]; there {
			continue
		} else if _, err := os.Lstat(c.Abs(path)); corpus.Gone(err) {
			plan.gone = append(plan.gone, path)
		}
	}
	return plan, nil
}

func (p *Plan) conditions(test Planned) results.Conditions {
	return results.Conditions{Config: test.Config.Fingerprint(), Settings: settingsDigest(p.Corpus, test.Path)}
}

func lastRuns(c *corpus.Corpus, targets []string) (map[string]results.Summary, error) {
	db, err := results.Open(c)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	last := map[string]results.Summary{}
	for _, target := range targets {
		summaries, err := db.Summaries(target)
		if err != nil {
			return nil, err
		}
		for _, summary := range summaries {
			last[summary.Path] = summary
		}
	}
	return last, nil
}
