package audit

import (
	"fmt"
	"strings"
	"testing"

	"litscope/corpus"
)

func TestWeakenedTest(t *testing.T) {
	const second = `// CHECK-LABEL: func @second
// CHECK-NOT: toy.neg
// CHECK: return
func.func @second(%a: i32) {
  %0 = toy.neg %a : i32
  return
}
`
	const before = `// RUN: toy-opt %s | FileCheck %s --implicit-check-not=toy.cast
// CHECK-LABEL: func @first
// CHECK-SAME: (%[[A:.*]]: i32)
// CHECK: %[[ONE:.*]] = toy.one
// CHECK: %[[SUM:.*]] = toy.add %[[A]], %[[A]]
// CHECK-NEXT: toy.print %[[SUM]]
// CHECK-NOT: toy.mul
// CHECK: return %[[SUM]]
func.func @first(%a: i32) {
  %0 = toy.mul %a, %a : i32
  return %0 : i32
}
` + second
	for _, c := range []struct {
		name  string
		edits []string // old and new texts
		want  string   // the start of each finding
	}{
		{"deleted -NOT", []string{"// CHECK-NOT: toy.neg\n", ""}, "15 deletes a check"},
		{"disabled check", []string{"CHECK: return %", "COM: CHECK: return %"}, "9 deletes a check"},
		{"-NEXT", []string{"CHECK-NEXT", "CHECK"}, "6 lets a check match further on"},
		{"wildcard", []string{"return %[[SUM]]", "return {{.*}}"}, "8 lets a check match any value"},
		{"fresh capture", []string{"print %[[SUM]]", "print %[[B:.*]]"}, "6 lets a check match any value"},
		{"XFAIL", []string{"// RUN", "// XFAIL: *\n// RUN"}, "1 lets the test fail"},
		{"UNSUPPORTED", []string{"// RUN", "// UNSUPPORTED: true\n// RUN"}, "1 turns the test off"},
		{"flag", []string{" --implicit-check-not=toy.cast", ""}, "1 drops --implicit-check-not=toy.cast"},
		{
			"all at once", []string{"// CHECK-NOT: toy.mul\n", "", "CHECK-NEXT", "CHECK", "%[[SUM]]", "%{{.*}}"},
			"6 lets 2 checks match any value; 8 deletes a check",
		},

		{"input went too", []string{second, ""}, ""},
		{"input changed", []string{"// CHECK-NOT: toy.neg\n", "", "  %0 = toy.neg %a : i32\n", ""}, ""},
		{"renamed op", []string{"toy.add", "toy.plus"}, ""},
		{"renamed capture and prefix", []string{"SUM", "S", "CHECK", "TOY", "%s --", "%s --check-prefix=TOY --"}, ""},
		{"value no longer made", []string{"// CHECK: %[[ONE:.*]] = toy.one\n", ""}, ""},
		{"changed its mind", []string{"CHECK-NOT: toy.neg", "CHECK: toy.neg"}, ""},
		{"stronger", []string{"CHECK: return %", "CHECK-NEXT: return %"}, ""},
		{"needs a feature", []string{"// RUN", "// REQUIRES: asserts\n// RUN"}, ""},
		{"CRLF", []string{"\n", "\r\n"}, ""},
	} {
		root := &corpus.Corpus{}
		now := root.NewTest("a.mlir", []byte(strings.NewReplacer(c.edits...).Replace(before)), nil)
		findings := Test(root, now, Options{Select: []string{weakenedTestName}, Before: root.NewTest("a.mlir", []byte(before), nil)})
		var got []string
		for _, f := range findings {
			got = append(got, fmt.Sprint(f.Line, " ", strings.TrimPrefix(f.Message, "this change ")))
		}
		want := strings.FieldsFunc(c.want, func(r rune) bool { return r == ';' })
		same := len(got) == len(want)
		for i := 0; same && i < len(got); i++ {
			same = strings.HasPrefix(got[i], strings.TrimSpace(want[i]))
		}
		if !same {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}
