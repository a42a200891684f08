package query

import (
	"cmp"
	"context"
	"slices"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/internal/source"
)

// A Ranker ranks up to limit of the selected tests for a text.
type Ranker func(ctx context.Context, selection *indexer.Selection, text string, limit int) (Ranking, error)

// Ranking is a Ranker's result.
type Ranking struct {
	Paths []string // absolute, the best first
	// Words finds in a test the words for which it was chosen.
	Words func(*corpus.Test) []source.Span
}

// A rankFinder holds in the tests that a Ranker chose.
type rankFinder struct{ text string }

func (*rankFinder) narrow(*lookup) (narrowing, error) { return narrowing{everywhere: true}, nil }

func (*rankFinder) find(d *document, _ narrowing, hits []Hit) []Hit {
	hits = append(hits, Hit{}) // the test may have been chosen for its path alone
	for _, span := range d.from.ranking.Words(d.asTest()) {
		hits = append(hits, Hit{Span: span})
	}
	return hits
}

// onlyRanks says that the ranking alone is the answer, so no other candidates need listing.
func (q *Query) onlyRanks() bool { return q.ranked != nil && len(q.leaves) == 1 && q.Globs.Empty() }

func (q *Query) rank(ctx context.Context, selection *indexer.Selection) (Ranking, error) {
	switch {
	case q.ranked == nil:
		return Ranking{}, nil
	case q.onlyRanks():
		return q.Rank(ctx, selection, q.ranked.text, q.RankLimit)
	}
	const deepest = 10000 // how far down to look for tests that the other terms accept
	return q.Rank(ctx, selection, q.ranked.text, max(deepest, q.RankLimit))
}

// rankedCandidates returns the ranked tests that lie in the target.
func (t *targetPlan) rankedCandidates() (candidates []candidate) {
	for _, abs := range t.ranking.Paths {
		if path, inside := t.View.Corpus.Rel(abs); inside && corpus.Within(path, t.Path) {
			candidates = append(candidates, t.unindexed(corpus.File{Path: path}))
		}
	}
	return candidates
}

// order keeps the ranked candidates, the best first.
func (r *Ranking) order(candidates []candidate) []candidate {
	places := make(map[string]int, len(r.Paths))
	for i, abs := range r.Paths {
		places[abs] = i + 1
	}
	ordered := make([]candidate, len(r.Paths)+1)
	for _, c := range candidates {
		ordered[places[c.from.View.Corpus.Abs(c.Path)]] = c
	}
	return slices.DeleteFunc(ordered[1:], func(c candidate) bool { return c.from == nil })
}

// streamRanked stops at the limit, so it goes a file at a time.
func streamRanked[Batch any](ctx context.Context, plan *Plan, add func(*Batch, *File), flush func(*Batch) error) error {
	e := newEvaluator(plan.Query)
	defer e.reader.Close()
	var batch Batch
	for i, found := 0, 0; i < len(plan.candidates) && found < plan.RankLimit && ctx.Err() == nil; i++ {
		if file := e.evaluate(&plan.candidates[i]); file != nil {
			add(&batch, file)
			found++
		}
	}
	return cmp.Or(flush(&batch), context.Cause(ctx))
}
