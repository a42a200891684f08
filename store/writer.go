package store

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"litscope/corpus"
)

// Weight is the cost of reading or indexing files, in bytes. Opening one costs about as much as a few kilobytes.
func Weight(files ...corpus.File) (weight int64) {
	for _, file := range files {
		weight += min(file.Size, corpus.MaxFileSize) + 4<<10
	}
	return weight
}

// A Writer makes one new layer. Its caller holds the folder's Lock.
type Writer struct {
	// Files are those to index, in order. Set each one's Stamp, Size and Blocks as it is read.
	Files []File

	header
	folder string
	level  int
	keep   []string // the terms of the layers that stay
	spill  *os.File
	mutex  sync.Mutex
	runs   map[int]*io.SectionReader // by the place of their first file
	size   int64
}

// NewWriter starts a layer in which the stale files are dead and the fresh ones
// live. Up to a total weight of limit, it takes in the top layers that are not
// much heavier than itself. That keeps the stack short and updates in proportion.
func (ix *Index) NewWriter(stale []FileID, fresh []corpus.File, limit int64) (*Writer, error) {
	const ratio, trifle, deadWeight = 4, 1 << 20, 16 << 10
	w := &Writer{folder: ix.folder, level: len(ix.layers), runs: map[int]*io.SectionReader{}}
	w.id, w.weight = rand.Uint64()|1, Weight(fresh...)
	w.dead = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ix.top().dead, stale))))
	w.Files = make([]File, len(fresh))
	for i, file := range fresh {
		w.Files[i].File = file
	}
	for ; w.level > 0; w.level-- {
		below := ix.layers[w.level-1]
		if below.weight > ratio*(w.weight+deadWeight*int64(len(w.dead)))+trifle || below.weight > limit-w.weight {
			break
		}
		if err := w.takeIn(below); err != nil {
			return nil, err
		}
	}
	w.parent = ix.basis
	for _, below := range ix.layers[:w.level] {
		w.parent, w.keep = below.id, append(w.keep, termsPath(w.folder, below.id))
	}
	slices.SortFunc(w.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	w.files = len(w.Files)
	var err error
	w.spill, err = os.OpenFile(w.scratch("runs"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	return w, err
}

func (w *Writer) takeIn(l *layer) error {
	kept, _ := slices.BinarySearch(w.dead, l.first)
	dead := w.dead[kept:]
	w.dead = w.dead[:kept]
	return readingTables(func() {
		for id := l.first; id < l.end(); id++ {
			if _, isDead := slices.BinarySearch(dead, id); !isDead {
				file := l.entry(id).File()
				w.Files, w.weight = append(w.Files, file), w.weight+Weight(file.File)
			}
		}
	})
}

// ID is that of the index once the layer is in place.
func (w *Writer) ID() uint64 { return w.id }

// scratch names are fixed, so that the next writer takes over what a killed one left.
func (w *Writer) scratch(name string) string { return indexPath(w.folder, name+".tmp") }

// Drain moves a batch's postings to the writer. The batch began at the given place in Files.
// Several goroutines may call it at once.
func (w *Writer) Drain(batch *Batch, place int) error {
	batch.run = batch.drain(batch.run[:0])
	w.mutex.Lock()
	start := w.size
	w.size += int64(len(batch.run))
	w.runs[place] = io.NewSectionReader(w.spill, start, int64(len(batch.run)))
	w.mutex.Unlock()
	_, err := w.spill.WriteAt(batch.run, start)
	return err
}

// Close removes the writer's temporary files.
func (w *Writer) Close() {
	w.spill.Close()
	for _, name := range []string{"runs", "terms", "files"} {
		os.Remove(w.scratch(name))
	}
}

// Commit writes the layer and puts it in place.
func (w *Writer) Commit() error {
	terms := termsPath(w.folder, w.id)
	if err := w.writeTerms(w.scratch("terms")); err != nil {
		return err
	}
	var weight int64
	table := encodeTable(1+len(w.Files), func(data []byte, number int) []byte {
		if number == 0 {
			return w.header.append(data)
		}
		weight += Weight(w.Files[number-1].File)
		return w.Files[number-1].append(data, weight)
	})
	if err := os.WriteFile(w.scratch("files"), table, 0o600); err != nil {
		return err
	}
	if err := os.Rename(w.scratch("terms"), terms); err != nil {
		return err
	}
	if err := os.Rename(w.scratch("files"), tablePath(w.folder, w.level)); err != nil {
		os.Remove(terms)
		return err
	}
	w.removeObsolete(append(w.keep, terms))
	return nil
}

// removeObsolete removes the layers that this one took in, and those that other releases have left unused.
func (w *Writer) removeObsolete(keep []string) {
	for level := w.level + 1; os.Remove(tablePath(w.folder, level)) == nil; level++ {
	}
	entries, _ := os.ReadDir(w.folder)
	for _, entry := range entries {
		path := filepath.Join(w.folder, entry.Name())
		if strings.HasPrefix(path, indexPath(w.folder, "")) {
			if filepath.Ext(path) == ".db" && !slices.Contains(keep, path) {
				os.Remove(path)
			}
		} else if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), "index-") &&
			filepath.Ext(path) != ".lock" && time.Since(info.ModTime()) > 24*time.Hour {
			os.Remove(path)
		}
	}
}
