package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/explain"
)

func match(t testing.TB, checks, output string) *explain.Call {
	t.Helper()
	call, err := explain.Match(t.Context(), &results.Call{Args: []string{"a"}, File: "a", Input: []byte(output)}, execute.NewCheckFile([]byte(checks)))
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func bracketed(fragments []explain.Fragment) (text string) {
	for _, fragment := range fragments {
		if fragment.Differs {
			fragment.Text = "«" + fragment.Text + "»"
		}
		text += fragment.Text
	}
	return text
}

func TestFailures(t *testing.T) {
	for name, test := range map[string]struct{ checks, output, pattern, nearest, blame string }{
		"another word": {
			"CHECK: %[[S:.*]] = arith.addi %a, %b : i32", "%c = arith.constant 1 : i32\n  %0 = arith.muli %a, %b : i32\nreturn",
			"%[[S:.*]] = arith.«addi» %a, %b : i32", "%0 = arith.«muli» %a, %b : i32", "",
		},
		"the last word": {"CHECK: ret i32", "ret i64\n", "ret «i32»", "ret «i64»", ""},
		"a regex":       {"CHECK: load r{{[0-9]+}}, x", "load rA, x\n", "load r«{{[0-9]+}}», x", "load r«A», x", ""},
		"a number":      {"CHECK: at [[#@LINE+6]];", "at 9;\n", "at «7»;", "at «9»;", ""},
		"a long capture": {
			"CHECK: func(%[[A:.*]]: i32)\nCHECK: use %[[A]] end", "func(%a: i32, %b: i32)\nuse %a end\n",
			"use %a«: i32, %b» end", "use %a end", "swallowed 1",
		},
		"a capture over the next match": {
			"CHECK: func([[A:%.*]]: i32\nCHECK-SAME: %b: i32", "func(%a: i32, %b: i32)\n", "%b: i32", "func(%a: i32, %b: i32)", "swallowed 1",
		},
		"a regex over the next match": {"CHECK: one{{.*}}\nCHECK: two", "one two\n", "two", "one two", "swallowed 1"},
		"out of order":                {"CHECK: zero\nCHECK: two\nCHECK: three\nCHECK: one", "zero\none\ntwo\nthree\n", "one", "one", "out-of-order 2"},
		"under the next label": {
			"CHECK-LABEL: f:\nCHECK: mul\nCHECK-LABEL: g:", "f:\nadd\ng:\nmul\n", "mul", "mul", "out-of-order 3",
		},
		"common text under other labels": {
			"CHECK-LABEL: g:\nCHECK: mul x\nCHECK-LABEL: h:", "f:\nmul x\ng:\nmul y\nh:\nmul x\n", "mul «x»", "mul «y»", "",
		},
		"taken":       {"CHECK-DAG: add\nCHECK-DAG: add", "add\n", "add", "add", "taken 1"},
		"other value": {"CHECK: [[X:%.]] = a\nCHECK: use [[X]];", "%0 = a\nuse %1;\n", "use %«0»;", "use %«1»;", "other-value 1"},
		"a type that only starts alike": {
			"CHECK: def [[T:.*]]\nCHECK: use [[T]]", "def t<4, x>\nuse (t<8, x>)\n", "use t<«4», x>", "use «(»t<«8», x>)", "",
		},
		"inside a count":   {"CHECK: zero\nCHECK-COUNT-3: x\nCHECK: one", "zero\nx\none\nx\nx\n", "one", "one", "out-of-order 2"},
		"an inserted word": {"CHECK: muli %a, %b : index", "muli %a, %b overflow<nsw> : index\n", "muli %a, %b : index", "muli %a, %b «overflow<nsw>» : index", ""},
		"the line with its operand": {
			"CHECK: f(%[[T:.*]])\nCHECK: %[[M:.*]] = b.to_memref %[[T]] : m", "f(%t)\n%0 = b.to_buffer %u : m\n%1 = b.to_buffer %t : m\n%2 = b.to_tensor %1 : m\n",
			"%[[M:.*]] = b.«to_memref» %t : m", "%1 = b.«to_buffer» %t : m", "",
		},
		"the line whose value is used": {
			"CHECK: %[[R:.*]] = arith.constant 0 : i32\nCHECK: return %[[R]] : i32", "%p = ub.poison : i32\n%c5 = arith.constant 5 : i32\nreturn %p : i32\n",
			"%[[R:.*]] = «arith».«constant 0» : i32", "%p = «ub».«poison» : i32", "",
		},
		"operands that changed places": {
			"CHECK: f(%[[A:.]], %[[B:.]])\nCHECK: cmp slt, %[[A]], %[[B]]", "f(%a, %b)\ncmp sgt, %b, %a\n", "cmp «slt», %«a», %«b»", "cmp «sgt», %«b», %«a»", "",
		},
		"an earlier line matched too late": {
			"CHECK: load i32\nCHECK: add\nCHECK: load i32", "load i64\nadd\nload i32\n", "add", "add", "misled 1",
		},
		"not next":  {"CHECK: a\nCHECK-NEXT: ret 0", "a\nret 1\nret 0\n", "ret «0»", "ret «1»", ""},
		"forbidden": {"CHECK-NOT: call", "x = call f\n", "call", "x = «call» f", ""},
	} {
		call := match(t, test.checks, test.output)
		failure, blame := call.Why(slices.Collect(call.Failed)[0]), ""
		if failure.Blame != nil {
			blame = fmt.Sprint(failure.Blame.Reason, " ", failure.Blame.Line)
		}
		got := []string{bracketed(failure.Nearest.Pattern), bracketed(failure.Nearest.Output), blame}
		if diff := cmp.Diff([]string{test.pattern, test.nearest, test.blame}, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestEveryMismatchOfABlock(t *testing.T) {
	call := match(t, `CHECK-LABEL: f:
CHECK-NEXT: push rbp
CHECK-NEXT: store undef, ptr
CHECK: mul left, right
CHECK: prefetch
CHECK: load first, second
CHECK: call printer
CHECK-LABEL: g:
CHECK: other block
`, "f:\npush rbp\nfence\nstore poison, ptr\nload first, second\ncall printer\nmul left, right\ng:\nother text\n")
	var got []string
	for _, m := range call.Why(call.At(3)).Mismatches {
		got = append(got, fmt.Sprintf("%s %d %s | %d %s", m.Kind, m.Line, bracketed(m.Pattern), m.Comparison.Line, bracketed(m.Output)))
	}
	diff := cmp.Diff([]string{
		"extra 0  | 3 fence",
		"changed 3 store «undef», ptr | 4 store «poison», ptr",
		"moved 4 mul left, right | 7 mul left, right",
		"gone 5 prefetch | 0 ",
	}, got)
	if diff != "" {
		t.Error(diff)
	}
}

func TestAUseBeforeItsDefinition(t *testing.T) {
	call := match(t, "CHECK: use [[X]]\nCHECK: [[X:%.]] = def\n", "%0 = def\nuse %0\n")
	if why := call.Why(call.At(1)); why.Summary != "undefined variable: X" || why.Blame == nil || why.Blame.Line != 2 {
		t.Errorf("got %+v", why)
	}
}

func TestMatchesCapturesAndConstraints(t *testing.T) {
	const output = "top\n%0   =  def\r\nbetween\nuse %0\nend\n"
	call := match(t, "CHECK: [[X:%.]] = def\nCHECK-NOT: bad\nCHECK: use [[X]]\n", output)
	if got := string(call.At(1).Matches[0].In([]byte(output))); got != "%0   =  def" {
		t.Errorf("line 1 matched %q", got)
	}
	if got := string(call.At(2).Searched.In([]byte(output))); got != "\r\nbetween\n" {
		t.Errorf("line 2 searched %q", got)
	}
	if use := call.At(3).Captures[0]; use.Value != "%0" || use.Line != 1 || use.Output != 2 || use.Defines {
		t.Errorf("got %+v", use)
	}
	want := []explain.Constraint{explain.Free, explain.Checked, explain.Guarded, explain.Checked, explain.Free}
	if got := call.Constraints(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRejections(t *testing.T) {
	call := match(t, "CHECK: a\nCHECK: {{(}}\n", "a\n")
	if len(call.Rejections) != 1 || call.Rejections[0].Line != 2 || call.Holds {
		t.Errorf("got %+v", call.Rejections)
	}
}

// Whatever fails, the comparison shows a line that the output has.
func FuzzWhy(f *testing.F) {
	f.Add("CHECK: a [[X:.*]] b\nCHECK-NEXT: [[X]] {{c+}} d\nCHECK-LABEL: e\nCHECK-DAG: f\nCHECK-NOT: g\nCHECK-EMPTY:", "a 1, 2 b\n1 c d\ne\ng f\n")
	f.Fuzz(func(t *testing.T, checks, output string) {
		call, err := explain.Match(t.Context(), &results.Call{Args: []string{"a", "--strict-whitespace"}, File: "a", Input: []byte(output)}, execute.NewCheckFile([]byte(checks)))
		if err != nil {
			return
		}
		call.Constraints()
		for d := range call.Failed {
			if nearest := call.Why(d).Nearest; nearest != nil {
				shown := ""
				for _, fragment := range nearest.Output {
					shown += fragment.Text
				}
				if line := call.Output.Span(nearest.Line); !strings.Contains(output[line.Start:min(line.End+1, len(output))], shown) {
					t.Errorf("output line %d is not %q", nearest.Line, shown)
				}
			}
		}
	})
}
