package ere

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Text is a text that many patterns search. Once they have read it many times
// over, as a long group of -DAG does, it indexes itself. It is not safe for concurrent use.
type Text struct {
	Bytes []byte

	scanned int
	// The places of each run of four bytes, by its hash: places[starts[h]:starts[h+1]], ascending.
	starts, places []int32
	shift          int
}

const (
	gram = 4
	// An index costs about as much as this many scans.
	scansPerIndex = 64
)

// index returns the first offset in [from, to) at which literal lies whole, or -1.
func (t *Text) index(from, to int, literal []byte) int {
	if t.scanned/scansPerIndex > len(t.Bytes) && len(literal) >= gram && to-from > 1024 && len(t.Bytes) < math.MaxInt32 {
		return t.lookUp(from, to, literal)
	}
	i := bytes.Index(t.Bytes[from:to], literal)
	if i < 0 {
		t.scanned += to - from
		return -1
	}
	t.scanned += i
	return from + i
}

func (t *Text) hash(text []byte) uint32 {
	return binary.LittleEndian.Uint32(text) * 2654435761 >> t.shift
}

func (t *Text) build() {
	width := min(bits.Len(uint(len(t.Bytes))), 20)
	t.shift, t.starts, t.places = 32-width, make([]int32, 1<<width+1), make([]int32, len(t.Bytes)-gram+1)
	for at := range t.places {
		t.starts[t.hash(t.Bytes[at:])]++
	}
	for h := 1; h < len(t.starts); h++ {
		t.starts[h] += t.starts[h-1]
	}
	for at := len(t.places) - 1; at >= 0; at-- {
		start := &t.starts[t.hash(t.Bytes[at:])]
		*start--
		t.places[*start] = int32(at)
	}
}

// lookUp tries the places of the literal's rarest four bytes.
func (t *Text) lookUp(from, to int, literal []byte) int {
	if t.places == nil {
		t.build()
	}
	places, offset := t.places, 0
	for i := range len(literal) - gram + 1 {
		if h := t.hash(literal[i:]); int(t.starts[h+1]-t.starts[h]) < len(places) {
			places, offset = t.places[t.starts[h]:t.starts[h+1]], i
		}
	}
	first, _ := slices.BinarySearch(places, int32(min(from+offset, to)))
	for _, place := range places[first:] {
		if at := int(place) - offset; at < from || at+len(literal) > to {
			break
		} else if bytes.HasPrefix(t.Bytes[at:], literal) {
			return at
		}
	}
	return -1
}
