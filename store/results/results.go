// Package results keeps the last run of each test: its verdict, and the tool
// output that each of its FileCheck calls read. All corpora share one database,
// by absolute path, because a tree that nothing marks as a root is seen from
// another root by each command that names another folder in it.
package results

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"litscope/corpus"
	"litscope/store"
)

// fileName changes with the layout, so releases that differ in it share a cache in peace.
const fileName = "results-v3.db"

// What questions about many tests need is in one narrow table. An output's rowid tells its age.
const schema = `
CREATE TABLE IF NOT EXISTS verdicts (
	path TEXT PRIMARY KEY, status TEXT, duration INTEGER, config INTEGER, settings INTEGER, dependencies BLOB, groups BLOB) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS groups (id INTEGER PRIMARY KEY, dependencies BLOB);
CREATE TABLE IF NOT EXISTS details (path TEXT PRIMARY KEY, json BLOB);
CREATE TABLE IF NOT EXISTS outputs (path TEXT UNIQUE, packed BLOB);`

// DefaultBudget is the size in bytes past which the oldest tool output is dropped.
const DefaultBudget = 256 << 20

// Conditions are digests of what a test was run under.
type Conditions struct {
	Config   uint64 // its execute.Config
	Settings uint64 // what the corpus's settings say of it
}

// A Summary is the part of a record that is cheap to list.
type Summary struct {
	Path         string
	Status       Status
	Duration     time.Duration
	Dependencies []*Group
	Conditions
}

// A Record is all that is kept of a run.
type Record struct {
	Path       string `json:"-"`
	Conditions `json:"-"`
	Root       string // of the corpus when the test ran
	Setup      Setup
	Inherited  uint64 // a digest of the variables that the test took from the user, such as PATH
	Result     *Result
}

// DB is the results of one corpus, for one goroutine at a time. Any number of processes may have it open.
type DB struct {
	Budget int64
	db     *store.Database // nil for reading where nothing was kept
	path   string
	corpus *corpus.Corpus
	groups map[int64]*Group // those read so far
}

func (d *DB) key(path string) string {
	return strings.TrimSuffix(filepath.ToSlash(d.corpus.Abs(path)), "/")
}

// Summaries lists, by path, what is kept of the test at a path or of those below it.
func (d *DB) Summaries(path string) (summaries []Summary, err error) {
	if d.db == nil {
		return nil, nil
	}
	rows, err := d.db.QueryContext(context.Background(), `SELECT path, status, duration, config, settings, dependencies, groups FROM verdicts
		WHERE `+atOrBelow, d.key(path))
	if err != nil {
		return nil, d.explain(err)
	}
	defer rows.Close()
	root := d.key("") + "/"
	var stored []packedGroups
	for rows.Next() {
		var s Summary
		var config, settings int64
		var groups packedGroups
		if err := rows.Scan(&s.Path, &s.Status, &s.Duration, &config, &settings, &groups.own, &groups.ids); err != nil {
			return nil, d.explain(err)
		}
		s.Path = strings.TrimPrefix(s.Path, root)
		s.Conditions = Conditions{uint64(config), uint64(settings)}
		summaries, stored = append(summaries, s), append(stored, groups)
	}
	for i, groups := range stored {
		summaries[i].Dependencies = d.groupsOf(groups.own, groups.ids)
	}
	return summaries, d.explain(rows.Err())
}

// atOrBelow is a range that the index serves: "0" comes right after "/".
const atOrBelow = `path >= ?1 AND path < ?1 || '0' AND (path = ?1 OR path >= ?1 || '/')`

// Get returns the record of a test, or nil. Its calls are Dropped if the budget took their output.
func (d *DB) Get(path string) (*Record, error) {
	if d.db == nil {
		return nil, nil
	}
	var details, packed []byte
	var config, settings int64
	var own, ids []byte
	err := d.db.QueryRowContext(context.Background(), `SELECT config, settings, dependencies, groups, json, packed
		FROM verdicts JOIN details USING (path) LEFT JOIN outputs USING (path) WHERE path = ?`, d.key(path)).
		Scan(&config, &settings, &own, &ids, &details, &packed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, d.explain(err)
	}
	record := &Record{Path: path, Conditions: Conditions{uint64(config), uint64(settings)}, Result: &Result{}}
	if err := decodeDetails(details, record); err != nil {
		return nil, nil // damaged; the test runs again
	}
	for i, call := range record.Result.Calls {
		if file, err := filepath.Rel(d.corpus.Root, filepath.Join(record.Root, call.File)); call.File != "" && err == nil {
			record.Result.Calls[i].File = filepath.ToSlash(file)
		}
	}
	for _, group := range d.groupsOf(own, ids) {
		record.Result.Dependencies = append(record.Result.Dependencies, group.Dependencies...)
	}
	SortDependencies(record.Result.Dependencies)
	unpackOutputs(packed, record.Result.Calls)
	return record, nil
}

// Put replaces the records of some tests, then drops the oldest output that is over the budget.
func (d *DB) Put(records ...Packed) error {
	return d.change(func(tx *transaction) {
		shared := map[int64][]byte{}
		for _, r := range records {
			maps.Copy(shared, r.groups.shared)
			s, key := r.summary, d.key(r.summary.Path)
			tx.exec("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?)",
				key, string(s.Status), int64(s.Duration), int64(s.Config), int64(s.Settings), r.groups.own, r.groups.ids)
			tx.exec("REPLACE INTO details VALUES (?, ?)", key, r.details)
			tx.exec("REPLACE INTO outputs VALUES (?, ?)", key, r.outputs)
		}
		grown := false
		for id, group := range shared {
			added := tx.exec("INSERT OR IGNORE INTO groups VALUES (?, ?)", id, group)
			grown = grown || added
		}
		if grown {
			tx.sweepGroups()
		}
		for tx.size() > d.Budget && tx.exec("DELETE FROM outputs WHERE rowid = (SELECT min(rowid) FROM outputs)") {
		}
	})
}

// Forget drops the records of the tests at or below some paths.
func (d *DB) Forget(paths ...string) error {
	if d.db == nil || len(paths) == 0 {
		return nil
	}
	return d.change(func(tx *transaction) {
		for _, path := range paths {
			for _, table := range []string{"verdicts", "details", "outputs"} {
				tx.exec("DELETE FROM "+table+" WHERE "+atOrBelow, d.key(path))
			}
		}
	})
}
