package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query/syntax"
)

// Advice says why a query matches nothing, and what may have been meant.
type Advice struct {
	Reason string // empty if none is known
	Tries  []Try
}

// A Try is a change to a query.
type Try struct {
	Text  string // what takes the place of the part at fault
	Query string // all of it after that; empty if it cannot be spelt
}

// String is the advice in one line, or "".
func (a Advice) String() string {
	var texts []string
	for _, try := range a.Tries {
		texts = append(texts, try.Text)
	}
	if len(texts) == 0 {
		return a.Reason
	}
	return fmt.Sprintf("%s; did you mean %s?", a.Reason, strings.Join(texts, ", "))
}

// Advise looks into a query that matches nothing, given as it was typed. A failure only costs the advice.
func (q *Query) Advise(ctx context.Context, selection *indexer.Selection, typed string) Advice {
	const mostTerms = 6
	_, alone := q.Query.(*syntax.Term)
	if !alone || !IsPlain(q.Query) {
		quoted := AsText(ctx, selection, typed, q.Globs)
		if quoted != "" {
			return Advice{"this was read as a query, but some lines have it as text", []Try{{quoted, quoted}}}
		}
	}
	inOutput := slices.ContainsFunc(q.leaves, (*leaf).inOutput)
	terms := neededNames(q.Query)
	for _, term := range terms[:min(len(terms), mostTerms)] {
		advice := q.adviseOnTerm(ctx, selection, term, typed)
		if len(advice.Tries) > 0 || advice.Reason != "" && !alone && !inOutput {
			return advice
		}
	}
	if inOutput {
		return Advice{Reason: "in:output sees only the tests whose last 'litscope run' is current"}
	}
	keyword := q.keywordMeant(ctx, selection)
	if keyword != "" {
		return Advice{Reason: "with: takes attributes, maps and types; for a keyword, try --scope=line '" + keyword + "'"}
	}
	return q.adviseOnPhrase(ctx, selection)
}

// IsPlain reports whether a query has no sign that pasted text could have by chance: no wildcard, regex or negation.
func IsPlain(node syntax.Node) bool {
	return !slices.ContainsFunc(syntax.Conjuncts(node), func(part syntax.Node) bool {
		term, isTerm := part.(*syntax.Term)
		return !isTerm || term.Form > syntax.Phrase
	})
}

// AsText returns the query for the very text that was typed, if that uses no field and some line has it. Else it returns "".
func AsText(ctx context.Context, selection *indexer.Selection, typed string, globs corpus.Globs) string {
	typed = strings.TrimSpace(typed)
	node, err := syntax.Parse(typed)
	if err == nil && !syntax.All(node, hasNoField) {
		return ""
	}
	phrase := &syntax.Term{Field: syntax.DefaultField, Text: typed, Form: syntax.Phrase}
	found, _ := exists(ctx, selection, Request{Query: phrase, Globs: globs, PathsOnly: true})
	if !found {
		return ""
	}
	return syntax.InQuotes(typed)
}

func hasNoField(leaf syntax.Node) bool {
	term, isTerm := leaf.(*syntax.Term)
	return isTerm && (term.Field == syntax.DefaultField || !slices.Contains(Fields(), term.Field))
}

// AsPath returns the query for the files named by a lone word such as "ops.mlir", if there are any. Else it returns "".
func AsPath(ctx context.Context, selection *indexer.Selection, node syntax.Node, globs corpus.Globs) string {
	term, isTerm := node.(*syntax.Term)
	if !isTerm || term.Field != syntax.DefaultField || term.Form != syntax.Literal || !strings.ContainsAny(term.Text, "./") {
		return ""
	}
	found, _ := exists(ctx, selection, Request{Query: &syntax.Term{Field: "path", Text: term.Text}, Globs: globs, PathsOnly: true})
	if !found {
		return ""
	}
	return "path:" + spell("path", term.Text)
}

// neededNames returns the plain words, symbols and paths of a query, less those that it negates.
func neededNames(node syntax.Node) (terms []*syntax.Term) {
	switch node := node.(type) {
	case syntax.And:
		for _, inner := range node {
			terms = append(terms, neededNames(inner)...)
		}
	case syntax.Or:
		return neededNames(syntax.And(node))
	case *syntax.Relation:
		return neededNames(node.Node)
	case *syntax.Term:
		alone, err := Compile(Request{Query: node})
		if err == nil && node.Form == syntax.Literal && (alone.findsNames() || node.Field == "path") {
			terms = append(terms, node)
		}
	}
	return terms
}

// adviseOnTerm gives no reason if the term has a match of its own.
func (q *Query) adviseOnTerm(ctx context.Context, selection *indexer.Selection, term *syntax.Term, typed string) Advice {
	found, err := exists(ctx, selection, Request{Query: term, IgnoreCase: q.IgnoreCase, Globs: q.Globs, PathsOnly: true})
	if found || err != nil || asOpTerm(term) != nil && term.Text == indexer.FunctionName {
		return Advice{}
	}
	var advice Advice
	switch term.Field {
	case "path":
		return Advice{Reason: "no file has path:" + term.Text}
	case "refs", syntax.DefaultField:
		advice.Reason = "no line has " + term.Text
	default:
		advice.Reason = "no line has " + term.Field + ":" + term.Text
	}
	before := typed[:min(term.Offset, len(typed))]
	after, speltAsIs := strings.CutPrefix(typed[len(before):], term.Text)
	add := func(text, spelt string) {
		try := Try{Text: text}
		if speltAsIs {
			try.Query = before + spelt + after
		}
		advice.Tries = append(advice.Tries, try)
	}
	if path := AsPath(ctx, selection, term, q.Globs); path != "" {
		before = strings.TrimSuffix(before, syntax.DefaultField+":")
		add(path, path)
		return advice
	}
	near, _ := suggest(ctx, selection, term.Field, term.Text, q.Globs)
	for _, name := range near {
		add(name, spell(term.Field, name))
	}
	return advice
}

// adviseOnPhrase points out words that stand together, but not on one line.
func (q *Query) adviseOnPhrase(ctx context.Context, selection *indexer.Selection) Advice {
	term, isTerm := q.Query.(*syntax.Term)
	if !isTerm || term.Field != "refs" && term.Field != syntax.DefaultField || q.Multiline || term.Form != syntax.Phrase || !strings.Contains(term.Text, " ") {
		return Advice{}
	}
	found, _ := exists(ctx, selection, Request{Query: term, Multiline: true, IgnoreCase: q.IgnoreCase, Globs: q.Globs, PathsOnly: true})
	if !found {
		return Advice{}
	}
	wrapped := *term
	wrapped.Field = multiline
	return Advice{"no single line matches", []Try{{wrapped.String(), wrapped.String()}}}
}
