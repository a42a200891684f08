package syntax

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// AppendCanonical appends text as FileCheck sees it: with "\n" for "\r\n" and,
// unless strict, one space for each run of blanks. dst may be text[:0].
func AppendCanonical(dst, text []byte, strict bool) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(text))[:n+len(text)]
	for at := 0; at < len(text); {
		// Nearly all bytes stay, so they move eight at a time.
		plain := plainLength(text[at:])
		n += copy(dst[n:], text[at:at+plain])
		if at += plain; at == len(text) {
			break
		}
		c := text[at]
		at++
		if !strict && isBlank(c) {
			c, at = ' ', trimStart(text, span(at, len(text))).Start
		}
		if c != '\r' || !hasAt(text, at, "\n") {
			dst[n] = c
			n++
		}
	}
	return dst[:n]
}

// plainLength counts the bytes before the first that may change: a tab, a "\r", or a space before a blank.
func plainLength(text []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	at := 0
	for ; at+9 <= len(text); at += 8 {
		word, shifted := binary.LittleEndian.Uint64(text[at:]), binary.LittleEndian.Uint64(text[at+1:])
		// A byte of each is zero where it is a suspect. Tab and "\r" differ in one bit.
		control := word&^(ones*4) ^ ones*'\t'
		pair := word ^ ones*' ' | shifted&^(ones*(' '|'\t'))
		if zeros := ((control-ones)&^control | (pair-ones)&^pair) & highs; zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8
		}
	}
	for at < len(text) && text[at] != '\t' && text[at] != '\r' && (text[at] != ' ' || at+1 == len(text) || !isBlank(text[at+1])) {
		at++
	}
	return at
}
