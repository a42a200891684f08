package ir

import "bytes"

// bracket is something open in MLIR.
type bracket uint8

const (
	region bracket = iota
	dictionary
	operands   // in ( ) or [ ]
	parameters // in ( ), where "%name:" defines
	inductions // in ( ), where every value is a definition
)

type frame struct {
	bracket bracket
	owner   []byte // of a region: the name of its op
	dialect []byte // of a region: the last that an owner spelt, with its dot
	indent  int    // of a region: the column of its op
}

type mlirState struct {
	frames     []frame
	statement  bool   // an op or its results may start here
	results    bool   // the current op has results
	op         []byte // its name
	block      bool   // a block's label came after it
	namable    bool   // an @name here would be the first thing that the op mentions
	last       byte   // the class of the token before: its sigil, 'w' for a word, or itself
	bodyEnd    int    // where the <...> of the current type or attribute ends
	aliasedMap int    // where the map starts that an alias has just been given
	indent     int    // the column of the last statement that began an op
	aliases    map[string][]byte
}

func (s *mlirState) reset() {
	clear(s.aliases)
	*s = mlirState{frames: s.frames[:0], statement: true, aliases: s.aliases}
}

func (s *mlirState) top() frame {
	if len(s.frames) == 0 {
		return frame{bracket: region}
	}
	return s.frames[len(s.frames)-1]
}

func (l *Lexer) lexMLIR(at, end int) {
	s, text := &l.mlir, l.text
	if l.pattern {
		*s = mlirState{frames: s.frames[:0], aliases: s.aliases}
	}
	if at == 0 || text[at-1] == '\n' {
		s.statement = s.top().bracket == region
	}
	for at < end {
		c := text[at]
		switch {
		case classes[c]&blank != 0:
			at++
			continue
		case c == '\n':
			s.statement = s.top().bracket == region
			at++
			continue
		case c == '/' && peek(text, at+1) == '/':
			at = lineEnd(text, at)
			continue
		}
		statement := s.statement && at >= s.bodyEnd
		s.statement = false
		switch {
		case classes[c]&(letter|hole) != 0:
			at, c = l.mlirWord(at, statement), 'w'
		case classes[c]&digit != 0:
			at = l.mlirShape(at)
		case c == '"':
			at = l.mlirString(at, statement)
		case c == '%':
			at = l.mlirValue(at, statement)
		case c == '@':
			at = l.mlirSymbol(at)
		case c == '#':
			at = l.mlirHash(at, statement)
		case c == '!':
			at = l.mlirDialectType(at, statement)
		case c == '^':
			s.block = statement && s.last != ',' && l.isBlockLabel(at)
			if s.block {
				l.mark(Statement, at, at)
			} else {
				c = 'w' // a successor, whose operands are uses
			}
			at = readWord(text, at+1, sigilName).next
		default:
			l.mlirPunctuation(at)
			at++
		}
		s.last, l.end = c, l.base+at
	}
}

