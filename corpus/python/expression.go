package python

import "strings"

func (p *parser) startsExpression() bool {
	switch t := p.peek(); t.kind {
	case end, newline:
		return false
	case operator:
		return strings.Contains("( [ { - + ~ **", t.text)
	case word:
		return t.text != "in" && t.text != "for"
	}
	return true
}

// items reads one or more, with commas between them and perhaps after the last.
func (p *parser) items(item func() *Node) []*Node {
	all := []*Node{item()}
	for p.skip(",") && p.startsExpression() {
		all = append(all, item())
	}
	return all
}

// sequence reads one item, or a tuple without brackets.
func (p *parser) sequence(item func() *Node) *Node {
	n := p.node(Tuple, "")
	n.Parts = p.items(item)
	if len(n.Parts) == 1 && (p.failed || p.tokens[p.at-1].kind != operator || p.tokens[p.at-1].text != ",") {
		return n.Parts[0]
	}
	return n
}

func (p *parser) expressions() *Node { return p.sequence(p.expression) }

func (p *parser) expression() *Node {
	defer p.descend()()
	if p.skip("lambda") {
		n := p.node(Function, "lambda", p.parameters(":")...)
		p.expect(":")
		n.Body = []*Node{p.node(Return, "", p.expression())}
		return n
	}
	if p.skip("yield") {
		p.skip("from")
		return p.node(Return, "", p.node(Opaque, "a generator", p.optional()))
	}
	n := p.binary(1)
	switch {
	case p.skip(":="):
		return p.node(Named, n.Text, p.expression())
	case p.skip("if"):
		condition := p.binary(1)
		p.expect("else")
		return p.node(Conditional, "", condition, n, p.expression())
	}
	return n
}

// descend counts a level of nesting, and returns what undoes that and all counted since.
func (p *parser) descend() func() {
	depth := p.depth
	p.deepen()
	return func() { p.depth = depth }
}

func (p *parser) deepen() {
	p.depth++
	p.failed = p.failed || p.depth > maxDepth
}

const (
	comparison      = 4
	aboveComparison = 5
	unary           = 11
)

func precedence(t token) int {
	if t.kind != word && t.kind != operator {
		return 0
	}
	switch t.text {
	case "or":
		return 1
	case "and":
		return 2
	case "in", "not", "is", "==", "!=", "<", "<=", ">", ">=":
		return comparison
	case "|", "^", "&":
		return aboveComparison + strings.Index("|^&", t.text)
	case "<<", ">>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "//", "%":
		return 10
	case "**":
		return unary + 1
	}
	return 0
}

// binary reads the operators that bind at least as tightly as a level.
func (p *parser) binary(level int) *Node {
	defer p.descend()()
	left := p.operand()
	var compared *Node // the right side of the last comparison, which is the left of the next
	for precedence(p.peek()) >= level {
		strength, n := precedence(p.peek()), p.node(Binary, p.peek().text)
		p.at++
		p.deepen()
		if n.Text == "not" {
			p.expect("in")
			n.Text = "not in"
		} else if n.Text == "is" && p.skip("not") {
			n.Text = "is not"
		}
		n.Parts = []*Node{left, p.binary(strength + 1)}
		right := n.Parts[1]
		if strength == comparison && compared != nil {
			n.Parts[0] = compared
			n = p.node(Binary, "and", left, n)
		}
		left, compared = n, nil
		if strength == comparison {
			compared = right
		}
	}
	return left
}

func (p *parser) operand() *Node {
	sign := p.peek().text
	switch {
	case p.skip("not"):
		return p.node(Unary, sign, p.binary(comparison))
	case p.skip("-"), p.skip("+"), p.skip("~"):
		return p.node(Unary, sign, p.binary(unary))
	case p.skip("*"), p.skip("**"):
		return p.node(Starred, sign, p.binary(aboveComparison))
	}
	n := p.atom()
	for ; ; p.deepen() {
		line := n.Line
		switch {
		case p.skip("."):
			n = p.node(Attribute, p.name(), n)
		case p.skip("("):
			n = p.node(Call, "", append([]*Node{n}, p.bracketed(")", p.argument)...)...)
		case p.skip("["):
			n = p.node(Index, "", n, p.subscript())
			p.expect("]")
		default:
			return n
		}
		n.Line = line
	}
}

