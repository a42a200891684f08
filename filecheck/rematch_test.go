package filecheck

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

func TestRematcherAgreesWithAWholeRun(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 1))}
	verdicts := map[bool]int{}
	for range 60 * *calls {
		c := g.directives()
		if g.IntN(4) == 0 {
			c.check = strings.Replace(c.check, "{{.}}", g.pick("{{[[:space:]]+}}b", "[[V:a[[:space:]]*]]"), 1)
		}
		options, err := syntax.ParseOptions(c.environment, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		file := syntax.Parse([]byte(c.check), &options)
		first, err := Match(t.Context(), file, []byte(strings.ReplaceAll(c.input, "\r", "")))
		if err != nil || !first.Passed || len(first.Input.Text) == 0 {
			continue
		}
		rematcher, err := NewRematcher(t.Context(), file, first.Input)
		if err != nil {
			t.Fatalf("check %q, input %q: %v", c.check, c.input, err)
		}
		text := first.Input.Text
		for range 30 {
			line := source.LineAround(text, g.IntN(len(text)))
			line.End = min(line.End+1, len(text))
			after := []byte(g.several(0, 2, func() string { return g.soup(0, 5, "a", "b", "c", "1", "2", " ") + "\n" }))
			edited := slices.Concat(text[:line.Start], after, text[line.End:])
			want, err := Match(t.Context(), file, edited)
			if err != nil {
				t.Fatal(err)
			}
			got, err := rematcher.Passes(line, bytes.Clone(after))
			if err != nil || got != want.Passed {
				t.Fatalf("flags %q\ncheck %q\ninput  %q\nedited %q\ngot %v, %v", c.flags, c.check, text, edited, got, err)
			}
			verdicts[got]++
		}
	}
	if verdicts[true] < 100 || verdicts[false] < 100 {
		t.Errorf("the edits should both pass and fail, but their verdicts are %v", verdicts)
	}
}
