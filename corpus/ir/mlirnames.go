package ir

import (
	"bytes"
	"slices"
)

// mlirWord reads a bare word: an attribute's key, a type, an inline map or an op.
func (l *Lexer) mlirWord(at int, statement bool) int {
	s, text := &l.mlir, l.text
	if at < s.bodyEnd {
		if sizeEnd := skip(text, at, hole); peek(text, sizeEnd) == 'x' && (sizeEnd > at || followsSize(text, at)) {
			return sizeEnd + 1
		}
	}
	w := readWord(text, at, bareName)
	name := w.in(text)
	switch {
	case !w.known:
		if statement && assigns(text, w.next) { // a capture of the results
			end := skip(text, w.next, blank) + 1
			l.mlirResults(at, end)
			return end
		}
		if statement && !s.results && !opensClause(text, w.next) { // an op whose name has a hole
			l.mark(Statement, at, at)
		}
	case l.isKey(w) && !(statement && s.results): // an op may go on with '=', as in "%0 = attribute = 1"
		l.mlirAttribute(w)
	case string(name) == "affine_map" || string(name) == "affine_set":
		return l.mlirInlineMap(w)
	case isMLIRType(name):
		l.mlirType(w, Use)
	case l.pattern && !s.results && !dotted(name) && !isShortOp(name) && l.mayBeKey(w):
		l.emit(Attr, Named, w.start, w.end)
	case at < s.bodyEnd || s.top().bracket != region:
		if l.pattern && s.top().bracket == dictionary && l.mayBeKey(w) {
			l.emit(Attr, Named, w.start, w.end)
		}
	case dotted(name) && statement && has(text, w.next, "<%"): // an op on an object, as IREE writes it
		l.mlirOp(w, name)
		return w.next
	case dotted(name) && peek(text, w.next) != '<' && peek(text, at-1) != '-' && peek(text, at-1) != '/':
		l.mlirOp(w, name)
	case statement:
		l.mlirShortOp(w)
	}
	if w.next >= s.bodyEnd {
		l.mlirBody(w.next)
	}
	return w.next
}

func (l *Lexer) mlirString(at int, statement bool) int {
	w := readString(l.text, at)
	switch next := peek(l.text, skip(l.text, w.next, blank)); {
	case !w.known:
		l.stringMentions(w)
	case l.isKey(w):
		l.mlirAttribute(w)
	case (statement && (next == '(' || l.pattern && dotted(w.in(l.text))) || next == '(' && endsWith(l.text[:at], "wraps ")) && bytes.IndexByte(w.in(l.text), ' ') < 0:
		l.mlirOp(w, w.in(l.text))
		l.mlir.namable = false
	case peek(l.text, at-1) != '@':
		l.stringMentions(w)
	}
	return w.next
}

// isKey reports whether a word names an attribute.
func (l *Lexer) isKey(w word) bool {
	s := &l.mlir
	after := skipSpace(l.text, w.next)
	if l.pattern && bytes.IndexByte(l.text[w.next:after], Gap) >= 0 {
		return false
	}
	if assigns(l.text, w.next) {
		return true
	}
	next := peek(l.text, after)
	if next != ',' && next != '}' {
		return false
	}
	if l.pattern && len(s.frames) == 0 { // the dictionary opened in an earlier pattern
		return w.start >= s.bodyEnd && s.last != '=' && l.text[w.end] != '"' && dotted(w.in(l.text)) && (s.last == ',' || next == ',')
	}
	return s.top().bracket == dictionary && (s.last == '{' || s.last == ',') && (w.start >= s.bodyEnd || s.last == '{')
}

func (l *Lexer) mlirAttribute(key word) {
	text := l.text
	l.scratch = l.scratch[:0]
	start := len(text)
	if assigns(text, key.next) {
		start = skip(text, key.next, blank) + 1
		l.scratch, _ = AppendValue(l.scratch, text[start:])
	}
	l.emitAs(Attr, Use, key.start, key.end, key.in(text), Unwrap(l.scratch))
	if start = skip(text, start, blank); string(key.in(text)) == "sym_name" && peek(text, start) == '"' {
		l.emitFunc(readString(text, start), true)
	}
}

func (l *Lexer) mlirOp(w word, name []byte) {
	s := &l.mlir
	s.namable = !s.results
	if !s.results {
		l.beginOp(w.start - (w.next - w.end))
	}
	s.op, s.results, s.block = w.in(l.text), false, false
	l.emitAs(Op, Use, w.start, w.end, name, nil)
}

