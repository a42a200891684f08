package update

import (
	"fmt"
	"strings"
	"testing"

	"litscope/corpus"
)

func TestEditsAreOfChecks(t *testing.T) {
	for name, c := range map[string]struct {
		added          bool
		old, now, want string
	}{
		"a comment moves, not the input": {
			false, "// expected-error @+1 {{bad}}\na.first\na.second\n", "a.first\n// expected-error @+1 {{bad}}\na.second\n",
			"2 [moved an expected-error]",
		},
		"a repair is no new check": {
			true, "// CHECK: a.old 1\na.first\n", "// CHECK: a.old 2\na.first\n// CHECK: a.new\n",
			"1 [1 → 2]; 3 [new checks]",
		},
	} {
		proposal := &Proposal{Added: c.added}
		var got []string
		for _, edit := range proposal.editsOf(corpus.Change{Old: []byte(c.old), New: []byte(c.now)}) {
			got = append(got, fmt.Sprint(edit.Line, edit.Titles))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
