package execute_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"litscope/internal/testenv"
	"litscope/store/results"
	"litscope/validate/execute"
)

// Each test's name starts with lit's verdict on it, which both lit and the runner must give.
const litsVerdicts = `
-- lit.cfg --
import lit.formats
config.name, config.suffixes, config.test_format = "s", [".test"], lit.formats.ShTest()
config.target_triple = "x86_64-linux-gnu"
config.available_features.add("here")
lit_config.parallelism_groups["alone"] = 1
-- data.txt --
-- PASS-in-source.test --
RUN: cat data.txt
-- XFAIL-missing-tool.test --
XFAIL: *
RUN: no-such-tool
-- alone/lit.local.cfg --
config.parallelism_group = "alone"
-- alone/PASS-a.test --
RUN: mkdir %S/busy/ 2> %t && not ls busy/mark && touch busy/mark && sleep 0.1 && rm -r busy
-- alone/PASS-b.test --
RUN: mkdir %S/busy/ 2> %t && not ls busy/mark && touch busy/mark && sleep 0.1 && rm -r busy
-- limited/lit.local.cfg --
config.limit_to_features = {"here"}
-- limited/PASS-within.test --
REQUIRES: here
RUN: true
-- limited/UNSUPPORTED-beyond.test --
RUN: false
-- preamble/lit.local.cfg --
import lit.formats
config.test_format = lit.formats.ShTest(preamble_commands=["echo first > %t"])
-- preamble/PASS-after.test --
RUN: grep first %t
-- bash/lit.local.cfg --
import lit.formats
config.test_format = lit.formats.ShTest(True)
-- bash/FAIL-broken-pipe.test --
RUN: seq 1000000 | head -1
-- bash/FAIL-semicolon.test --
RUN: true;
-- bash/PASS-negated-pipeline.test --
RUN: ! ls %s | grep nomatch
`

func TestLitsVerdictsThroughItsConfiguration(t *testing.T) {
	for version, more := range map[string]string{
		"22": "-- UNRESOLVED-T.test --\nRUN: ls %T\n-- bash/PASS-readfile.test --\nRUN: echo true > %t\nRUN: %{readfile:%t}\n",
		"15": "-- UNSUPPORTED-triple.test --\nUNSUPPORTED: linux\nRUN: false\n",
	} {
		t.Run(version, func(t *testing.T) {
			bin := testenv.LLVM(t, version)
			lits, _ := filepath.Glob(filepath.Join(bin, "../*/utils/lit/lit.py"))
			lit := testenv.Program(t, append(lits, filepath.Join(bin, "lit"))[0])
			c := corpusOf(t, "c", litsVerdicts+more)
			suites, err := execute.LoadSuites(t.Context(), &results.Setup{Build: c.Root, Lit: lit, Bin: []string{bin}}, []string{c.Root})
			if err != nil {
				t.Fatal(err)
			}
			said, _ := exec.Command(lit, "--path", bin, c.Root).Output() // some fail on purpose
			var running sync.WaitGroup
			for abs, config := range suites.Tests {
				path, _ := c.Rel(abs)
				want, _, _ := strings.Cut(filepath.Base(path), "-")
				if !strings.Contains(string(said), want+": s :: "+path) {
					t.Errorf("lit has another verdict on %s", path)
				}
				running.Go(func() {
					result, err := execute.Run(t.Context(), execute.Job{Corpus: c, Path: path, Config: config})
					if err != nil || string(result.Status) != want {
						t.Errorf("%s: got %s: %+v, %v", path, result.Status, result.Failure, err)
					}
				})
			}
			running.Wait()
		})
	}
}

func TestEverySuiteOfATestCounts(t *testing.T) {
	job := jobOf(corpusOf(t, "c", "-- a.test --\nRUN: %if here %{ true %} %else %{ false %}\n"), "a.test")
	job.Config.Doubts = nil
	second := *job.Config
	second.Suite, second.Features = "second", nil
	job.Config.Also = []*execute.Config{&second}
	if result := mustRun(t, job); result.Status != results.Fail || !strings.Contains(result.Failure.Message, "suite second") {
		t.Errorf("got %s: %+v", result.Status, result.Failure)
	}
}

func TestBashGoesOnPastFailingChecks(t *testing.T) {
	c := corpusOf(t, "c", "-- a.test --\nRUN: echo $((1)) | FileCheck %s\nRUN: echo 2 | FileCheck %s\nRUN: true\nCHECK: 2\n")
	job := jobOf(c, "a.test")
	job.Config.Env["PATH"] += string(filepath.ListSeparator) + testenv.LLVM(t, "22")
	job.Config.ExternalShell, job.KeepGoing = true, true
	if result := mustRun(t, job); result.Status != results.Fail || !result.Complete || len(result.Calls) != 2 || result.Failure.Line != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestUnderBashAFailedToolComesBeforeItsCheck(t *testing.T) {
	for _, keepGoing := range []bool{false, true} {
		c := corpusOf(t, "c", "-- a.test --\nRUN: sh -c 'echo $0; exit 3' $((1)) | FileCheck %s\nRUN: true\nCHECK: 2\n")
		job := jobOf(c, "a.test")
		job.Config.Env["PATH"] += string(filepath.ListSeparator) + testenv.LLVM(t, "22")
		job.Config.ExternalShell, job.KeepGoing = true, keepGoing
		if result := mustRun(t, job); result.Status != results.Fail || result.Complete || result.Failure.Message != "sh exited with status 3" {
			t.Errorf("got %s: %+v", result.Status, result.Failure)
		}
	}
}
