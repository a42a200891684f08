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
	spared  bool // see Plan.Spare
}

// targetPlan is what the candidates of one target share.
type targetPlan struct {
	*indexer.Target
	leaves    []narrowing
	readers   *indexer.Readers
	generated store.Scope
	// nonASCII is looked up only where it spares the reading of files.
	nonASCII         store.Scope
	severalPipelines store.Scope
	kept             *Kept
	statuses         map[string]string
	ranking          *Ranking
}

// Plan looks a query up in a selection that was made with its Options.
func (q *Query) Plan(ctx context.Context, selection *indexer.Selection) (*Plan, error) {
	ranking, err := q.rank(ctx, selection)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Query: q}
	statuses := map[*corpus.Corpus]map[string]string{}
	for i, group := range groupByView(selection) {
		var kept *Kept
		if q.usesOutputs {
			if kept, err = q.Outputs(group.Corpus); err != nil {
				return nil, err
			}
		}
		if _, known := statuses[group.Corpus]; q.usesStatuses && !known {
			if statuses[group.Corpus], err = q.Statuses(group.Corpus); err != nil {
				return nil, err
			}
		}
		for _, t := range group.targets {
			t.ranking, t.statuses, t.kept = &ranking, statuses[group.Corpus], kept
		}
		candidates, err := q.planGroup(ctx, group)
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

// Spare has the files that known accepts yielded unread, with no Test and no lines. It gets them as Keep does.
func (p *Plan) Spare(known func(*indexer.Target, corpus.File) bool) {
	for i := range p.candidates {
		c := &p.candidates[i]
		c.spared = known(c.from.Target, c.File.File)
	}
}

// Len is the number of files that may match.
func (p *Plan) Len() int { return len(p.candidates) }

func (q *Query) planGroup(ctx context.Context, g viewGroup) (all []candidate, err error) {
	for _, t := range g.targets {
		if !q.usesTests {
			break
		} else if t.readers, err = t.Readers(ctx); err != nil {
			return nil, err
		}
	}
	if q.onlyRanks() {
		for _, t := range g.targets {
			all = append(all, t.rankedCandidates()...)
		}
		return all, nil
	}
	var indexed [][]candidate
	err = g.Use(ctx, func() error {
		indexed, err = q.indexedCandidates(ctx, g)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, t := range g.targets {
		candidates := sortByPath(t.appendChanged(indexed[i]))
		if !q.Globs.Empty() && !t.IsFile {
			candidates = applyGlobs(q.Globs, t, candidates)
		}
		if i == 0 {
			all = candidates
		} else {
			all = append(all, candidates...)
		}
	}
	return all, nil
}

// appendChanged adds the target's files that the index lacks or has out of date.
func (t *targetPlan) appendChanged(candidates []candidate) []candidate {
	if len(candidates) == 0 && t.View.Index.ID() == 0 {
		candidates = make([]candidate, 0, len(t.View.Files))
	}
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

// indexedCandidates returns those of each target.
func (q *Query) indexedCandidates(ctx context.Context, g viewGroup) (each [][]candidate, err error) {
	l, scopes, err := g.lookup(ctx)
	if err != nil {
		return nil, err
	}
	l.hasOutputs = q.usesOutputs && len(g.targets[0].kept.Paths) > 0
	leaves := make([]narrowing, len(q.leaves))
	for i, leaf := range q.leaves {
		leaves[i].everywhere = leaf.finder == nil
		if leaf.finder == nil || leaf.sites&fileSites == 0 {
			continue
		}
		l.sites = leaf.sites
		if leaves[i], err = leaf.finder.narrow(l); err != nil {
			return nil, err
		}
		l.held += len(leaves[i].postings)
	}
	var generated, nonASCII, severalPipelines store.Scope
	if q.joinsCalls {
		if severalPipelines, err = g.Marked(indexer.MarkPipelines, l.scope); err != nil {
			return nil, err
		}
	}
	if q.usesGenerated {
		if generated, err = g.Marked(indexer.MarkGenerated, l.scope); err != nil {
			return nil, err
		}
	}
	if q.PathsOnly || len(q.leaves) > 1 {
		if nonASCII, err = g.Marked(indexer.MarkNonASCII, l.scope); err != nil {
			return nil, err
		}
	}
	reach := slices.Clone(leaves)
	for i, leaf := range q.leaves {
		if leaf.inOutput() && l.hasOutputs { // the index knows nothing of outputs
			reach[i].everywhere = true
		}
	}
	possible := l.possibleFiles(&q.root, reach)
	for i, t := range g.targets {
		t.leaves, t.generated, t.nonASCII, t.severalPipelines = leaves, generated, nonASCII, severalPipelines
		files := scopes[i]
		unusable, err := t.Unusable(files, t.readers)
		if err != nil {
			return nil, err
		}
		files.Intersect(possible)
		files.Union(unusable)
		ids := files.IDs()
		candidates := make([]candidate, 0, len(ids))
		err = l.index.Files(ids, func(file store.File) {
			candidates = append(candidates, candidate{File: file, from: t, indexed: !unusable.Has(file.ID)})
		})
		if err != nil {
			return nil, err
		}
		each = append(each, candidates)
	}
	return each, nil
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