func (p *parser) bracketed(closer string, item func() *Node) (all []*Node) {
	if !p.sees(closer) {
		all = p.items(item)
	}
	p.expect(closer)
	return all
}

func (p *parser) argument() *Node {
	n := p.expression()
	if p.skip("=") {
		return p.node(Keyword, n.Text, p.expression())
	}
	return p.comprehension("(", n)
}

func (p *parser) subscript() *Node {
	start := p.optional()
	if !p.skip(":") {
		p.failed = p.failed || start == nil
		return start
	}
	n := p.node(Slice, "", start, p.optional(), nil)
	if p.skip(":") {
		n.Parts[2] = p.optional()
	}
	return n
}

// comprehension returns the item itself if no "for" follows.
func (p *parser) comprehension(bracket string, item *Node) *Node {
	if !p.sees("for") {
		return item
	}
	n := p.node(Comprehension, bracket, item)
	for {
		clause := p.node(If, "")
		switch {
		case p.skip("for"):
			p.forHead(clause, func() *Node { return p.binary(1) })
		case p.skip("if"):
			clause.Parts = []*Node{p.binary(1)}
		default:
			return n
		}
		n.Parts = append(n.Parts, clause)
		p.deepen()
	}
}

func (p *parser) atom() *Node {
	t := p.peek()
	n := p.node(Opaque, t.text)
	switch {
	case t.kind == text, t.kind == format:
		return p.strings()
	case p.skip("("):
		if p.skip(")") {
			n.Kind = Tuple
			return n
		}
		n = p.comprehension("(", p.expressions())
		p.expect(")")
		return n
	case p.skip("["):
		return p.collection(n, List, "]")
	case p.skip("{"):
		return p.collection(n, Set, "}")
	case t.kind == word:
		n.Kind = Name
	case t.kind == number:
		n.Kind = Number
	case t.kind == placeholder:
		n.Kind = Placeholder
	default:
		p.failed = true
		return n
	}
	p.at++
	return n
}

func (p *parser) collection(n *Node, kind Kind, closer string) *Node {
	n.Kind = kind
	if kind == Set && (p.sees("}") || p.sees("**")) {
		n.Kind = Dict
	}
	bare := false // the brackets are those of a comprehension
	n.Parts = p.bracketed(closer, func() *Node {
		item, bracket := p.expression(), n.Text
		if kind == Set && p.skip(":") {
			n.Kind, bracket = Dict, "{:"
			item = &Node{Kind: Tuple, Line: item.Line, Parts: []*Node{item, p.expression()}}
		}
		bare = p.sees("for")
		return p.comprehension(bracket, item)
	})
	if bare {
		return n.Parts[0]
	}
	return n
}

func (p *parser) strings() *Node {
	n := p.node(Joined, "")
	for t := p.peek(); t.kind == text || t.kind == format; t = p.peek() {
		if t.kind == text {
			n.Parts = append(n.Parts, p.node(String, t.text))
		} else {
			n.Parts = append(n.Parts, p.formatted(t.text)...)
		}
		p.at++
	}
	if len(n.Parts) == 1 && n.Parts[0].Kind == String {
		return n.Parts[0]
	}
	return n
}

// formatted cuts an f-string into its plain parts and its fields. A field with a format or a conversion is Opaque.
func (p *parser) formatted(rest string) (parts []*Node) {
	for {
		brace := strings.IndexAny(rest, "{}")
		if brace < 0 || brace+1 == len(rest) {
			return append(parts, p.node(String, rest))
		}
		if rest[brace+1] == rest[brace] {
			parts = append(parts, p.node(String, rest[:brace+1]))
			rest = rest[brace+2:]
			continue
		}
		parts = append(parts, p.node(String, rest[:brace]))
		var field string
		field, rest, _ = strings.Cut(rest[brace+1:], "}")
		inner := parser{tokens: lex(field, p.peek().line), depth: p.depth}
		value := inner.expressions()
		if inner.peek().kind != newline {
			value = p.node(Opaque, field)
		}
		parts = append(parts, value)
	}
}
