package query

import (
	"cmp"
	"context"

	"litscope/indexer"
	"litscope/store"
)

// A viewGroup is the targets that share a view. They share each look-up too, since
// one that walks the dictionary costs as much for a small folder as for the corpus.
type viewGroup struct {
	*indexer.View
	targets []*targetPlan
}

func groupByView(selection *indexer.Selection) (groups []viewGroup) {
	places := map[*indexer.View]int{}
	for i := range selection.Targets {
		target := &selection.Targets[i]
		at, known := places[target.View]
		if !known {
			at, places[target.View] = len(groups), len(groups)
			groups = append(groups, viewGroup{View: target.View})
		}
		groups[at].targets = append(groups[at].targets, &targetPlan{Target: target})
	}
	return groups
}

// lookup returns one for all the targets, and the indexed files of each.
func (g viewGroup) lookup(ctx context.Context) (l *lookup, scopes []store.Scope, err error) {
	l = &lookup{ctx: ctx, index: g.Index}
	for i, t := range g.targets {
		scope, err := g.Scope(t.Path)
		weight, failure := g.Index.Weight(t.Path)
		if err = cmp.Or(err, failure); err != nil {
			return nil, nil, err
		}
		if scopes, l.weight = append(scopes, scope), l.weight+weight; i == 0 {
			l.scope = make(store.Scope, len(scope))
		}
		l.scope.Union(scope)
	}
	l.trimmed = l.scope.Trimmed()
	return l, scopes, nil
}

// toRead returns the files to read with no help from the index: the changed ones, and of each target's indexed ones those given.
func (g viewGroup) toRead(indexed []store.Scope) (candidates []candidate, err error) {
	for i, t := range g.targets {
		candidates = t.appendChanged(candidates)
		err = cmp.Or(err, g.Index.Files(indexed[i].IDs(), func(file store.File) { candidates = append(candidates, t.unindexed(file.File)) }))
	}
	return candidates, err
}
