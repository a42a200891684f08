package browse

import (
	"strings"

	"litscope/corpus"
)

// commonFolder returns the deepest folder that holds two others.
func commonFolder(a, b string) string {
	for !corpus.Within(b, a) {
		a = corpus.Parent(a)
	}
	return a
}

// below returns what a path adds to a folder that holds it.
func below(folder, path string) string { return strings.TrimPrefix(path[len(folder):], "/") }

// childOf returns the entry of a folder that is or holds a path.
func childOf(folder, path string) string {
	rest := below(folder, path)
	name, _, _ := strings.Cut(rest, "/")
	return path[:len(path)-len(rest)+len(name)]
}
