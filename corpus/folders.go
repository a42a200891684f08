package corpus

import (
	"os"
	"path"
)

// FoldersBetween lists the folders on the way from one to another, with both.
func FoldersBetween(from, to string) (folders []string) {
	for !Within(to, from) {
		folders, from = append(folders, from), Parent(from)
	}
	for to != from {
		folders, to = append(folders, to), Parent(to)
	}
	return append(folders, from)
}

// FilesIn lists the files of one folder, and nothing if it can't be read.
func (c *Corpus) FilesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(c.Abs(folder))
	for _, entry := range entries {
		if entry.Type().IsRegular() && entry.Name()[0] != '.' {
			paths = append(paths, path.Join(folder, entry.Name()))
		}
	}
	return paths
}
