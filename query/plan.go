package query

import (
	"context"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/store"
)

// A Plan is the files that a query must read, in the order of its results.
// It does not need the selection to stay open.
type Plan struct {
	*Query
	candidates []candidate
}

type candidate struct {
	store.File
	from *targetPlan
	// indexed says that the index holds good for this file, unless it has changed this very moment.
	indexed bool
}

// targetPlan is what the candidates of one target share.
type targetPlan struct {
	*indexer.Target
	leaves    []narrowing
	readers   *indexer.Readers
	generated store.Scope
	statuses  map[string]string
	ranking   *Ranking
}

// Plan looks a query up in a selection that was made with its Options.
func (q *Query) Plan(ctx context.Context, selection *indexer.Selection) (*Plan, error) {
	ranking, err := q.rank(ctx, selection)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Query: q}
	for i := range selection.Targets {
		candidates, err := q.planTarget(ctx, &targetPlan{Target: &selection.Targets[i], ranking: &ranking})
		if err != nil {
			return nil, err
		}
		if i == 0 {
			plan.candidates = candidates
		} else {
			plan.candidates = append(plan.candidates, candidates...)
		}
	}
	if q.ranked != nil {
		plan.candidates = ranking.order(plan.candidates)
	} else if len(selection.Targets) > 1 { // the paths of "." can lie on both sides of another target's
		slices.SortFunc(plan.candidates, func(a, b candidate) int { return strings.Compare(a.from.Show(a.Path), b.from.Show(b.Path)) })
	}
	return plan, nil
}

// Keep drops from the plan the files that wanted refuses. It gets them in order, as the view has them.
func (p *Plan) Keep(wanted func(*indexer.Target, corpus.File) bool) {
	p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool { return !wanted(c.from.Target, c.File.File) })
}

// Len is the number of files that may match.
func (p *Plan) Len() int { return len(p.candidates) }

func (q *Query) planTarget(ctx context.Context, t *targetPlan) (candidates []candidate, err error) {
	if q.usesTests {
		if t.readers, err = t.Readers(ctx); err != nil {
			return nil, err
		}
	}
	if q.usesStatuses {
		if t.statuses, err = q.Statuses(t.View.Corpus); err != nil {
			return nil, err
		}
	}
	if q.onlyRanks() {
		return t.rankedCandidates(), nil
	}
	candidates, err = q.candidates(ctx, t)
	if !q.Globs.Empty() && !t.IsFile {
		candidates = applyGlobs(q.Globs, t, candidates)
	}
	return candidates, err
}

func (q *Query) candidates(ctx context.Context, t *targetPlan) (candidates []candidate, err error) {
	err = t.View.Use(ctx, func() error {
		candidates, err = q.indexedCandidates(ctx, t)
		return err
	})
	return sortByPath(append(candidates, t.changed()...)), err
}

// changed returns the target's files that the index lacks or has out of date.
func (t *targetPlan) changed() (candidates []candidate) {
	for _, file := range t.View.Files {
		if corpus.Within(file.Path, t.Path) {
			candidates = append(candidates, t.unindexed(file))
		}
	}
	return candidates
}

func (t *targetPlan) unindexed(file corpus.File) candidate {
	return candidate{File: store.File{File: file}, from: t}
}

func (q *Query) indexedCandidates(ctx context.Context, t *targetPlan) ([]candidate, error) {
	scope, err := t.View.Scope(t.Path)
	if err != nil {
		return nil, err
	}
	l := &lookup{ctx: ctx, index: t.View.Index, scope: scope}
	t.leaves = make([]narrowing, len(q.leaves))
	for i, leaf := range q.leaves {
		if l.places, t.leaves[i].everywhere = leaf.places, true; leaf.finder != nil {
			if t.leaves[i], err = leaf.finder.narrow(l); err != nil {
				return nil, err
			}
			l.held += len(t.leaves[i].postings)
		}
	}
	if l.held = 0; q.usesGenerated {
		if t.generated, err = l.marked(indexer.MarkGenerated); err != nil {
			return nil, err
		}
	}
	unusable, err := t.Unusable(scope, t.readers)
	if err != nil {
		return nil, err
	}
	files := l.possibleFiles(&q.root, t.leaves)
	files.Union(unusable)
	ids := files.IDs()
	candidates := make([]candidate, 0, len(ids))
	err = l.index.Files(ids, func(file store.File) {
		candidates = append(candidates, candidate{file, t, !unusable.Has(file.ID)})
	})
	return candidates, err
}

// sortByPath is quick where all but the last few are in order, as the lowest layer's files are.
func sortByPath(candidates []candidate) []candidate {
	sorted := min(1, len(candidates))
	for sorted < len(candidates) && candidates[sorted-1].Path < candidates[sorted].Path {
		sorted++
	}
	rest := slices.SortedFunc(slices.Values(candidates[sorted:]), func(a, b candidate) int { return strings.Compare(a.Path, b.Path) })
	for end := len(candidates) - 1; len(rest) > 0; end-- {
		if last := len(rest) - 1; sorted == 0 || candidates[sorted-1].Path < rest[last].Path {
			candidates[end], rest = rest[last], rest[:last]
		} else {
			candidates[end], sorted = candidates[sorted-1], sorted-1
		}
	}
	return candidates
}
