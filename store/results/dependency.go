package results

import (
	"slices"

	"litscope/corpus"
)

// A Dependency is a tool, a file or a folder, as it was before a test used it.
type Dependency struct {
	Path   string // absolute, or a tool's name
	Tool   bool
	Search string // the PATH in which the tool was sought
	State  State
}

// State is what a dependency held. It is zero for one that was not there.
type State struct {
	Stamp   corpus.Stamp
	Content uint64 // of a small file, so that touching it outdates nothing
}

// Read reports whether the run depends on a file.
func (r *Result) Read(abs string) bool {
	return slices.ContainsFunc(r.Dependencies, func(d Dependency) bool { return d.Path == abs })
}
