package expect_test

import (
	"strings"
	"testing"

	"litscope/validate/update/expect"
)

func mend(text, printed string) (string, *expect.Doubt) {
	complaints := expect.Read(printed, func(file string) (int, bool) { return 0, file == "t.mlir" })
	mended, doubt := expect.Mend([]byte(text), complaints, expect.Options{})
	return string(mended), doubt
}

func TestRewording(t *testing.T) {
	for _, c := range []struct{ kind, old, message, want string }{
		{"error", "must be a float", "'a.b' op operand must be a real float, but got i32", "must be a real float"},
		{"error", "'a.b' op needs two results", "'a.c' op needs three results", "'a.c' op needs three results"},
		{"error", "stale", "'a.b' op has no terminator", "has no terminator"},
		{"error", "expected 2 dynamic sizes", "wrong number of dynamic sizes, has 1, expected 2", "wrong number of dynamic sizes, has 1, expected 2"},
		{"error-re", "size {{[0-9]+}} is too big", "size 17 is far too big", "size {{[0-9]+}} is far too big"},
	} {
		comment := func(text string) string { return "  // expected-" + c.kind + "@+1 {{" + text + "}}\r\n  a.b\r\n" }
		got, doubt := mend(comment(c.old), "t.mlir:2:3: error: unexpected error: "+c.message+"\nt.mlir:1:6: error: expected error \"x\" was not produced\n")
		if doubt != nil || got != comment(c.want) {
			t.Errorf("%s: got %q, %v", c.old, got, doubt)
		}
	}
}

func TestOtherExpectationsKeepTheirLines(t *testing.T) {
	got, doubt := mend(`// -----
// expected-remark @+4 {{last}}
a.first // expected-warning {{is slow}}
a.second
a.third
a.last
`, `within split at t.mlir:1 offset :4:1: error: unexpected warning: it is slow
within split at t.mlir:1 offset :5:1: error: unexpected note: see here
within split at t.mlir:1 offset :3:12: error: expected warning "is slow" was not produced
other.mlir:2:1: error: unexpected error: not ours
`)
	const want = `// -----
// expected-remark @+6 {{last}}
a.first
// expected-warning @+1 {{is slow}}
a.second
// expected-note @+1 {{see here}}
a.third
a.last
`
	if doubt != nil || got != want {
		t.Errorf("got %v\n%s", doubt, got)
	}
}

func TestLikelyBugsAreDoubted(t *testing.T) {
	const text = "a.b // expected-error {{rank is too low}}\na.b // expected-error {{sizes differ}}\n"
	const unmet = "t.mlir:1:8: error: expected error \"rank is too low\" was not produced\n"
	for name, c := range map[string]struct {
		printed string
		want    expect.DoubtKind
	}{
		"gone":           {unmet, expect.Gone},
		"new":            {"t.mlir:2:1: error: unexpected error: boom\n", expect.NewError},
		"does not parse": {unmet + "t.mlir:1:1: error: unexpected error: custom op 'a.b' is unknown\n", expect.Unlike},
		"only a warning": {"t.mlir:1:8: error: 'warning' diagnostic emitted when expecting a 'error'\n", expect.Unlike},
		"one error hides two": {unmet + strings.Replace(unmet, ":1:", ":2:", 1) +
			"t.mlir:1:1: error: unexpected error: needs an lvalue\nt.mlir:2:1: error: unexpected error: needs an lvalue\n", expect.Unlike},
	} {
		_, doubt := mend(text, c.printed)
		if doubt == nil || doubt.Kind != c.want {
			t.Errorf("%s: got %v", name, doubt)
		}
	}
}

func TestAnInvalidInputDoesNotReplaceTheErrorOfAPass(t *testing.T) {
	for _, c := range []struct {
		old, message        string
		transforms, doubted bool
	}{
		{"failed to legalize operation 'a.b'", "'a.b' op expected 3 operands, but found 1", true, true},
		{"cannot print type '!a.ptr<!a.list<i8>>'", "'a.b' op result #0 must be a place, but got '!a.ptr<!a.list<i8>>'", true, true},
		{"operand #0 must be a float", "'a.b' op operand #0 must be a real float", true, false},
		{"cannot lower it", "'a.b' op has no lowering", true, false},
		{"needs an index", "'a.b' op operand #0 must be integer-like", false, false},
	} {
		complaints := []expect.Complaint{{Line: 1, Severity: "error", Unmet: true}, {Line: 1, Severity: "error", Message: c.message}}
		_, doubt := expect.Mend([]byte("a.b // expected-error {{"+c.old+"}}\n"), complaints, expect.Options{Transforms: c.transforms})
		if (doubt != nil) != c.doubted {
			t.Errorf("%s: got %v", c.old, doubt)
		}
	}
}
