package execute_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"litscope/corpus"
	"litscope/filecheck"
	"litscope/internal/testenv"
	"litscope/store/results"
	"litscope/validate/execute"
)

// corpusOf writes the files of a txtar archive. Those that start with "#!" can be run.
func corpusOf(t *testing.T, name, archive string) *corpus.Corpus {
	t.Helper()
	testenv.Program(t, "sh")
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	c := &corpus.Corpus{Root: filepath.Join(root, name)}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(t, c, file.Name, string(file.Data))
	}
	return c
}

func write(t *testing.T, c *corpus.Corpus, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(c.Abs(path)), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(c.Abs(path), []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
}

func jobOf(c *corpus.Corpus, path string) execute.Job {
	setup := results.Setup{Bin: []string{c.Abs("bin")}, Features: []string{"here"}, Substitutions: map[string]string{"%greet": "echo hello"}}
	return execute.Job{Corpus: c, Path: path, Config: execute.Configure(&setup, corpus.TestSettings{})}
}

func mustRun(t *testing.T, job execute.Job) *results.Result {
	t.Helper()
	result, err := execute.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func suite(t *testing.T) (archive string, tests []string) {
	text, err := os.ReadFile("testdata/suite.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range txtar.Parse(text).Files {
		if strings.HasSuffix(file.Name, ".test") {
			tests = append(tests, file.Name)
		}
	}
	return string(text), tests
}

func TestVerdicts(t *testing.T) {
	archive, tests := suite(t)
	c := corpusOf(t, "Zoë's tests", archive)
	for _, path := range tests {
		if result := mustRun(t, jobOf(c, path)); !strings.HasPrefix(path, string(result.Status)+"/") {
			t.Errorf("%s: got %s: %+v", path, result.Status, result.Failure)
		}
	}
}

func TestLitAgrees(t *testing.T) {
	bin := testenv.LLVM(t, "22")
	archive, tests := suite(t)
	c := corpusOf(t, "tests", archive)
	write(t, c, "lit.cfg.py", fmt.Sprintf(`import lit.formats
config.name, config.suffixes, config.test_format = "s", [".test"], lit.formats.ShTest()
config.test_exec_root = %q
config.available_features.add("here")
config.substitutions.append(("%%greet", "echo hello"))
`, t.TempDir()))
	out, _ := exec.Command(testenv.Program(t, filepath.Join(bin, "lit")), "--path", bin, c.Root).Output() // some fail on purpose
	said := strings.ReplaceAll(string(out), "FLAKYPASS", "PASS")
	for _, path := range tests {
		status, _, _ := strings.Cut(path, "/")
		if !strings.Contains(path, "/ours/") && !strings.Contains(said, "\n"+status+": s :: "+path) {
			t.Errorf("lit has another verdict on %s", path)
		}
	}
}

func TestTheFirstStageToFailIsBlamed(t *testing.T) {
	c := corpusOf(t, "c", `
-- a.test --
RUN: true
RUN: sh -c 'echo boom >&2; kill -SEGV $$' | FileCheck %s
CHECK: x
`)
	failure := mustRun(t, jobOf(c, "a.test")).Failure
	if failure.Cause != results.Crashed || failure.Line != 2 || failure.Output != "boom\n" {
		t.Errorf("got %+v", failure)
	}
}

func TestAComplaintThatWentToFileCheckIsShown(t *testing.T) {
	c := corpusOf(t, "c", "-- a.test --\nRUN: sh -c 'echo no plugin >&2; exit 1' 2>&1 | FileCheck %s\nCHECK: x\n")
	if failure := mustRun(t, jobOf(c, "a.test")).Failure; failure.Cause != results.CommandFailed || failure.Output != "no plugin\n" {
		t.Errorf("got %+v", failure)
	}
}

// This is not in the suite that lit runs too, since LLVM's FileCheck needs many minutes for it.
func TestALimitOfFileCheckIsNoVerdictToNegate(t *testing.T) {
	c := corpusOf(t, "c", "-- a.test --\nRUN: not FileCheck %s < %S/number\nCHECK: [[#N:]]\n")
	write(t, c, "number", strings.Repeat("1", 100_001))
	if result := mustRun(t, jobOf(c, "a.test")); result.Status != results.Unresolved || result.Failure.Cause != results.GaveUp {
		t.Errorf("got %s: %+v", result.Status, result.Failure)
	}
}

func TestReplacedText(t *testing.T) {
	const saved = "RUN: sed -n 's/^say //p' %s | FileCheck %s\nsay old\nCHECK: old\n"
	c := corpusOf(t, "c", "-- a.test --\n"+saved)
	job := jobOf(c, "a.test")
	job.Replaced = map[string][]byte{"a.test": []byte(strings.ReplaceAll(saved, "old", "new"))}
	if result := mustRun(t, job); result.Status != results.Pass || result.Calls[0].File != "a.test" {
		t.Errorf("the tool should read the new text: got %+v", result)
	}
	if text, _ := c.Read("a.test"); string(text) != saved {
		t.Error("the test was overwritten")
	}
}

func TestCallsMatchAgainWithNoTool(t *testing.T) {
	const text = "RUN: split-file %s %t\nRUN: echo one | FileCheck %s --check-prefix=A\nRUN: echo 1 | FileCheck %t/p\nA: two\n#--- p\nCHECK: [[@LINE]]\n"
	job := jobOf(corpusOf(t, "c", "-- a.test --\n"+text), "a.test")
	job.KeepGoing = true
	result := mustRun(t, job)
	if result.Status != results.Fail || len(result.Calls) != 2 || result.Calls[1].Part != "p" {
		t.Fatalf("got %+v", result)
	}
	mended := execute.NewCheckFile([]byte(strings.Replace(text, "two", "one", 1)))
	for _, call := range result.Calls {
		file, err := mended.Parse(&call)
		if err != nil {
			t.Fatal(err)
		}
		if match, err := filecheck.Match(t.Context(), file, call.Input); err != nil || !match.Passed {
			t.Errorf("the call on line %d fails: %v", call.Line, err)
		}
	}
}

func TestTemporaryFilesAreRemoved(t *testing.T) {
	c := corpusOf(t, "c", "-- a.test --\nRUN: mkdir -p %t/d && touch here %t/d/f && chmod 500 %t/d\n")
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	if result := mustRun(t, jobOf(c, "a.test")); result.Status != results.Pass {
		t.Fatal(result.Failure)
	}
	left, _ := os.ReadDir(temp)
	inCorpus, _ := os.ReadDir(c.Root)
	if len(left) != 0 || len(inCorpus) != 1 {
		t.Errorf("left %v and %v", left, inCorpus)
	}
}

func TestACancelledRunHasNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := execute.Run(ctx, jobOf(corpusOf(t, "c", "-- a.test --\nRUN: sleep 60\n"), "a.test")); err == nil {
		t.Error("got no error")
	}
}

func TestBashTakesAnOddPathWhole(t *testing.T) {
	testenv.Program(t, "bash")
	c := corpusOf(t, "it's $a (copy)", `
-- a.test --
RUN: for f in %s "%s" '%s' %S/*.test; do test -f "$f" || exit 1; done
`)
	job := jobOf(c, "a.test")
	job.Config.ExternalShell = true
	if result := mustRun(t, job); result.Status != results.Pass {
		t.Errorf("got %s: %+v", result.Status, result.Failure)
	}
}
