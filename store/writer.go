package store

import (
	"context"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"litscope/corpus"
)

// ErrBusy says that another process is writing the index.
var ErrBusy = errors.New("another process is updating the index")

// Lock makes the caller the only writer in a cache folder, until it calls unlock or ends.
func Lock(folder string, wait bool) (unlock func(), err error) {
	lock := flock.New(filepath.Join(folder, "index-"+Format+".lock"), flock.SetPermissions(0o600))
	held := true
	if wait {
		err = lock.Lock()
	} else {
		held, err = lock.TryLock()
	}
	if err == nil && !held {
		err = ErrBusy
	}
	return func() { lock.Close() }, err
}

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
	if w.parent = ix.basis; w.level > 0 {
		w.parent = ix.layers[w.level-1].id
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
	return l.seek([]byte(filePrefix), func(p *page) bool {
		if p.key[0] != filePrefix[0] {
			return false
		}
		file := l.file(p)
		if _, isDead := slices.BinarySearch(dead, file.ID); !isDead {
			w.Files, w.weight = append(w.Files, file), w.weight+Weight(file.File)
		}
		return true
	})
}

// ID is that of the index once the layer is in place.
func (w *Writer) ID() uint64 { return w.id }

// scratch names are fixed, so that the next writer takes over what a killed one left.
func (w *Writer) scratch(name string) string {
	return filepath.Join(w.folder, "index-"+Format+"-"+name+".tmp")
}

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
	os.Remove(w.scratch("runs"))
	os.Remove(w.scratch("layer"))
}

// Commit writes the layer and puts it in place.
func (w *Writer) Commit() error {
	path := w.scratch("layer")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	rows, written := make(chan []row, 4), make(chan error)
	go func() {
		err := insertRows(path, rows)
		for range rows { // after a failure, let the merge run out
		}
		written <- err
	}()
	err := w.paginate(rows)
	close(rows)
	if err = errors.Join(err, <-written); err != nil {
		return err
	}
	if err := os.Rename(path, layerPath(w.folder, w.level)); err != nil {
		return err
	}
	w.removeObsolete()
	return nil
}

// removeObsolete removes the layers that this one took in, and those that other releases have left unused.
func (w *Writer) removeObsolete() {
	for level := w.level + 1; os.Remove(layerPath(w.folder, level)) == nil; level++ {
	}
	entries, _ := os.ReadDir(w.folder)
	for _, entry := range entries {
		name, isIndex := strings.CutPrefix(entry.Name(), "index-")
		if info, err := entry.Info(); err == nil && isIndex && !strings.HasPrefix(name, Format+"-") &&
			filepath.Ext(name) != ".lock" && time.Since(info.ModTime()) > 24*time.Hour {
			os.Remove(filepath.Join(w.folder, entry.Name()))
		}
	}
}

type row struct {
	id               int
	last, head, body []byte
}

// paginate sends the layer's rows, some at a time.
func (w *Writer) paginate(rows chan<- []row) error {
	const pageSize, rowsAtOnce = 3900, 128 // a row then fits one page of SQLite
	ready := []row{{id: headerRow, body: seal(w.header.encode(), headerRow)}}
	var p pageBuilder
	id := headerRow
	endPage := func() {
		if p.entries > 0 {
			id++
			ready = append(ready, row{id, slices.Clone(p.last), seal(p.head, id), seal(p.body, id)})
		}
		if p.start(); len(ready) >= rowsAtOnce || string(p.last) == lastKey {
			rows <- ready
			ready = nil
		}
	}
	p.start()
	for i := range w.Files {
		if p.addFile(&w.Files[i]); p.entries == filesPerPage {
			endPage()
		}
	}
	endPage()
	var runs []*io.SectionReader
	for _, place := range slices.Sorted(maps.Keys(w.runs)) {
		runs = append(runs, w.runs[place])
	}
	var facts []byte
	err := mergeRuns(runs, func(term *record) {
		if len(p.head)+len(p.body)+len(term.postings) > pageSize {
			endPage()
		}
		facts = appendNumber(appendNumber(facts[:0], term.count), term.files)
		p.add(term.key, facts, term.postings)
	})
	p.add([]byte(lastKey), nil, nil)
	endPage()
	return err
}

func insertRows(path string, rows <-chan []row) error {
	ctx := context.Background()
	db, err := OpenDatabase(path, "_pragma=journal_mode(off)&_pragma=synchronous(off)")
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, `BEGIN; `+schema); err != nil {
		return err
	}
	insert, err := db.PrepareContext(ctx, `INSERT INTO pages VALUES (?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	for some := range rows {
		for _, r := range some {
			if _, err := insert.Exec(r.id, r.last, r.head, r.body); err != nil {
				return err
			}
		}
	}
	_, err = db.ExecContext(ctx, `COMMIT`)
	return err
}
