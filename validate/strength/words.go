package strength

import (
	"bytes"
	"strings"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus/ir"
	"litscope/internal/source"
)

// A word is a name, a number, a string or a mark in a line of output.
type word struct {
	source.Span
	key     uint64 // the same for words that differ only in the printer's choice of names
	ref     int    // in the reading's Refs, or ir.Nothing
	twin    *word  // in the twin of its line
	kind    wordKind
	changed bool // the passes put it there
}

type wordKind uint8

const (
	markWord   wordKind = iota
	nameWord            // a keyword, a type, a symbol or a register
	numberWord          // with its sign
	stringWord
	valueWord // an SSA value or a block
	aliasWord
)

func mix(a, b uint64) uint64 { return (a<<7|a>>57)*0x9E3779B97F4A7C15 ^ b }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '.' || c == '$' || c >= 0x80
}

func (r *reading) cutIntoWords(l *line) {
	text := r.Text[:l.End]
	ref, endRef := r.RefsIn(l.Span)
	l.words = make([]word, 0, l.Len()/4+1)
	for at := l.Start; at < l.End; {
		if text[at] == ' ' || text[at] == '\t' {
			at++
			continue
		}
		if r.opensComment(text[at:]) {
			return
		}
		w := word{Span: source.Span{Start: at}, ref: ir.Nothing}
		w.End, w.kind = wordEnd(text, at)
		for ref < endRef && r.Refs[ref].Span.Start < at {
			ref++
		}
		if ref < endRef && r.Refs[ref].Span.Start <= at+2 && r.Refs[ref].Span.Start <= w.End && w.kind != markWord {
			w.kind, w.ref, w.End = valueWord, ref, max(w.End, r.Refs[ref].Span.End)
		} else if text[at] == '^' && r.language == ir.MLIR {
			w.kind = valueWord
		}
		r.setKey(&w, l.number)
		l.words, at = append(l.words, w), w.End
	}
}

func (r *reading) opensComment(text []byte) bool {
	switch r.language {
	case ir.MLIR:
		return bytes.HasPrefix(text, []byte("//"))
	case ir.LLVM, ir.MIR:
		return text[0] == ';'
	}
	return bytes.HasPrefix(text, []byte("//")) || strings.IndexByte("#;@", text[0]) >= 0 && (len(text) == 1 || text[1] == ' ' || text[1] == '#')
}

func wordEnd(text []byte, at int) (end int, kind wordKind) {
	c, next := text[at], byte(0)
	if at+1 < len(text) {
		next = text[at+1]
	}
	switch {
	case c == '"':
		return stringEnd(text, at), stringWord
	case next == '"' && (c == '%' || c == '@'):
		return stringEnd(text, at+1), nameWord
	case isDigit(c) || c == '-' && isDigit(next):
		return numberEnd(text, at)
	case isNameByte(c) || strings.IndexByte("%@#!^?", c) >= 0 && isNameByte(next):
		end = at + 1
		for end < len(text) && (isNameByte(text[end]) || text[end] == '?' || text[end] == '-' && c == '%') {
			end++
		}
		return end, nameWord
	case c == '-' && next == '>':
		return at + 2, markWord
	}
	return at + 1, markWord
}

func stringEnd(text []byte, at int) int {
	for at++; at < len(text) && text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(at+1, len(text))
}

// numberEnd takes a shape such as 4x?xf32 for a name.
func numberEnd(text []byte, at int) (end int, kind wordKind) {
	end, kind = at+1, numberWord
	hex := bytes.HasPrefix(text[at:], []byte("0x")) && !bytes.ContainsAny(text[min(at+2, len(text)):min(at+4, len(text))], "fi?")
	for ; end < len(text); end++ {
		c := text[end]
		exponent := (c == '+' || c == '-') && text[end-1]|0x20 == 'e' && kind == numberWord && !hex
		if !isNameByte(c) && c != '?' && !exponent {
			break
		}
		if !hex && !isDigit(c) && !exponent && c != '.' && c|0x20 != 'e' {
			kind = nameWord
		}
	}
	return end, kind
}

func (r *reading) setKey(w *word, number int) {
	const ofValue, ofMetadata = 1, 2
	text := w.In(r.Text)
	if w.kind == valueWord {
		w.key = ofValue
		return
	}
	w.key = xxhash.Sum64(text)
	if w.kind != nameWord || text[0] != '#' && text[0] != '!' {
		return
	}
	defining := r.aliasLine(text, number)
	if defining == 0 {
		return
	}
	w.kind, w.key = aliasWord, ofMetadata
	isLocation := bytes.HasPrefix(text, []byte("#loc"))
	// Metadata refers to itself and runs deep, so only that which an op names is looked into.
	if defining != number && !isLocation && (r.language == ir.MLIR || aliasDefinedBy(r.text(number)) == nil) {
		w.key = r.line(defining).shape
	}
}
