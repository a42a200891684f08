package query

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query/syntax"
	"litscope/store"
)

// Complete returns up to limit names that start with prefix and stand in the text, most common first.
func Complete(ctx context.Context, selection *indexer.Selection, prefix string, limit int) ([]string, error) {
	if !strings.ContainsFunc(prefix, isWordRune) {
		return nil, nil
	}
	if !strings.ContainsFunc(prefix, func(r rune) bool { return !isWordRune(r) }) {
		counts, err := countWords(ctx, selection, namePattern{prefix: prefix, match: func(word []byte) bool {
			return len(word) < store.MaxWord && bytes.HasPrefix(word, []byte(prefix))
		}})
		return commonest(counts, limit), err
	}
	if looksLikeOp(prefix + "x") {
		ops, err := completeSymbol(ctx, selection, symbol.Op, prefix, limit)
		ops = slices.DeleteFunc(ops, func(op string) bool { // the text may only have a shorter form, as "return"
			found, _ := exists(ctx, selection, Request{Query: Refs(op), PathsOnly: true})
			return !found
		})
		if err != nil || len(ops) > 0 {
			return ops, err
		}
	}
	return completeText(ctx, selection, prefix, limit)
}

// completeText goes on from a prefix of several words, such as "split-in", as the first files that have it do.
func completeText(ctx context.Context, selection *indexer.Selection, prefix string, limit int) ([]string, error) {
	const mostFiles = 200
	start := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace(prefix)
	counts, files := map[string]int{}, 0
	for file, err := range Search(ctx, selection, Request{Query: &syntax.Term{Field: "refs", Text: start + "*", Form: syntax.Wildcard}}) {
		if err != nil {
			return nil, err
		}
		for _, line := range file.Lines {
			for _, hit := range line.Hits {
				after := bytes.TrimLeftFunc(line.Text[hit.End:], func(r rune) bool { return isWordRune(r) || r == '.' || r == '-' })
				name := strings.TrimRight(string(line.Text[hit.Start:len(line.Text)-len(after)]), ".-")
				if strings.HasPrefix(name, prefix) {
					counts[name]++
				}
			}
		}
		files++
		if files == mostFiles {
			break
		}
	}
	return commonest(counts, limit), nil
}

// completeSymbol keeps a sigil or dashes that the prefix has.
func completeSymbol(ctx context.Context, selection *indexer.Selection, kind symbol.Kind, prefix string, limit int) (names []string, err error) {
	sigil := sigilOf(prefix)
	bare, _, _ := symbol.Normalize(kind, sigil+"x")
	if bare != "x" {
		sigil = ""
	}
	usages, err := Usages(ctx, selection, UsageRequest{Kinds: []symbol.Kind{kind}, Prefix: prefix[len(sigil):]})
	for _, usage := range usages[:min(len(usages), limit)] {
		names = append(names, sigil+usage.Name)
	}
	return names, err
}

func sigilOf(name string) string { return name[:len(name)-len(strings.TrimLeft(name, "%@#![-"))] }

// completeDefinition offers the names that something defines.
func completeDefinition(ctx context.Context, selection *indexer.Selection, prefix string, limit int) ([]string, error) {
	names, err := Complete(ctx, selection, prefix, 3*limit)
	return slices.DeleteFunc(names, func(name string) bool {
		found, _ := exists(ctx, selection, Request{Query: Defs(name), PathsOnly: true})
		return !found
	}), err
}

// completePath goes on to the end of the folder's or the file's name, those with the most files first.
func completePath(ctx context.Context, selection *indexer.Selection, prefix string, limit int) ([]string, error) {
	plan, err := NewPlan(ctx, selection, Request{})
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	plan.Keep(func(_ *indexer.Target, file corpus.File) bool {
		path := "/" + file.Path
		for start := range len(path) - len(prefix) {
			end := start + len(prefix)
			startsName := start == 0 && prefix != "" || start > 0 && path[start-1] == '/'
			if startsName && strings.EqualFold(path[start:end], prefix) {
				rest, _, _ := strings.Cut(path[end:], "/")
				counts[path[start:end+len(rest)]]++
			}
		}
		return false
	})
	return commonest(counts, limit), nil
}

