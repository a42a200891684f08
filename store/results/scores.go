package results

import (
	"context"
	"strings"
	"time"

	"litscope/corpus"
)

// A Score is a measure of one run of one text of a test.
type Score struct {
	Path     string
	Stamp    corpus.Stamp  // of the test
	Duration time.Duration // of the run, which tells it from any other
	Value    []byte
}

// OpenUntouched is Open for what CreateUntouched keeps.
func OpenUntouched(c *corpus.Corpus) (*DB, error) { return open(c, untouchedName) }

const scoresSchema = `CREATE TABLE IF NOT EXISTS scores (path TEXT PRIMARY KEY, stamp INTEGER, duration INTEGER, value BLOB) WITHOUT ROWID`

// PutScores replaces the scores of some tests.
func (d *DB) PutScores(scores []Score) error {
	return d.change(func(tx *transaction) {
		tx.exec(scoresSchema)
		for _, score := range scores {
			tx.exec("REPLACE INTO scores VALUES (?, ?, ?, ?)", d.key(score.Path), int64(score.Stamp), int64(score.Duration), score.Value)
		}
	})
}

// Scores lists, by path, those of the test at a path or of the tests below it.
func (d *DB) Scores(path string) (scores []Score, err error) {
	if d.db == nil {
		return nil, nil
	}
	_, err = d.db.ExecContext(context.Background(), scoresSchema)
	if err != nil {
		return nil, d.explain(err)
	}
	rows, err := d.db.QueryContext(context.Background(), `SELECT path, stamp, duration, value FROM scores WHERE `+atOrBelow, d.key(path))
	if err != nil {
		return nil, d.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		var score Score
		var stamp int64
		err := rows.Scan(&score.Path, &stamp, &score.Duration, &score.Value)
		if err != nil {
			return nil, d.explain(err)
		}
		score.Path, score.Stamp = strings.TrimPrefix(score.Path, d.key("")+"/"), corpus.Stamp(stamp)
		scores = append(scores, score)
	}
	return scores, d.explain(rows.Err())
}
