package cause

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"litscope/store/results"
)

// Each file of the archive is named after its group, and holds the runner's message and then what the program printed.
func TestGroups(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/groups.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		message, output, _ := strings.Cut(string(file.Data), "\n")
		for _, output := range []string{output, strings.ReplaceAll(output, "\n", "\r\n")} {
			failure := &results.Failure{Cause: results.CommandFailed, Message: message, Output: output}
			if strings.Contains(message, "crashed") {
				failure.Cause = results.Crashed
			}
			if got := Of("a.mlir", &results.Result{Status: results.Fail, Failure: failure}); got.String() != file.Name {
				t.Errorf("got %q, want %q for\n%s", got.String(), file.Name, output)
			}
		}
	}
}

func TestTheLineCountsFromTheTopOfASplitFile(t *testing.T) {
	failure := &results.Failure{Message: "tool exited with status 1", Output: "noise\nwithin split at /t/a.mlir:20 offset :3:7: error: bad\n"}
	if got := Of("t/a.mlir", &results.Result{Failure: failure}); got.Line != 22 || got.At != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAComplaintBehindAFailedCheck(t *testing.T) {
	for input, want := range map[string]string{
		"opt: Unknown command line argument '--old'.\n": "unknown flag -old",
		"a.c:1:2: error: other words\n":                 "diagnostics differ",
		"define void @f()\n":                            "output changed",
	} {
		failure := &results.Failure{Cause: results.CheckFailed, Command: "not opt 2>&1 | FileCheck a"}
		if got := Of("a", &results.Result{Failure: failure, Calls: []results.Call{{Input: []byte(input)}}}); got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}
