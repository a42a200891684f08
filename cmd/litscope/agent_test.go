package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"litscope/cmd/internal/mcp"
	"litscope/internal/testenv"
)

// An agent is the SDK's client, connected to "litscope mcp".
type agent struct {
	*testing.T
	session      *sdk.ClientSession
	calls, bytes int
}

func newAgent(t *testing.T, folder sandbox, args ...string) *agent {
	transport := &sdk.CommandTransport{Command: folder.command("litscope", append([]string{"mcp"}, args...)...)}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return &agent{T: t, session: session}
}

// try returns a tool's reply, and its text, which is the error if there was one.
func (a *agent) try(tool, arguments string, values ...any) (reply mcp.Reply, text string, failed bool) {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))})
	if err != nil {
		a.Fatal(err)
	}
	whole, _ := json.Marshal(result)
	a.calls, a.bytes = a.calls+1, a.bytes+len(whole)
	text = result.Content[0].(*sdk.TextContent).Text
	json.Unmarshal([]byte(text), &reply)
	return reply, text, result.IsError
}

func (a *agent) call(wanted, tool, arguments string, values ...any) mcp.Reply {
	a.Helper()
	reply, text, failed := a.try(tool, arguments, values...)
	if failed || !strings.Contains(text, wanted) {
		a.Fatalf("%s %s: want %s in %s", tool, arguments, wanted, text)
	}
	return reply
}

func (a *agent) refused(wanted, tool, arguments string) {
	a.Helper()
	_, text, failed := a.try(tool, "%s", arguments)
	if !failed || !strings.Contains(text, wanted) {
		a.Errorf("%s %s: want the error %q, got %s", tool, arguments, wanted, text)
	}
}

