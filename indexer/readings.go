package indexer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"litscope/corpus"
	"litscope/corpus/litconfig"
	"litscope/store"
)

// manyConfigurations is the number of lit's files from which reading them all would slow a sweep down.
const manyConfigurations = 32

// readings are the sums of what lit's configuration means for each folder of a corpus. They are kept
// between sweeps, and hold while the corpus has the same files of configuration and none has changed.
type readings struct {
	Listed []string                // the configuration files that the walk saw
	Stamps map[string]corpus.Stamp // of all that was read or looked for, by absolute path
	Sums   map[string]uint64       // where a folder's differs from its parent's
}

// sweepAsTests is a sweep of the whole corpus that also finds the files whose configuration has changed.
func sweepAsTests(walker *corpus.Walker, ix *store.Index) (*Changes, error) {
	var mutex sync.Mutex
	var listed []string
	walker.OnConfiguration = func(path string) {
		mutex.Lock()
		defer mutex.Unlock()
		listed = append(listed, path)
	}
	found, sumOf := walker.Find(""), readingIn(walker.Corpus)
	if len(listed) >= manyConfigurations {
		slices.Sort(listed)
		sumOf = keptReadings(walker.Corpus, listed, found.Files).sumOf
	}
	changes := &Changes{}
	return changes, changes.compare(found, ix, "", sumOf)
}

func readingIn(c *corpus.Corpus) func(folder string) uint64 {
	return func(folder string) uint64 { return c.Settings.Lit(folder).Reading().Sum }
}

func keptReadings(c *corpus.Corpus, listed []string, files []corpus.File) *readings {
	cache, err := store.Folder(c.Root)
	path := filepath.Join(cache, "index-"+store.Format+"-readings.json")
	text, _ := os.ReadFile(path)
	var kept readings
	if err == nil && json.Unmarshal(text, &kept) == nil && kept.hold(listed) {
		return &kept
	}
	fresh := takeReadings(c, listed, files)
	if err == nil {
		text, _ = json.Marshal(fresh)
		_ = litconfig.WriteWhole(path, text) // without it, the next sweep reads them again
	}
	return fresh
}

func (r *readings) hold(listed []string) bool {
	for abs, stamp := range r.Stamps {
		if !fingerprintOf(abs).stamp.Same(stamp) {
			return false
		}
	}
	return slices.Equal(r.Listed, listed)
}

func takeReadings(c *corpus.Corpus, listed []string, files []corpus.File) *readings {
	r := &readings{Listed: listed, Stamps: map[string]corpus.Stamp{}, Sums: map[string]uint64{}}
	read := readingIn(c.Reread(func(abs string) {
		_, inside := c.Rel(abs)
		if now := fingerprintOf(abs); now.present || !inside || !litconfig.IsFile(filepath.Base(abs)) { // a walk would list a new one
			r.Stamps[abs] = now.stamp
		}
	}))
	r.Sums[""] = read("")
	done := map[string]bool{"": true}
	take := func(file string) {
		for folder := corpus.Parent(file); !done[folder]; folder = corpus.Parent(folder) {
			done[folder] = true
			if sum := read(folder); sum != read(corpus.Parent(folder)) {
				r.Sums[folder] = sum
			}
		}
	}
	for _, file := range listed {
		take(file)
	}
	for _, file := range files {
		take(file.Path)
	}
	return r
}

func (r *readings) sumOf(folder string) uint64 {
	for ; ; folder = corpus.Parent(folder) {
		if sum, own := r.Sums[folder]; own || folder == "" {
			return sum
		}
	}
}
