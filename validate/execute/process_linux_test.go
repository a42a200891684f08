package execute_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/internal/testenv"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/observe"
)

func TestAFIFOIsWaitedForOnlyUntilTheTimeout(t *testing.T) {
	for _, command := range []string{"/bin/echo a > %t", "sort < %t", "cat %t", "FileCheck %t", "echo %{readfile:%t}", "sort %t"} {
		job := jobOf(corpusOf(t, "c", "-- a.test --\nRUN: mkfifo %t\nRUN: "+command), "a.test")
		job.Timeout, job.Stamper = 200*time.Millisecond, new(execute.Stamper)
		if result := mustRun(t, job); result.Status != results.Timeout {
			t.Errorf("%s: got %s: %+v", command, result.Status, result.Failure)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func TestAKillLeavesNothingBehind(t *testing.T) {
	if root := os.Getenv("CORPUS_TO_RUN"); root != "" {
		job := jobOf(&corpus.Corpus{Root: root}, "a.test")
		job.Stamper = new(execute.Stamper)
		mustRun(t, job)
		return
	}
	escape := ""
	if observe.Available() {
		escape = testenv.Program(t, "setsid")
	}
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT} {
		c := corpusOf(t, "c", "-- a.test --\nRUN: sh -c 'touch %t; "+escape+" %S/sleeper & wait'\n-- sleeper --\n#!/bin/sh\necho $$ > $0.id\nexec sleep 60\n")
		temp := t.TempDir()
		runner := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		runner.Env = append(os.Environ(), "CORPUS_TO_RUN="+c.Root, "TMPDIR="+temp)
		if err := runner.Start(); err != nil {
			t.Fatal(err)
		}
		var grandchild int
		eventually(t, "the test starts", func() bool {
			id, _ := os.ReadFile(c.Abs("sleeper.id"))
			grandchild, _ = strconv.Atoi(strings.TrimSpace(string(id)))
			return grandchild != 0
		})
		_ = runner.Process.Signal(signal)
		_ = runner.Wait()
		eventually(t, "all is gone", func() bool {
			left, _ := os.ReadDir(temp)
			arguments, _ := os.ReadFile("/proc/" + strconv.Itoa(grandchild) + "/cmdline")
			return len(left) == 0 && len(arguments) == 0
		})
	}
}

func TestLeakSanitizerWorksUnderObservation(t *testing.T) {
	c := corpusOf(t, "c", `
-- leak.c --
#include <stdlib.h>
void *volatile kept;
int main(int count, char **words) { for (int i = 1; i < 9 * count - 8; i++) kept = malloc(9); }
-- a.test --
RUN: %S/leak
RUN: not %S/leak now 2>&1 | FileCheck %s
CHECK: detected memory leaks
`)
	if exec.Command(testenv.Program(t, "cc"), "-fsanitize=address", c.Abs("leak.c"), "-o", c.Abs("leak")).Run() != nil || exec.Command(c.Abs("leak")).Run() != nil {
		t.Skip("cc can't build a sanitized program that runs here")
	}
	job := jobOf(c, "a.test")
	job.Stamper = new(execute.Stamper)
	if result := mustRun(t, job); result.Status != results.Pass || result.Observed() != observe.Available() {
		t.Errorf("got %s: %+v, observed: %t", result.Status, result.Failure, result.Observed())
	}
}

// dash does not restart a call after SIGCHLD, and its "test" takes the error for a missing file.
func TestASignalDuringAnObservedCallFailsNoTest(t *testing.T) {
	job := jobOf(corpusOf(t, "c", `
-- a.test --
RUN: sh %S/script
-- script --
for round in $(seq 20); do
  sleep 0.001 &
  for look in $(seq 200); do test -f "$0" || exit 1; done
done
`), "a.test")
	job.Stamper = new(execute.Stamper)
	if result := mustRun(t, job); result.Status != results.Pass {
		t.Errorf("got %s: %+v", result.Status, result.Failure)
	}
}
