package query

import (
	"slices"

	"litscope/store"
)

// sortPostings sorts postings and drops repeats. They come as a sorted run for each term
// and layer, most often two or three, so it merges runs, which a general sort cannot.
func sortPostings(postings []store.Posting) []store.Posting {
	var spare []store.Posting
	for runLength(postings) < len(postings) {
		spare = slices.Grow(spare[:0], len(postings))
		for rest := postings; len(rest) > 0; {
			a := rest[:runLength(rest)]
			rest = rest[len(a):]
			b := rest[:runLength(rest)]
			rest, spare = rest[len(b):], appendMerged(spare, a, b)
		}
		postings, spare = spare, postings
	}
	return slices.Compact(postings)
}

func runLength(postings []store.Posting) int {
	length := min(1, len(postings))
	for length < len(postings) && comparePostings(postings[length-1], postings[length]) <= 0 {
		length++
	}
	return length
}

func appendMerged(out, a, b []store.Posting) []store.Posting {
	for len(a) > 0 && len(b) > 0 {
		if comparePostings(a[0], b[0]) <= 0 {
			out, a = append(out, a[0]), a[1:]
		} else {
			out, b = append(out, b[0]), b[1:]
		}
	}
	return append(append(out, a...), b...)
}
