package ere

import (
	"bytes"
	"index/suffixarray"
	"slices"
)

// Text is a text that many patterns search. Once they have read it many times
// over, as a long group of -DAG does, it indexes itself. It is not safe for concurrent use.
type Text struct {
	Bytes []byte

	steps         int // taken by all searches; about one for each byte that a regex looks at
	exact, folded haystack
}

// A haystack is the text as literals see it: as it is, or in lower case.
type haystack struct {
	text     []byte
	suffixes *suffixarray.Index
	places   map[string][]int // of each literal that was looked up, ascending
}

const (
	// The searches of one text may take this many steps in all, and stepsPerByte more for each byte.
	baseSteps    = 1_000_000_000
	stepsPerByte = 64

	indexSteps   = 32   // what an index costs for each byte
	bytesPerStep = 4    // in a scan for a literal
	nearby       = 1024 // bytes that are quicker to scan than to look up
)

// ErrTooManySteps ends the searches of a text that has been read too many times over.
const ErrTooManySteps Error = "the searches up to this one took over a billion steps; " +
	"give the patterns more plain text, or part them with -LABEL"

func (t *Text) exhausted() bool { return t.steps > baseSteps+stepsPerByte*len(t.Bytes) }

// wantsIndex is true once the searches have cost as much as an index would.
func (t *Text) wantsIndex(length int) bool {
	return length > nearby && t.steps > indexSteps*len(t.Bytes)
}

func (t *Text) haystack(fold bool) *haystack {
	if !fold {
		t.exact.text = t.Bytes
		return &t.exact
	}
	if t.folded.text == nil {
		t.folded.text = lowered(t.Bytes)
	}
	return &t.folded
}

// index returns the first offset in [from, to) at which literal lies whole, or -1. With fold, literal is in lower case.
func (t *Text) index(from, to int, literal []byte, fold bool) int {
	h, end := t.haystack(fold), to
	if t.wantsIndex(to - from) {
		end = from + nearby
	}
	if i := bytes.Index(h.text[from:end], literal); i >= 0 {
		t.steps += i / bytesPerStep
		return from + i
	}
	if t.steps += (end - from) / bytesPerStep; end == to {
		return -1
	}
	places := t.places(literal, fold)
	if i, _ := slices.BinarySearch(places, from); i < len(places) && places[i]+len(literal) <= to {
		return places[i]
	}
	return -1
}

func (t *Text) places(literal []byte, fold bool) []int {
	h := t.haystack(fold)
	if h.suffixes == nil {
		h.suffixes, h.places = suffixarray.New(h.text), map[string][]int{}
	}
	places, known := h.places[string(literal)]
	if !known {
		places = h.suffixes.Lookup(literal, -1)
		slices.Sort(places)
		h.places[string(literal)] = places
		t.steps += indexSteps * len(places) // which bounds their memory too
	}
	return places
}
