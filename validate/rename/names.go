package rename

import (
	"bytes"
	"iter"
	"strings"

	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// shortestPiece is how many letters of a name say something about it.
const shortestPiece = 3

func (r Renaming) inIR() bool { return r.Kind != symbol.Pass && r.Kind != symbol.Flag }

// joiners are the marks that join the words of one name.
func (r Renaming) joiners() string {
	if r.Kind == symbol.Op || r.Kind == symbol.IRType {
		return "."
	}
	return ".-"
}

// distinctive reports whether a name is unlikely to be spelt by chance, as arith.addi is and add is not.
func (r Renaming) distinctive() bool { return strings.ContainsAny(r.Old, r.joiners()) }

// pieces returns the words of the old name.
func (r Renaming) pieces() []string {
	return strings.FieldsFunc(r.Old, func(c rune) bool { return c == '.' || c == '-' || c == '_' })
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func (r Renaming) isNameByte(c byte) bool {
	return isWordByte(c) || strings.IndexByte(r.joiners(), c) >= 0
}

// nameAround grows a span to the whole name in which it lies. A joiner at either end, such as a full stop, is no part of that.
func (r Renaming) nameAround(text []byte, span source.Span) source.Span {
	continues := func(at, step int) bool {
		if at < 0 || at >= len(text) {
			return false
		}
		beyond := at + step
		joins := strings.IndexByte(r.joiners(), text[at]) >= 0 && 0 <= beyond && beyond < len(text) && isWordByte(text[beyond])
		return joins || isWordByte(text[at])
	}
	for continues(span.Start-1, -1) {
		span.Start--
	}
	for continues(span.End, 1) {
		span.End++
	}
	return span
}

// spellings yields the places where a name stands, other than in a longer one.
func (r Renaming) spellings(text []byte, name string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for from := 0; ; {
			skipped := bytes.Index(text[from:], []byte(name))
			if skipped < 0 {
				return
			}
			span := source.Span{Start: from + skipped, End: from + skipped + len(name)}
			whole := r.nameAround(text, span)
			if whole == span && !yield(span) {
				return
			}
			from = whole.End
		}
	}
}

// byteAt gives a blank for an offset outside the text.
func byteAt(text []byte, at int) byte {
	if at < 0 || at >= len(text) {
		return ' '
	}
	return text[at]
}
