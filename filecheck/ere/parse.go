// Package ere matches POSIX extended regular expressions on bytes, as FileCheck
// does: the leftmost match, then the longest, and within it each piece as long
// as it can be, from the left. "." and "[^x]" stop at a line end, "^" and "$"
// match at every line, and a backslash only quotes, but for "\1" to "\9".
//
// Parse reads one expression. A Pattern strings parsed expressions, literal
// text and groups together, so that an expression is parsed once however many
// patterns hold it.
package ere

import "math"

// Error is the reason that an expression is invalid, in the words of regerror(3).
type Error string

func (e Error) Error() string { return string(e) }

const (
	errCollate  Error = "invalid collating element"
	errClass    Error = "invalid character class"
	errEscape   Error = `trailing backslash (\)`
	errBackref  Error = "invalid backreference number"
	errBrackets Error = "brackets ([ ]) not balanced"
	errParens   Error = "parentheses not balanced"
	errBraces   Error = "braces not balanced"
	errCount    Error = "invalid repetition count(s)"
	errRange    Error = "invalid character range"
	errRepeat   Error = "repetition-operator operand invalid"
	errEmpty    Error = "empty (sub)expression"
	errSize     Error = "more than 1000 nested groups, or a million steps once its counts are written out"
)

const (
	maxCount  = 255 // the largest n in "x{n}"
	unbounded = math.MaxInt
	maxDepth  = 1000
	maxSize   = 1_000_000
)

type op uint8

const (
	opLiteral op = iota
	opSet
	opRepeat
	opChoice
	opSequence
	opOpen
	opClose
	opBackref
	opLineStart
	opLineEnd
	opWordStart
	opWordEnd
	opFork // only in programs
	opJump // only in programs
)

// A node is a piece of an expression. A group is not one piece, but its content between two marks.
type node struct {
	op       op
	text     []byte  // opLiteral
	set      *set    // opSet
	min, max int     // opRepeat, opSet
	group    int     // opOpen, opClose, opBackref
	subs     []*node // opChoice, opSequence, opRepeat
}

// Regexp is a parsed expression. It is safe for concurrent use.
type Regexp struct {
	steps  []step
	groups int
}

// Groups is the number of parenthesised groups.
func (r *Regexp) Groups() int { return r.groups }

// Parse reads an expression, which ignores ASCII case if fold is set. The result does not refer to src.
func Parse(src []byte, fold bool) (*Regexp, error) {
	p := parser{src: src, fold: fold}
	root := p.choice(0)
	if root.size() > maxSize {
		p.fail(errSize)
	}
	if p.err != "" {
		return nil, p.err
	}
	return &Regexp{appendSteps(nil, root), p.groups}, nil
}

type parser struct {
	src    []byte // what is left to read
	fold   bool
	groups int
	closed [10]bool
	err    Error
}

// fail keeps the first error and ends the input, so that every loop stops.
func (p *parser) fail(err Error) {
	if p.err == "" {
		p.err = err
	}
	p.src = nil
}

func (p *parser) sees(s string) bool { return len(p.src) >= len(s) && string(p.src[:len(s)]) == s }

func (p *parser) eat(s string) bool {
	found := p.sees(s)
	if found {
		p.src = p.src[len(s):]
	}
	return found
}

func (p *parser) next(ifMissing Error) byte {
	if len(p.src) == 0 {
		p.fail(ifMissing)
		return 0
	}
	c := p.src[0]
	p.src = p.src[1:]
	return c
}

func (p *parser) digitAt(i int) bool { return i < len(p.src) && p.src[i]-'0' < 10 }

func (p *parser) seesRepeat() bool {
	return p.sees("*") || p.sees("+") || p.sees("?") || p.sees("{") && p.digitAt(1)
}