func commonest(counts map[string]int, limit int) []string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return names[:min(len(names), limit)]
}

// CompleteQuery returns up to limit queries that go on from the one typed so far: with a field, a value or a name.
func CompleteQuery(ctx context.Context, selection *indexer.Selection, typed string, limit int) (queries []string, err error) {
	field, prefix := lastTerm(typed)
	head := typed[:len(typed)-len(prefix)]
	if strings.Count(strings.ReplaceAll(typed, `\"`, ""), `"`)%2 == 1 {
		return nil, nil // the words of a phrase are free text
	}
	add := func(head, field string, names []string) {
		for _, name := range names {
			queries = append(queries, head+spell(field, name))
		}
	}
	if field == "" && strings.HasSuffix(head, "!") && prefix != "" { // it may start a type, and not negate
		types, err := Complete(ctx, selection, "!"+prefix, limit)
		if err != nil {
			return nil, err
		}
		add(strings.TrimSuffix(head, "!"), field, slices.DeleteFunc(types, func(name string) bool { return !strings.Contains(name, ".") }))
	}
	for _, name := range Fields() {
		if field == "" && strings.HasPrefix(name, prefix) {
			queries = append(queries, head+name+":")
		}
	}
	names, err := completeValue(ctx, selection, field, prefix, limit)
	add(head, field, names)
	return queries[:min(len(queries), limit)], err
}

func completeValue(ctx context.Context, selection *indexer.Selection, field, prefix string, limit int) ([]string, error) {
	switch field {
	case "", "refs", "full":
		return Complete(ctx, selection, prefix, limit)
	case "defs":
		return completeDefinition(ctx, selection, prefix, limit)
	case "path":
		return completePath(ctx, selection, prefix, limit)
	}
	kind, unknown := symbol.ParseKind(field)
	if unknown == nil {
		return completeSymbol(ctx, selection, kind, prefix, limit)
	}
	return slices.DeleteFunc(fieldValues(field), func(value string) bool { return !strings.HasPrefix(value, prefix) }), nil
}

// lastTerm returns the text at the end of a query, and the field that it is in, or "" for none.
func lastTerm(typed string) (field, prefix string) {
	term := typed[strings.LastIndexAny(typed, " (")+1:]
	before := typed[:len(typed)-len(term)]
	term = strings.TrimPrefix(term, "+")
	node, _ := syntax.Parse(term + "x")
	if _, negated := node.(syntax.Not); negated && strings.ContainsAny(term[:min(1, len(term))], "-!") {
		term = term[1:]
	}
	field, prefix, hasField := strings.Cut(term, ":")
	switch {
	case !hasField && strings.HasSuffix(before, ":("):
		field, prefix = strings.TrimLeft(before[strings.LastIndexAny(before[:len(before)-2], " (:")+1:len(before)-2], "+-!"), term
	case !hasField || strings.ContainsFunc(field, func(r rune) bool { return !isWordRune(r) }):
		return "", term
	case slices.Contains(syntax.Relations(), field) && strings.Contains(prefix, ":"): // as in with:attr:
		field, prefix, _ = strings.Cut(prefix, ":")
	}
	switch {
	case field == syntax.With:
		return symbol.Attr.String(), prefix
	case slices.Contains(syntax.Relations(), field):
		return symbol.Op.String(), prefix
	}
	return field, prefix
}

// spell writes a name as it stands wherever a query reads it so, and else in quotes.
func spell(field, name string) string {
	written := name
	if field != "" {
		written = field + ":" + name
	}
	node, _ := syntax.Parse(written)
	term, isTerm := node.(*syntax.Term)
	if isTerm && term.Form == syntax.Literal && term.Text == name {
		return name
	}
	return syntax.InQuotes(name)
}
