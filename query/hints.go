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

// relationMeantBy returns the relation that other tools, or plain words, spell as a sign or a word.
func relationMeantBy(word string) string {
	switch strings.ToLower(word) {
	case ">", ">>", "has", "holds", "contains", "containing", "child", "children", "descendant":
		return syntax.Has
	case "<", "<<", "in", "inside", "within", "under", "parent", "ancestor", "nested":
		return syntax.Inside
	case "->", "-->", "|", "feeds", "feed", "usedby", "user", "consumer":
		return syntax.Feeds
	case "<-", "uses", "use", "using", "operand", "producer":
		return syntax.Uses
	case "=>", "to", "into", "becomes", "become", "lowers", "lowersto":
		return syntax.Becomes
	case "with", "carries":
		return syntax.With
	}
	return ""
}

// formMeant spells a relation between two ops. An arrow may also stand for a rewrite.
func formMeant(sign, from, to string) string {
	relation := relationMeantBy(sign)
	form := fmt.Sprintf("op:%s %s:%s", from, relation, to)
	switch {
	case relation == syntax.Has:
		form += fmt.Sprintf(" or op:%s inside:%s", to, from)
	case strings.HasSuffix(sign, "->"):
		form += fmt.Sprintf(" or op:%s becomes:%s", from, to)
	}
	return form
}

// checkForStrayRelation refuses "op:a > op:b" and its like, which would look for the sign as text.
func checkForStrayRelation(nodes syntax.And) error {
	for i := 1; i+1 < len(nodes); i++ {
		sign, isTerm := nodes[i].(*syntax.Term)
		from, to := opMeantBy(nodes[i-1]), opMeantBy(nodes[i+1])
		if !isTerm || sign.Field != syntax.DefaultField || sign.Form != syntax.Literal || from == nil || to == nil || relationMeantBy(sign.Text) == "" {
			continue
		}
		if isWordRune(rune(sign.Text[0])) && asOpTerm(from) == nil { // such words may well be prose
			continue
		}
		return sign.Errorf("%s relates no ops; did you mean %s? To find it as text, put it in quotes", sign.Text, formMeant(sign.Text, from.Text, to.Text))
	}
	return nil
}

// opMeantBy returns an op: term, or plain text that is spelt like an op.
func opMeantBy(node syntax.Node) *syntax.Term {
	term, isTerm := node.(*syntax.Term)
	if isTerm && (asOpTerm(term) != nil || term.Field == syntax.DefaultField && term.Form != syntax.Phrase && looksLikeOp(term.Text)) {
		return term
	}
	return nil
}

func looksLikeOp(text string) bool {
	return strings.Contains(strings.Trim(text, "."), ".") && !strings.ContainsFunc(text, func(r rune) bool { return !isWordRune(r) && r != '.' && r != '*' })
}

// checkOpName refuses "op:a>b", since no op has such a name.
func checkOpName(term *syntax.Term) error {
	if term.Form == syntax.Regex || term.Form == syntax.Phrase {
		return nil
	}
	for _, sign := range []string{"->", "=>", ">>", ">"} {
		from, to, found := strings.Cut(term.Text, sign)
		if found && from != "" && to != "" {
			return term.Errorf("%s relates no ops; did you mean %s?", sign, formMeant(sign, from, strings.TrimPrefix(to, "op:")))
		}
	}
	return nil
}

func badValue(term *syntax.Term) error {
	values := fieldValues(term.Field)
	switch {
	case slices.Contains(values, strings.ToLower(term.Text)):
		return term.Errorf("%s: takes its value in lower case", term.Field)
	case term.Field == "in" && looksLikeOp(term.Text):
		return term.Errorf("in: takes a place, such as input; did you mean inside:%s?", term.Text)
	}
	return term.Errorf("%s: takes one of %s", term.Field, strings.Join(values, ", "))
}

func unknownField(term *syntax.Term) error {
	advice := "put the text in quotes, or use one of " + strings.Join(Fields(), ", ")
	if relation := relationMeantBy(term.Field); relation != "" {
		advice = "did you mean " + relation + ":? Else put the text in quotes"
	}
	return &syntax.Error{Offset: max(0, term.Offset-len(term.Field)-1), Message: "there is no field " + term.Field + ":; " + advice}
}

// NearOps returns a few ops that are spelt nearly like one that the selection lacks.
func NearOps(ctx context.Context, selection *indexer.Selection, op *syntax.Term, globs corpus.Globs) []string {
	found, err := exists(ctx, selection, Request{Query: op, Globs: globs, PathsOnly: true})
	if found || err != nil || op.Form != syntax.Literal || op.Text == indexer.FunctionName {
		return nil
	}
	near, _ := suggest(ctx, selection, op.Field, op.Text, globs)
	return near
}
