package suite

import (
	"cmp"
	"context"
	"errors"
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
	// NoLinks leaves out the tests that a symbolic link leads to.
	NoLinks bool
	// Shard, from 1 to Shards, is taken before Failed and Changed, whose answers differ between machines.
	Shard, Shards int
	// Failed and Changed each keep some tests. With neither, all are kept.
	Failed, Changed bool
	// Group keeps the tests that last failed for this cause, or for one that starts with these words.
	Group string
	// KeptOnly runs nothing. Every kept failure is then among the plan's Known.
	KeptOnly bool
	// Lines has, for each test of which only some sections are to run, a line in each of those.
	Lines map[string][]int
}

// A Plan is the tests to run, the longest first.
type Plan struct {
	Selection
	Corpus   *corpus.Corpus
	Tests    []Planned
	Problems []corpus.Problem // files and folders that could not be read
	Notes    []string         // suites that were left out
	Found    int              // how many tests there were before Shard, Failed and Changed chose among them
	Skipped  int              // how many tests Failed and Changed left out
	Known    []Known          // those of them that failed last time
	// Sections has the text that stands in for each test of Lines. The result of such a run is not kept.
	Sections map[string][]byte
	// Recalled is the part of Setup that the selection left open, and an earlier run has filled in.
	Recalled results.Setup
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
	job := execute.Job{Corpus: p.Corpus, Path: test.Path, Config: test.Config}
	if text := p.Sections[test.Path]; text != nil {
		job.Replaced = map[string][]byte{test.Path: text}
	}
	return job
}

// Select finds the tests and their configuration.
func Select(ctx context.Context, c *corpus.Corpus, s Selection) (*Plan, error) {
	plan := &Plan{Selection: s, Corpus: c, Sections: map[string][]byte{}}
	last, err := lastRuns(c, s.Targets)
	if err != nil {
		return nil, err
	}
	if len(last) == 0 && (s.KeptOnly || s.Failed && !s.Changed) {
		return nil, errors.New("no result is kept for these tests; run them first")
	}
	err = plan.keepGroup(last)
	if err != nil {
		return nil, err
	}
	if s.KeptOnly {
		return plan, plan.review(last)
	}
	err = plan.recallSetup(last)
	if err != nil {
		return nil, err
	}
	found := map[string]Planned{}
	if plan.Setup.Build == "" {
		plan.discover(ctx, found)
	} else if err := plan.discoverWithLit(ctx, found); err != nil {
		return nil, err
	}
	s = plan.Selection // with what the kept results have added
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
			plan.Skipped++
			if failed {
				plan.Known = append(plan.Known, Known{Path: path})
			}
			continue
		}
		if ran {
			test.cost = summary.Duration
		}
		if s.Lines[path] != nil {
			if err := plan.narrow(&test); err != nil {
				return nil, err
			}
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
