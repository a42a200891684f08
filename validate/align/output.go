package align

import (
	"bytes"
	"hash/fnv"
	"iter"
	"sort"
	"strings"
	"sync"

	"litscope/internal/source"
)

// Output is a call's input as the patterns see it, with its blanks squeezed. Its lines count from 0.
type Output struct {
	Text  []byte
	Lines []source.Span // without their line ends

	isLLVM func() bool
}

func newOutput(text []byte) *Output {
	o := &Output{Text: text, Lines: make([]source.Span, 0, bytes.Count(text, []byte{'\n'})+1)}
	o.isLLVM = sync.OnceValue(func() bool {
		return bytes.HasPrefix(text, []byte("define ")) || bytes.Contains(text, []byte("\ndefine "))
	})
	start := 0
	for line := range bytes.SplitSeq(text, []byte{'\n'}) {
		o.Lines = append(o.Lines, source.Span{Start: start, End: start + len(line)})
		start += len(line) + 1
	}
	return o
}

// LineAt returns the line that holds an offset.
func (o *Output) LineAt(offset int) int {
	return sort.Search(len(o.Lines)-1, func(i int) bool { return o.Lines[i].End >= offset })
}

// Line returns the text of a line.
func (o *Output) Line(line int) []byte { return o.Lines[line].In(o.Text) }

// IsWordByte reports whether a byte can be part of a word, the unit in which lines are compared.
func IsWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isSigil(c byte) bool {
	return c == '%' || c == '@' || c == '^' || c == '#' || c == '!' || c == '$'
}
func isNameByte(c byte) bool { return IsWordByte(c) || c == '.' || c == '-' || c == '$' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }

// tokenEnd returns the end of the word or the other byte at an offset.
func tokenEnd(text []byte, at int) int {
	end := at + 1
	for IsWordByte(text[at]) && end < len(text) && IsWordByte(text[end]) {
		end++
	}
	return end
}

// nameEnd returns the end of a name such as %a.b, which may lack its sigil, or else the same offset.
func nameEnd(text []byte, at int) int {
	start := at
	if start < len(text) && isSigil(text[start]) {
		start++
	}
	end := start
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	if end == start {
		return at
	}
	return end
}

// startsWithLabel reports whether a line starts with a name and a colon, and isLabel whether that is all.
func startsWithLabel(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	return bytes.HasPrefix(line[nameEnd(line, 0):], []byte(":"))
}

func isLabel(text []byte) bool { return startsWithLabel(text) && nameEnd(text, 0) == len(text)-1 }

// countsResults reports whether a line starts like "%0:2 = ".
func countsResults(line []byte) bool {
	results, _, assigns := bytes.Cut(line, []byte(" = "))
	stem := bytes.TrimRight(results, "0123456789")
	return assigns && len(stem) < len(results) && bytes.HasSuffix(stem, []byte(":"))
}

// valueKey is a captured text without what an author may put inside the capture or outside.
func valueKey(text []byte) string { return strings.TrimLeft(strings.TrimSpace(string(text)), "%@^#!$") }

// runs yields the longest runs of some kind of byte.
func runs(text []byte, belongs func(byte) bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && belongs(text[at]) {
				at++
			}
			if at > start && !yield(text[start:at]) {
				return
			}
		}
	}
}

// A signature is a set of words that may also seem to hold others.
type signature [4]uint64

func wordBit(word []byte) uint8 {
	hash := fnv.New32a()
	_, _ = hash.Write(word)
	sum := hash.Sum32()
	return uint8(sum ^ sum>>8 ^ sum>>16)
}

func (s *signature) add(bit uint8)      { s[bit>>6] |= 1 << (bit & 63) }
func (s *signature) has(bit uint8) bool { return s[bit>>6]>>(bit&63)&1 != 0 }

// Op returns the span of the op or the mnemonic of a line: its first name after any results. It is empty if there is none.
func Op(line []byte) source.Span {
	at := 0
	results, _, assigns := bytes.Cut(line, []byte("= "))
	trimmed := bytes.TrimLeft(results, " \t")
	if assigns && (len(trimmed) == 0 || !IsWordByte(trimmed[0])) {
		at = len(results) + 2
	}
	at = max(at, afterCount(line))
	for at < len(line) && (isBlank(line[at]) || line[at] == '"' || line[at] == '.' || line[at] == hole) {
		at++
	}
	end := at
	for end < len(line) && (IsWordByte(line[end]) || line[end] == '.') {
		end++
	}
	return source.Span{Start: at, End: end}
}

// afterCount returns where the word after a line's opening number starts, or 0. Such a number is a size or an index, and no op.
func afterCount(line []byte) int {
	number := bytes.TrimLeft(line, " \t")
	gap := bytes.TrimLeft(number, "0123456789")
	rest := bytes.TrimLeft(gap, " \t")
	if len(rest) == len(gap) || len(rest) == 0 || !IsWordByte(rest[0]) || isDigit(rest[0]) {
		return 0
	}
	return len(line) - len(rest)
}

// Nesting is 1 if the byte at an offset of a line opens a bracket, -1 if it closes one, and else 0.
func Nesting(line []byte, at int) int {
	switch line[at] {
	case '(', '[', '{', '<':
		return 1
	case ')', ']', '}':
		return -1
	case '>':
		if at == 0 || line[at-1] != '-' && line[at-1] != ' ' {
			return -1
		}
	}
	return 0
}
