package trial_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"litscope/corpus"
	"litscope/internal/testenv"
	"litscope/store/results"
	"litscope/validate/observe"
	"litscope/validate/suite"
	"litscope/validate/trial"
)

// A bench is a corpus of one test.
type bench struct {
	*testing.T
	corpus *corpus.Corpus
	path   string
	setup  results.Setup
}

func newBench(t *testing.T, path, text string, bin ...string) *bench {
	testenv.Program(t, "sh")
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{t, &corpus.Corpus{Root: root}, path, results.Setup{Bin: bin, Features: []string{"!asserts"}}}
	b.save(path, text)
	return b
}

func (b *bench) save(path, text string) {
	if err := os.WriteFile(b.corpus.Abs(path), []byte(text), 0o777); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) read(path string, foreign []corpus.Call) *corpus.Test {
	text, err := b.corpus.Read(path)
	if err != nil {
		b.Fatal(err)
	}
	return b.corpus.NewTest(path, text, foreign)
}

func (b *bench) start(more ...*corpus.Test) *trial.Trial {
	started, err := trial.Start(b.Context(), b.corpus, b.read(b.path, nil), &trial.Tools{Setup: b.setup}, more...)
	if err != nil {
		b.Fatal(err)
	}
	return started
}

func (b *bench) try(started *trial.Trial, text string) trial.Result {
	result, err := started.Try(b.Context(), []byte(text), nil)
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func (b *bench) reallyPasses() bool {
	kept, err := suite.Rerun(b.Context(), b.corpus, b.path, b.setup, 0)
	if err != nil {
		b.Fatal(err)
	}
	return kept.Result.Status == results.Pass
}

// edit adds, removes or revives some comments.
func edit(random *rand.Rand, text string) string {
	lines := strings.SplitAfter(text, "\n")
	for range 1 + random.IntN(2) {
		at := 1 + random.IntN(len(lines)-1)
		switch comments := []string{"// why\n", "\n", "// CHECK-NOT: absent\n", "// CHECK-NOT: why\n"}; random.IntN(3) {
		case 0:
			lines = slices.Insert(lines, at, comments[random.IntN(len(comments))])
		case 1:
			if strings.HasPrefix(lines[at], "//") {
				lines[at] = ""
			}
		default:
			return strings.Replace(strings.Join(lines, ""), "CHECK-NEXT ", "CHECK-NEXT: ", 1)
		}
	}
	return strings.Join(lines, "")
}

func holdsExactlyWhenItPasses(t *testing.T, tests map[string]string, bin ...string) {
	random := rand.New(rand.NewPCG(14, 2))
	for _, command := range slices.Sorted(maps.Keys(tests)) {
		text := "// RUN: " + command + " | FileCheck %s\n" + tests[command]
		b := newBench(t, "a.mlir", text, bin...)
		b.save("fake-opt", "#!/bin/sh\nwc -l < $1\n")
		started := b.start()
		if obstacle := started.Obstacle(); obstacle != "" {
			t.Fatalf("%s: %s", command, obstacle)
		}
		for range 5 {
			edited := edit(random, text)
			result := b.try(started, edited)
			b.save(b.path, edited)
			passes := b.reallyPasses()
			b.save(b.path, text)
			if result.Verdict == trial.Holds && !passes || result.Verdict != trial.Holds && passes && observe.Available() {
				t.Errorf("%s (%s), but passing is %t:\n%s", result.Verdict, result.Reason, passes, edited)
			}
		}
	}
}

func TestHoldsIsTrueOfTestsThatReadThemselves(t *testing.T) {
	tests := map[string]string{
		`grep -Ev "// *[A-Z-]+:" %s | cat`:         "// CHECK: int i;\nint i;\n// CHECK-NEXT long j;\n",
		"wc -l %s":                                 "// why\n// CHECK: 3\n",
		"wc -c < %s":                               "// why\n// CHECK: 54\n",
		"grep -n '^x' %s":                          "// CHECK: 4:x\n// why\nx\n",
		"sh -c 'cd %S; grep -c CHECK a.mlir'":      "// CHECK: 3\n// CHECK-NEXT 3\n",
		"%S/fake-opt %s":                           "// why\n// CHECK: 3\n",
		"cp /usr/bin/wc %t-opt && %t-opt -l %s":    "// why\n// CHECK: 3\n",
		"cp %s %t && sed -n 3p %t":                 "// CHECK: {{^}}x\nx\n// why\n",
		"split-file %s %t && wc -l %t/p":           "// CHECK: 1 {{.*}}p\n//--- p\n// why\n",
		"echo a":                                   "// CHECK: a\n// CHECK-NEXT b\n",
		"find %S -name a.mlir -size -100c | wc -l": "// CHECK: 1\n// why\n",
	}
	holdsExactlyWhenItPasses(t, tests)
}

const function = "// CHECK: func.func @f\nfunc.func @f() {\n// CHECK-NEXT return\n  return\n}\n"

func TestHoldsIsTrueOfAParserThatPrintsPlaces(t *testing.T) {
	holdsExactlyWhenItPasses(t, map[string]string{
		"mlir-opt %s --mlir-print-debuginfo": function + "// CHECK: :5:3)\n",
		"not mlir-opt %s 2>&1":               "// CHECK: :4:1: error\n// why\nwrong\n",
	}, testenv.LLVM(t, "19"))
}

func TestKeptOutputStandsInForAnOrdinaryTest(t *testing.T) {
	if !observe.Available() {
		t.Skip("processes can't be observed here")
	}
	text := "// RUN: mlir-opt %s | FileCheck %s\n// RUN: mlir-opt -cse < %s | FileCheck %s\n" + function + "// CHECK: gone\n"
	b := newBench(t, "a.mlir", text, testenv.LLVM(t, "19"))
	if first := b.start().Runs[0]; !first.Ran || !first.Result.Complete || len(first.Result.Calls) != 2 {
		t.Fatalf("a failing test should run to its end: got %+v", first.Result)
	}
	started := b.start()
	mended := "// A remark.\n" + strings.Replace(text, "// CHECK: gone\n", "", 1)
	if result := b.try(started, mended); result.Verdict != trial.Holds || started.Runs[0].Ran || result.Runs[0].Ran {
		t.Fatalf("got %+v", result)
	}
	b.save(b.path, mended)
	if err := started.Keep(); err != nil {
		t.Fatal(err)
	}
	if kept, _ := suite.Load(b.corpus, b.path); kept.State != suite.Pass || kept.Result.Calls[1].Line != 3 {
		t.Errorf("the proof was kept as %s: %+v", kept.State, kept.Result)
	}
}

func TestALineOfACallThatDidNotRunIsUnverified(t *testing.T) {
	const script = "# RUN: echo a b | FileCheck %s --check-prefixes=CHECK,OWN\n# RUN: %if asserts %{ echo a | FileCheck %s %}\n# CHECK: a\n"
	b := newBench(t, "a.test", script+"# OWN-NOT: c\n")
	started := b.start()
	for more, want := range map[string]trial.Verdict{"# OWN-NOT: c\n# CHECK-SAME: b\n": trial.Unverified, "# OWN-SAME: b\n": trial.Holds} {
		if result := b.try(started, script+more); result.Verdict != want {
			t.Errorf("%q: got %+v", more, result)
		}
	}
}

func TestABranchInASubstitutionIsABranch(t *testing.T) {
	const script = "# DEFINE: %{or} = true || FileCheck %s\n# RUN: echo a b | FileCheck %s\n# RUN: %{or}\n# CHECK: a\n"
	b := newBench(t, "a.test", script)
	if result := b.try(b.start(), script+"# CHECK-SAME: b\n"); result.Verdict != trial.Unverified {
		t.Errorf("got %+v", result)
	}
}

func TestAnEditReachesACallThatReadsALink(t *testing.T) {
	const script = "# RUN: echo a b | FileCheck %s\n# RUN: echo a | FileCheck %S/link\n# CHECK: a\n"
	b := newBench(t, "a.test", script)
	if err := os.Symlink("a.test", b.corpus.Abs("link")); err != nil {
		t.Fatal(err)
	}
	if result := b.try(b.start(), script+"# CHECK-SAME: b\n"); result.Verdict != trial.Fails {
		t.Errorf("got %+v", result)
	}
}

func TestToolsReadTheByteOrderMarkThatASaveKeeps(t *testing.T) {
	const script = "# RUN: cat -v %s | FileCheck %s\n# CHECK: RUN\n"
	b := newBench(t, "a.test", "\uFEFF"+script)
	if result := b.try(b.start(), strings.Replace(script, "CHECK: ", "CHECK: {{^}}# ", 1)); result.Verdict != trial.Fails {
		t.Errorf("got %+v", result)
	}
}

func TestAPlaceThatDiffComparesIsInSight(t *testing.T) {
	const script = "// RUN: not mlir-opt < %s 2> %t\n// RUN: diff %t %S/expected\n"
	b := newBench(t, "a.mlir", script+"}\n", testenv.LLVM(t, "19"))
	b.save("expected", "")
	b.save(b.path, strings.Replace(script, "2> %t", "2> %S/expected", 1)+"}\n")
	b.reallyPasses()
	b.save(b.path, script+"}\n")
	started := b.start()
	if result := b.try(started, script+"// why\n}\n"); started.Obstacle() != "" || result.Verdict == trial.Holds {
		t.Errorf("got %+v, and the obstacle %q", result, started.Obstacle())
	}
}

func TestToolsReadTheEditedCheckFile(t *testing.T) {
	b := newBench(t, "a.test", "RUN: wc -l %S/checks | FileCheck %S/checks\n")
	b.save("checks", "CHECK: {{^ *}}7\n")
	started := b.start(b.read("checks", b.read(b.path, nil).CallsTo("checks")))
	for text, holds := range map[string]bool{"\nCHECK: {{^ *}}1\n": false, "\nCHECK: {{^ *}}2\n": observe.Available()} {
		result, err := started.TryAll(t.Context(), map[string][]byte{"checks": []byte(text)}, nil)
		if err != nil || (result.Verdict == trial.Holds) != holds {
			t.Errorf("%q: got %+v, %v", text, result, err)
		}
	}
}
