package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// The limits of a query.
const (
	MaxLength = 16 << 10
	MaxDepth  = 64
	MaxTerms  = 512
)

const (
	blanks  = " \t\r\n"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// DefaultField is that of a term which names none.
const DefaultField = "full"

type parser struct {
	query        string
	at           int
	depth, terms int
	err          *Error
}

// Parse reads a query. NOT binds tighter than AND, which is also what a blank
// means, and AND binds tighter than OR. It does not judge the names of fields.
func Parse(query string) (Node, error) {
	if len(query) > MaxLength {
		return nil, &Error{Message: fmt.Sprintf("the query is over the limit of %d bytes", MaxLength)}
	}
	p := &parser{query: query}
	node := p.or(DefaultField)
	if p.at < len(query) {
		p.fail(p.at, `this ")" closes nothing; write \) for the character`)
	}
	if p.err != nil {
		return nil, p.err
	}
	return node, nil
}

// fail keeps the first fault, and ends the parse by moving to the end.
func (p *parser) fail(offset int, format string, args ...any) Node {
	if p.err == nil {
		p.err = &Error{offset, fmt.Sprintf(format, args...), p.query}
	}
	p.at = len(p.query)
	return nil
}

func (p *parser) rest() string { return p.query[p.at:] }

func (p *parser) skipBlanks() { p.at = len(p.query) - len(strings.TrimLeft(p.rest(), blanks)) }

// sees reports the length of the operator that comes next, if it is one of these.
func (p *parser) sees(operators ...string) int {
	p.skipBlanks()
	for _, operator := range operators {
		if after, ok := strings.CutPrefix(p.rest(), operator); ok && (after == "" || strings.ContainsAny(after[:1], blanks+"()")) {
			return len(operator)
		}
	}
	return 0
}

func (p *parser) takes(operators ...string) bool {
	length := p.sees(operators...)
	p.at += length
	return length > 0
}

func (p *parser) or(field string) Node {
	nodes := Or{p.and(field)}
	for p.takes("OR", "||") {
		nodes = append(nodes, p.and(field))
	}
	if len(nodes) == 1 {
		return nodes[0]
	}
	return nodes
}

func (p *parser) and(field string) Node {
	nodes := And{p.unary(field)}
	for p.takes("AND", "&&") || p.sees("OR", "||") == 0 && p.rest() != "" && p.rest()[0] != ')' {
		nodes = append(nodes, p.unary(field))
	}
	if len(nodes) == 1 {
		return nodes[0]
	}
	return nodes
}

func (p *parser) unary(field string) Node {
	if p.depth++; p.depth > MaxDepth {
		return p.fail(p.at, "the query nests deeper than the limit of %d", MaxDepth)
	}
	defer func() { p.depth-- }()
	if p.takes("NOT") {
		return Not{p.unary(field)}
	}
	rest := p.rest()
	switch {
	case rest == "" || rest[0] == ')' || p.sees("AND", "&&", "OR", "||") > 0:
		return p.fail(p.at, "a term is missing here")
	case negates(rest):
		p.at++
		return Not{p.unary(field)}
	case rest[0] == '+':
		p.at++
		return p.unary(field)
	}
	afterName := strings.TrimLeft(rest, letters)
	if name := rest[:len(rest)-len(afterName)]; name != "" && strings.HasPrefix(afterName, ":") && !strings.HasPrefix(afterName, "::") {
		p.at += len(name) + 1
		if slices.Contains(Relations(), name) && !(name == With && field == With) {
			return p.relation(name)
		}
		field = name
	}
	if strings.HasPrefix(p.rest(), "(") && (field != "map" && field != With || affineMapLength(p.rest()) == 0) {
		return p.group(field)
	}
	if p.terms++; p.terms > MaxTerms {
		return p.fail(p.at, "the query has more terms than the limit of %d", MaxTerms)
	}
	return p.term(field)
}

// relation reads what follows a relation's colon. A term there with no field is an op, or for with: what an op carries.
func (p *parser) relation(name string) Node {
	relation := &Relation{Field: name, Offset: p.at - len(name) - 1}
	field := "op"
	if name == With {
		field = With
	}
	if p.rest() == "" || strings.ContainsAny(p.rest()[:1], blanks+")") {
		return p.fail(p.at, needsValue, name)
	}
	relation.Node = p.unary(field)
	return relation
}

// negates tells the operators - and ! from IR and flags that start alike: "->", "--cse" and "!llvm.ptr".
func negates(text string) bool {
	if name, bang := strings.CutPrefix(text, "!"); bang {
		after := strings.TrimLeft(name, letters+"0123456789_")
		return after == name || !strings.HasPrefix(after, ".")
	}
	return text[0] == '-' && !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "->")
}

func (p *parser) group(field string) Node {
	open := p.at
	p.at++
	node := p.or(field)
	if p.rest() == "" {
		return p.fail(open, `this "(" is never closed; write \( for the character`)
	}
	p.at++
	return node
}
