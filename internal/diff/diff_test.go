package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"litscope/internal/diff"
	"litscope/internal/source"
)

func TestEditsTurnOneTextIntoTheOther(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) []byte {
		var lines []byte
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 60), 0, 90).Draw(t, "lines") {
			lines = fmt.Appendln(lines, n)
		}
		return append(lines, rapid.SampledFrom([]string{"", "1"}).Draw(t, "end")...)
	})
	rapid.Check(t, func(t *rapid.T) {
		old, now := text.Draw(t, "old"), text.Draw(t, "new")
		got := source.Apply(old, diff.Edits(old, now))
		if string(got) != string(now) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestThousandsOfChangesStayApart(t *testing.T) {
	var old, now []string
	for i := range 3000 {
		old, now = append(old, fmt.Sprint(i), "undef"), append(now, fmt.Sprint(i), "poison")
	}
	hunks := diff.Hunks(old, now)
	if len(hunks) != 3000 {
		t.Errorf("got %d hunks", len(hunks))
	}
}

func TestUnified(t *testing.T) {
	var got strings.Builder
	for _, line := range diff.Unified([]byte("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n"), []byte("a\nx\nb\nc\nd\ne\nf\ng\nh\ni\n")) {
		got.WriteString(string(line.Mark) + line.Text)
	}
	if got.String() != "@@@ -1,4 +1,5 @@\n a\n+x\n b\n c\n d\n@@@ -7,4 +8,3 @@\n g\n h\n i\n-j\n" {
		t.Errorf("got\n%s", got.String())
	}
}

func TestLinesThatOnlyMovedAreNotPairedByTheirNumbers(t *testing.T) {
	for now, want := range map[string]string{"a\nB\nC\nd\n": "@ --++ ", "b\nc\nd\ne\n": "@-   +"} {
		var marks []byte
		for _, line := range diff.Unified([]byte("a\nb\nc\nd\n"), []byte(now)) {
			marks = append(marks, line.Mark)
		}
		if string(marks) != want {
			t.Errorf("%q: got %q", now, marks)
		}
	}
}
