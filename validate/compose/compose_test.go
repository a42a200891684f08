package compose_test

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"litscope/corpus"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/compose"
)

func learn(text string, language corpus.Language) (*compose.Style, []syntax.Directive) {
	directives := syntax.Parse([]byte(text), &syntax.Options{}).Directives
	return compose.Learn([]byte(text), language, directives), directives
}

func TestANewCheckLinesUpWithItsNeighbours(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"prefixes":         {"  // CHECK-LABEL: a\n  // CHECK: b\n", "  // CHECK-NEXT: c\n"},
		"patterns":         {"; CHECK-LABEL: a\n; CHECK:       b\n", "; CHECK-NEXT:  c\n"},
		"colons":           {"// CHECK-LABEL: a\n//       CHECK: b\n", "//  CHECK-NEXT: c\n"},
		"colons by indent": {"// CHECK-LABEL: a\n      // CHECK: b\n", " // CHECK-NEXT: c\n"},
		"tabs and CRLF":    {"\t#CHECK:\tb\r\n", "\t#CHECK-NEXT:\tc\r\n"},
		"no last newline":  {"// CHECK: b", "\n// CHECK-NEXT: c"},
		"after code":       {"  add %a // CHECK: b\n", "  // CHECK-NEXT: c\n"},
	} {
		style, directives := learn(c.text, corpus.MLIR)
		edit := style.After(&directives[len(directives)-1], compose.Check{Kind: syntax.Next, Pattern: "c"})
		got := string(source.Apply([]byte(c.text), []source.Edit{edit}))
		if got != c.text+c.want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestReplaceAndDeleteLeaveCodeAlone(t *testing.T) {
	const text = "// CHECK-LABEL: a\n//       CHECK: b\nret // CHECK: c\n// CHECK-NEXT: d\n"
	style, d := learn(text, corpus.MLIR)
	edits := []source.Edit{style.Replace(&d[1], compose.Check{Kind: syntax.DAG, Pattern: "x"}), style.Delete(&d[2]), style.Delete(&d[3])}
	got := string(source.Apply([]byte(text), edits))
	if got != "// CHECK-LABEL: a\n//   CHECK-DAG: x\nret\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestPatterns(t *testing.T) {
	for name, c := range map[string]struct {
		language             corpus.Language
		checks, output, want string
	}{
		"MLIR": {corpus.MLIR, "", `
#map = affine_map<(d0) -> (d0)>
func.func @f(%arg0: index) {
  %c-1 = arith.constant dense<[[1]]> "%0"
  %0:2 = scf.for %arg1 = %c-1 to %arg0 iter_args(%arg2 = %arg0) {
    %1 = affine.apply #map(%arg1) #gpu.x<y>
  }
  scf.parallel (%arg1) = (%0#1) {
    %1 = memref.load %arg0[%arg1]`, `
#[[$MAP:.*]] = affine_map<(d0) -> (d0)>
func.func @f(%[[ARG0:.*]]: index) {
%[[CM1:.*]] = arith.constant dense<{{\[\[}}1]]> "%0"
%[[FOR:.*]]:2 = scf.for %[[IV:.*]] = %[[CM1]] to %[[ARG0]] iter_args(%[[ACC:.*]] = %[[ARG0]]) {
%[[APPLY:.*]] = affine.apply #[[$MAP]](%[[IV]]) #gpu.x<y>
}
scf.parallel (%[[IV1:.*]]) = (%[[FOR]]#1) {
%[[LOAD:.*]] = memref.load %[[ARG0]][%[[IV1]]]`},
		"a file's own habits and names": {corpus.MLIR, "// CHECK: [[addi:%.+]] = x [[v_1:%.+]]\n", `
%0 = arith.addi %a, %a
%1 = x.load [%0]`, `
[[addi_1:%.+]] = arith.addi [[a:%.+]], [[a]]
[[load:%.+]] = x.load {{\[}}[[addi_1]]]`},
		"LLVM": {corpus.LLVM, "", `
%T = type { i8 }
define void @f(ptr %p.x) #0 {
  %1 = getelementptr %T, ptr %p.x, !dbg !7
  br label %exit
exit:
!7 = !{!"%1"}`, `
%T = type { i8 }
define void @f(ptr [[P_X:%.*]]) #[[ATTR0:[0-9]+]] {
[[GEP:%.*]] = getelementptr %T, ptr [[P_X]], !dbg ![[DBG7:[0-9]+]]
br label %[[EXIT:.*]]
[[EXIT]]:
![[DBG7]] = !{!"%1"}`},
		"assembly": {corpus.Assembly, "", "\n\tmovl %eax, {{x}} # RUN: y", "\nmovl %eax, {{[{][{]}}x}} # RUN{{[:]}} y"},
	} {
		style, _ := learn(c.checks, c.language)
		names := style.Names(0, compose.ReadOutput([]byte(c.output)))
		var got []string
		for _, line := range strings.Split(c.output, "\n") {
			names.Leave(line)
			got = append(got, names.Pattern(line))
		}
		diff := cmp.Diff(strings.Split(c.want, "\n"), got)
		if diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestABoundValueStaysAUse(t *testing.T) {
	const line = "%0 = a.b %arg1, %arg2"
	style, _ := learn("", corpus.MLIR)
	names := style.Names(0, compose.ReadOutput([]byte(line)))
	names.Bind("B", line, source.Span{Start: 1, End: 2})
	names.Bind("N", line, source.Span{Start: 13, End: 14})
	names.Treat = func(string, compose.Value) compose.Treatment { return compose.Wildcard }
	got := names.Pattern("%1 = a.b %0, %arg1, %arg2")
	if got != "%{{.*}} = a.b %[[B]], %arg[[N]], %{{.*}}" {
		t.Errorf("got %s", got)
	}
}

func TestAnyPieceOfALineMeetsItsPattern(t *testing.T) {
	words := []string{"[", "[[", "{", "{{", "]]", "}}", " ", ", ", "%0 ", "%a)", "%1]", "^bb1:", `"`, "x", `\`, "RUN:", "é", "\x01"}
	rapid.Check(t, func(t *rapid.T) {
		piece := "%0 = a.b " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 10).Draw(t, "piece"), "")
		line := piece + " " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 4).Draw(t, "rest"), "")
		style, _ := learn("", corpus.MLIR)
		style.SigilInside = rapid.Bool().Draw(t, "sigil inside")
		pattern := style.Names(0, compose.ReadOutput([]byte(line))).Piece(line, source.Span{End: len(piece)})
		file := syntax.Parse([]byte("CHECK: "+pattern), &syntax.Options{})
		if !file.Valid() {
			t.Fatalf("%s is invalid", pattern)
		}
		result, err := filecheck.Match(context.Background(), file, []byte(line))
		if err != nil || !result.Passed {
			t.Fatalf("%s does not match %s: %v", pattern, line, err)
		}
	})
}
