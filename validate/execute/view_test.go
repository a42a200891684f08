package execute_test

import (
	"testing"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
)

func TestWhatEachSightSees(t *testing.T) {
	read := func(text string) *corpus.Test {
		return new(corpus.Corpus).NewTest("a.mlir", []byte("// RUN: x | FileCheck %s\n"+text), nil)
	}
	for _, test := range []struct {
		before, after string
		seenFrom      results.Sight // the least sight that tells them apart
	}{
		{"a\n// CHECK: x\n", "a\n// CHECK-NEXT: y\n", results.SeesUnknown},
		{"a // CHECK: x\n", "a // CHECK: y\n", results.SeesLines},
		{"a // CHECK: x\nb\n", "// why\na\n// CHECK: y\n\n// CHEC\nb\n", results.SeesLines},
		{"a\n", "b\n", results.SeesInput},
		{"a\n", " a\n", results.SeesInput},
		{"a\n", "a\n; CHECK: x\n", results.SeesInput},
		{"\"a // CHECK: x\"\n", "\"a // CHECK: y\"\n", results.SeesInput},
		{"a\nb\n", "a\n// -----\nb\n", results.SeesInput},
		{"a\n// CHECK: x\n", "a\n// CHECK: // -----\n", results.SeesInput},
		{"a\n", "a // expected-error {{x}}\n", results.SeesInput},
		{"a\n", "a\n// RUN: y\n", results.SeesNothing},
		{"// RUN: y %(line)\n", "\n// RUN: y %(line)\n", results.SeesNothing},
	} {
		for sight := results.SeesNothing; sight <= results.SeesAll; sight++ {
			view := execute.NewView("", read(test.before), sight)
			if same := execute.SameOutput(&view, read(test.after)); same != (sight < test.seenFrom) {
				t.Errorf("%q and %q, with sight %d: the same is %t", test.before, test.after, sight, same)
			}
		}
	}
}
