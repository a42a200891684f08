// Package store keeps the index of a corpus in the user's cache, as a short
// stack of layers. Each is written once, put in place by a rename and
// never changed, so readers take no lock and a killed writer harms nothing.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"litscope/corpus"
)

// Format names the layout of the index and the meaning of its terms. It is part
// of each file's name, so releases that differ in it share a cache in peace.
const Format = "v13"

// rootFile, in each corpus's cache folder, holds the corpus's path.
const rootFile = "root"

// Folder returns the cache folder of the corpus at root, whether or not it exists.
func Folder(root string) (string, error) { return corpus.CacheFolder(root) }

// MakeFolder returns the cache folder of the corpus at root, and creates it for this user alone.
func MakeFolder(root string) (string, error) {
	folder, err := Folder(root)
	if err != nil {
		return "", err
	}
	marker := filepath.Join(folder, rootFile)
	if known, _ := os.ReadFile(marker); string(known) == root {
		return folder, nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	return folder, os.WriteFile(marker, []byte(root), 0o600)
}

// Indexed reports whether the corpus at root has an index.
func Indexed(root string) bool {
	folder, err := Folder(root)
	if err == nil {
		_, err = os.Stat(tablePath(folder, 0))
	}
	return err == nil
}

// Cached is one corpus's cache folder.
type Cached struct{ Root, Folder string }

// List finds the cache folders of all corpora. Other things in the cache's home are not ours.
func List() ([]Cached, error) {
	home, err := corpus.CacheHome()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(home)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	ours := regexp.MustCompile(`^[0-9a-f]{16}$`)
	var all []Cached
	for _, entry := range entries {
		folder := filepath.Join(home, entry.Name())
		if root, err := os.ReadFile(filepath.Join(folder, rootFile)); err == nil && ours.MatchString(entry.Name()) {
			all = append(all, Cached{string(root), folder})
		}
	}
	return all, err
}

// Size returns the number of bytes in a cache folder.
func Size(folder string) (size int64) {
	// A file that a writer removes meanwhile just does not count.
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// indexPath names a file that belongs to the index.
func indexPath(folder, name string) string { return filepath.Join(folder, "index-"+Format+"-"+name) }

// A layer exists once its table is in place. That names its terms, so the two cannot be of different layers.
func tablePath(folder string, level int) string {
	return indexPath(folder, fmt.Sprint(level, ".files"))
}
func termsPath(folder string, id uint64) string {
	return indexPath(folder, fmt.Sprintf("%016x.db", id))
}
