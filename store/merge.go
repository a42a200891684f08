package store

import (
	"bufio"
	"bytes"
	"container/heap"
	"encoding/binary"
	"io"
	"slices"
)

// A run is the sorted terms of one batch. Runs wait in a temporary file, so that
// memory does not grow with the corpus, and are merged into a layer's pages.

// record is one term of a run.
type record struct {
	key                    []byte
	count, files, lastFile int
	postings               []byte
}

func (r record) append(run []byte) []byte {
	start := len(run)
	run = appendText(append(run, 0, 0, 0, 0), r.key)
	run = append(appendNumber(appendNumber(appendNumber(run, r.count), r.files), r.lastFile), r.postings...)
	binary.LittleEndian.PutUint32(run[start:], uint32(len(run)-start-4))
	return run
}

// extend joins on the same term's record from a later run.
func (r *record) extend(later *record) {
	postings := decoder(later.postings)
	firstFile := postings.number() >> tagBits
	r.postings = append(appendNumber(r.postings, (firstFile-r.lastFile)<<tagBits|newFile), postings...)
	r.count, r.files, r.lastFile = r.count+later.count, r.files+later.files, later.lastFile
}

type runReader struct {
	record
	order  int // runs of earlier files come first
	source *bufio.Reader
	buffer []byte
}

func (r *runReader) next() error {
	length, err := r.source.Peek(4)
	if err != nil {
		return err
	}
	size := 4 + int(binary.LittleEndian.Uint32(length))
	r.buffer = slices.Grow(r.buffer[:0], size)[:size]
	if _, err := io.ReadFull(r.source, r.buffer); err != nil {
		return err
	}
	d := decoder(r.buffer[4:])
	r.key, r.count, r.files, r.lastFile = d.text(), d.number(), d.number(), d.number()
	r.postings = d
	return nil
}

type runHeap []*runReader

func (h runHeap) Len() int      { return len(h) }
func (h runHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(r any)   { *h = append(*h, r.(*runReader)) }
func (h *runHeap) Pop() any     { *h = (*h)[:len(*h)-1]; return nil }
func (h runHeap) Less(i, j int) bool {
	order := bytes.Compare(h[i].key, h[j].key)
	return order < 0 || order == 0 && h[i].order < h[j].order
}

// mergeRuns calls emit once for each term of the runs, in order.
func mergeRuns(runs []*io.SectionReader, emit func(*record)) error {
	var open runHeap
	for order, run := range runs {
		reader := &runReader{order: order, source: bufio.NewReaderSize(run, 64<<10)}
		if err := reader.next(); err == nil {
			heap.Push(&open, reader)
		} else if err != io.EOF {
			return err
		}
	}
	for merged := new(record); len(open) > 0; emit(merged) {
		*merged = record{key: append(merged.key[:0], open[0].key...), postings: merged.postings[:0]}
		for len(open) > 0 && bytes.Equal(open[0].key, merged.key) {
			merged.extend(&open[0].record)
			if err := open[0].next(); err == nil {
				heap.Fix(&open, 0)
			} else if err == io.EOF {
				heap.Pop(&open)
			} else {
				return err
			}
		}
	}
	return nil
}
