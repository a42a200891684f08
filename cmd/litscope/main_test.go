package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"litscope/cmd/internal/lookup"
	"litscope/indexer"
	"litscope/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"litscope": main,
		"refs":     func() { os.Exit(lookup.Main(lookup.Refs())) },
	})
}

// TestScripts runs the commands as a user would. A script whose name ends in
// "-llvm" needs LLVM 19's tools, and finds them in $LLVM19.
func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob("testdata/script/*.txtar")
	if err != nil || len(scripts) == 0 {
		t.Fatal("no scripts", err)
	}
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files:               scripts,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			if strings.HasSuffix(t.Name(), "-llvm") {
				env.Setenv("LLVM19", testenv.LLVM(t, "19"))
			}
			env.Setenv("EXAMPLES", examples)
			env.Setenv("LITSCOPE_CACHE", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
		Condition: func(name string) (bool, error) {
			is, known := map[string]bool{"watcher": indexer.CanWatch, "root": os.Geteuid() == 0}[name]
			if !known {
				return false, os.ErrInvalid
			}
			return is, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "write": write, "repeat": repeat, "await": await, "relayed": relayed},
	})
}

// status CODE PROGRAM ARG... runs a program and checks its exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", code, args[0])
	}
}

// write FILE TEXT... writes texts with Go's escapes, for bytes that an archive cannot hold.
func write(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.Join(args[1:], "") + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// repeat FILE COUNT TEXT writes a text many times.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	write(ts, false, []string{args[0], strings.Repeat(args[2], count)})
}

// await REGEX PROGRAM ARG... runs a program until it prints a match.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 1200 {
		_ = ts.Exec(args[1], args[2:]...)
		if regexp.MustCompile(args[0]).MatchString(ts.ReadFile("stdout")) {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	ts.Fatalf("%s never printed %s", args[1], args[0])
}

// relayed CODE PROGRAM ARG... is status for a look-up, repeated until the watcher answers it, which is before
// package os starts. On a busy machine a caller may lose patience and do its own work.
func relayed(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("GODEBUG", "inittrace=1")
	defer ts.Setenv("GODEBUG", "")
	for range 100 {
		status(ts, false, args)
		trace := ts.ReadFile("stderr")
		if strings.Contains(trace, "init runtime ") && !strings.Contains(trace, "init os ") {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	ts.Fatalf("the watcher never answered")
}
