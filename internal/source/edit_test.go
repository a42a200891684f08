package source

import (
	"testing"

	"pgregory.net/rapid"
)

func TestPositionsFollowEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.StringMatching(`[ab\n]{0,4}`)
		var text []byte
		var edits []Edit
		var offsets []int
		kept := map[int]bool{}
		for range rapid.IntRange(0, 5).Draw(t, "edits") {
			for _, b := range []byte(piece.Draw(t, "kept") + "c") {
				kept[len(text)] = true
				text = append(text, b)
			}
			old := piece.Draw(t, "old")
			edits = append(edits, Edit{Span{len(text), len(text) + len(old)}, piece.Draw(t, "new")})
			text = append(text, old...)
		}
		for offset := range text {
			offsets = append(offsets, offset)
		}
		after := Apply(text, edits)
		for offset, line := range MapLines(text, edits, offsets) {
			moved := MapOffset(edits, offset)
			if kept[offset] && after[moved] != text[offset] {
				t.Fatalf("the byte at %d is not at %d in %q", offset, moved, after)
			}
			want := NewLines(after).Position(moved).Line
			if line != want {
				t.Fatalf("offset %d is put on line %d of %q, not %d", offset, line, after, want)
			}
		}
	})
}
