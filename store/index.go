package store

import (
	"os"
	"slices"
)

// FileID numbers a file in one Index. Within a layer, ids follow the order of paths.
type FileID uint32

// Index is the stack of layers as it stood when opened. A layer lists the files
// that changed since those below it, so the stack up to any height describes the
// corpus as it once was. An Index serves one goroutine at a time.
type Index struct {
	folder string
	basis  uint64
	layers []*layer
	marked map[string]Scope // what Marked has found
}

// Open opens the index in a cache folder, as far as it is there and sound, and
// was built on the same basis: the settings that give its terms their meaning.
// It may be empty, as the zero Index is.
func Open(folder string, basis uint64) *Index {
	ix := &Index{folder: folder, basis: basis}
	for parent := basis; ; parent = ix.ID() {
		l, err := openLayer(folder, len(ix.layers))
		if err != nil {
			break
		}
		if l.parent != parent {
			l.close()
			break
		}
		l.first = ix.end()
		ix.layers = append(ix.layers, l)
	}
	return ix
}

// Close releases the index's files.
func (ix *Index) Close() {
	for _, l := range ix.layers {
		l.close()
	}
	ix.layers, ix.marked = nil, nil
}

// Discard closes a damaged index and removes it.
func (ix *Index) Discard() {
	layers := ix.layers
	ix.Close()
	for level, l := range layers {
		os.Remove(tablePath(ix.folder, level))
		os.Remove(termsPath(ix.folder, l.id))
	}
}

// ID tells this state of the index from every other. It is 0 for an empty index.
func (ix *Index) ID() uint64 { return ix.top().id }

// Stands reports whether the index was built on a basis.
func (ix *Index) Stands(basis uint64) bool { return ix.basis == basis }

// Len is the number of files in the index.
func (ix *Index) Len() int { return int(ix.end()) - len(ix.top().dead) }

func (ix *Index) top() *layer {
	if len(ix.layers) == 0 {
		return &layer{}
	}
	return ix.layers[len(ix.layers)-1]
}

func (ix *Index) end() FileID { return ix.top().end() }

func (ix *Index) isDead(id FileID) bool {
	_, found := slices.BinarySearch(ix.top().dead, id)
	return found
}

// Scope returns the live files in a folder, at any depth.
func (ix *Index) Scope(folder string) (Scope, error) {
	scope := make(Scope, ix.end()/64+1)
	err := readingTables(func() {
		for _, l := range ix.layers {
			scope.addRange(l.inside(folder))
		}
	})
	for _, id := range ix.top().dead {
		scope.Remove(id)
	}
	return scope, err
}
