package corpus

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's text: its bytes, less a byte-order mark, and in UTF-8
// where that mark says UTF-16. Every span in litscope counts in this text.
func Decode(raw []byte) []byte {
	if len(raw) == 0 || raw[0] < 0xEF { // no mark starts lower; this spares a copy
		return raw
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw) // it replaces bad input, and never fails
	return text
}
