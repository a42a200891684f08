package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query/syntax"
	"litscope/store"
)

// Complete returns up to limit names that start with prefix, most common first: ops if it has a dot, else words.
func Complete(ctx context.Context, selection *indexer.Selection, prefix string, limit int) (names []string, err error) {
	if strings.Contains(prefix, ".") {
		ops, err := Usages(ctx, selection, UsageRequest{Kinds: []symbol.Kind{symbol.Op}, Prefix: prefix})
		for _, op := range ops[:min(len(ops), limit)] {
			names = append(names, op.Name)
		}
		if err != nil || len(names) > 0 {
			return names, err
		}
	}
	cut := len(strings.TrimRightFunc(prefix, isWordRune))
	head, start := prefix[:cut], prefix[cut:]
	if start == "" {
		return nil, nil
	}
	counts, err := countWords(ctx, selection, namePattern{prefix: start, match: func(word []byte) bool {
		return len(word) >= len(start) && len(word) < store.MaxWord && string(word[:len(start)]) == start
	}})
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for _, word := range words[:min(len(words), limit)] {
		names = append(names, head+word)
	}
	return names, err
}

// CompleteQuery returns up to limit queries that go on from the one typed so far: with a field, a value or a name.
func CompleteQuery(ctx context.Context, selection *indexer.Selection, typed string, limit int) (queries []string, err error) {
	term := strings.TrimLeft(typed[strings.LastIndexAny(typed, " (")+1:], "+-!")
	field, prefix, hasField := strings.Cut(term, ":")
	if !hasField {
		prefix = term
	}
	if hasField && slices.Contains(syntax.Relations(), field) && strings.Contains(prefix, ":") { // as in with:attr:
		field, prefix, _ = strings.Cut(prefix, ":")
	}
	if !hasField && opensRelation(typed[:len(typed)-len(term)]) || hasField && slices.Contains(syntax.Relations(), field) && field != syntax.With {
		field = symbol.Op.String()
	} else if hasField && field == syntax.With {
		field = symbol.Attr.String()
	}
	var names []string
	if kind, unknown := symbol.ParseKind(field); (hasField || field != term) && unknown == nil {
		var usages []Usage
		usages, err = Usages(ctx, selection, UsageRequest{Kinds: []symbol.Kind{kind}, Prefix: prefix})
		for _, usage := range usages[:min(len(usages), limit)] {
			names = append(names, usage.Name)
		}
	} else if names = FieldValues(field); !hasField || slices.Contains([]string{"refs", "defs", "full"}, field) {
		names, err = Complete(ctx, selection, prefix, limit)
	}
	head := typed[:len(typed)-len(prefix)]
	for _, field := range Fields() {
		if !hasField && strings.HasPrefix(field, prefix) {
			queries = append(queries, head+field+":")
		}
	}
	for _, name := range names {
		if strings.HasPrefix(name, prefix) {
			queries = append(queries, head+syntax.Quote(name))
		}
	}
	return queries[:min(len(queries), limit)], err
}

// opensRelation reports whether a query so far ends in the bracket of a relation that takes an op.
func opensRelation(typed string) bool {
	return slices.ContainsFunc(syntax.Relations(), func(relation string) bool {
		return relation != syntax.With && strings.HasSuffix(typed, relation+":(")
	})
}