func (p *parser) choice(depth int) *node {
	var branches []*node
	for more := true; more; more = p.eat("|") {
		branch := &node{op: opSequence}
		for len(p.src) > 0 && !p.sees("|") && (depth == 0 || !p.sees(")")) {
			branch.add(p.piece(depth))
		}
		if len(branch.subs) == 0 {
			p.fail(errEmpty)
		}
		branches = append(branches, branch)
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return &node{op: opChoice, subs: branches}
}

// add appends a piece to a sequence, joining neighbouring literals.
func (n *node) add(piece *node) {
	last := len(n.subs) - 1
	switch {
	case piece == nil:
	case last >= 0 && piece.op == opLiteral && n.subs[last].op == opLiteral:
		n.subs[last].text = append(n.subs[last].text, piece.text...)
	default:
		n.subs = append(n.subs, piece)
	}
}

// piece reads an atom and its repetition. It returns nil for "x{0}".
func (p *parser) piece(depth int) *node {
	if p.seesRepeat() {
		p.fail(errRepeat)
	}
	atom := p.atom(depth)
	if !p.seesRepeat() {
		return atom
	}
	if atom.op == opLineStart {
		p.fail(errRepeat)
	}
	least, most := p.repetition()
	if p.seesRepeat() {
		p.fail(errRepeat)
	}
	switch {
	case most == 0:
		return nil
	case atom.op == opLiteral:
		return &node{op: opSet, set: setOf(atom.text[0], p.fold), min: least, max: most}
	case atom.op == opSet:
		atom.min, atom.max = least, most
		return atom
	}
	return &node{op: opRepeat, min: least, max: most, subs: []*node{atom}}
}

func (p *parser) repetition() (least, most int) {
	switch p.next(errRepeat) {
	case '*':
		return 0, unbounded
	case '+':
		return 1, unbounded
	case '?':
		return 0, 1
	}
	least = p.count()
	most = least
	if p.eat(",") {
		if most = unbounded; p.digitAt(0) {
			most = p.count()
		}
	}
	if least > most {
		p.fail(errCount)
	}
	if !p.eat("}") {
		for len(p.src) > 0 && !p.sees("}") {
			p.src = p.src[1:]
		}
		p.next(errBraces)
		p.fail(errCount)
	}
	return least, most
}

func (p *parser) count() (n int) {
	for p.digitAt(0) {
		if n = n*10 + int(p.next(errCount)-'0'); n > maxCount {
			p.fail(errCount)
		}
	}
	return n
}

func (p *parser) atom(depth int) *node {
	c := p.next(errEmpty)
	switch c {
	case '(':
		return p.group(depth + 1)
	case ')':
		p.fail(errParens)
	case '^':
		return &node{op: opLineStart}
	case '$':
		return &node{op: opLineEnd}
	case '.':
		return &node{op: opSet, set: &notNewline, min: 1, max: 1}
	case '[':
		return p.bracket()
	case '\\':
		if c = p.next(errEscape); '1' <= c && c <= '9' {
			if !p.closed[c-'0'] {
				p.fail(errBackref)
			}
			return &node{op: opBackref, group: int(c - '0')}
		}
	}
	return &node{op: opLiteral, text: []byte{c}}
}

func (p *parser) group(depth int) *node {
	if len(p.src) == 0 {
		p.fail(errParens)
	}
	if depth > maxDepth {
		p.fail(errSize)
	}
	p.groups++
	number := p.groups
	content := &node{op: opSequence}
	if !p.sees(")") {
		content = p.choice(depth)
	}
	if !p.eat(")") {
		p.fail(errParens)
	}
	if number < len(p.closed) {
		p.closed[number] = true
	}
	return &node{op: opSequence, subs: []*node{{op: opOpen, group: number}, content, {op: opClose, group: number}}}
}

// size estimates the length of the node's program, up to just over maxSize.
func (n *node) size() int {
	size := 1 + len(n.text)
	for _, sub := range n.subs {
		size = min(size+sub.size(), maxSize+1)
	}
	copies := n.max
	if copies == unbounded {
		copies = n.min + 1
	}
	return min(size*max(copies, 1), maxSize+1)
}
