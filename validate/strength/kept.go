package strength

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/suite"
	"litscope/validate/untouched"
)

// A TestSum is what a survey leaves of one test, for pages that run nothing.
type TestSum struct {
	Path string `json:"-"`
	Sum
	ByPass map[string]Sum
}

// scoreOf describes the test as it is on the disk now.
func scoreOf(c *corpus.Corpus, report *Report) results.Score {
	blocks, run := report.Blocks, report.duration
	if report.saved {
		blocks = report.After
		kept, _ := suite.Load(c, report.Path) // the proof may have been a new run
		if kept != nil {
			run = kept.Result.Duration
		}
	}
	totals := Total(blocks)
	encoded, _ := json.Marshal(TestSum{Sum: totals.All, ByPass: totals.ByPass}) // it holds nothing that JSON can't
	file, _ := c.Stat(report.Path)
	return results.Score{Path: report.Path, Stamp: file.Stamp, Duration: run, Value: encoded}
}

func keepScores(c *corpus.Corpus, scores []results.Score) error {
	if len(scores) == 0 {
		return nil
	}
	db, err := results.CreateUntouched(c)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.PutScores(scores)
}

// KeptSums returns the last survey's sums of the tests at or below a path, less those that have changed or run again since.
func KeptSums(c *corpus.Corpus, path string) (sums []TestSum, err error) {
	scores, err := keptScores(c, path)
	if len(scores) == 0 {
		return nil, err
	}
	states, err := suite.States(c, path)
	if err != nil {
		return nil, err
	}
	db, err := results.Open(c)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	summaries, err := db.Summaries(path)
	runs := map[string]time.Duration{}
	for _, summary := range summaries {
		runs[summary.Path] = summary.Duration
	}
	for _, score := range scores {
		sum := TestSum{Path: score.Path}
		file, _ := c.Stat(score.Path)
		stands := states[score.Path] == suite.Pass && runs[score.Path] == score.Duration && file.Stamp == score.Stamp
		if stands && json.Unmarshal(score.Value, &sum) == nil {
			sums = append(sums, sum)
		}
	}
	return sums, err
}

func keptScores(c *corpus.Corpus, path string) ([]results.Score, error) {
	db, err := results.OpenUntouched(c)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return db.Scores(path)
}

// FromKept judges a text of a test, saved or not, on the output of its last run, and starts no tool. It returns
// nothing if the text's input is not the one that ran, or if no survey has kept the output without the passes.
func FromKept(ctx context.Context, c *corpus.Corpus, test *corpus.Test, kept *suite.Kept) []Block {
	if kept == nil || kept.Result.Status != results.Pass || !kept.OnlyChecksChanged(test) {
		return nil
	}
	outputs, found := untouched.Kept(c, test.Path, kept.Config, kept.Result)
	s := newSubject(c, test, kept.Result)
	scores, _ := keptScores(c, test.Path)
	if !found && (s.hasPasses() || len(scores) == 0) {
		return nil
	}
	s.setUntouched(outputs)
	blocks, _ := s.Judge(ctx, Options{}) // a call that an edit has broken shows its failure instead
	return slices.DeleteFunc(blocks, func(b Block) bool { return b.Path != test.Path })
}