func isShortOp(name []byte) bool {
	switch string(name) {
	case "module", "unrealized_conversion_cast", "return", "call", "call_indirect", "func", "yield":
		return true
	}
	return false
}

// mlirShortOp reads a word that starts a statement. An op may leave out the
// dialect of the op around it; other words there go on from the line before.
func (l *Lexer) mlirShortOp(w word) {
	s, name := &l.mlir, w.in(l.text)
	around := s.top()
	l.scratch = l.scratch[:0]
	switch string(name) {
	case "module", "unrealized_conversion_cast":
		l.scratch = append(l.scratch, "builtin."...)
	case "return", "call", "call_indirect":
		if endsWith(around.owner, ".func") {
			l.scratch = append(l.scratch, around.dialect...)
		} else {
			l.scratch = append(l.scratch, "func."...)
		}
	default:
		if l.pattern {
			l.patternWord(w)
			return
		}
		if !s.results && string(name) != "func" && string(name) != "yield" && !l.startsOp(w) {
			return
		}
		l.scratch = append(l.scratch, around.dialect...)
	}
	l.scratch = append(l.scratch, name...)
	l.mlirOp(w, l.scratch)
}

// startsOp judges a word that starts a line of input with no results before it, and reports whether it is an op of the dialect around.
// It goes on from the line before if it is indented further, or looks like a clause such as "ins(", "else {" or "case 1 {".
func (l *Lexer) startsOp(w word) bool {
	s := &l.mlir
	rest := l.text[w.next:lineEnd(l.text[:min(len(l.text), w.next+MaxLength)], w.next)]
	head, _, opens := bytes.Cut(rest, []byte("{"))
	first := s.last == '{' || s.block && s.last == ':'
	if opensClause(l.text, w.next) || !first && (indentation(l.text, w.start) > s.indent || opens && bytes.IndexByte(head, '%') < 0) {
		return false
	}
	dialect := string(s.top().dialect)
	if dialect != "" && dialect != "func." && dialect != "builtin." { // whose ops are all known
		return true
	}
	l.beginOp(w.start)
	l.emit(Head, Use, w.start, w.end)
	s.op, s.block = w.in(l.text), false
	return false
}

// patternWord reads a word that starts a pattern or follows its results. Nothing tells its dialect.
func (l *Lexer) patternWord(w word) {
	next := peek(l.text, skip(l.text, w.next, blank))
	switch {
	case string(w.in(l.text)) == "func":
		l.scratch = append(l.scratch[:0], "func.func"...)
		l.emitAs(Head, Use, w.start, w.end, l.scratch, nil)
	case l.mlir.results || !opensClause(l.text, w.next) && next != '{':
		l.emit(Head, Use, w.start, w.end)
	}
	l.mlir.results = false
}

// opensClause reports whether the word before an offset is like "ins(" or "sizes [".
func opensClause(text []byte, at int) bool {
	next := peek(text, skip(text, at, blank))
	return next == '(' || next == '[' || next == '<' || next == ':' || next == ','
}

// mlirSymbol reads an @name. It is a definition when it is the first thing in
// an op without results that stands in a module, is named like a function, or has a body.
func (l *Lexer) mlirSymbol(at int) int {
	s := &l.mlir
	name := readName(l.text, at+1)
	owner := s.top().owner
	defines := s.namable && !mentions(s.op, "call") && !mentions(s.op, "launch") &&
		(len(owner) == 0 || mentions(owner, "odule") || endsWith(s.op, "func", "module", "global") || endsInBrace(l.text, name.next))
	l.emitFunc(name, defines)
	s.namable = false
	return name.next
}

func endsInBrace(text []byte, at int) bool {
	text = text[:min(len(text), at+MaxLength)]
	return endsWith(bytes.TrimRight(text[at:lineEnd(text, at)], " \t\r"), "{")
}

func mentions(name []byte, part string) bool { return bytes.Contains(name, []byte(part)) }

func endsWith(name []byte, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if len(name) >= len(suffix) && has(name, len(name)-len(suffix), suffix) {
			return true
		}
	}
	return false
}