// isBlockLabel tells "^bb1(%a: i32):" from a successor that starts a line, by the colon that ends it.
func (l *Lexer) isBlockLabel(at int) bool {
	text := l.text[:min(len(l.text), at+8*MaxLength)]
	at = skip(text, readWord(text, at+1, sigilName).next, blank)
	for depth := 0; at < len(text) && (depth > 0 || text[at] == '('); at++ {
		switch text[at] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	at = skip(text, at, blank)
	return l.pattern || at == len(text) || text[at] == ':'
}

// beginOp notes the column of a statement that begins an op.
func (l *Lexer) beginOp(at int) { l.mlir.indent = indentation(l.text, at) }

// indentation counts the blanks before an offset.
func indentation(text []byte, at int) (count int) {
	for is(text, at-count-1, blank) {
		count++
	}
	return count
}

// mlirResults reports the results of an op, from start up to the end of their '='.
func (l *Lexer) mlirResults(start, end int) {
	l.beginOp(start)
	l.mark(Statement, start, end)
	l.mlir.statement, l.mlir.results = true, true
}

func (l *Lexer) mlirPunctuation(at int) {
	s := &l.mlir
	switch l.text[at] {
	case '(':
		s.frames, s.namable = append(s.frames, frame{bracket: l.parenthesis(at)}), false
	case '[':
		s.frames = append(s.frames, frame{bracket: operands})
	case ')', ']':
		if s.top().bracket >= operands {
			s.frames = s.frames[:len(s.frames)-1]
		}
	case '{':
		opened := frame{l.brace(at), s.op, s.op[:bytes.IndexByte(s.op, '.')+1], s.indent}
		if len(opened.dialect) == 0 {
			opened.dialect = s.top().dialect
		}
		s.frames, s.namable = append(s.frames, opened), false
		if s.statement = s.top().bracket == region; s.statement {
			s.results = false
			l.mark(Enter, at, at+1)
		}
	case '}':
		if l.pattern && skip(l.text, 0, blank) == at { // an earlier pattern opened it
			l.mark(Leave, at, at+1)
		}
		for len(s.frames) > 0 { // this also closes what invalid IR left open
			closed := s.top()
			s.frames = s.frames[:len(s.frames)-1]
			if closed.bracket == region {
				s.op, s.indent = closed.owner, closed.indent
				l.mark(Leave, at, at+1)
			}
			if closed.bracket < operands {
				break
			}
		}
	}
}

// parenthesis tells from its surroundings what the '(' at an offset holds.
func (l *Lexer) parenthesis(at int) bracket {
	text := l.text[:min(len(l.text), at+MaxLength)]
	end := skip(text, at+1, blank)
	for peek(text, end) == '%' {
		if end = skip(text, readWord(text, end+1, sigilName).next, blank); peek(text, end) == ',' {
			end = skipSpace(text, end+1)
		}
	}
	if after := skipSpace(text, end+1); peek(text, end) == ')' && (assigns(text, after) || has(text, after, "in ")) {
		return inductions
	}
	if last := l.mlir.last; last == 'w' && !endsWith(l.mlir.op, ".func") || last == '"' || last == '%' {
		return operands
	}
	return parameters
}

// brace tells a region from a dictionary, by what follows the '{' at an offset.
func (l *Lexer) brace(at int) bracket {
	s, text := &l.mlir, l.text
	if at < s.bodyEnd || s.top().bracket == dictionary || s.last == '<' ||
		bytes.HasSuffix(bytes.TrimRight(text[max(0, at-16):at], " \t"), []byte("attributes")) {
		return dictionary
	}
	first := skipSpace(text, at+1)
	if c := peek(text, first); c == '}' && first == at+1 || c == '[' {
		return dictionary
	} else if c == '%' && first == at+1 && at > 0 && (text[at-1] == '>' || is(text, at-1, letter|digit)) && resultsEnd(text, first) == 0 {
		return dictionary // the sizes that IREE puts after a type
	} else if c != '"' && classes[c]&(letter|hole) == 0 {
		return region
	}
	key := readName(text[:min(len(text), first+MaxLength)], first)
	switch next := skipSpace(text, key.next); peek(text, next) {
	case '=', ',':
		return dictionary
	case '}': // a lone unit attribute, or a lone op
		if !endsWith(key.in(text), "return", "yield", "terminator") && (s.last == '=' || bytes.IndexByte(text[at:first], '\n') < 0) {
			return dictionary
		}
	}
	return region
}

func (l *Lexer) mlirValue(at int, statement bool) int {
	s, text := &l.mlir, l.text
	if statement {
		if end := resultsEnd(text, at); end > 0 {
			l.mlirResults(at, end)
			for at < end {
				if at++; text[at-1] == '%' {
					if name := readWord(text, at, sigilName); name.known {
						l.emit(Value, Definition, name.start, name.end)
					}
				}
			}
			s.op = nil
			return end
		}
	}
	name := readWord(text, at+1, sigilName)
	role := Use
	switch bracket := s.top().bracket; {
	case bracket == inductions, assigns(text, name.next), endsWith(text[:at], "-> ", " as ") && !l.pattern && endsInBrace(text, name.next),
		(bracket == parameters || bracket == operands && endsWith(text[:at], " as ")) && peek(text, skipSpace(text, name.next)) == ':':
		role = Parameter
		if s.block {
			role = Definition
		}
	}
	if s.namable = false; name.known {
		l.emit(Value, role, name.start, name.end)
	}
	if peek(text, name.next) == '#' { // the number of a result
		return skip(text, name.next+1, digit|hole)
	}
	return name.next
}

// resultsEnd returns the offset past the '=' of "%a, %b:2 =", or 0 if no such list starts here.
func resultsEnd(text []byte, at int) int {
	text = text[:min(len(text), at+8*MaxLength)]
	for peek(text, at) == '%' {
		at = skip(text, readWord(text, at+1, sigilName).next, blank)
		if peek(text, at) == ':' {
			at = skip(text, at+1, digit|hole|blank)
		}
		if assigns(text, at) {
			return at + 1
		}
		if peek(text, at) != ',' {
			break
		}
		at = skip(text, at+1, blank)
		if peek(text, at) == '\n' {
			at = skip(text, at+1, blank)
		}
	}
	return 0
}
