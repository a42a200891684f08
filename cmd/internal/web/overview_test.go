package web_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnEmptyListOfFindingsSaysWhy(t *testing.T) {
	s := newSite(t)
	s.expect("/findings/?rule=unused-capture", 200, "This rule is off", "!finds nothing")
	s.expect("/findings/?rule=other-section", 200, "litscope audit --verify", "!finds nothing")
	for _, address := range []string{"/findings/?start=5000", "/search?q=IV1&start=5000", "/more/loops/tile.mlir?q=IV1&start=5000"} {
		s.expect(address, 200, "past the end", "!finds nothing", "!Nothing matches")
		s.expect(s.follow(address, "Go to the first page"), 200, "CHECK-NEXT use")
	}
	s.write(".litscope.toml", "[[tests]]\nselect = ['unused-capture']\n")
	s.expect("/findings/?rule=unused-capture", 200, "!This rule is off")
	s.expect("/findings/?rule=missing-colon", 200, "This rule is off")
}

func TestListsOfOpsAreTrue(t *testing.T) {
	s := newSite(t)
	s.write("ops/named.mlir", `// RUN: mlir-opt %s -allow-unregistered-dialect | FileCheck %s
// CHECK: constant @f
// CHECK: {name = "own.quoted"}
func.func @f() {
  %0 = constant @f : () -> ()
  own.quoted
  own.unnamed
  own.shortened
  "abc"() : () -> ()
  "foo.use"() : () -> ()
}
`)
	s.write("ops/invalid.mlir", "// RUN: mlir-opt %s -verify-diagnostics\nown.misspelt // expected-error {{is unknown}}\n")
	s.write("ops/made.test", "// RUN: mlir-opt | FileCheck %s\n// CHECK: own.region {\n// CHECK: shortened %x\n")
	_, page := s.get("/part/ops/ops")
	unchecked, rare, _ := strings.Cut(readable(page[strings.Index(page, "Ops that no directive"):]), "Least tested")
	for op, want := range map[string][2]bool{ // whether it is in each list
		"own.unnamed": {true, true}, "own.shortened": {false, true}, "own.quoted": {false, true}, "func.constant": {false, true},
		"abc": {true, false}, "foo.use": {true, false}, "own.misspelt": {true, false},
	} {
		if got := [2]bool{strings.Contains(unchecked, op), strings.Contains(rare, op)}; got != want {
			t.Errorf("%s is listed as %v, not %v, in %s and %s", op, got, want, unchecked, rare)
		}
	}
}

func manyOps() string {
	text := "// RUN: mlir-opt %s -cse -canonicalize -inline -sccp -symbol-dce -mem2reg -sroa -control-flow-sink\n"
	for i := range 50 {
		text += fmt.Sprintf("many.op_with_a_rather_long_name_%02d\n", i)
	}
	return text
}

func TestChartsDivideWhereTheFoldersDo(t *testing.T) {
	s := newSite(t)
	const slip = "// RUN: tool | FileCheck %s\n// CHECK: a\n// CHECK-NEXT b\n"
	s.write("project/README", "")
	s.write("project/test/one/a.mlir", slip)
	s.write("project/test/two/a.mlir", slip+"// CHECK-NEXT c\n")
	s.expect("/overview/project", 200, "Findings by folder in test two 2 one 1")
	s.expect("/findings/project", 200, "Folder in test two 2 one 1")
}
