package corpus

import (
	"path"
	"strings"
)

// IsAboutTests reports whether a file's name says that any RUN lines in it are only quoted:
// it is a manual, a patch, an editor's copy, a script's expected output or lit's configuration.
func IsAboutTests(file string) bool {
	name := path.Base(file)
	switch path.Ext(name) {
	case ".md", ".rst", ".html", ".cfg", ".expected", ".orig", ".rej", ".bak", ".patch", ".diff":
		return true
	}
	return strings.HasPrefix(name, "README") || strings.HasPrefix(name, "lit.") || strings.HasSuffix(name, "~")
}
