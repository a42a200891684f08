package indexer

import (
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"litscope/corpus"
	"litscope/internal/testenv"
)

func TestWordsAreThoseOfARegex(t *testing.T) {
	word := regexp.MustCompile(`\w+`)
	rapid.Check(t, func(t *rapid.T) {
		text := slices.Concat(rapid.SliceOf(rapid.OneOf(
			rapid.SliceOf(rapid.Byte()), rapid.SliceOfN(rapid.Just[byte]('a'), 0, 140))).Draw(t, "pieces")...)
		var got [][]int
		for start, end := range Words(text) {
			got = append(got, []int{start, end})
		}
		if want := word.FindAllIndex(text, -1); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%q has the words %v, not %v", text, want, got)
		}
	})
}

func BenchmarkFirstIndex(b *testing.B) {
	c, err := corpus.Open(testenv.Data(b, "llvm-19"))
	for err == nil && b.Loop() {
		b.Setenv("LITSCOPE_CACHE", b.TempDir())
		var view *View
		if view, err = Update(b.Context(), c, Options{}); err == nil {
			view.Index.Close()
		}
	}
	if err != nil {
		b.Fatal(err)
	}
}
