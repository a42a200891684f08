package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"litscope/cmd/internal/lookup"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
)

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
