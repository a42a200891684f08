package verdict

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/run"
	"litscope/store/results"
)

// Selection says which tests to run.
type Selection struct {
	Setup   run.Setup
	Targets []string               // files and folders of the corpus
	Admits  func(path string) bool // nil to admit all
	// Shard, from 1 to Shards, is taken before Failed and Changed, whose answers differ between machines.
	Shard, Shards int
	// Failed and Changed each keep some tests. With neither, all are kept.
	Failed, Changed bool
}

// A Plan is the tests to run, the longest first.
type Plan struct {
	Corpus   *corpus.Corpus
	Setup    run.Setup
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
	Config *run.Config
	cost   time.Duration
}

// Job returns the job that runs a test once and keeps nothing. Its fields can replace text.
func (p *Plan) Job(test Planned) run.Job {
	return run.Job{Corpus: p.Corpus, Path: test.Path, Config: test.Config}
}

// Select finds the tests and their configuration.
func Select(ctx context.Context, c *corpus.Corpus, s Selection) (*Plan, error) {
	plan := &Plan{Corpus: c, Setup: s.Setup}
	found := map[string]Planned{}
	if s.Setup.Build == "" {
		plan.discover(&s, found)
	} else if err := plan.discoverWithLit(ctx, &s, found); err != nil {
		return nil, err
	}
	last, err := lastRuns(c, s.Targets)
	if err != nil {
		return nil, err
	}
	plan.Found = len(found)
	var stamper run.Stamper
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

// guessCost ranks a test that has never run by its size.
func guessCost(size int64) time.Duration { return time.Duration(size) * time.Microsecond }

func (s *Selection) admits(path string) bool { return s.Admits == nil || s.Admits(path) }

// discover takes every file that is named, and in a folder those with a RUN line.
func (p *Plan) discover(s *Selection, found map[string]Planned) {
	add := func(file corpus.File) {
		found[file.Path] = Planned{file.Path, s.Setup.Configure(p.Corpus.Settings.For(file.Path)), guessCost(file.Size)}
	}
	reader := corpus.Reader{Corpus: p.Corpus}
	defer reader.Close()
	for _, target := range s.Targets {
		if file, err := p.Corpus.Stat(target); err == nil {
			if s.admits(target) {
				add(file)
			}
			continue
		}
		for _, file := range p.filesIn(target) {
			if !mayBeTest(strings.TrimPrefix(file.Path, target)) || !s.admits(file.Path) {
				continue
			}
			var text []byte
			_, err := reader.Open(file.Path)
			if err == nil {
				text, _, err = reader.Text(file.Size < 1<<20) // a small test may hold a NUL on purpose
			} else if corpus.Gone(err) && file.Size <= run.MaxInput { // a link, which the reader does not follow
				text, err = os.ReadFile(p.Corpus.Abs(file.Path))
			}
			if err != nil {
				p.Problems = append(p.Problems, corpus.NewProblem(file.Path, err))
			} else if lit.Parse(text).Runs() {
				add(file)
			}
		}
	}
}

// filesIn lists a folder's files and, since lit runs those too, its symbolic links to files.
func (p *Plan) filesIn(folder string) []corpus.File {
	var mutex sync.Mutex
	var links []string
	listing := (&corpus.Walker{Corpus: p.Corpus, OnOther: func(path string) {
		mutex.Lock()
		defer mutex.Unlock()
		links = append(links, path)
	}}).Walk(folder)
	p.Problems = append(p.Problems, listing.Problems...)
	slices.Sort(links)
	for _, link := range links {
		if file, err := p.Corpus.Stat(link); err == nil {
			listing.Files = append(listing.Files, file)
		} else if info, err := os.Stat(p.Corpus.Abs(link)); err == nil && info.IsDir() && mayBeTest(strings.TrimPrefix(link, folder)+"/a") {
			p.Notes = append(p.Notes, "left out "+link+", a link to a folder; name it to run its tests")
		}
	}
	return listing.Files
}

// mayBeTest rules out the files whose RUN lines no suite would run: data, lit's output, manuals, and editors' copies.
func mayBeTest(below string) bool {
	name := path.Base(below)
	switch path.Ext(name) {
	case ".md", ".rst", ".html", ".cfg", ".expected", ".orig", ".rej", ".bak", ".patch", ".diff":
		return false
	}
	below = "/" + below
	return !strings.Contains(below, "/Inputs/") && !strings.Contains(below, "/Output/") &&
		!strings.HasPrefix(name, "README") && !strings.HasPrefix(name, "lit.") && !strings.HasSuffix(name, "~")
}

func (p *Plan) discoverWithLit(ctx context.Context, s *Selection, found map[string]Planned) error {
	var targets []string
	for _, target := range s.Targets {
		targets = append(targets, p.Corpus.Abs(target))
	}
	suites, err := s.Setup.LoadSuites(ctx, targets)
	if err != nil {
		return err
	}
	p.Notes = suites.Notes
	for abs, config := range suites.Tests {
		if path, inside := p.Corpus.Rel(abs); inside && s.admits(path) {
			file, _ := p.Corpus.Stat(path) // the run reports a file that can't be read
			found[path] = Planned{path, config, guessCost(file.Size)}
		}
	}
	return nil
}
