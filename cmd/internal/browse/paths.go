package browse

import (
	"slices"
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

// A Layout divides some files of a folder at the first level where they part ways.
type Layout struct {
	Below      string // what that level adds to the folder
	HasFolders bool   // else each part is one file
	top        string
}

func layoutOf(folder string, paths []string) (l Layout) {
	if len(paths) == 0 {
		return Layout{top: folder}
	}
	l.top = corpus.Parent(paths[0])
	for _, path := range paths {
		l.top = commonFolder(l.top, corpus.Parent(path))
	}
	l.Below = below(folder, l.top)
	l.HasFolders = slices.ContainsFunc(paths, func(path string) bool { return l.partOf(path) != path })
	return l
}

func (l Layout) partOf(path string) string { return childOf(l.top, path) }
