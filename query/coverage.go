package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
)

// OpCoverage is how well one op is tested.
type OpCoverage struct {
	Op string
	// Inputs and Checks count the files that have it in their input, and in a live directive.
	Inputs, Checks int
	// Passes counts, for each pass, the tests that run it and have the op in their input. The most come first.
	Passes []PassCount
}

// PassCount is the number of tests that feed an op to one pass.
type PassCount struct {
	Pass  string
	Tests int
}

// Coverage reports on each of the ops, or on all that the selection has if ops is nil, sorted by name.
// The selection must have been made with indexer.Options.Symbols.
func Coverage(ctx context.Context, selection *indexer.Selection, ops []string, byPass bool) ([]OpCoverage, error) {
	request := UsageRequest{Kinds: []symbol.Kind{symbol.Op}, ByPlace: true}
	if byPass {
		request.Kinds = append(request.Kinds, symbol.Pass)
	}
	usages, err := Usages(ctx, selection, request)
	if err != nil {
		return nil, err
	}
	inputs, checks, passesOf := map[string][]int{}, map[string][]int{}, map[int][]string{}
	for _, usage := range usages {
		switch {
		case usage.Kind == symbol.Pass:
			for _, file := range usage.Files {
				passesOf[file] = append(passesOf[file], usage.Name)
			}
		case usage.Place == corpus.InInput:
			inputs[usage.Name] = usage.Files
		case usage.Place == corpus.InCheck:
			checks[usage.Name] = usage.Files
		}
	}
	if ops == nil {
		for _, files := range []map[string][]int{inputs, checks} {
			for op := range files {
				ops = append(ops, op)
			}
		}
	}
	var all []OpCoverage
	for _, op := range slices.Compact(slices.Sorted(slices.Values(ops))) {
		name := op
		if inputs[op] == nil && checks[op] == nil {
			name, _, _ = symbol.Normalize(symbol.Op, op)
		}
		all = append(all, OpCoverage{op, len(inputs[name]), len(checks[name]), countPasses(inputs[name], passesOf)})
	}
	return all, nil
}

func countPasses(files []int, passesOf map[int][]string) (passes []PassCount) {
	counts := map[string]int{}
	for _, file := range files {
		for _, pass := range passesOf[file] {
			counts[pass]++
		}
	}
	for pass, tests := range counts {
		passes = append(passes, PassCount{pass, tests})
	}
	slices.SortFunc(passes, func(a, b PassCount) int { return cmp.Or(b.Tests-a.Tests, strings.Compare(a.Pass, b.Pass)) })
	return passes
}
