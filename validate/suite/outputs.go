package suite

import (
	"litscope/corpus"
	"litscope/query"
	"litscope/store/results"
)

// Outputs serves query.Request.Outputs. A run is judged only when its output is asked for.
func Outputs(c *corpus.Corpus) (*query.Kept, error) {
	db, err := results.Open(c)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	summaries, err := db.Summaries("")
	kept := &query.Kept{Paths: make(map[string]bool, len(summaries))}
	for _, summary := range summaries {
		kept.Paths[summary.Path] = true
	}
	kept.Load = func(path string) (outputs []query.Output, err error) {
		run, err := Load(c, path)
		if run == nil || !run.Current() {
			return nil, err
		}
		for _, call := range run.Result.Calls {
			outputs = append(outputs, query.Output{Line: call.Line, Text: call.Input, Dropped: call.Dropped})
		}
		return outputs, nil
	}
	return kept, err
}
