package suite

import (
	"litscope/store/results"
	"litscope/validate/execute"
)

// Last returns the last run of a planned test, or nil if it has had none under this plan's configuration.
func (p *Plan) Last(test Planned) (*Kept, error) {
	kept, err := Load(p.Corpus, test.Path)
	if kept == nil || kept.Conditions != p.conditions(test) {
		return nil, err
	}
	return kept, nil
}

// Keep keeps a result of a planned test that was not run by Run.
func (p *Plan) Keep(test Planned, result *results.Result) error {
	db, err := results.Create(p.Corpus)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Put(results.Pack(p.record(test, result)))
}

func (p *Plan) record(test Planned, result *results.Result) *results.Record {
	return &results.Record{
		Path: test.Path, Root: p.Corpus.Root, Conditions: p.conditions(test), Setup: p.Setup, Inherited: execute.Inherited(), Result: result,
	}
}
