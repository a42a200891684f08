package query

import (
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

// scopes returns the indexed files of all the targets, and those of each.
func (g viewGroup) scopes() (all store.Scope, each []store.Scope, err error) {
	for i, t := range g.targets {
		scope, err := g.Scope(t.Path)
		if err != nil {
			return nil, nil, err
		}
		if each = append(each, scope); i == 0 {
			all = make(store.Scope, len(scope))
		}
		all.Union(scope)
	}
	return all, each, nil
}
