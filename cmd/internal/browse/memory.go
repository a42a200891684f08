package browse

import (
	"context"
	"slices"

	"golang.org/x/sync/semaphore"

	"litscope/query"
	"litscope/query/syntax"
)

// wideMemory is what all visits together may hold for wide look-ups: one in the making, beside those that turned out small.
const wideMemory = query.PlanningMemory * 3 / 2

// IsWide reports whether a query can take in much of the index, and so may have to wait for memory. A few plain terms cannot.
func IsWide(text string) bool {
	node, err := syntax.Parse(text)
	return err == nil && isWide(node)
}

func isWide(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Term:
		return node.Field != "path" && (node.Form > syntax.Phrase || node.Field == "text")
	case *syntax.Relation:
		return true
	case syntax.Not:
		return isWide(node.Node)
	case syntax.Or:
		return isWide(syntax.And(node))
	}
	nodes := node.(syntax.And)
	return len(nodes) > 3 || slices.ContainsFunc(nodes, func(inner syntax.Node) bool {
		_, isTerm := inner.(*syntax.Term)
		return !isTerm || isWide(inner)
	})
}

// reserve waits until there is memory for a wide look-up. It takes the place of the visit's last.
func (v *Visit) reserve(ctx context.Context) error {
	v.site.makeMemory.Do(func() { v.site.memory = semaphore.NewWeighted(wideMemory) })
	v.keepOnly(0)
	err := v.site.memory.Acquire(ctx, query.PlanningMemory)
	if err == nil {
		v.reserved = query.PlanningMemory
	}
	return err
}

// keepOnly gives back what was reserved beyond so many bytes.
func (v *Visit) keepOnly(bytes int64) {
	if v.reserved > bytes {
		v.site.memory.Release(v.reserved - bytes)
		v.reserved = bytes
	}
}
