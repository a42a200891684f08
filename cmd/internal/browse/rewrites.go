package browse

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/rewrite"
	"litscope/query"
	"litscope/query/syntax"
)

// A Lowering is the rewrites of one dialect's ops to those of another.
type Lowering struct {
	From, To string
	Ops      int      // of From, that become some op of To
	Passes   []string // the commonest first
}

// Lowerings returns up to limit of them, the largest first, for the MLIR ops that start with a prefix.
func (v *Visit) Lowerings(ctx context.Context, folder, prefix string, limit int) ([]Lowering, error) {
	folder, err := v.confine(folder)
	if err != nil {
		return nil, err
	}
	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace(prefix)
	rewrites, err := query.Rewrites(ctx, v.narrowed(folder), query.RewriteRequest{
		Ops: &syntax.Term{Field: "op", Text: literal + "*", Form: syntax.Wildcard}, Language: corpus.MLIR, Outputs: v.site.Request.Outputs,
	})
	if err != nil {
		return nil, err
	}
	between := map[[2]string][]query.Rewrite{}
	for _, r := range rewrites {
		from, to := rewrite.Dialect(r.Op), rewrite.Dialect(r.Becomes)
		if from != "" && to != "" && from != to {
			between[[2]string{from, to}] = append(between[[2]string{from, to}], r)
		}
	}
	var all []Lowering
	for dialects, rewrites := range between {
		all = append(all, sumUp(dialects[0], dialects[1], rewrites))
	}
	slices.SortFunc(all, func(a, b Lowering) int {
		return cmp.Or(b.Ops-a.Ops, strings.Compare(a.From, b.From), strings.Compare(a.To, b.To))
	})
	return all[:min(limit, len(all))], nil
}

func sumUp(from, to string, rewrites []query.Rewrite) Lowering {
	const mostPasses = 3
	l := Lowering{From: from, To: to}
	uses := map[string]int{}
	for i, r := range rewrites {
		if i == 0 || r.Op != rewrites[i-1].Op {
			l.Ops++
		}
		if uses[r.Pass] == 0 {
			l.Passes = append(l.Passes, r.Pass)
		}
		uses[r.Pass]++
	}
	slices.SortStableFunc(l.Passes, func(a, b string) int { return uses[b] - uses[a] })
	l.Passes = l.Passes[:min(mostPasses, len(l.Passes))]
	return l
}
