package update

import (
	"strings"
	"testing"
)

func TestTitlesKeepBracketsTogether(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"a.get : f32", "a.get : !a.place<f32>", "… → !a.place<…>"},
		{"shl %x, <i32 4, i32 4>", "shl %x, splat (i32 4)", "<…, i32 4> → splat (…)"},
		{"add i32 undef", "add nsw i32 poison", "added nsw; undef → poison"},
		{"a.loop %x : i32", "a.loop (%x : i64", "added (; i32 → i64"},
	} {
		titles, _ := titlesOf("// CHECK: "+c.old, "// CHECK: "+c.now)
		got := strings.Join(titles, "; ")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.now, got, c.want)
		}
	}
}
