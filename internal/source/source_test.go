package source

import "testing"

func TestLines(t *testing.T) {
	text := []byte("one\r\n\ntwo")
	lines := NewLines(text)
	for offset, want := range map[int]Position{0: {1, 1}, 4: {1, 5}, 5: {2, 1}, 6: {3, 1}, 9: {3, 4}} {
		if got := lines.Position(offset); got != want {
			t.Errorf("Position(%d) = %v, want %v", offset, got, want)
		}
	}
	for i, want := range []string{"one", "", "two"} {
		if got := string(lines.Span(i + 1).In(text)); got != want {
			t.Errorf("line %d is %q, want %q", i+1, got, want)
		}
	}
	if got := string(LineAround(text, 7).In(text)); got != "two" {
		t.Errorf("the line around 7 is %q", got)
	}
}
