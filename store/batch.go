package store

import (
	"bytes"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// A posting starts with a step, whose low bits are a tag. Most symbols have one of the
// last two details of their file, and most words are in the block before too; neither then needs a byte.
const (
	sameDetail    = iota // it steps the position
	newFile              // it steps to another file, and the position and any detail follow
	earlierDetail        // it steps the position, and has the detail before the last
	newDetail            // it steps the position, and the detail follows

	blockRun = earlierDetail // for a word: it counts postings, each in the block after the last
	tagBits  = 2
)

// A Batch gathers the postings of a stretch of files in memory. It belongs to one goroutine.
type Batch struct {
	words, others termTable
	terms         []batchTerm
	keys          []byte
	spare         []byte // small first buffers are cut from this
	run           []byte // kept between drains
	file          uint32
	block         uint32
	visit         uint32 // counts blocks across files
}

type batchTerm struct {
	postings           []byte
	keyStart, keyEnd   uint32
	count, files       uint32
	lastFile, lastAt   uint32
	detail, earlier    uint32 // the last two that differ
	run                uint32 // the length of the blockRun that ends postings, or 0
	nameStart, nameEnd uint32 // in Batch.keys
}

// termTable is a hash table with open addressing. It is the indexer's inner
// loop, and a slot holds all that is needed to pass over a repeated word.
type termTable struct {
	slots []slot
	used  int
}

type slot struct {
	tag   uint64 // a short name's own bytes, or hashed with a longer one's hash
	term  uint32
	visit uint32 // the block that last posted it
}

const hashed = 1 << 63

// NewBatch returns an empty batch.
func NewBatch() *Batch {
	return &Batch{words: termTable{slots: make([]slot, 1<<10)}, others: termTable{slots: make([]slot, 1<<10)}}
}

// StartFile turns to the next file, which has the given place in the layer.
func (b *Batch) StartFile(place int) { b.file = uint32(place) }

// StartBlock turns to a block of the current file.
func (b *Batch) StartBlock(number int) { b.block, b.visit = uint32(number), b.visit+1 }

// AddWord posts text[start:end], a word of the current block.
func (b *Batch) AddWord(text []byte, start, end int) {
	var s *slot
	if length := end - start; length <= 8 && start+8 <= len(text) {
		tag := binary.LittleEndian.Uint64(text[start:]) & (^uint64(0) >> ((64 - 8*uint(length)) & 63))
		if s = b.words.home(tag); s.tag != tag {
			s = b.find(&b.words, tag, Word, text[start:end])
		}
	} else {
		s = b.findName(&b.words, Word, text[start:min(end, start+MaxWord)])
	}
	if s.visit != b.visit {
		s.visit = b.visit
		b.postWord(&b.terms[s.term])
	}
}

func (b *Batch) postWord(term *batchTerm) {
	const longestRun = 0x7F >> tagBits // what one byte holds
	switch {
	case term.count == 0 || term.lastFile != b.file || term.lastAt+1 != b.block:
		term.run = 0
		b.post(term, b.block, sameDetail)
	case term.run == 0 || term.run == longestRun:
		term.run = 1
		b.post(term, b.block, blockRun)
	default:
		term.postings[len(term.postings)-1] += 1 << tagBits
		term.run, term.lastAt, term.count = term.run+1, b.block, term.count+1
	}
}

// findName gives a name that fits its own bytes as its tag, and then no text needs comparing.
func (b *Batch) findName(table *termTable, kind Kind, name []byte) *slot {
	var tag uint64
	switch {
	case kind == Word && len(name) <= 8:
	case kind != Word && len(name) < 8:
		tag = uint64(kind) << 56
	default:
		return b.find(table, (xxhash.Sum64(name)+uint64(kind))|hashed, kind, name)
	}
	for i, c := range name {
		tag |= uint64(c) << (8 * uint(i) & 63)
	}
	return b.find(table, tag, kind, name)
}

// Add posts a term of any other kind in the current file. A name holds no NUL.
func (b *Batch) Add(kind Kind, name []byte, at, detail uint32) {
	term := &b.terms[b.findName(&b.others, kind, name).term]
	if kind < FirstSymbolKind {
		b.post(term, at, sameDetail)
		return
	}
	tag := uint32(newDetail)
	switch detail {
	case term.detail:
		tag = sameDetail
	case term.earlier:
		tag = earlierDetail
	}
	switch b.post(term, at, tag) {
	case newFile:
		term.postings, term.detail, term.earlier = appendNumber(term.postings, detail), detail, detail
	case newDetail:
		term.postings, term.detail, term.earlier = appendNumber(term.postings, detail), detail, term.detail
	case earlierDetail:
		term.detail, term.earlier = detail, term.detail
	}
}

// post writes a step with a tag, or with newFile if need be. It returns the tag that it wrote.
func (b *Batch) post(term *batchTerm, at, tag uint32) uint32 {
	const longestPosting, longList = 3 * binary.MaxVarintLen32, 256
	if size := len(term.postings); cap(term.postings)-size < longestPosting && size >= longList {
		term.postings = append(make([]byte, 0, 2*size), term.postings...) // append's small steps would copy a list five times over
	}
	if term.count > 0 && term.lastFile == b.file && at >= term.lastAt {
		term.postings = appendNumber(term.postings, uint64(at-term.lastAt)<<tagBits|uint64(tag))
	} else {
		if term.count == 0 || term.lastFile != b.file {
			term.files++
		}
		tag = newFile
		term.postings = appendNumber(appendNumber(term.postings, (b.file-term.lastFile)<<tagBits|newFile), at)
	}
	term.lastFile, term.lastAt = b.file, at
	term.count++
	return tag
}

func (t *termTable) home(tag uint64) *slot { return &t.slots[t.place(tag)] }

func (t *termTable) place(tag uint64) int {
	return int((tag^tag>>29)*0x9E3779B97F4A7C15>>32) & (len(t.slots) - 1)
}

// find returns the slot of a term, which it adds if need be.
func (b *Batch) find(table *termTable, tag uint64, kind Kind, name []byte) *slot {
	for i := table.place(tag); ; i = (i + 1) & (len(table.slots) - 1) {
		s := &table.slots[i]
		switch {
		case s.tag == tag && (tag&hashed == 0 || b.names(s.term, kind, name)):
			return s
		case s.tag != 0:
		case table.used*2 > len(table.slots):
			table.grow()
			return b.find(table, tag, kind, name)
		default:
			table.used++
			*s = slot{tag: tag, term: b.newTerm(kind, name)}
			return s
		}
	}
}

func (b *Batch) names(term uint32, kind Kind, name []byte) bool {
	t := &b.terms[term]
	return Kind(b.keys[t.keyStart]) == kind && bytes.Equal(b.keys[t.nameStart:t.nameEnd], name)
}

func (b *Batch) newTerm(kind Kind, name []byte) uint32 {
	const firstBuffer = 16
	if len(b.spare) < firstBuffer {
		b.spare = make([]byte, 4096*firstBuffer)
	}
	term := batchTerm{postings: b.spare[:0:firstBuffer], keyStart: uint32(len(b.keys))}
	b.spare = b.spare[firstBuffer:]
	b.keys = appendKey(b.keys, kind, name)
	term.keyEnd = uint32(len(b.keys))
	term.nameStart = term.keyStart + 1
	if b.keys[term.keyEnd-1] != 0 {
		term.nameStart = term.keyEnd - uint32(len(name))
	}
	term.nameEnd = term.nameStart + uint32(len(name))
	b.terms = append(b.terms, term)
	return uint32(len(b.terms) - 1)
}

func (t *termTable) grow() {
	old := t.slots
	t.slots = make([]slot, 2*len(old))
	for _, s := range old {
		if s.tag != 0 {
			i := t.place(s.tag)
			for t.slots[i].tag != 0 {
				i = (i + 1) & (len(t.slots) - 1)
			}
			t.slots[i] = s
		}
	}
}
