package query

import (
	"context"
	"slices"

	"litscope/indexer"
	"litscope/query/syntax"
)

// keywordMeant returns the query of lines for "op:add with:nsw" and its like, where the word is no symbol of the op. Else it returns "".
func (q *Query) keywordMeant(ctx context.Context, selection *indexer.Selection) string {
	conjuncts := syntax.Conjuncts(q.Query)
	at := slices.IndexFunc(conjuncts, func(node syntax.Node) bool { return asOpTerm(node) != nil })
	if at < 0 {
		return ""
	}
	op := asOpTerm(conjuncts[at])
	for _, node := range conjuncts {
		word := wordCarriedBy(node)
		if word == nil {
			continue
		}
		request := Request{Query: syntax.And{op, node}, IgnoreCase: q.IgnoreCase, Globs: q.Globs, PathsOnly: true}
		carried, err := exists(ctx, selection, request)
		if carried || err != nil {
			continue
		}
		request.Query, request.Scope = syntax.And{op, word}, InLine
		spelt, _ := exists(ctx, selection, request)
		if spelt {
			return op.String() + " " + word.String()
		}
	}
	return ""
}

// wordCarriedBy returns the name of a with:NAME as a term of plain text, or else nil.
func wordCarriedBy(node syntax.Node) *syntax.Term {
	relation, isRelation := node.(*syntax.Relation)
	if !isRelation || relation.Field != syntax.With {
		return nil
	}
	term, isTerm := relation.Node.(*syntax.Term)
	if !isTerm || term.Field != syntax.With || term.Form != syntax.Literal {
		return nil
	}
	return &syntax.Term{Field: "refs", Text: term.Text}
}
