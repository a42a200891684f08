package browse

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"litscope/query"
)

// Coverage is how the ops in a folder's input are tested.
type Coverage struct {
	// Total counts the different ops, InOneFile those that only one has, and NeverChecked those that no directive names.
	Total, InOneFile, NeverChecked int
	// Ops are the most common, and Passes those that get them most. Tests[op][pass] counts the tests that have both.
	Ops    []query.OpCoverage
	Passes []string
	Tests  [][]int
	// Rarest are the ops in the fewest files. Unchecked are the most common of those that no directive names.
	Rarest, Unchecked []query.OpCoverage
}

// Coverage looks at the ops that start with a prefix, and keeps up to limit in each list, or twice that of the rarest.
func (v *Visit) Coverage(ctx context.Context, folder, prefix string, limit int) (*Coverage, error) {
	folder, err := v.confine(folder)
	if err != nil {
		return nil, err
	}
	ops, err := query.Coverage(ctx, v.narrowed(folder), nil, true)
	if err != nil {
		return nil, err
	}
	ops = slices.DeleteFunc(ops, func(op query.OpCoverage) bool { return op.Inputs == 0 || !strings.HasPrefix(op.Op, prefix) })
	first := func() []query.OpCoverage { return slices.Clone(ops[:min(limit, len(ops))]) }
	c := &Coverage{Total: len(ops)}
	slices.SortStableFunc(ops, func(a, b query.OpCoverage) int { return cmp.Or(a.Inputs-b.Inputs, a.Checks-b.Checks) })
	c.Rarest = slices.Clone(ops[:min(2*limit, len(ops))])
	c.InOneFile, _ = slices.BinarySearchFunc(ops, 2, func(op query.OpCoverage, inputs int) int { return op.Inputs - inputs })
	slices.SortStableFunc(ops, func(a, b query.OpCoverage) int { return b.Inputs - a.Inputs })
	c.Ops = first()
	ops = slices.DeleteFunc(ops, func(op query.OpCoverage) bool { return op.Checks > 0 })
	c.Unchecked, c.NeverChecked = first(), len(ops)
	c.crossWithPasses(limit)
	return c, nil
}

func (c *Coverage) crossWithPasses(limit int) {
	totals := map[string]int{}
	for _, op := range c.Ops {
		for _, pass := range op.Passes {
			totals[pass.Pass] += pass.Tests
		}
	}
	c.Passes = slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(totals[b]-totals[a], strings.Compare(a, b)) })
	c.Passes = c.Passes[:min(limit, len(c.Passes))]
	for _, op := range c.Ops {
		row := make([]int, len(c.Passes))
		for _, pass := range op.Passes {
			if column := slices.Index(c.Passes, pass.Pass); column >= 0 {
				row[column] = pass.Tests
			}
		}
		c.Tests = append(c.Tests, row)
	}
}
