package syntax

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	for query, want := range map[string]string{
		`IV1`:                             `full:IV1`,
		`a b OR c AND -d`:                 `((full:a AND full:b) OR (full:c AND NOT full:d))`,
		`+a NOT (b || !c)`:                `(full:a AND NOT (full:b OR NOT full:c))`,
		`op:(a.b OR c) ORDER`:             `((op:a.b OR op:c) AND full:ORDER)`,
		`refs:"a \"b\"" std::vector`:      `(refs:"a \"b\"" AND full:std\:\:vector)`,
		`refs:/a b\/c/ IV? a\* fuson~1`:   `(refs:/a b\/c/ AND full:IV? AND full:a\* AND full:fuson~1)`,
		`flag:-O2 path:/mlir/test`:        `(flag:-O2 AND path:\/mlir\/test)`,
		`tensor<?x4x*> memref<*xf32>~1`:   `(full:tensor\<\?x4x*\> AND full:memref\<\*xf32\>~1)`,
		`!llvm.ptr --cse -> !op:a.b`:      `(full:!llvm.ptr AND full:--cse AND full:-\> AND NOT op:a.b)`,
		`(attr:strides=[1, 1])`:           `attr:strides=\[1,\ 1\]`,
		`map:(i, j)[n] -> (j * n) x`:      `(map:\(i,\ j\)\[n\]\ -\>\ \(j\ \*\ n\) AND full:x)`,
		`map:(a OR b) irtype:<4 x i32> y`: `((map:a OR map:b) AND irtype:\<4\ x\ i32\> AND full:y)`,
	} {
		if node, err := Parse(query); err != nil || node.String() != want {
			t.Errorf("%s is %v, %v; want %s", query, node, err, want)
		}
	}
}

func TestErrorsPointAtTheirColumn(t *testing.T) {
	for _, c := range []struct{ query, caret, message string }{
		{`é AND`, `     ^`, "missing"},
		{`a (b c`, `  ^`, "never closed"},
		{`a b)`, `   ^`, "closes nothing"},
		{`a "b`, `  ^`, "never closed"},
		{`a OR OR b`, `     ^`, "missing"},
		{`op: a`, `   ^`, "needs something"},
		{`"a b"~3`, `     ^`, "proximity"},
		{`a^2`, ` ^`, "boosts"},
		{`a~5`, ` ^`, "0, 1 or 2"},
		{`full:[a TO b]`, `     ^`, "ranges"},
		{strings.Repeat("(", 100), strings.Repeat(" ", MaxDepth) + "^", "limit"},
	} {
		_, err := Parse(c.query)
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Column() != len(c.caret) || !strings.Contains(fault.Message, c.message) {
			t.Errorf("%s gives %v, want %q at column %d", c.query, err, c.message, len(c.caret))
		}
	}
}

func TestAnyTreeParsesBack(t *testing.T) {
	var tree func(t *rapid.T, depth int) Node
	tree = func(t *rapid.T, depth int) Node {
		switch rapid.IntRange(0, min(3, 3*depth)).Draw(t, "kind") {
		case 1:
			return And{tree(t, depth-1), tree(t, depth-1)}
		case 2:
			return Or{tree(t, depth-1), tree(t, depth-1)}
		case 3:
			return Not{tree(t, depth-1)}
		}
		return &Term{
			Field: rapid.SampledFrom([]string{"refs", "map", "path"}).Draw(t, "field"),
			Text:  rapid.StringMatching(`[a-cOR1é ()\[\]<>"/\\*?~^:+!-]{1,6}`).Draw(t, "text"),
			Form:  rapid.SampledFrom([]Form{Literal, Phrase, Fuzzy}).Draw(t, "form"),
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		want := tree(t, 3).String()
		if got, err := Parse(want); err != nil || got.String() != want {
			t.Fatalf("%s parses as %v, %v", want, got, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`op:(a.* OR "b c") -map:(i)->(i) attr:s=[1, 1] /x+/ y~1`)
	f.Fuzz(func(t *testing.T, query string) {
		node, err := Parse(query)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Offset > len(query) {
				t.Fatalf("%v has no place in the query", err)
			}
		} else if again, err := Parse(node.String()); err == nil && again.String() != node.String() {
			t.Fatalf("%s parses as %s", node, again)
		} else if err != nil && !strings.Contains(err.Error(), "limit") && !strings.Contains(err.Error(), "ranges") {
			t.Fatalf("%s does not parse: %v", node, err)
		}
	})
}
