package browse

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/query"
	"litscope/query/syntax"
)

// Coverage is how the ops in a folder's input are tested.
type Coverage struct {
	Total int // of different ops
	// Ops are the most common, and Passes those that get them most. Tests[op][pass] counts the tests that have both.
	Ops    []query.OpCoverage
	Passes []string
	Tests  [][]int
	// Rarest is a page of the real ops, from those in the fewest files. Unchecked are the most common of those that no directive names.
	Rarest, Unchecked []query.OpCoverage
	MoreRare          bool
}

// A CoverageRequest picks the ops that start with a prefix.
type CoverageRequest struct {
	Folder, Prefix  string
	Rows            int // of the table, and of the unchecked ops
	FirstRare, Rare int
}

// Coverage sums up the ops of a folder.
func (v *Visit) Coverage(ctx context.Context, request CoverageRequest) (*Coverage, error) {
	folder, err := v.confine(request.Folder)
	if err != nil {
		return nil, err
	}
	ops, err := query.Coverage(ctx, v.narrowed(folder), nil, true)
	if err != nil {
		return nil, err
	}
	ops = slices.DeleteFunc(ops, func(op query.OpCoverage) bool { return op.Inputs == 0 || !strings.HasPrefix(op.Op, request.Prefix) })
	c := &Coverage{Total: len(ops)}
	slices.SortStableFunc(ops, func(a, b query.OpCoverage) int { return cmp.Or(a.Inputs-b.Inputs, a.Checks-b.Checks) })
	end := request.FirstRare + request.Rare
	rare, err := firstOps(ops, end+1, func(op query.OpCoverage) (bool, error) {
		if strings.HasPrefix(op.Op, testDialect) && !strings.HasPrefix(request.Prefix, "test") {
			return false, nil
		}
		return v.isReal(ctx, folder, op.Op)
	})
	if err != nil {
		return nil, err
	}
	c.Rarest, c.MoreRare = rare[min(request.FirstRare, len(rare)):min(end, len(rare))], len(rare) > end
	slices.SortStableFunc(ops, func(a, b query.OpCoverage) int { return b.Inputs - a.Inputs })
	c.Ops = ops[:min(request.Rows, len(ops))]
	c.crossWithPasses(request.Rows)
	c.Unchecked, err = firstOps(ops, request.Rows, func(op query.OpCoverage) (bool, error) {
		if op.Checks > 0 {
			return false, nil
		}
		named, err := v.isNamedAsText(ctx, folder, op.Op)
		return !named, err
	})
	return c, err
}

// firstOps returns up to limit of the ops that pass a test, which reads files and so is asked no more than it must be.
func firstOps(ops []query.OpCoverage, limit int, test func(query.OpCoverage) (bool, error)) (kept []query.OpCoverage, err error) {
	for i := 0; i < len(ops) && len(kept) < limit; i++ {
		passes, err := test(ops[i])
		if err != nil {
			return nil, err
		}
		if passes {
			kept = append(kept, ops[i])
		}
	}
	return kept, nil
}

// testDialect is MLIR's own, for testing MLIR. It takes ops of any name.
const testDialect = "test."

// anyFile reports whether some file that matches a query passes a test.
func (v *Visit) anyFile(ctx context.Context, folder, text string, test func(*query.File) bool) (bool, error) {
	node, err := syntax.Parse(text)
	if err != nil {
		return false, nil // no query can spell such a name
	}
	plan, err := query.NewPlan(ctx, v.narrowed(folder), query.Request{Query: node, Tests: true, Describe: true})
	if err != nil {
		return false, context.Cause(ctx)
	}
	for _, err := range query.Collect(ctx, plan, func(file *query.File) (bool, bool) { return true, file.Err == nil && test(file) }) {
		return err == nil, err
	}
	return false, nil
}

// anyHit gives a test each hit, with the text before and after it in its line.
func anyHit(file *query.File, test func(hit query.Hit, before, text, after []byte) bool) bool {
	return slices.ContainsFunc(file.Lines, func(line query.Line) bool {
		return slices.ContainsFunc(line.Hits, func(hit query.Hit) bool {
			end := min(hit.End, len(line.Text))
			return test(hit, line.Text[:hit.Start], line.Text[hit.Start:end], line.Text[end:])
		})
	})
}

// isReal tells an op that some tool knows from a placeholder such as "foo.use". MLIR reads an op
// in its own syntax only if it knows it, and one in quotes also where it is told to allow any.
// A section that expects errors proves nothing, as the op may be the error.
func (v *Visit) isReal(ctx context.Context, folder, op string) (bool, error) {
	return v.anyFile(ctx, folder, "in:input op:"+syntax.Quote(op), func(file *query.File) bool {
		test := file.Test
		if test.Language != corpus.MLIR {
			return test.Language == corpus.LLVM || test.Language == corpus.MIR
		}
		if !strings.Contains(op, ".") || !test.Role().Runs {
			return false
		}
		allowsAny := bytes.Contains(test.Text, []byte("allow-unregistered-dialect"))
		judged := -1
		for _, line := range file.Lines {
			section := test.SectionAt(line.Offset)
			quoted := bytes.HasSuffix(line.Text[:line.Hits[0].Start], []byte(`"`))
			if section == judged || quoted && allowsAny {
				continue
			}
			if !bytes.Contains(test.Sections[section].In(test.Text), []byte("expected-error")) {
				return !bytes.Contains(test.Text, []byte("RUN: not "))
			}
			judged = section
		}
		return false
	})
}

// isNamedAsText reports whether a directive has an op's name where the parser cannot be sure of an op:
// in a string, or without its dialect in a test of that dialect.
func (v *Visit) isNamedAsText(ctx context.Context, folder, op string) (bool, error) {
	inCheck := func(hit query.Hit, before, _, after []byte) bool {
		return hit.Place == corpus.InCheck && !bytes.HasSuffix(before, []byte(".")) && !bytes.HasPrefix(after, []byte("."))
	}
	named, err := v.anyFile(ctx, folder, "in:check refs:"+syntax.Quote(op), func(file *query.File) bool { return anyHit(file, inCheck) })
	dialect, short, hasDialect := strings.Cut(op, ".")
	if named || err != nil || !hasDialect {
		return named, err
	}
	ofDialect := "(in:input op:" + syntax.Quote(op) + ") OR (in:check op:" + syntax.Escape(dialect) + ".*)"
	namesIt := "(" + ofDialect + ") (in:check refs:" + syntax.Quote(short) + ") -type:llvm -type:mir"
	return v.anyFile(ctx, folder, namesIt, func(file *query.File) bool {
		return anyHit(file, func(hit query.Hit, before, text, after []byte) bool {
			lead := bytes.TrimSpace(before)
			standsAsOp := bytes.HasSuffix(lead, []byte("=")) || bytes.HasSuffix(lead, []byte(":")) && bytes.Count(lead, []byte(":")) == 1
			return standsAsOp && string(text) == short && inCheck(hit, before, text, after)
		})
	})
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
