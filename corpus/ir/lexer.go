// Package ir finds the names and the ops in MLIR, LLVM IR and MIR. Its lexers know no
// dialect and no target, never fail, and also read the fragments of IR that
// CHECK patterns hold.
package ir

import (
	"bytes"

	"litscope/internal/source"
)

// Language is a kind of IR.
type Language uint8

// The languages. Text in None has no tokens.
const (
	None Language = iota
	MLIR
	LLVM
	MIR
)

// Kind says what a token names.
type Kind uint8

// The kinds of token. Those from Enter on only give the structure.
const (
	Op Kind = iota
	Attr
	Map
	Value
	Func
	Type
	Pass      // only ever Named
	Enter     // a region or a function opens
	Leave     // and closes
	Statement // what came before has ended. Its span holds the results of the next op, if any
	Head      // the name of an op that is no symbol, such as "define"
	Group     // the number of a group of attributes in LLVM IR
)

// Role says whether a token introduces its name.
type Role uint8

// The roles.
const (
	Use Role = iota
	Definition
	Named     // it is only named, as an op in a string is
	Parameter // defines a value of the next scope, if one opens before the next op
)

// Bytes that stand in a pattern for each byte of a regex or a capture.
const (
	Hole = 1 // may be part of a name, so a name that touches it is unknown
	Gap  = 2 // most likely lies between names, as {{.*}} does
)

// MaxLength is the length past which a name or a value is data, and is left out.
const MaxLength = 512

// Token is one name. Its bytes are valid only while it is being emitted.
type Token struct {
	Kind  Kind
	Role  Role
	Span  source.Span // without a sigil or quotes
	Name  []byte
	Value []byte // an attribute's value or a map's structure, where known
	After int    // where the IR before its statement ends
}

// Lexer reads the pieces of one text in order, and keeps its place in the
// nesting between them. Use one for the input and another for the patterns.
type Lexer struct {
	Emit func(*Token)

	text    []byte
	base    int  // the offset of text in its file
	pattern bool // text is a fragment, with nothing known around it
	end     int  // in the file, of the IR so far
	comment int  // where the line at hand stops being IR
	token   Token
	scratch []byte

	mlir mlirState
	llvm llvmState
	mir  mirPart
}

// Reset starts a new file, or a section that is parsed on its own.
func (l *Lexer) Reset() {
	l.text, l.end = nil, 0
	l.mlir.reset()
	l.llvm.reset()
	l.mir = mirFields
}

// End returns where the IR so far ends, less blanks and comments.
func (l *Lexer) End() int { return l.end }

// Input emits the tokens that start in a span of a file's text.
func (l *Lexer) Input(language Language, text []byte, span source.Span) {
	l.text, l.base, l.pattern = text, 0, false
	l.lex(language, span.Start, span.End)
}

// Pattern emits the tokens of a CHECK pattern that lies at offset in its file,
// and whose regexes and captures are overwritten with Hole or Gap.
func (l *Lexer) Pattern(language Language, masked []byte, offset int) {
	l.text, l.base, l.pattern = masked, offset, true
	l.lex(language, 0, len(masked))
}

func (l *Lexer) lex(language Language, at, end int) {
	if language == MLIR {
		l.lexMLIR(at, end)
		return
	}
	for language != None && at < end {
		line := l.text[:lineEnd(l.text[:end], at)]
		l.comment = len(line)
		if language == LLVM {
			l.llvmLine(line, at)
		} else {
			l.mirLine(line, at)
		}
		for l.comment > at && classes[line[l.comment-1]]&blank != 0 {
			l.comment--
		}
		if l.comment > at {
			l.end = l.base + l.comment
		}
		at = len(line) + 1
	}
}

// emit reports a token that is named as it is spelt.
func (l *Lexer) emit(kind Kind, role Role, start, end int) {
	l.emitAs(kind, role, start, end, l.text[start:end], nil)
}

func (l *Lexer) emitAs(kind Kind, role Role, start, end int, name, value []byte) {
	if len(name) == 0 || len(name) > MaxLength {
		return
	}
	t := &l.token
	t.Kind, t.Role, t.Name, t.Value, t.After = kind, role, name, value, l.end
	t.Span = source.Span{Start: l.base + start, End: l.base + end}
	l.Emit(t)
}

// mark reports an Enter, a Leave or a Statement.
func (l *Lexer) mark(kind Kind, start, end int) {
	t := &l.token
	t.Kind, t.Role, t.Name, t.Value, t.After = kind, Use, nil, nil, l.end
	t.Span = source.Span{Start: l.base + start, End: l.base + end}
	l.Emit(t)
}

// emitFunc reports a global name. A pattern only ever mentions one.
func (l *Lexer) emitFunc(name word, defines bool) {
	if name.known {
		l.emit(Func, definitionIf(defines && !l.pattern), name.start, name.end)
	}
}

func definitionIf(defines bool) Role {
	if defines {
		return Definition
	}
	return Use
}

func lineEnd(text []byte, at int) int {
	if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}
