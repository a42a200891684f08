package results

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"litscope/corpus"
	"litscope/store"
)

// Open opens the results of a corpus to read them. It creates nothing.
func Open(c *corpus.Corpus) (*DB, error) { return open(c, fileName) }

// untouchedName is a file of the same layout, for runs with the passes taken out.
const untouchedName = fileName + "-untouched.db"

// CreateUntouched is Create for the runs with the passes taken out, which are no verdicts on the tests.
func CreateUntouched(c *corpus.Corpus) (*DB, error) { return create(c, untouchedName) }

func open(c *corpus.Corpus, name string) (*DB, error) {
	folder, err := corpus.CacheHome()
	d := &DB{path: filepath.Join(folder, name), corpus: c}
	if info, missing := os.Stat(d.path); err != nil || missing != nil || info.Size() == 0 { // a full disk leaves it empty
		return d, nil
	}
	if err := d.connect(); err != nil && !isDamage(err) {
		return nil, d.explain(err)
	}
	return d, nil
}

// Create opens the results of a corpus to add to them. It replaces a damaged file.
func Create(c *corpus.Corpus) (*DB, error) { return create(c, fileName) }

func create(c *corpus.Corpus, name string) (*DB, error) {
	folder, err := corpus.CacheHome()
	path := filepath.Join(folder, name)
	if err == nil {
		err = createPrivate(path)
	}
	if err != nil {
		return nil, err
	}
	d := &DB{Budget: DefaultBudget, path: path, corpus: c}
	if err = d.connect(); isDamage(err) && os.Truncate(path, 0) == nil {
		err = d.connect()
	}
	return d, d.explain(err)
}

// createPrivate makes an empty file, if there is none, that other users can't read.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil { // closing it would drop the locks of this process's other connections
		return nil
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// The journal makes a commit safe from a kill. Syncing, against power cuts, would cost more than a quick test.
func (d *DB) connect() (err error) {
	d.db, err = store.OpenDatabase(d.path, "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(off)")
	if err != nil {
		return err
	}
	if _, err = d.db.ExecContext(context.Background(), schema); err != nil {
		d.Close()
	}
	return err
}

func isDamage(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code()&0xFF == sqlite3.SQLITE_CORRUPT || failure.Code()&0xFF == sqlite3.SQLITE_NOTADB)
}

func (d *DB) explain(err error) error {
	if isDamage(err) {
		return fmt.Errorf("%s: %w; remove that file and run the tests again", d.path, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", d.path, err)
	}
	return nil
}

// Close releases the database.
func (d *DB) Close() {
	if d.db != nil {
		d.db.Close()
		d.db = nil
	}
}

// A transaction does nothing after its first error.
type transaction struct {
	*sql.Tx
	err error
}

func (d *DB) change(do func(*transaction)) error {
	begun, err := d.db.BeginTx(context.Background(), nil)
	if err != nil {
		return d.explain(err)
	}
	tx := transaction{Tx: begun}
	if do(&tx); tx.err != nil {
		_ = tx.Rollback() // the first error is the one to tell
		return d.explain(tx.err)
	}
	return d.explain(tx.Commit())
}

// exec reports whether it changed a row.
func (tx *transaction) exec(statement string, args ...any) bool {
	var result sql.Result
	var rows int64
	if tx.err == nil {
		result, tx.err = tx.Exec(statement, args...)
	}
	if tx.err == nil {
		rows, tx.err = result.RowsAffected()
	}
	return rows > 0
}

func (tx *transaction) scan(query string, value any) {
	if tx.err == nil {
		tx.err = tx.QueryRow(query).Scan(value)
	}
}

func column[T any](tx *transaction, query string) (values []T) {
	if tx.err != nil {
		return nil
	}
	var rows *sql.Rows
	rows, tx.err = tx.Query(query)
	if tx.err != nil {
		return nil
	}
	defer rows.Close()
	for tx.err == nil && rows.Next() {
		var value T
		tx.err = rows.Scan(&value)
		values = append(values, value)
	}
	tx.err = errors.Join(tx.err, rows.Err())
	return values
}

func (tx *transaction) size() int64 {
	var pages, free, pageSize int64
	tx.scan("PRAGMA page_count", &pages)
	tx.scan("PRAGMA freelist_count", &free)
	tx.scan("PRAGMA page_size", &pageSize)
	return (pages - free) * pageSize
}
