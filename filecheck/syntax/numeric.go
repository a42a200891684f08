package syntax

import (
	"math/big"
	"strconv"

	"litscope/internal/source"
)

// TermKind is an operand or an operator of a numeric expression.
type TermKind uint8

// The kinds of term. From Add on, a term combines the two values before it.
const (
	Number TermKind = iota
	Variable
	Line // @LINE
	Add
	Sub
	Mul
	Div
	Min
	Max
)

var functions = [...]string{Add: "add", Sub: "sub", Mul: "mul", Div: "div", Min: "min", Max: "max"}

// Term is one element of a numeric expression.
type Term struct {
	Kind TermKind
	Span source.Span // the number or the name; for an operator, the text by which FileCheck's messages quote it
	base byte        // of a Number
}

// Value returns the value of a Number that was found in text.
func (t Term) Value(text []byte) *big.Int {
	base := 0 // told by its "0x", "0b", "0o" or "0"
	if t.base == 10 {
		base = 10
	}
	if value, ok := new(big.Int).SetString(string(t.Span.In(text)), base); ok {
		return value
	}
	return new(big.Int) // FileCheck takes a "0x" without digits for 0
}

// maxNesting keeps the parser's recursion within reason.
const maxNesting = 1000

// numeric reads the inside of a numeric block. The old spelling [[@LINE+1]] allows one decimal offset.
func (p *Pattern) numeric(part *Part, s source.Span, old bool) {
	part.Kind, part.Body = Numeric, s
	if comma := find(p.text, s, ','); comma < find(p.text, s, '(') {
		p.format(part, span(s.Start, comma))
		s.Start = comma + 1
	}
	colon := find(p.text, s, ':')
	r := reader{p, part, s}
	if colon < s.End {
		r.rest.Start = colon + 1
	}
	first := len(p.terms)
	r.expression(old)
	part.Terms = p.terms[first:len(p.terms):len(p.terms)]
	if colon < s.End {
		r.rest = span(s.Start, colon)
		r.definedName()
	}
}

// A reader reads a piece of a numeric block. After the part's first fault it sees no more input.
type reader struct {
	*Pattern
	part *Part
	rest source.Span
}

// more skips blanks and reports whether anything is left.
func (r *reader) more() bool {
	r.rest = trimStart(r.text, r.rest)
	return r.rest.Len() > 0 && r.part.Kind != Invalid
}

func (r *reader) sees(s string) bool { return hasAt(r.text[:r.rest.End], r.rest.Start, s) }

func (r *reader) eat(s string) bool {
	found := r.sees(s)
	if found {
		r.rest.Start += len(s)
	}
	return found
}

func (r *reader) failHere(message string) { r.fail(r.part, r.rest, message) }

func (r *reader) emit(kind TermKind, s source.Span) {
	r.terms = append(r.terms, Term{Kind: kind, Span: s})
}

func (r *reader) definedName() {
	r.more()
	name, fault := readName(r.text, r.rest)
	if fault == "" && r.sees("@") {
		fault = "definition of pseudo numeric variable unsupported"
	}
	if fault != "" {
		r.fail(r.part, name, fault)
		return
	}
	if r.part.Name, r.rest.Start = name, name.End; r.more() {
		r.failHere("unexpected characters after numeric variable name")
	}
}

func (r *reader) expression(old bool) {
	r.more()
	constrained := r.eat("==")
	if !r.more() {
		if constrained {
			r.failHere("empty numeric expression should not have a constraint")
		}
		return
	}
	r.rest = trimEnd(r.text, r.rest)
	start := r.rest.Start
	switch {
	case old:
		r.lineOffset()
		return
	case constrained:
		r.operand(0, "invalid operand format")
	default:
		r.operand(0, "invalid matching constraint or operand format")
	}
	for r.more() {
		r.operation(start, 0)
	}
}

func (r *reader) lineOffset() {
	name, _ := readName(r.text, r.rest)
	if r.rest.Start = name.End; r.sees("(") {
		r.fail(r.part, name, "unexpected function call")
	}
	if r.use(name); !r.more() {
		return
	}
	kind := r.operator()
	if r.sees("(") {
		r.failHere("parenthesized expression not permitted here")
	}
	r.number(true, "invalid operand format")
	if r.emit(kind, span(name.Start, r.rest.Start)); r.more() {
		r.failHere("unexpected characters at end of expression '" + string(r.rest.In(r.text)) + "'")
	}
}

