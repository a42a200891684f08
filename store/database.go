package store

import (
	"context"
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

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
