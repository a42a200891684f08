package python

import "strings"

// Parse returns the statements of a file.
func Parse(source string) []*Node {
	p := parser{tokens: lex(strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n"), 1)}
	return p.block(-1)
}

// maxDepth bounds how deep expressions and blocks nest, and so the stack of whoever walks them.
const maxDepth = 200

type parser struct {
	tokens []token
	at     int
	depth  int
	failed bool // in this statement; the parser then sees only its end
}

func (p *parser) peek() token {
	if p.failed {
		return token{kind: end, indent: -1}
	}
	return p.tokens[p.at]
}

func (p *parser) sees(text string) bool {
	t := p.peek()
	return t.text == text && (t.kind == word || t.kind == operator)
}

func (p *parser) skip(text string) bool {
	found := p.sees(text)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(text string) { p.failed = !p.skip(text) }

func (p *parser) name() string {
	t := p.peek()
	if t.kind != word {
		p.failed = true
		return ""
	}
	p.at++
	return t.text
}

func (p *parser) node(kind Kind, text string, parts ...*Node) *Node {
	return &Node{Kind: kind, Line: p.tokens[p.at].line, Text: text, Parts: parts}
}

// block reads the statements that are indented by more than outer.
func (p *parser) block(outer int) (body []*Node) {
	for p.peek().indent > outer {
		first := p.peek()
		statements := p.statement()
		if p.failed {
			p.failed = false
			p.skipStatement(first)
			statements = []*Node{{Kind: Unreadable, Line: first.line}}
		}
		body = append(body, statements...)
	}
	return body
}

// skipStatement passes the rest of the line, and the lines that are indented below its first token.
func (p *parser) skipStatement(first token) {
	for p.peek().kind != end && p.peek().kind != newline {
		p.at++
	}
	for p.peek().kind == newline || p.peek().indent > first.indent {
		p.at++
	}
}

// suite reads a colon and what it governs.
func (p *parser) suite() []*Node {
	indent := p.peek().indent
	p.expect(":")
	if p.peek().kind != newline {
		return p.simpleLine()
	}
	p.at++
	return p.block(indent)
}

// clause skips a keyword that continues the statement at an indentation.
func (p *parser) clause(indent int, keyword string) bool {
	return p.peek().indent == indent && p.skip(keyword)
}

func (p *parser) statement() []*Node {
	p.depth++
	defer func() { p.depth-- }()
	p.failed = p.depth > maxDepth
	indent, n := p.peek().indent, p.node(Block, "")
	switch {
	case p.skip("if"):
		p.conditional(n, indent)
	case p.skip("while"):
		n.Kind, n.Parts = While, []*Node{p.expression()}
		p.loopBodies(n, indent)
	case p.skip("for"):
		p.forHead(n, p.expressions)
		p.loopBodies(n, indent)
	case p.skip("try"):
		return p.try(n, indent)
	case p.skip("with"):
		p.with(n)
	case p.skip("def"):
		return p.definition(n)
	case p.skip("class"):
		n.Kind, n.Text = Opaque, p.name()
		p.skipStatement(p.tokens[p.at])
		return []*Node{assignment(n, n.Text)}
	case p.skip("@"): // a decorator
		return p.simpleLine()
	default:
		return p.simpleLine()
	}
	return []*Node{n}
}

func assignment(value *Node, name string) *Node {
	return &Node{Kind: Assign, Line: value.Line, Parts: []*Node{value, {Kind: Name, Line: value.Line, Text: name}}}
}

func (p *parser) conditional(n *Node, indent int) {
	for {
		n.Kind, n.Parts = If, []*Node{p.expression()}
		n.Body = p.suite()
		if !p.clause(indent, "elif") {
			break
		}
		n.Else = []*Node{p.node(If, "")}
		n = n.Else[0]
	}
	if p.clause(indent, "else") {
		n.Else = p.suite()
	}
}

func (p *parser) forHead(n *Node, items func() *Node) {
	target := p.sequence(func() *Node { return p.binary(aboveComparison) })
	p.expect("in")
	n.Kind, n.Parts = For, []*Node{target, items()}
}

func (p *parser) loopBodies(n *Node, indent int) {
	n.Body = p.suite()
	if p.clause(indent, "else") {
		n.Else = p.suite()
	}
}

// try returns the statement, followed by those of its "finally".
func (p *parser) try(n *Node, indent int) []*Node {
	n.Kind, n.Body = Try, p.suite()
	for p.clause(indent, "except") {
		handler := p.node(Block, "")
		if !p.sees(":") {
			p.expressions()
		}
		if p.skip("as") {
			handler.Body = []*Node{assignment(p.node(Opaque, "an exception"), p.name())}
		}
		handler.Body = append(handler.Body, p.suite()...)
		n.Parts = append(n.Parts, handler)
	}
	if p.clause(indent, "else") {
		n.Else = p.suite()
	}
	if p.clause(indent, "finally") {
		return append([]*Node{n}, p.suite()...)
	}
	return []*Node{n}
}

func (p *parser) with(n *Node) {
	for more := true; more; more = p.skip(",") {
		item := p.node(Assign, "", p.expression())
		if p.skip("as") {
			item.Parts = append(item.Parts, p.expression())
		}
		n.Body = append(n.Body, item)
	}
	n.Body = append(n.Body, p.suite()...)
}

func (p *parser) definition(n *Node) []*Node {
	n.Kind, n.Text = Function, p.name()
	p.expect("(")
	n.Parts = p.parameters(")")
	p.expect(")")
	if p.skip("->") {
		p.expression()
	}
	n.Body = p.suite()
	return []*Node{assignment(n, n.Text)}
}

// parameters are each a Keyword, whose part is its default, or Starred.
func (p *parser) parameters(closer string) (all []*Node) {
	for !p.sees(closer) && !p.failed {
		stars := p.peek().text
		if !p.skip("*") && !p.skip("**") && !p.skip("/") {
			stars = ""
		}
		if p.skip(",") || p.sees(closer) {
			continue
		}
		parameter := p.node(Keyword, p.name(), nil)
		if closer != ":" && p.skip(":") {
			p.expression()
		}
		if p.skip("=") {
			parameter.Parts[0] = p.expression()
		}
		if stars != "" {
			parameter = p.node(Starred, stars, parameter)
		}
		all = append(all, parameter)
		p.skip(",")
	}
	return all
}

func (p *parser) simpleLine() (all []*Node) {
	for more := true; more; more = p.skip(";") && p.peek().kind != newline {
		all = append(all, p.simple()...)
	}
	p.failed = p.peek().kind != newline
	if !p.failed {
		p.at++
	}
	return all
}

func (p *parser) simple() []*Node {
	n := p.node(Block, "")
	switch {
	case p.skip("pass"):
	case p.skip("assert"):
		p.expressions()
	case p.skip("break"):
		n.Kind = Break
	case p.skip("continue"):
		n.Kind = Continue
	case p.skip("return"):
		n.Kind, n.Parts = Return, []*Node{p.optional()}
	case p.skip("raise"):
		n.Kind, n.Parts = Raise, []*Node{p.optional()}
		if p.skip("from") {
			p.expression()
		}
	case p.skip("del"):
		n.Kind, n.Parts = Delete, p.items(p.expression)
	case p.skip("global"), p.skip("nonlocal"):
		n.Kind, n.Parts = Global, p.items(p.expression)
	case p.skip("import"):
		return p.items(func() *Node { return p.imported("") })
	case p.skip("from"):
		return p.importsFrom()
	default:
		p.assignments(n)
	}
	return []*Node{n}
}

func (p *parser) optional() *Node {
	if !p.startsExpression() {
		return nil
	}
	return p.expressions()
}

func (p *parser) assignments(n *Node) {
	first := p.expressions()
	if p.skip(":") { // a type
		p.expression()
	}
	if t := p.peek(); t.kind == operator && len(t.text) > 1 && strings.HasSuffix(t.text, "=") {
		p.at++
		n.Kind, n.Text, n.Parts = Update, strings.TrimSuffix(t.text, "="), []*Node{first, p.expressions()}
		return
	}
	n.Kind, n.Parts = Assign, []*Node{first}
	for p.skip("=") {
		n.Parts = append(n.Parts, n.Parts[0])
		n.Parts[0] = p.expressions()
	}
}

func (p *parser) dotted() (name string) {
	for p.skip(".") {
	}
	for more := !p.sees("import"); more; more = p.skip(".") {
		name += "." + p.name()
	}
	return strings.TrimPrefix(name, ".")
}

// imported reads "a.b" or "a.b as c".
func (p *parser) imported(from string) *Node {
	n := p.node(Import, p.dotted())
	bound, _, _ := strings.Cut(n.Text, ".")
	if p.skip("as") {
		bound = p.name()
	} else {
		n.Text = bound
	}
	n.Text = strings.TrimPrefix(from+"."+n.Text, ".")
	return assignment(n, bound)
}

func (p *parser) importsFrom() []*Node {
	from := p.dotted()
	p.expect("import")
	if p.skip("*") {
		return []*Node{assignment(p.node(Import, from), "*")}
	}
	bracketed := p.skip("(")
	all := p.items(func() *Node { return p.imported(from) })
	if bracketed {
		p.expect(")")
	}
	return all
}
