package store

import (
	"context"
	"database/sql"
	"fmt"
)

// header describes a layer.
type header struct {
	id, parent uint64   // random; parent is that of the layer below, or the index's basis
	files      int      // how many it lists
	weight     int64    // the cost of indexing them again
	dead       []FileID // files of lower layers that have changed or gone, ascending
}

func (h *header) append(blob []byte) []byte {
	blob = appendNumber(appendNumber(blob, h.id), h.parent)
	blob = appendNumber(appendNumber(blob, h.files), h.weight)
	previous := FileID(0)
	for _, id := range h.dead {
		blob, previous = appendNumber(blob, uint32(id-previous)), id
	}
	return blob
}

func decodeHeader(d decoder) header {
	h := header{id: d.large(), parent: d.large(), files: d.number(), weight: int64(d.large())}
	for id := FileID(0); len(d) > 0; {
		id += FileID(d.number())
		h.dead = append(h.dead, id)
	}
	return h
}

// A layer is a table of files, and a database of the terms in them.
type layer struct {
	header
	first         FileID // the id of its first file
	table         *table
	db            *Database
	heads, bodies *sql.Stmt // nil until needed
}

func openLayer(folder string, level int) (l *layer, err error) {
	l = &layer{}
	if l.table, err = openTable(tablePath(folder, level)); err != nil {
		return nil, err
	}
	if err = readingTables(func() { l.header = decodeHeader(l.table.record(0)) }); err == nil {
		// A small page cache keeps reusing the same memory, which is faster than touching more.
		l.db, err = OpenDatabase(termsPath(folder, l.id), "mode=ro&immutable=1&_pragma=cache_size(8)")
	}
	if err != nil {
		l.table.close()
		return nil, err
	}
	return l, nil
}

func (l *layer) close() {
	for _, statement := range []*sql.Stmt{l.heads, l.bodies} {
		if statement != nil {
			statement.Close()
		}
	}
	l.db.Close()
	l.table.close()
}

func (l *layer) end() FileID { return l.first + FileID(l.files) }

func (l *layer) body(row int) (blob []byte, err error) {
	if l.bodies == nil {
		l.bodies, err = l.db.PrepareContext(context.Background(), `SELECT body FROM pages WHERE id = ?`)
	}
	if err == nil {
		err = l.bodies.QueryRow(row).Scan((*ownedBytes)(&blob))
	}
	if err != nil {
		return nil, damaged(err)
	}
	return unseal(blob, l.placeOf(row))
}

// placeOf is what a row's checksums cover besides its bytes.
func (h *header) placeOf(row int) uint64 { return h.id + uint64(row) }

// takeHeads lends out the prepared statement, which serves one seek at a time. A seek within another prepares its own.
func (l *layer) takeHeads() (*sql.Stmt, error) {
	heads := l.heads
	l.heads = nil
	if heads != nil {
		return heads, nil
	}
	return l.db.PrepareContext(context.Background(), `SELECT id, head FROM pages WHERE last >= ? ORDER BY last`)
}

func (l *layer) returnHeads(heads *sql.Stmt) {
	if l.heads != nil {
		l.heads.Close()
	}
	l.heads = heads
}

// seek calls visit for each entry from the first at or after key, until it returns false.
func (l *layer) seek(key []byte, visit func(*page) bool) error {
	heads, err := l.takeHeads()
	if err != nil {
		return damaged(err)
	}
	defer l.returnHeads(heads)
	rows, err := heads.Query(key)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	var p page
	reached := false
	for rows.Next() {
		var row int
		var head ownedBytes
		previous := p.row
		if err := rows.Scan(&row, &head); err != nil {
			return damaged(err)
		}
		if p.reset(row, head, l.placeOf(row)) != nil || previous == 0 && !p.before(key) || previous != 0 && row != previous+1 {
			return ErrDamaged
		}
		for p.next() {
			if reached = reached || !p.before(key); string(p.key) == lastKey || reached && !visit(&p) {
				return nil
			}
		}
	}
	return damaged(rows.Err())
}

// ownedBytes takes the driver's copy of a blob, where a plain []byte would be copied again.
type ownedBytes []byte

func (b *ownedBytes) Scan(value any) error {
	*b, _ = value.([]byte)
	return nil
}

func damaged(cause error) error { return fmt.Errorf("%w: %v", ErrDamaged, cause) }
