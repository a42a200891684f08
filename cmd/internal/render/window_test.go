package render

import (
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"litscope/internal/source"
)

func TestAWindowFillsTheWidthAndHoldsTheMatch(t *testing.T) {
	text := func(most int) *rapid.Generator[string] {
		return rapid.StringOfN(rapid.RuneFrom([]rune("ab é€")), 0, most, -1)
	}
	rapid.Check(t, func(t *rapid.T) {
		const width = 12
		before, name, after := text(20).Draw(t, "before"), "x"+text(8).Draw(t, "name"), text(20).Draw(t, "after")
		line, match := []byte(before+name+after), source.Span{Start: len(before), End: len(before + name)}
		window := Window(line, match, width)
		shown := utf8.RuneCount(window.In(line)) + min(1, window.Start) + min(1, len(line)-window.End)
		if window.Start > match.Start || window.End < match.End || !utf8.Valid(window.In(line)) || shown != min(width, utf8.RuneCount(line)) {
			t.Fatalf("%q is shown as %q, in %d characters", line, window.In(line), shown)
		}
	})
}
