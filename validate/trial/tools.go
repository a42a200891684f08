package trial

import (
	"context"
	"sync"
	"time"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/suite"
)

// Tools say how to run tests. All the trials of one command share one, from any goroutine,
// so that lit's configuration is loaded once.
type Tools struct {
	Setup   results.Setup
	Timeout time.Duration // for each run

	mutex   sync.Mutex
	planned map[string]planned // by absolute path
	selects map[string]int     // how often each corpus was asked for tests, by its root
	stamper execute.Stamper
}

type planned struct {
	suite.Planned
	plan *suite.Plan
}

// ToolsOf returns the tools of a plan, which already know how to run its tests.
func ToolsOf(plan *suite.Plan, timeout time.Duration) *Tools {
	tools := &Tools{Setup: plan.Setup, Timeout: timeout}
	tools.adopt(plan)
	return tools
}

func (t *Tools) adopt(plan *suite.Plan) {
	if t.planned == nil {
		t.planned, t.selects = map[string]planned{}, map[string]int{}
	}
	for _, test := range plan.Tests {
		t.planned[plan.Corpus.Abs(test.Path)] = planned{test, plan}
	}
}

// find returns those of some files that are tests.
func (t *Tools) find(ctx context.Context, c *corpus.Corpus, paths []string) (tests []planned, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, path := range paths {
		_, known := t.planned[c.Abs(path)]
		if !known {
			err = t.look(ctx, c, path)
		}
		if err != nil {
			return nil, err
		}
		if test, found := t.planned[c.Abs(path)]; found {
			tests = append(tests, test)
		}
	}
	return tests, nil
}

// look plans a test. Each look through a build tree starts lit, so the second takes the whole corpus, and is the last.
func (t *Tools) look(ctx context.Context, c *corpus.Corpus, path string) error {
	if t.Setup.Build != "" && t.selects[c.Root] > 1 {
		return nil
	}
	if t.Setup.Build != "" && t.selects[c.Root] == 1 {
		path = ""
	}
	plan, err := suite.Select(ctx, c, suite.Selection{Setup: t.Setup, Targets: []string{path}})
	if err != nil {
		return err
	}
	t.adopt(plan)
	t.selects[c.Root]++
	return nil
}
