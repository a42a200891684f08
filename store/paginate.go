package store

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
)

// writeTerms merges the runs on one goroutine, while another fills the database.
func (w *Writer) writeTerms(path string) error {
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
	return errors.Join(err, <-written)
}

type row struct {
	id               int
	last, head, body []byte
}

// paginate sends the layer's rows, some at a time.
func (w *Writer) paginate(rows chan<- []row) error {
	const pageSize, rowsAtOnce = 3900, 128 // a row then fits one page of SQLite
	var ready []row
	var p pageBuilder
	id := 0
	endPage := func() {
		if p.entries > 0 {
			id++
			ready = append(ready, row{id, slices.Clone(p.last), seal(p.head, w.placeOf(id)), seal(p.body, w.placeOf(id))})
		}
		if p.start(); len(ready) >= rowsAtOnce || string(p.last) == lastKey {
			rows <- ready
			ready = nil
		}
	}
	p.start()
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
