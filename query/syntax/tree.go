// Package syntax parses the query language into a tree that knows nothing of storage.
package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Node is an And, an Or, a Not, a *Relation or a *Term.
type Node interface{ String() string }

// And holds where all of its nodes do.
type And []Node

// Or holds where one of its nodes does.
type Or []Node

// Not holds where its node does not.
type Not struct{ Node Node }

// A Relation restricts an op by a query about another op, or about what it carries.
type Relation struct {
	Field  string
	Node   Node
	Offset int // of its field in the query
}

// The fields of relations.
const (
	Inside  = "inside"
	Has     = "has"
	With    = "with"
	Feeds   = "feeds"
	Uses    = "uses"
	Becomes = "becomes"
)

// Relations lists the fields of relations.
func Relations() []string { return []string{Inside, Has, With, Feeds, Uses, Becomes} }

// All reports whether a test holds for each term and relation of a tree. It does not look into relations.
func All(node Node, test func(leaf Node) bool) bool {
	fails := func(inner Node) bool { return !All(inner, test) }
	switch node := node.(type) {
	case And:
		return !slices.ContainsFunc(node, fails)
	case Or:
		return !slices.ContainsFunc(node, fails)
	case Not:
		return All(node.Node, test)
	}
	return test(node)
}

// Conjuncts returns the nodes that must all hold for a node to, none of which is an And.
func Conjuncts(node Node) (conjuncts And) {
	nodes, isAnd := node.(And)
	if !isAnd {
		return And{node}
	}
	for _, inner := range nodes {
		conjuncts = append(conjuncts, Conjuncts(inner)...)
	}
	return conjuncts
}

// Form is how a term's text is to be read.
type Form uint8

// The forms.
const (
	Literal  Form = iota // as it stands
	Phrase               // in quotes
	Wildcard             // with * and ?, and a backslash before one that stands for itself
	Regex                // between slashes
	Fuzzy                // with up to Edits mistakes
)

// A Term is a field and what to find in it.
type Term struct {
	Field  string
	Text   string
	Form   Form
	Edits  int
	Offset int // where its text starts in the query
}

func (n And) String() string { return join(n, " AND ") }
func (n Or) String() string  { return join(n, " OR ") }
func (n Not) String() string { return "NOT " + n.Node.String() }

func (r *Relation) String() string {
	if term, ok := r.Node.(*Term); ok && term.Field == With {
		return term.String()
	}
	return r.Field + ":(" + r.Node.String() + ")"
}

func join(nodes []Node, operator string) string {
	parts := make([]string, len(nodes))
	for i, node := range nodes {
		parts[i] = node.String()
	}
	return "(" + strings.Join(parts, operator) + ")"
}

// String spells the term so that it parses to the same again.
func (t *Term) String() string {
	switch t.Form {
	case Phrase:
		return t.Field + `:"` + escape(t.Text, `"\`) + `"`
	case Regex:
		return t.Field + ":/" + t.Text + "/"
	case Wildcard:
		return t.Field + ":" + escape(t.Text, wordSpecials)
	case Fuzzy:
		return fmt.Sprintf("%s:%s~%d", t.Field, Escape(t.Text), t.Edits)
	}
	return t.Field + ":" + Escape(t.Text)
}

const wordSpecials = blanks + `()[]{}<>"/~^:`

// Escape spells any text so that it stands for itself after a field's colon.
func Escape(text string) string { return escape(text, wordSpecials+`\*?`) }

// Quote is Escape for people to read: it puts text that needs it in quotes.
func Quote(text string) string {
	if Escape(text) == text {
		return text
	}
	return InQuotes(text)
}

// InQuotes spells any text as a phrase, which needs no field before it.
func InQuotes(text string) string { return `"` + escape(text, `"\`) + `"` }

func escape(text, specials string) string {
	var escaped strings.Builder
	for i := range len(text) {
		if strings.IndexByte(specials, text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

// Error is a fault at one place in a query.
type Error struct {
	Offset  int
	Message string
	Query   string // where known
}

// Errorf returns an Error at a term.
func (t *Term) Errorf(format string, args ...any) error {
	return &Error{Offset: t.Offset, Message: fmt.Sprintf(format, args...)}
}

// Column counts characters from 1.
func (e *Error) Column() int {
	return utf8.RuneCountInString(e.Query[:min(e.Offset, len(e.Query))]) + 1
}

func (e *Error) Error() string {
	if e.Query == "" {
		return e.Message
	}
	return fmt.Sprintf("column %d of the query: %s", e.Column(), e.Message)
}
