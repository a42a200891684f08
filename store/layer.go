package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// header describes a layer.
type header struct {
	id, parent uint64   // random; parent is that of the layer below, or the index's basis
	files      int      // how many it lists
	weight     int64    // the cost of indexing them again
	dead       []FileID // files of lower layers that have changed or gone, ascending
}

func (h *header) encode() []byte {
	blob := appendNumber(appendNumber(nil, h.id), h.parent)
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

// Database is one connection to a SQLite file. A pool would open the path
// again, and by then it could name another file.
type Database struct {
	*sql.Conn
	pool *sql.DB
}

// OpenDatabase connects to the file at an absolute path, with the parameters of a SQLite URI.
func OpenDatabase(path, parameters string) (*Database, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: parameters}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(context.Background())
	if err != nil {
		pool.Close()
		return nil, err
	}
	return &Database{conn, pool}, nil
}

// Close ends the connection.
func (d *Database) Close() error {
	d.Conn.Close()
	return d.pool.Close()
}

// layer is one open file of the index.
type layer struct {
	header
	first  FileID // the id of its first file
	db     *Database
	bodies *sql.Stmt
}

func openLayer(path string) (*layer, error) {
	// A small page cache keeps reusing the same memory, which is faster than touching more.
	db, err := OpenDatabase(path, "mode=ro&immutable=1&_pragma=cache_size(8)")
	if err != nil {
		return nil, err
	}
	l := &layer{db: db}
	l.bodies, err = db.PrepareContext(context.Background(), `SELECT body FROM pages WHERE id = ?`)
	var blob []byte
	if err == nil {
		blob, err = l.body(headerRow)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	l.header = decodeHeader(blob)
	return l, nil
}

func (l *layer) close() {
	if l.bodies != nil {
		l.bodies.Close()
	}
	l.db.Close()
}

func (l *layer) body(row int) ([]byte, error) {
	var blob ownedBytes
	if err := l.bodies.QueryRow(row).Scan(&blob); err != nil {
		return nil, damaged(err)
	}
	return unseal(blob, row)
}

// seek calls visit for each entry from the first at or after key, until it returns false.
func (l *layer) seek(key []byte, visit func(*page) bool) error {
	rows, err := l.db.QueryContext(context.Background(), `SELECT id, head FROM pages WHERE last >= ? ORDER BY last`, key)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	var p page
	for rows.Next() {
		var row int
		var head ownedBytes
		previous := p.row
		if err := rows.Scan(&row, &head); err != nil {
			return damaged(err)
		}
		if p.reset(row, head) != nil || previous == 0 && !p.before(key) || previous != 0 && row != previous+1 {
			return ErrDamaged
		}
		for p.next() {
			if string(p.key) == lastKey || !p.before(key) && !visit(&p) {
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
