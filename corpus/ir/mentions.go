package ir

import (
	"bytes"

	"litscope/internal/source"
)

// Message emits, as Named, what the text of a diagnostic mentions: dotted words as ops,
// names with a sigil, types, and as attributes the other words that are quoted or have an underscore.
func (l *Lexer) Message(language Language, text []byte, span source.Span) {
	if language != MLIR {
		return
	}
	l.text, l.base, l.pattern = text[:span.End], 0, false
	for w := range l.wordsIn(span.Start, span.End) {
		name, before := w.in(text), peek(text, w.start-1)
		quoted := (before == '\'' || before == '"' || before == '`') && peek(text, w.end) == before
		switch {
		case before == '%' || before == '^' || before == '-' || before == '\\':
		case before == '@':
			l.emit(Func, Named, w.start, w.end)
		case before == '!' || isMLIRType(name) && (quoted || peek(text, w.end) == '<'):
			l.emit(Type, Named, w.start, w.end)
		case before == '#':
			l.emit(Attr, Named, w.start, w.end)
		case namesOp(text, w):
			l.emit(Op, Named, w.start, w.end)
			if quoted && !has(text, w.end+1, " op") && bytes.Contains(l.text[max(span.Start, w.start-16):min(span.End, w.end+16)], []byte("attr")) {
				l.emit(Attr, Named, w.start, w.end)
			}
		case quoted || bytes.IndexByte(name, '_') > 0 || has(text, w.end, " attr"):
			l.emit(Attr, Named, w.start, w.end)
		}
	}
}

// Command emits, as Named, the ops in a command's options, such as op-name=tensor.pad and func.func(cse).
func (l *Lexer) Command(language Language, text []byte, span source.Span) {
	if language != MLIR {
		return
	}
	l.text, l.base, l.pattern = text[:span.End], 0, false
	for w := range l.wordsIn(span.Start, span.End) {
		before := bytes.TrimRight(text[max(span.Start, w.start-3):w.start], `"'\`)
		if namesOp(text, w) && (endsWith(before, "=", ",") || peek(text, w.end) == '(') {
			l.emit(Op, Named, w.start, w.end)
		}
	}
}

// stringMentions emits, as Named, what a string of MLIR names. One with blanks is prose, and names only what it quotes.
func (l *Lexer) stringMentions(quoted word) {
	content := quoted.in(l.text)
	if len(content) > MaxLength || peek(l.text, quoted.next) == ':' && is(l.text, quoted.next+1, digit) { // data, or a location
		return
	}
	if skip(content, 0, sigilName) == len(content) && is(content, 0, letter) {
		switch op := l.mlir.op; {
		case mentions(op, "_pass"):
			l.emit(Pass, Named, quoted.start, quoted.end)
			return
		case !dotted(content) && (mentions(op, "attribute") || mentions(op, "annotate")):
			l.emit(Attr, Named, quoted.start, quoted.end)
			return
		}
	}
	if bytes.IndexByte(content, '.') < 0 {
		return
	}
	prose := bytes.IndexByte(content, ' ') >= 0
	for w := range l.wordsIn(quoted.start, quoted.end) {
		if namesOp(l.text, w) && (!prose || peek(l.text, w.start-1) == '\'') {
			l.emit(Op, Named, w.start, w.end)
		}
	}
}

// wordsIn yields the whole words in a stretch of text, less a full stop.
func (l *Lexer) wordsIn(at, end int) func(yield func(word) bool) {
	return func(yield func(word) bool) {
		text := l.text[:end]
		for at < end {
			if !is(text, at, bareName|hole) {
				at++
				continue
			}
			w := readWord(text, at, bareName)
			at = w.next
			for w.end > w.start && text[w.end-1] == '.' {
				w.end--
			}
			if w.known && is(text, w.start, letter) && !yield(w) {
				return
			}
		}
	}
}

// namesOp reports whether a word is like "dialect.op", and is no part of a path, a flag or another kind of name.
func namesOp(text []byte, w word) bool {
	name := w.in(text)
	if !dotted(name) || len(name) <= len("e.g") || endsWith(name, ".mlir", ".mlirbc", ".ll", ".bc", ".so", ".o", ".c", ".cc", ".cpp", ".h", ".py", ".txt", ".json", ".f90") {
		return false
	}
	after := peek(text, w.end)
	return bytes.IndexByte([]byte(`/-%@#!^\`), peek(text, w.start-1)) < 0 && after != '/' && after != '-' && after != '<'
}

// standsAlone reports whether a word is all that its pattern spells.
func standsAlone(pattern []byte, start, next int) bool {
	return skip(pattern, 0, blank) == start && skip(pattern, next, blank) == len(pattern)
}

// mayBeKey reports whether a word of a pattern is most likely an attribute whose '=' the pattern leaves out.
func (l *Lexer) mayBeKey(w word) bool {
	name, last := w.in(l.text), l.mlir.last
	next := peek(l.text, skip(l.text, w.next, blank))
	if next != 0 && next != ',' && next != '}' && peek(l.text, w.next) != Gap || w.start < l.mlir.bodyEnd || last == '=' {
		return false
	}
	return last == '{' || next == '}' || bytes.IndexByte(name, '_') > 0 || standsAlone(l.text, w.start, w.next)
}

// DottedKeys yields the dotted names that stand like keys of dictionaries in MLIR.
func DottedKeys(text []byte, yield func(name []byte)) {
	for at := 0; ; {
		length := bytes.IndexAny(text[at:], "{,")
		if length < 0 {
			return
		}
		w := readWord(text, skip(text, at+length+1, blank), bareName)
		at += length + 1
		next := peek(text, skip(text, w.next, blank))
		if w.known && dotted(w.in(text)) && (next == '=' || next == ',' || next == '}') {
			yield(w.in(text))
		}
	}
}
