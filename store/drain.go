package store

import (
	"encoding/binary"
	"slices"
)

// drain appends the batch to run as records in the order of their keys, and empties it.
func (b *Batch) drain(run []byte) []byte {
	order := make([]uint64, len(b.terms))
	for i := range order {
		order[i] = uint64(i)
	}
	b.sortFrom(0, order)
	for _, entry := range order {
		t := &b.terms[uint32(entry)]
		run = record{b.keys[t.keyStart:t.keyEnd], int(t.count), int(t.files), int(t.lastFile), t.postings}.append(run)
	}
	clear(b.terms)
	b.terms, b.keys = b.terms[:0], b.keys[:0]
	for _, table := range []*termTable{&b.words, &b.others} {
		clear(table.slots)
		table.used = 0
	}
	return run
}

// sortFrom sorts terms whose keys agree up to depth. An entry has a term's number in its low half,
// and gets the key's next four bytes in the other, as numbers sort far faster than keys do.
func (b *Batch) sortFrom(depth int, order []uint64) {
	exhausted := true
	for i, entry := range order {
		t := &b.terms[uint32(entry)]
		var digit [4]byte
		if key := b.keys[t.keyStart:t.keyEnd]; depth < len(key) {
			copy(digit[:], key[depth:])
			exhausted = false
		}
		order[i] = uint64(binary.BigEndian.Uint32(digit[:]))<<32 | uint64(uint32(entry))
	}
	slices.Sort(order)
	for start, end := 0, 0; start < len(order) && !exhausted; start = end {
		for end < len(order) && order[end]>>32 == order[start]>>32 {
			end++
		}
		if end-start > 1 {
			b.sortFrom(depth+4, order[start:end])
		}
	}
}
