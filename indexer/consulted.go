package indexer

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"litscope/corpus"
)

// fingerprint tells when a path that shapes the walk has changed. Of a folder only its presence counts.
type fingerprint struct {
	present bool
	stamp   corpus.Stamp
}

func fingerprintOf(abs string) fingerprint {
	if _, err := os.Lstat(abs); err != nil {
		return fingerprint{stamp: 1}
	}
	file, err := (&corpus.Corpus{Root: abs}).Stat("")
	if err != nil {
		file.Stamp = 1
	}
	return fingerprint{true, file.Stamp}
}

// consulted are the files, present or not, that shape a walk or the reading of tests. They may lie
// outside the tree, where no event tells of them, so each query looks. It is safe for concurrent use.
type consulted struct {
	mutex   sync.Mutex
	files   map[string]fingerprint // by absolute path
	folders map[string]*absences
}

// absences are the consulted files that one folder lacks. There are about ten
// for each folder above a corpus, and one look at the folder stands for them all.
type absences struct {
	files  []string
	folder os.FileInfo // when they were last seen to be absent; nil if that proves nothing
}

func (c *consulted) reset() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.files, c.folders = map[string]fingerprint{}, map[string]*absences{}
}

func (c *consulted) add(abs string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	_, known := c.files[abs]
	if known {
		return
	}
	c.files[abs] = fingerprintOf(abs)
	if c.files[abs].present {
		return
	}
	folder := filepath.Dir(abs)
	if c.folders[folder] == nil {
		c.folders[folder] = new(absences)
	}
	*c.folders[folder] = absences{files: append(c.folders[folder].files, abs)}
}

func (c *consulted) changed() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for abs, before := range c.files {
		if !before.present {
			continue
		}
		now := fingerprintOf(abs)
		if !now.present || !now.stamp.Same(before.stamp) {
			return true
		}
	}
	for folder, absent := range c.folders {
		if !absent.hold(folder) {
			return true
		}
	}
	return false
}

// hold reports whether the files are still absent.
func (a *absences) hold(folder string) bool {
	const coarsestClock = 2 * time.Second
	now, err := os.Stat(folder)
	if err == nil && a.folder != nil && os.SameFile(now, a.folder) && now.ModTime().Equal(a.folder.ModTime()) && now.Mode() == a.folder.Mode() {
		return true
	}
	a.folder = nil
	settled := err == nil && time.Since(now.ModTime()) > coarsestClock
	if slices.ContainsFunc(a.files, func(abs string) bool { return fingerprintOf(abs).present }) {
		return false
	}
	if settled {
		a.folder = now
	}
	return true
}
