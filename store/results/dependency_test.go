package results_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus"
	"litscope/store/results"
)

// Each of the many builds of a tool leaves a group behind, and sweeping those must spare the ones in use.
func TestSharedDependenciesOutliveASweep(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	c := &corpus.Corpus{Root: t.TempDir()}
	db, err := results.Create(c)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	tool := func(build int) []results.Dependency {
		return []results.Dependency{{Path: "/bin/tool", Aspect: results.Content, State: results.State{Stamp: corpus.Stamp(build)}}}
	}
	var records []results.Packed
	for build := range 1200 {
		path := fmt.Sprint(min(build, 2))
		records = append(records, results.Pack(&results.Record{Path: path, Root: c.Root, Result: &results.Result{Dependencies: tool(build)}}))
	}
	if err := db.Put(records...); err != nil {
		t.Fatal(err)
	}
	for path, build := range map[string]int{"0": 0, "1": 1, "2": 1199} {
		record, err := db.Get(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(tool(build), record.Result.Dependencies); diff != "" {
			t.Error(diff)
		}
	}
}
