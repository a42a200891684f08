// Package corpus is a tree of tests: its root, its settings, the files in it,
// and each file read as a test.
package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Corpus is a tree of tests. Paths inside it are slash-separated and relative
// to Root, which is itself "".
type Corpus struct {
	Root     string // absolute, with no symbolic link in it
	Settings Settings
}

// Open reads the settings of the corpus at root. It reads lit's configuration as that is needed, and then keeps it.
func Open(root string) (*Corpus, error) {
	settings, err := loadSettings(root)
	return (&Corpus{Root: root, Settings: settings}).Reread(nil), err
}

// FindRoot returns the nearest folder at or above an absolute one that holds
// a settings file or .git. A repository that takes in the whole home folder is
// there for the user's own settings, and marks no corpus.
func FindRoot(folder string) (root string, found bool) {
	for _, folder := range Ancestors(folder) {
		if exists(filepath.Join(folder, SettingsFile)) || exists(filepath.Join(folder, ".git")) && !holdsHome(folder) {
			return folder, true
		}
	}
	return "", false
}

func holdsHome(folder string) bool {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	return err == nil && slices.Contains(Ancestors(home), folder)
}

// Repository returns the nearest folder at or above an absolute one that holds .git.
func Repository(folder string) (top string, found bool) {
	for _, folder := range Ancestors(folder) {
		if exists(filepath.Join(folder, ".git")) {
			return folder, true
		}
	}
	return "", false
}

// Ancestors lists an absolute folder and those above it, nearest first.
func Ancestors(folder string) []string {
	folders := []string{folder}
	for parent := filepath.Dir(folder); parent != folder; folder, parent = parent, filepath.Dir(parent) {
		folders = append(folders, parent)
	}
	return folders
}

// Abs returns the system's path for a path in the corpus.
func (c *Corpus) Abs(path string) string {
	return filepath.Join(c.Root, filepath.FromSlash(path))
}

// Rel returns the path in the corpus for an absolute path, if it lies there.
func (c *Corpus) Rel(abs string) (path string, inside bool) {
	path, err := filepath.Rel(c.Root, abs)
	if err != nil || !filepath.IsLocal(path) {
		return "", false
	}
	if path == "." {
		return "", true
	}
	return filepath.ToSlash(path), true
}

// Within reports whether path is folder or lies below it.
func Within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (folder == "" || rest == "" || rest[0] == '/')
}

// Parent returns the folder that holds a path in a corpus.
func Parent(path string) string {
	return path[:max(0, strings.LastIndexByte(path, '/'))]
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
