package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"litscope/store/results"
	"litscope/validate/cause"
)

// A Known failure is a test that a plan does not run, and whose kept result is a failure.
type Known struct {
	Path     string
	Outdated bool // something that it rests on has changed since
}

// review fills a plan that runs nothing, not even lit's configuration, with the kept failures.
func (p *Plan) review(last map[string]results.Summary) error {
	states := map[string]State{}
	for _, target := range p.Targets {
		some, err := States(p.Corpus, target)
		if err != nil {
			return err
		}
		maps.Copy(states, some)
	}
	for _, path := range slices.Sorted(maps.Keys(last)) {
		if _, err := p.Corpus.Stat(path); err != nil || !p.admits(path) {
			continue
		}
		p.Found++
		if last[path].Status.Failed() {
			p.Known = append(p.Known, Known{path, states[path] == Outdated})
		}
	}
	return nil
}

// keepGroup narrows Admits to the kept failures of the selection's group, if it names one.
func (p *Plan) keepGroup(last map[string]results.Summary) error {
	if p.Group == "" {
		return nil
	}
	db, err := results.Open(p.Corpus)
	if err != nil {
		return err
	}
	defer db.Close()
	members := map[string]bool{}
	for path, summary := range last {
		if !summary.Status.Failed() || !p.admits(path) {
			continue
		}
		record, err := db.Get(path)
		if err != nil {
			return err
		}
		if record != nil && cause.Of(path, record.Result).Within(p.Group) {
			members[path] = true
		}
	}
	if len(members) == 0 {
		return fmt.Errorf("no kept failure here has the cause %q; 'litscope run --kept' lists the causes", p.Group)
	}
	p.Failed = true
	p.Admits = func(path string) bool { return members[path] }
	return nil
}

// Recall calls report with the kept result of each known failure.
func (p *Plan) Recall(ctx context.Context, report func(Known, *results.Record)) error {
	if len(p.Known) == 0 {
		return nil
	}
	db, err := results.Open(p.Corpus)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, known := range p.Known {
		record, err := db.Get(known.Path)
		if err == nil && record == nil {
			err = fmt.Errorf("%s failed last time, but that result can't be read; run it again", known.Path)
		}
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		report(known, record)
	}
	return nil
}
