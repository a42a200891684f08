package git

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
)

// Tracked lists the files that git tracks among those that ignore files kept
// from the walk of a folder. skipped is from that walk, or from one above it.
func Tracked(ctx context.Context, c *corpus.Corpus, folder string, skipped []string) (found corpus.Listing) {
	ignored := map[string][]string{} // by the top of their repository
	for _, entry := range skipped {
		path, isFolder := strings.CutSuffix(entry, "/")
		if !corpus.Within(corpus.Parent(path), folder) || !c.OnlyIgnored(folder, path, isFolder) {
			continue
		}
		if top, inRepository := corpus.Repository(c.Abs(corpus.Parent(path))); inRepository && tracksFiles(top) {
			ignored[top] = append(ignored[top], c.Abs(path))
		}
	}
	for _, top := range slices.Sorted(maps.Keys(ignored)) {
		paths, err := trackedAmong(ctx, top, ignored[top])
		if err != nil {
			path, _ := c.Rel(ignored[top][0])
			cause := fmt.Sprintf("it is ignored, and whether git tracks it is unknown (%v); mend that, or exclude it in %s", err, corpus.SettingsFile)
			found.Problems = append(found.Problems, corpus.Problem{Path: path, Cause: cause})
		}
		for _, abs := range paths {
			path, _ := c.Rel(abs)
			file, err := c.Stat(path)
			replaced := !c.Direct(corpus.Parent(path)) && c.Direct(folder) // git takes a file for deleted once its folder is a link
			if err == nil && !replaced && c.OnlyIgnored(folder, path, false) {
				found.Files = append(found.Files, file)
			}
		}
	}
	return found
}

// trackedAmong returns the tracked files at or below some paths of a repository. All paths are absolute.
func trackedAmong(ctx context.Context, top string, paths []string) (tracked []string, err error) {
	repository, wanted := corpus.Corpus{Root: top}, map[string]bool{}
	around, _ := repository.Rel(filepath.Dir(paths[0]))
	for _, abs := range paths {
		path, _ := repository.Rel(abs)
		wanted[path] = true
		for !corpus.Within(path, around) {
			around = corpus.Parent(around)
		}
	}
	out, err := run(ctx, top, "ls-files", "-z", "--recurse-submodules", "--", "./"+around)
	for _, path := range slices.Compact(strings.Split(string(out), "\x00")) { // a conflict has a path thrice
		above := path
		for above != "" && !wanted[above] {
			above = corpus.Parent(above)
		}
		if above != "" {
			tracked = append(tracked, repository.Abs(path))
		}
	}
	return tracked, err
}

// Checkouts tell a file that was deleted from one that is just not checked out. The zero value is ready.
type Checkouts struct {
	indexes map[string]map[string]entry // by the top of each repository
}

// LeavesOut reports whether a missing file, given by its absolute path, lies
// outside a sparse checkout or in a submodule that is not checked out.
func (c *Checkouts) LeavesOut(ctx context.Context, abs string) (bool, error) {
	top, found := corpus.Repository(filepath.Dir(abs))
	if !found || !tracksFiles(top) {
		return false, nil
	}
	if c.indexes == nil {
		c.indexes = map[string]map[string]entry{}
	}
	if c.indexes[top] == nil {
		index, err := readIndex(ctx, top)
		if err != nil {
			return false, err
		}
		c.indexes[top] = index
	}
	path, _ := (&corpus.Corpus{Root: top}).Rel(abs)
	for ; path != ""; path = corpus.Parent(path) {
		if entry := c.indexes[top][path]; entry.sparse || entry.submodule {
			return true, nil
		}
	}
	return false, nil
}
