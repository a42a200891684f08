package browse

import (
	"context"

	"litscope/corpus"
	"litscope/query"
	"litscope/query/syntax"
)

// Advise says why a search matches nothing, and what to try.
func (v *Visit) Advise(ctx context.Context, search Search) query.Advice {
	compiled, fault := v.compile(search, func(*query.Request) {})
	folder, err := v.confine(search.Folder)
	if fault != nil || err != nil {
		return query.Advice{}
	}
	return compiled.Advise(ctx, v.narrowed(folder), search.Query)
}

// AsText returns the query for a search's own text, if that reads as something else and some line has it. Else it returns "".
func (v *Visit) AsText(ctx context.Context, search Search) string {
	folder, err := v.confine(search.Folder)
	if err != nil {
		return ""
	}
	return query.AsText(ctx, v.narrowed(folder), search.Query, corpus.Globs{})
}

// OtherReading returns the query that may have been meant by one that has matches: as pasted text, or as a file's name. Else it returns "".
func (v *Visit) OtherReading(ctx context.Context, search Search) string {
	node, fault := syntax.Parse(search.Query)
	folder, err := v.confine(search.Folder)
	if fault != nil || err != nil {
		return ""
	}
	if !query.IsPlain(node) {
		return v.AsText(ctx, search)
	}
	return query.AsPath(ctx, v.narrowed(folder), node, corpus.Globs{})
}