// mlirHash reads a dialect's attribute or an alias.
func (l *Lexer) mlirHash(at int, statement bool) int {
	s, text := &l.mlir, l.text
	w := readWord(text, at+1, bareName)
	name := w.in(text)
	switch {
	case !w.known && statement && assigns(text, w.next):
		l.mark(Statement, at, skip(text, w.next, blank)+1)
	case !w.known || !is(text, w.start, letter):
	case peek(text, w.next) == '<' || dotted(name):
		l.emitAs(Attr, Use, w.start, w.end, name, Unwrap(l.mlirBody(w.next)))
	case statement && assigns(text, w.next):
		s.aliasedMap = skipSpace(text, skip(text, w.next, blank)+1)
		structure, _ := l.mlirMap(s.aliasedMap)
		if peek(text, s.aliasedMap) == '#' {
			structure = s.aliases[string(readWord(text, s.aliasedMap+1, bareName).in(text))]
		}
		if s.aliases == nil {
			s.aliases = map[string][]byte{}
		}
		s.aliases[string(name)] = bytes.Clone(structure)
		l.emitAs(Map, Definition, w.start, w.end, name, structure)
	default:
		l.emitAs(Map, Use, w.start, w.end, name, s.aliases[string(name)])
	}
	return w.next
}

// mlirMap returns the structure and the end of an affine_map<...> or affine_set<...> at an offset.
func (l *Lexer) mlirMap(at int) ([]byte, int) {
	open := skip(l.text, at+len("affine_map"), blank)
	if !has(l.text, at, "affine_") || peek(l.text, open) != '<' {
		return nil, at
	}
	var length int
	if l.scratch, length = AppendMap(l.scratch[:0], l.text[open+1:]); length == 0 {
		return nil, at
	}
	end := skip(l.text, open+1+length, blank)
	if peek(l.text, end) == '>' {
		end++
	}
	return l.scratch, end
}

func (l *Lexer) mlirInlineMap(w word) int {
	structure, end := l.mlirMap(w.start)
	end = lineEnd(l.text[:max(end, w.end)], w.end)
	if w.start != l.mlir.aliasedMap || w.start == 0 {
		l.emitAs(Map, Use, w.start, w.end, w.in(l.text), structure)
	}
	return end
}

// mlirBody notes the <...> at an offset, if any, as free of ops, and returns it without spacing.
func (l *Lexer) mlirBody(at int) []byte {
	if peek(l.text, at) != '<' {
		return nil
	}
	text := l.text[:min(len(l.text), at+4*MaxLength)]
	end := at + 1
	for depth := 1; depth > 0 && end < len(text); end++ {
		if c := text[end]; c == '<' && peek(text, end+1) != '=' {
			depth++
		} else if c == '>' && text[end-1] != '-' && peek(text, end+1) != '=' {
			depth--
		}
	}
	if end == len(text) && text[end-1] != '>' { // never closed, or data
		end = lineEnd(text, at)
	}
	l.mlir.bodyEnd = max(l.mlir.bodyEnd, end)
	l.scratch, _ = AppendValue(l.scratch[:0], text[at:end])
	return l.scratch
}

func (l *Lexer) mlirDialectType(at int, statement bool) int {
	w := readWord(l.text, at+1, bareName)
	if !w.known && statement && assigns(l.text, w.next) {
		l.mark(Statement, at, skip(l.text, w.next, blank)+1)
	}
	if w.known && is(l.text, w.start, letter) {
		l.mlirType(w, definitionIf(statement && assigns(l.text, w.next)))
	} else {
		l.mlirBody(w.next)
	}
	return w.next
}

// mlirType reports a type by its name, and again in full if it has parameters.
func (l *Lexer) mlirType(w word, role Role) {
	l.emit(Type, role, w.start, w.end)
	if body := l.mlirBody(w.next); len(body) > 0 {
		l.scratch = slices.Insert(body, 0, w.in(l.text)...)
		l.emitAs(Type, Use, w.start, w.end, l.scratch, nil)
	}
}

// mlirShape passes a number, or the sizes of a shape up to its element type.
func (l *Lexer) mlirShape(at int) int {
	end := skip(l.text, at, digit)
	if peek(l.text, end) == 'x' && at < l.mlir.bodyEnd {
		return end + 1
	}
	return skip(l.text, end, bareName)
}

func followsSize(text []byte, at int) bool {
	c := peek(text, at-1)
	return c == '?' || c == '*' || c == ']' || c == Gap
}

func isMLIRType(name []byte) bool {
	switch string(name) {
	case "tensor", "memref", "vector", "complex", "tuple", "index", "bf16", "tf32":
		return true
	}
	if len(name) > 3 && name[0] == 'f' && is(name, 1, digit) && name[2] == 'E' { // f8E4M3FN and its like
		return true
	}
	return sized(name, "i") || sized(name, "f") || sized(name, "si") || sized(name, "ui")
}