func (s sandbox) write(t *testing.T, path, text string) {
	err := os.WriteFile(filepath.Join(string(s), path), []byte(text), 0o666)
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnAgentStaysInTheCorpusAndRunsNothingUnasked(t *testing.T) {
	folder := newSandbox(t)
	folder.write(t, "secret.mlir", "// RUN: true\n")
	folder.write(t, "examples/.env", "KEY=1\n")
	folder.write(t, "examples/slip.test", "# RUN: cat %s | FileCheck %s\n# CHECK: a\n# CHECK-NEXT b\n")
	os.Symlink("../secret.mlir", filepath.Join(string(folder), "examples/link.mlir"))
	a := newAgent(t, folder, "examples")
	a.call(`"path":"mlir/canonicalize.mlir"`, "search", `{"query":"op:tensor.pad in:input"}`)
	a.call(`"rule":"missing-colon"`, "audit", `{"paths":["slip.test"]}`)
	a.call(`tensor.pad`, "show_block", `{"path":"mlir/canonicalize.mlir","line":9}`)
	a.refused("column", "search", `{"query":"(op:a"}`)
	a.refused("has no line", "show_block", `{"path":"slip.test","line":99}`)
	for _, path := range []string{"../secret.mlir", "link.mlir", ".env", "..", "--help", filepath.Join(string(folder), "secret.mlir")} {
		a.refused("not among the served files", "show_block", fmt.Sprintf(`{"path":%q}`, path))
		a.refused("not among the served files", "search", fmt.Sprintf(`{"query":"RUN","paths":[%q]}`, path))
	}
	for _, tool := range []string{"run", "explain", "update", "strength"} {
		a.refused("running tests is off", tool, `{}`)
	}
}

func TestAnAgentFollowsNoLinkOutOfAFolder(t *testing.T) {
	git := testenv.Program(t, "git")
	folder := sandbox(t.TempDir())
	at := func(path string) string { return filepath.Join(string(folder), path) }
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	const secret = "# RUN: echo a | FileCheck %s\n# CHECK: SECRET\n# CHECK-NEXT SECRET\n"
	must(errors.Join(os.MkdirAll(at("served/tracked"), 0o777), os.Mkdir(at("outside"), 0o777)))
	folder.write(t, "outside/a.test", secret)
	folder.write(t, "served/tracked/a.test", "")
	folder.write(t, "served/own.test", "# RUN: echo a | FileCheck %s\n# CHECK: a\n")
	folder.write(t, "served/file.test:1", "")
	must(folder.command(git, "init").Run())
	must(folder.command(git, "add", "served").Run())
	folder.write(t, ".gitignore", "tracked\n")
	must(os.RemoveAll(at("served/tracked")))
	for link, target := range map[string]string{"file.test": "/a.test", "own.test:2": "/a.test", "folder": "", "tracked": ""} {
		if os.Symlink("../outside"+target, at("served/"+link)) != nil {
			t.Skip("no symbolic links")
		}
	}
	a := newAgent(t, folder, "--bin", "", "served")
	a.call(`"counts":{"PASS":1}`, "run", `{}`)
	for _, tool := range []string{"audit", "update", "strength"} {
		_, text, failed := a.try(tool, `{}`)
		if failed || strings.Contains(text, "a.test") || strings.Contains(text, "file.test") {
			t.Errorf("%s: %s", tool, text)
		}
	}
	a.refused("not among the served files", "explain", `{"path":"folder/a.test"}`)
	a.refused("ambiguous", "explain", `{"path":"file.test:1"}`)
	a.refused("ambiguous", "update", `{"paths":["own.test"],"add":true,"line":2}`)
}

func TestAnAgentIsShownAFunctionWithTheChecksBelowIt(t *testing.T) {
	folder, text := newSandbox(t), "// RUN: toy-opt %s | FileCheck %s\n"
	for i := range 100 {
		text += fmt.Sprintf("func.func @f%d() {\n  return\n}\n// CHECK-LABEL: @f%[1]d\n", i)
	}
	folder.write(t, "below.mlir", text)
	a := newAgent(t, folder)
	for line := 6; line <= 9; line++ {
		a.call(`"text":"func.func @f1() {\n  return\n}\n// CHECK-LABEL: @f1\n"`, "show_block", `{"path":"below.mlir","line":%d}`, line)
	}
}

func TestAnAgentGetsEveryResultOncePageByPage(t *testing.T) {
	folder := newSandbox(t)
	folder.write(t, "many.txt", strings.Repeat("needle\n", 200))
	a := newAgent(t, folder)
	lines := 0
	for reply := a.call(`"total":200`, "search", `{"query":"needle"}`); ; reply = a.call("needle", "search", `{"cursor":%q}`, reply.Cursor) {
		for _, result := range reply.Results {
			lines++
			if result["line"] != float64(lines) {
				t.Fatalf("result %d is %v", lines, result)
			}
		}
		if reply.Cursor == "" {
			break
		}
	}
	if lines != 200 || a.calls < 2 {
		t.Errorf("got %d lines in %d calls", lines, a.calls)
	}
	a.refused("cursor is unknown", "search", `{"cursor":"9:1"}`)
}

func TestAnAgentFindsAnExampleByItsOutput(t *testing.T) {
	testenv.Program(t, "cat")
	folder := newSandbox(t)
	folder.write(t, "long.txt", strings.Repeat("filler\n", 100)+"needle\n")
	folder.write(t, "a.test", "# RUN: cat %S/long.txt | FileCheck %s\n# CHECK: filler\n")
	a := newAgent(t, folder, "--bin", "")
	a.call(`"PASS":1`, "run", `{"paths":["a.test"]}`)
	a.call(`"path":"a.test"`, "find_examples", `{"query":"needle in:output"}`)
	a.refused("path of one test", "show_block", `{}`)
	a.refused("path of one test", "update", `{"add":true,"line":3}`)
}

func TestAnAgentAddsAStrongTestInFewCalls(t *testing.T) {
	bin, git := testenv.LLVM(t, "19"), testenv.Program(t, "git")
	folder := sandbox(t.TempDir())
	err := os.CopyFS(string(folder), os.DirFS(filepath.Join(testenv.Data(t, "llvm-19"), "mlir/test")))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("CI", "true") // leaves no process behind
	a := newAgent(t, folder, "--bin", bin)
	apply := func(reply mcp.Reply) {
		for _, result := range reply.Results {
			diff, isDiff := result["diff"].(string)
			command := folder.command(git, "apply")
			command.Stdin = strings.NewReader(diff)
			if isDiff && command.Run() != nil {
				t.Fatalf("this does not apply:\n%s", diff)
			}
		}
	}
	example := a.call("mlir-opt", "find_examples", `{"query":"pass:scf-forall-to-for op:scf.forall"}`).Results[0]
	a.call("CHECK", "show_block", `{"path":%q,"line":%v}`, example["path"], example["line"])
	test := example["run"].(string) + `

func.func @fill(%to: memref<?xf32>, %n: index, %x: f32) {
  scf.forall (%i) in (%n) {
    memref.store %x, %to[%i] : memref<?xf32>
  }
  return
}
`
	const path, paths = "Dialect/SCF/new.mlir", `{"paths":["Dialect/SCF/new.mlir"]`
	folder.write(t, path, test)
	checks := a.call("CHECK-LABEL", "update", paths+`,"add":true}`)
	saved, _ := os.ReadFile(filepath.Join(string(folder), path))
	if string(saved) != test {
		t.Fatalf("the server wrote the test:\n%s", saved)
	}
	apply(checks)
	apply(a.call(`"ok":true`, "strength", paths+`,"tighten":true}`))
	strength := a.call(`"total":0`, "strength", paths+`}`)
	a.call(`"PASS":1`, "run", paths+`}`)
	t.Logf("%d calls, %d bytes, %v", a.calls, a.bytes, strength.Counts)
	if a.calls >= 10 || a.bytes >= 20000 || strength.Counts["faults"] == 0 {
		t.Error("the job took too much, or nothing was judged")
	}
	saved, _ = os.ReadFile(filepath.Join(string(folder), path))
	folder.write(t, path, strings.Replace(string(saved), "scf.for ", "scf.while ", 1))
	a.call(`"outcome":"failed"`, "explain", `{"path":%q}`, path)
}

func TestTheTypeScriptClient(t *testing.T) {
	client, _ := filepath.Abs("testdata/agent")
	testenv.Program(t, filepath.Join(client, "node_modules/.bin/node-which")) // "npm ci" there installs it with the client
	out, err := newSandbox(t).command(testenv.Program(t, "node"), filepath.Join(client, "client.mjs")).CombinedOutput()
	const want = "audit explain find_examples run search show_block strength update\nmlir/canonicalize.mlir:9\nrefused\n"
	if err != nil || string(out) != want {
		t.Errorf("%v:\n%s", err, out)
	}
}
