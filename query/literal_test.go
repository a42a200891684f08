package query

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestALiteralIsFoundWhereTheLibraryFindsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = "edQP\x00\x80"[random.IntN(6)] // common and rare bytes, and their neighbours
		}
		return string(text)
	}
	for range 100_000 {
		wanted, text := draw(1+random.IntN(5)), draw(random.IntN(300))
		start, _ := newLiteral(wanted, false).index([]byte(text))
		if start != strings.Index(text, wanted) {
			t.Fatalf("%q is not at %d in %q", wanted, start, text)
		}
	}
}

// The answers are those of ripgrep 15. Version 13 finds none of these.
func TestAWordBesideBytesThatAreNotUTF8(t *testing.T) {
	for text, want := range map[string]bool{
		"int \x82x;": true, " \x82\x82\x82x": true, "«\x82x": true,
		"\x82x": false, "\n\x82x": false, "a\x82x": false, "é\x82x": false, " \x82\x82\x82\x82x": false, " \xe9x": false, "x\x82 ": false,
	} {
		start, _ := newLiteral("x", false).nextWord([]byte(text), 0)
		if (start >= 0) != want {
			t.Errorf("%q: found at %d", text, start)
		}
	}
}
