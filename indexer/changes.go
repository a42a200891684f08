package indexer

import (
	"slices"
	"sort"
	"strings"

	"litscope/corpus"
	"litscope/store"
)

// Changes is how a corpus differs from its index.
type Changes struct {
	// Listing's Files are those that are new or changed.
	corpus.Listing
	// Stale are the index's files that have changed or gone.
	Stale []store.FileID
	// linked are the files, changed or not, that have other names.
	linked []string
}

// foldWeight is how much change queries read from the files themselves before it goes into the index.
const foldWeight = 512 << 10

func (c *Changes) weight() int64 {
	return store.Weight(c.Files...) + int64(len(c.Stale))<<10
}

// paths lists the files that are there and differ from the index, or could do so unseen.
func (c *Changes) paths() []string {
	paths := slices.Clone(c.linked)
	for _, file := range c.Files {
		paths = append(paths, file.Path)
	}
	for _, problem := range c.Problems {
		paths = append(paths, problem.Path)
	}
	return paths
}

// newWalker returns a walker that leaves out the cache, should that lie in the corpus.
func newWalker(c *corpus.Corpus) *corpus.Walker {
	walker := &corpus.Walker{Corpus: c}
	folder, _ := store.Folder(c.Root)
	if cache, inside := c.Rel(folder); inside {
		walker.Override = func(path string, _ bool) corpus.Inclusion {
			if path == cache {
				return corpus.Excluded
			}
			return corpus.Unmatched
		}
	}
	return walker
}

// sweep compares the files at and below some paths with the index.
func sweep(walker *corpus.Walker, ix *store.Index, paths []string) (*Changes, error) {
	changes := &Changes{}
	var sumOf func(string) uint64
	if walker.Configured {
		sumOf = readingIn(walker.Corpus)
	}
	for _, path := range outermost(paths) {
		if err := changes.compare(walker.Find(path), ix, path, sumOf); err != nil {
			return nil, err
		}
	}
	if len(paths) > 1 {
		slices.SortFunc(changes.Files, func(a, b corpus.File) int { return strings.Compare(a.Path, b.Path) })
	}
	return changes, nil
}

// compare counts a file as changed also when lit's configuration gives its text another meaning, unless sumOf is nil.
func (c *Changes) compare(found corpus.Listing, ix *store.Index, path string, sumOf func(folder string) uint64) error {
	c.Skipped = append(c.Skipped, found.Skipped...)
	c.Problems = append(c.Problems, found.Problems...)
	files, unchanged, at := found.Files, make([]bool, len(found.Files)), -1
	folder, reading := "/", uint64(0) // of the last file
	readingOf := func(file string) uint64 {
		if corpus.Parent(file) != folder {
			folder = corpus.Parent(file)
			reading = sumOf(folder)
		}
		return reading
	}
	err := ix.Under(path, func(known store.Entry) {
		if at++; at >= len(files) || files[at].Path != string(known.Path) { // mostly the two lists keep in step
			at = sort.Search(len(files), func(i int) bool { return files[i].Path >= string(known.Path) })
		}
		if at < len(files) && files[at].Path == string(known.Path) && files[at].Stamp.Same(known.Stamp) && (sumOf == nil || readingOf(files[at].Path) == known.Reading) {
			unchanged[at] = true
		} else {
			c.Stale = append(c.Stale, known.ID)
		}
	})
	if ix.ID() == 0 {
		c.Files = slices.Grow(c.Files, len(files))
	}
	for i, file := range files {
		if file.Linked {
			c.linked = append(c.linked, file.Path)
		}
		if !unchanged[i] {
			c.Files = append(c.Files, file)
		}
	}
	return err
}

// outermost returns the paths that lie within no other, once each.
func outermost(paths []string) []string {
	set := pathSet(paths)
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
		return path != "" && covered(set, corpus.Parent(path))
	})
}

func pathSet(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// covered reports whether the set has path or a folder above it.
func covered(set map[string]bool, path string) bool {
	for ; !set[path]; path = corpus.Parent(path) {
		if path == "" {
			return false
		}
	}
	return true
}