func (r *reader) operator() TermKind {
	kind := Add
	if r.eat("-") {
		kind = Sub
	} else if !r.eat("+") {
		r.failHere("unsupported operation '" + string(r.text[r.rest.Start:][:1]) + "'")
	}
	r.needOperand()
	return kind
}

func (r *reader) needOperand() {
	if !r.more() {
		r.failHere("missing operand in expression")
	}
}

// operation reads an operator and its right operand.
func (r *reader) operation(start, depth int) {
	kind := r.operator()
	r.operand(depth, "invalid operand format")
	r.emit(kind, span(start, r.rest.Start))
}

func (r *reader) operand(depth int, ifInvalid string) {
	if depth > maxNesting {
		r.failHere("expression is nested more than " + strconv.Itoa(maxNesting) + " deep")
	}
	if !r.more() {
		return
	}
	if r.eat("(") {
		r.needOperand()
		r.operand(depth+1, "invalid operand format")
		for r.more() && !r.sees(")") {
			r.operation(r.rest.Start, depth+1)
		}
		if !r.eat(")") {
			r.failHere("missing ')' at end of nested expression")
		}
		return
	}
	name, fault := readName(r.text, r.rest)
	if fault != "" {
		r.number(false, ifInvalid)
		return
	}
	if r.rest.Start = name.End; r.more() && r.eat("(") {
		r.call(name, depth+1)
		return
	}
	r.rest.Start = name.End
	r.use(name)
}

func (r *reader) use(name source.Span) {
	switch written := name.In(r.text); {
	case written[0] != '@':
		r.emit(Variable, name)
	case string(written) == "@LINE":
		r.emit(Line, name)
	default:
		r.fail(r.part, name, "invalid pseudo numeric variable '"+string(written)+"'")
	}
}

func (r *reader) number(decimal bool, ifInvalid string) {
	whole := r.rest
	r.eat("-")
	base := byte(10)
	switch {
	case decimal:
	case r.eat("0x") || r.eat("0X"):
		base = 16
	case r.eat("0b") || r.eat("0B"):
		base = 2
	case r.eat("0o"):
		base = 8
	case r.sees("0") && digitsEnd(r.text[:r.rest.End], r.rest.Start, 10) > r.rest.Start+1:
		base = 8
		r.eat("0")
	}
	end := digitsEnd(r.text[:r.rest.End], r.rest.Start, base)
	if r.rest.Len() == 0 || end == r.rest.Start && base == 10 {
		r.fail(r.part, whole, ifInvalid)
		return
	}
	if end-r.rest.Start > MaxDigits {
		r.fail(r.part, whole, "number has more than "+strconv.Itoa(MaxDigits)+" digits")
	}
	r.rest.Start = end
	r.terms = append(r.terms, Term{Number, span(whole.Start, end), base})
}

// call reads the arguments of a function, after their "(".
func (r *reader) call(name source.Span, depth int) {
	function := string(name.In(r.text))
	kind := Add
	for kind <= Max && functions[kind] != function {
		kind++
	}
	if kind > Max {
		r.fail(r.part, name, "call to undefined function '"+function+"'")
	}
	arguments := 0
	for r.more() && (arguments > 0 || !r.sees(")")) {
		if r.sees(",") || r.sees(")") {
			r.failHere("missing argument")
		}
		start := r.rest.Start
		r.operand(depth, "invalid operand format")
		for r.more() && !r.sees(",") && !r.sees(")") {
			r.operation(start, depth)
		}
		if arguments++; !r.eat(",") {
			break
		}
	}
	if !r.eat(")") {
		r.failHere("missing ')' at end of call expression")
	}
	if arguments != 2 {
		r.fail(r.part, name, "function '"+function+"' takes 2 arguments but "+strconv.Itoa(arguments)+" given")
	}
	r.emit(kind, r.rest)
}
