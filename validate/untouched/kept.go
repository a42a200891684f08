package untouched

import (
	"slices"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
)

// Kept returns what a Keeper has of the run of a test under a configuration's fingerprint, and starts no tool.
func Kept(c *corpus.Corpus, path string, config uint64, ran *results.Result) (outputs [][]byte, found bool) {
	db, err := results.OpenUntouched(c)
	if err != nil {
		return nil, false
	}
	defer db.Close()
	record, _ := db.Get(path)
	conditions := results.Conditions{Config: config, Settings: inputDigest(execute.Job{Corpus: c, Path: path}, ran)}
	if record == nil || record.Conditions != conditions || slices.ContainsFunc(record.Result.Calls, isDropped) {
		return nil, false
	}
	return pair(ran.Calls, record.Result.Calls), true
}
