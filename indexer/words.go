package indexer

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"

	"litscope/store"
)

// blockSize trades the size of the index against the bytes that a query reads.
const blockSize = 1024

// Words yields the start and end of each run of ASCII letters, digits and
// underscores. Wherever a name stands as a whole word, its own runs are among these.
func Words(text []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		// Classing 64 bytes at a time spares a mispredicted branch at each end of each word.
		start, inWord := 0, uint64(0)
		for base := 0; base <= len(text); base += 64 {
			word := wordBits(text[base:])
			for edges := word ^ (word<<1 | inWord); edges != 0; {
				if inWord == 0 {
					start, edges, inWord = base+bits.TrailingZeros64(edges), edges&(edges-1), 1
					if edges == 0 {
						break
					}
				}
				if !yield(start, base+bits.TrailingZeros64(edges)) {
					return
				}
				edges, inWord = edges&(edges-1), 0
			}
		}
	}
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// wordBits has a bit for each of text's first 64 bytes, set where it belongs in a word.
func wordBits(text []byte) (word uint64) {
	var padded [64]byte
	chunk := &padded
	if len(text) >= 64 {
		chunk = (*[64]byte)(text)
	} else {
		copy(padded[:], text)
	}
	between := func(x uint64, low, high uint64) uint64 {
		return (x + (0x80-low)*eachByte) &^ (x + (0x7F-high)*eachByte)
	}
	for i := 0; i <= 56; i += 8 {
		x := binary.LittleEndian.Uint64(chunk[i:])
		low := x &^ highBits
		flags := (between(low|0x20*eachByte, 'a', 'z') | between(low, '0', '9') | between(low, '_', '_')) &^ x & highBits
		word |= flags * 0x0002040810204081 >> 56 << i // gathers the eight high bits
	}
	return word
}

// IsASCII reports whether text has no byte over 127.
func IsASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&highBits == 0
}

// addWords posts the words of a text by block, and returns the blocks.
func addWords(batch *store.Batch, text []byte) store.Blocks {
	blocks := make(store.Blocks, 0, 3*(len(text)/blockSize+1))
	for number := 0; len(text) > 0; number++ {
		size := min(blockSize, len(text))
		if rest := bytes.IndexByte(text[size:], '\n'); rest >= 0 {
			size += rest + 1
		} else {
			size = len(text)
		}
		block := text[:size]
		batch.StartBlock(number)
		for start, end := range Words(block) {
			batch.AddWord(text, start, end)
		}
		if !IsASCII(block) {
			batch.Add(store.Mark, []byte(MarkNonASCII), uint32(number), 0)
		}
		blocks, text = blocks.Append(size, bytes.Count(block, []byte{'\n'})), text[size:]
	}
	return blocks
}
