package suite

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
)

// A Request is a choice of tests as a user gives it.
type Request struct {
	Dir   string   // the absolute folder at which Paths start
	Paths []string // none for Dir itself
	// PathLines has, at the index of a path, a line of the only section of it to run, or 0. It may be nil.
	PathLines []int
	Query     *query.Query // nil to take every test
	Index     indexer.Options
	// Selection has the rest. Choose sets its Targets, Admits and Lines.
	Selection
}

// Choose makes the plan for a request. Paths that hold no test at all are an error.
// The plan is then returned too, since its Problems and Notes may tell why.
func Choose(ctx context.Context, r Request) (*Plan, error) {
	c, targets, err := locateAll(r.Dir, r.Paths)
	if err != nil {
		return nil, err
	}
	r.Targets = targets
	r.Lines, err = linesByTest(c, targets, r.PathLines)
	if err != nil {
		return nil, err
	}
	if r.Query != nil {
		r.Admits, err = matching(ctx, c, r.Query, r.Dir, r.Paths, r.Index)
		if err != nil {
			return nil, err
		}
	}
	plan, err := Select(ctx, c, r.Selection)
	if err != nil {
		return nil, err
	}
	if plan.Found > 0 || r.Query != nil {
		return plan, nil
	}
	advice := "a test is a file with a RUN: line"
	if plan.Setup.Build != "" {
		advice = "with --build, a PATH names the sources of one of its suites"
	}
	return plan, fmt.Errorf("found no test in %s; %s", cmp.Or(strings.Join(r.Paths, ", "), "this folder"), advice)
}

// linesByTest leaves out a test that another target names whole.
func linesByTest(c *corpus.Corpus, targets []string, lines []int) (map[string][]int, error) {
	byTest := map[string][]int{}
	for i, line := range lines {
		if line == 0 {
			continue
		}
		if _, err := c.Stat(targets[i]); err != nil {
			return nil, fmt.Errorf("%s:%d: only a file has lines", targets[i], line)
		}
		byTest[targets[i]] = append(byTest[targets[i]], line)
	}
	for i, line := range lines {
		if line == 0 {
			maps.DeleteFunc(byTest, func(test string, _ []int) bool { return corpus.Within(test, targets[i]) })
		}
	}
	return byTest, nil
}

// locateAll returns the one corpus that holds all the paths, and where they lie in it.
func locateAll(dir string, paths []string) (c *corpus.Corpus, targets []string, err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var all, roots []string
	for _, path := range paths {
		var inside string
		if c, inside, err = indexer.Locate(dir, path); err != nil {
			return nil, nil, err
		}
		if all = append(all, c.Abs(inside)); !slices.Contains(roots, c.Root) {
			roots = append(roots, c.Root)
		}
	}
	if len(roots) > 1 {
		if c, err = corpusAbove(dir, roots); err != nil {
			return nil, nil, err
		}
	}
	for _, abs := range all {
		target, _ := c.Rel(abs)
		targets = append(targets, target)
	}
	return c, targets, nil
}

// corpusAbove joins folders that were each taken for a root, unless one has settings of its own.
func corpusAbove(dir string, roots []string) (*corpus.Corpus, error) {
	for _, folder := range corpus.Ancestors(roots[0]) {
		above := &corpus.Corpus{Root: folder}
		if slices.ContainsFunc(roots, func(root string) bool { _, inside := above.Rel(root); return !inside }) {
			continue
		}
		c, _, err := indexer.Locate(dir, folder)
		for _, root := range roots {
			if _, lacks := (&corpus.Corpus{Root: root}).Stat(corpus.SettingsFile); err == nil && lacks == nil && root != c.Root {
				err = fmt.Errorf("%s is the root of another corpus; run its tests by themselves", root)
			}
		}
		return c, err
	}
	return nil, fmt.Errorf("the paths lie on several drives; run those on %s by themselves", filepath.VolumeName(roots[0]))
}
