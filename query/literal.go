package query

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A literalText finds a fixed text, in its own case or in any.
type literalText struct {
	text          []byte
	fold          bool
	rarest, other int       // the offsets of the two bytes that IR has least of
	patience      int       // how often to stop at the rarest in vain
	starts        [256]bool // with fold, the bytes that can start a match
}

// commonFirst ranks bytes by how often tests have them. Any other is rarer still.
const commonFirst = " e,t0i1a%rsn2oC:-lmcdv[]E.3u_46pxKHX8fTN;g5S()b{}=hA7R9VMPL<>D/yIO$wk#"

// commonBytes is how many of those are met every hundred bytes or so.
const commonBytes = 40

// newLiteral returns nil for no text.
func newLiteral(text string, fold bool) *literalText {
	if text == "" {
		return nil
	}
	l := &literalText{text: []byte(text), fold: fold}
	rank := func(i int) uint { return uint(strings.IndexByte(commonFirst, text[i])) }
	for i := 1; i < len(text); i++ {
		switch {
		case rank(i) > rank(l.rarest):
			l.rarest, l.other = i, l.rarest
		case rank(i) > rank(l.other) || l.other == l.rarest:
			l.other = i
		}
	}
	l.patience = 8
	if rank(l.rarest) < commonBytes && len(text) > 1 {
		l.patience = -1
	}
	l.starts[text[0]] = true
	first, _ := utf8.DecodeRuneInString(text)
	for r := unicode.SimpleFold(first); fold && r != first; r = unicode.SimpleFold(r) {
		l.starts[string(r)[0]] = true
	}
	return l
}

// index returns the start and end of the first match, or -1.
func (l *literalText) index(text []byte) (start, end int) {
	if l.fold {
		for i, c := range text {
			if l.starts[c] {
				if length := foldedPrefix(text[i:], l.text); length > 0 {
					return i, i + length
				}
			}
		}
		return -1, -1
	}
	start = l.indexByRarest(text)
	if start < 0 {
		return -1, -1
	}
	return start, start + len(l.text)
}

// indexByRarest skips to the rarest byte, which is several times faster than bytes.Index until that byte proves common.
func (l *literalText) indexByRarest(text []byte) int {
	for at, misses := 0, 0; at+len(l.text) <= len(text); at, misses = at+1, misses+1 {
		if misses > l.patience+at/128 {
			return l.indexByPair(text, at)
		}
		skipped := bytes.IndexByte(text[at+l.rarest:], l.text[l.rarest])
		if skipped < 0 {
			break
		}
		at += skipped
		if len(l.text) == 1 || bytes.HasPrefix(text[at:], l.text) {
			return at
		}
	}
	return -1
}

// indexByPair tries eight places at a time for the two rarest bytes.
func (l *literalText) indexByPair(text []byte, from int) int {
	const eachByte, highBits = 0x0101010101010101, 0x8080808080808080
	rarest, other := eachByte*uint64(l.text[l.rarest]), eachByte*uint64(l.text[l.other])
	places := len(text) - len(l.text) + 1
	atRarest, atOther := text[l.rarest:][:places], text[l.other:][:places]
	at := from
	for ; at+8 <= places; at += 8 {
		differ := (binary.LittleEndian.Uint64(atRarest[at:at+8]) ^ rarest) | (binary.LittleEndian.Uint64(atOther[at:at+8]) ^ other)
		for zeros := (differ - eachByte) &^ differ & highBits; zeros != 0; zeros &= zeros - 1 { // each zero byte, and a few more
			start := at + bits.TrailingZeros64(zeros)/8
			if bytes.HasPrefix(text[start:], l.text) {
				return start
			}
		}
	}
	skipped := bytes.Index(text[at:], l.text)
	if skipped < 0 {
		return -1
	}
	return at + skipped
}

// mayBeIn reports whether a text holds the literal, if there is one.
func (l *literalText) mayBeIn(text []byte) bool {
	if l == nil {
		return true
	}
	start, _ := l.index(text)
	return start >= 0
}

// nextWord returns the start and end of the first match from an offset on that stands alone, or -1.
func (l *literalText) nextWord(text []byte, from int) (start, end int) {
	for {
		if start, end = l.index(text[from:]); start < 0 {
			return -1, -1
		} else if start, end = from+start, from+end; standsAlone(text, start, end) {
			return start, end
		}
		from = start + 1
	}
}

// foldedPrefix returns the length of the start of text that equals want in any case, or 0.
func foldedPrefix(text, want []byte) (length int) {
	for len(want) > 0 {
		if length == len(text) {
			return 0
		}
		if a, b := text[length], want[0]; a|b < utf8.RuneSelf {
			if a != b && (a^b != 0x20 || a|0x20 < 'a' || a|0x20 > 'z') {
				return 0
			}
			length, want = length+1, want[1:]
			continue
		}
		_, size := utf8.DecodeRune(text[length:])
		_, wantSize := utf8.DecodeRune(want)
		if !bytes.EqualFold(text[length:length+size], want[:wantSize]) {
			return 0
		}
		length, want = length+size, want[wantSize:]
	}
	return length
}

// standsAlone reports whether text[start:end] has no word character on either
// side. As in ripgrep, a byte that is not UTF-8 may be one, and so counts as one.
func standsAlone(text []byte, start, end int) bool {
	before, after := byte(' '), byte(' ')
	if start > 0 {
		before = text[start-1]
	}
	if end < len(text) {
		after = text[end]
	}
	if before|after < utf8.RuneSelf {
		return !isWordByte(before) && !isWordByte(after)
	}
	joins := func(r rune, size int) bool { return size == 1 && r == utf8.RuneError || isWordRune(r) }
	return (start == 0 || !joins(lastRune(text[:start]))) && (end == len(text) || !joins(utf8.DecodeRune(text[end:])))
}

// lastRune passes over up to three stray bytes of 0x80 to 0xBF in a line, as ripgrep 15 does. In Latin-1 most are punctuation.
func lastRune(text []byte) (r rune, size int) {
	start := len(text) - 1
	for start > max(0, len(text)-utf8.UTFMax) && !utf8.RuneStart(text[start]) && text[start-1] != '\n' {
		start--
	}
	return utf8.DecodeRune(text[start:])
}

// isWordByte takes ASCII. A bit for each character spares the branches, which mispredict.
func isWordByte(c byte) bool {
	const digits, letters = (1<<10 - 1) << '0', 1<<26 - 1
	return [2]uint64{digits, letters<<('A'-64) | 1<<('_'-64) | letters<<('a'-64)}[c>>6&1]>>(c&63)&1 != 0
}

// isWordRune is Unicode's \w.
func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isWordByte(byte(r))
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}

// wordClass is isWordRune for a regex, as near as Go's classes come.
const wordClass = `\pL\pM\p{Nd}\p{Nl}\p{Pc}`
