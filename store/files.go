package store

import (
	"bytes"
	"encoding/binary"
	"iter"

	"litscope/corpus"
)

// File is a file as it was when indexed.
type File struct {
	corpus.File
	ID FileID
	// Reading is the sum of what lit's configuration meant for its text.
	Reading uint64
	Blocks  Blocks // none if offsets in the text are not those in the file
}

// Blocks divides a text into runs of whole lines. Words are indexed by block,
// so a query reads only the blocks that have its words.
type Blocks []byte

// Block is one such run.
type Block struct {
	Start, End int // offsets in the text
	Line       int // the number of its first line
}

// Append adds a block of so many bytes and newlines.
func (b Blocks) Append(size, lines int) Blocks { return appendNumber(appendNumber(b, size), lines) }

// All yields the blocks with their numbers.
func (b Blocks) All() iter.Seq2[int, Block] {
	return func(yield func(int, Block) bool) {
		block := Block{Line: 1}
		for d, i := decoder(b), 0; len(d) > 0; i++ {
			block.Start = block.End
			block.End += d.number()
			if !yield(i, block) {
				return
			}
			block.Line += d.number()
		}
	}
}

// append adds the file's record, given the weight of the layer's files up to and with it.
func (f *File) append(record []byte, weight int64) []byte {
	record = binary.LittleEndian.AppendUint64(appendNumber(appendText(record, f.Path), weight), uint64(f.Stamp))
	return append(appendNumber(appendNumber(record, f.Reading), f.Size), f.Blocks...)
}

// record returns what the layer's table has on a file, starting with its path.
func (l *layer) record(id FileID) decoder { return l.table.record(1 + int(id-l.first)) }

// Entry is a file as the table has it. It is valid during the call that receives it.
type Entry struct {
	ID      FileID
	Path    []byte
	Stamp   corpus.Stamp
	Reading uint64
	rest    decoder
}

func (l *layer) entry(id FileID) Entry {
	d := l.record(id)
	path := d.text()
	d.large() // the weight
	stamp := binary.LittleEndian.Uint64(d.take(8))
	reading := d.large()
	return Entry{id, path, corpus.Stamp(stamp), reading, d}
}

// File copies the entry, without its blocks.
func (e Entry) File() File {
	size, _ := numberAt(e.rest, 0)
	return File{File: corpus.File{Path: string(e.Path), Size: int64(size), Stamp: e.Stamp}, ID: e.ID, Reading: e.Reading}
}

func (e Entry) blocks() Blocks {
	_, start := numberAt(e.rest, 0)
	return Blocks(bytes.Clone(e.rest[start:]))
}

func (l *layer) weightBefore(id FileID) int64 {
	if id == l.first {
		return 0
	}
	d := l.record(id - 1)
	d.text()
	return int64(d.large())
}

// firstFrom returns the id of the layer's first file at or after a path.
func (l *layer) firstFrom(path string) FileID {
	low, high := l.first, l.end()
	for low < high {
		middle := low + (high-low)/2
		if record := l.record(middle); string(record.text()) < path {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// inside returns the range of the layer's files that lie in a folder, at any depth.
func (l *layer) inside(folder string) (start, end FileID) {
	if folder == "" {
		return l.first, l.end()
	}
	return l.firstFrom(folder + "/"), l.firstFrom(folder + string('/'+1))
}

// Weight returns that of the files in a folder, dead ones included.
func (ix *Index) Weight(folder string) (weight int64, err error) {
	err = readingTables(func() {
		for _, l := range ix.layers {
			start, end := l.inside(folder)
			weight += l.weightBefore(end) - l.weightBefore(start)
		}
	})
	return weight, err
}

// Under calls visit with the live files at or below a path, by layer and then by path.
func (ix *Index) Under(path string, visit func(Entry)) error {
	return readingTables(func() {
		for _, l := range ix.layers {
			each := func(start, end FileID) {
				for id := start; id < end; id++ {
					if !ix.isDead(id) {
						visit(l.entry(id))
					}
				}
			}
			each(l.firstFrom(path), l.firstFrom(path+"\x00"))
			each(l.inside(path))
		}
	})
}

// Files calls visit with the file of each id, in turn. The ids must ascend.
func (ix *Index) Files(ids []FileID, visit func(File)) error {
	return readingTables(func() {
		layers := ix.layers
		for _, id := range ids {
			for id >= layers[0].end() {
				layers = layers[1:]
			}
			entry := layers[0].entry(id)
			file := entry.File()
			file.Blocks = entry.blocks()
			visit(file)
		}
	})
}
