package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const outdated = `// RUN: cat %S/output | FileCheck %s
// CHECK-LABEL: func.func @old(
// CHECK: %[[V:.*]] = llvm.mlir.undef : i32
// CHECK-NEXT: return %[[V]]
func.func @old() -> i32 {
}
func.func @new(%x: i32) {
  return
}
`

const newOutput = `func.func @old() -> i32 {
  %0 = llvm.mlir.poison : i32
  return %0 : i32
}
func.func @new(%arg0: i32) {
  return
}
`

func TestUpdateTheseChecks(t *testing.T) {
	e := start(t, "", "a.mlir", outdated, "output", newOutput)
	e.open("a.mlir", outdated)
	if strings.Contains(e.askAt("codeAction", "a.mlir", 2, 0), "Update these checks") {
		t.Error("an update is offered before any run")
	}
	e.ask("workspace/executeCommand", `{"command":%q,"arguments":[%q]}`, runCommand, e.uri("a.mlir"))
	e.want(e.askAt("codeAction", "a.mlir", 3, 0), "Update these checks", updateCommand)
	e.want(e.ask("workspace/executeCommand", `{"command":%q,"arguments":[%q]}`, updateCommand, e.uri("a.mlir")), "null")
	e.want(string(e.hear("workspace/applyEdit", "").Params), `"start":{"line":2,`, `"// CHECK: %[[V:.*]] = llvm.mlir.poison : i32\n"`)
	saved, err := os.ReadFile(filepath.Join(e.root, "a.mlir"))
	e.must(err)
	if string(saved) != outdated {
		t.Error("the server wrote the file")
	}
}

func TestWriteChecksForAFunctionOfAnUnsavedText(t *testing.T) {
	e := start(t, "", "a.mlir", outdated, "output", newOutput)
	e.open("a.mlir", strings.Replace(outdated, "undef", "poison", 1))
	if strings.Contains(e.askAt("codeAction", "a.mlir", 4, 0), "Write checks") {
		t.Error("checks are offered for a function that has some")
	}
	e.want(e.askAt("codeAction", "a.mlir", 7, 0), "Write checks for this function", `a.mlir",8]`)
	e.ask("workspace/executeCommand", `{"command":%q,"arguments":[%q,8]}`, updateCommand, e.uri("a.mlir"))
	e.want(string(e.hear("workspace/applyEdit", "").Params), `"start":{"line":6,`, "CHECK-LABEL: func.func @new(", "%[[X:.*]]: i32) {")
}

func TestARefusedUpdateSaysWhy(t *testing.T) {
	const text = "// RUN: cat %S/output | FileCheck %s\n// CHECK-NOT: poison\n"
	e := start(t, "", "a.mlir", text, "output", newOutput)
	e.open("a.mlir", text)
	e.want(e.ask("workspace/executeCommand", `{"command":%q,"arguments":[%q]}`, updateCommand, e.uri("a.mlir")), "a.mlir:2:", "--force")
}
