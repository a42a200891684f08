package query

import (
	"cmp"
	"slices"
	"sort"

	"litscope/store"
)

// A finder finds one term: roughly in the index, then exactly in a file.
type finder interface {
	narrow(*lookup) (narrowing, error)
	// find appends the document's hits. The narrowing has only that file's postings.
	find(*document, narrowing, []Hit) []Hit
}

// A narrowing is where, in the indexed files, a term can be.
type narrowing struct {
	everywhere bool            // the index was of no help
	exact      bool            // the postings are the symbols themselves, and not blocks to read
	wholeFiles bool            // the postings only say which files to read
	ifChecks   store.Scope     // if set, any other file can match only by its kept output
	postings   []store.Posting // in order
}

func comparePostings(a, b store.Posting) int {
	return cmp.Compare(uint64(a.File)<<32|uint64(a.At), uint64(b.File)<<32|uint64(b.At))
}

func (n narrowing) in(file store.FileID) narrowing {
	start := sort.Search(len(n.postings), func(i int) bool { return n.postings[i].File >= file })
	end := start
	for end < len(n.postings) && n.postings[end].File == file {
		end++
	}
	n.postings = n.postings[start:end]
	return n
}

func (n narrowing) union(other narrowing) narrowing {
	switch {
	case n.everywhere || other.everywhere:
		return narrowing{everywhere: true}
	case len(n.postings) == 0:
		n.postings = other.postings
	case len(other.postings) > 0:
		n.postings = sortPostings(append(n.postings, other.postings...))
	}
	return n
}

// intersect keeps the postings that other has too.
func (n narrowing) intersect(other narrowing) narrowing {
	if n.everywhere {
		return other
	} else if other.everywhere {
		return n
	}
	rest := other.postings
	n.postings = slices.DeleteFunc(n.postings, func(p store.Posting) bool {
		for len(rest) > 0 && comparePostings(rest[0], p) < 0 {
			rest = rest[1:]
		}
		return len(rest) == 0 || rest[0] != p
	})
	return n
}
