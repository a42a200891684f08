package suite_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"litscope/corpus"
	"litscope/internal/testenv"
	"litscope/store/results"
	"litscope/validate/observe"
	"litscope/validate/suite"
)

// A shape is one way for a test to depend on something. Its command prints "good"
// until the shell command spoil is run. Those and setUp start in the test's folder, and
// $OUT is a folder outside the corpus, whose bin is on the test's PATH.
type shape struct{ name, setUp, command, spoil, needs string }

var shapes = []shape{
	{name: "built-in", setUp: "echo good >f", command: "cat %S/f", spoil: "echo evil >f"},
	{name: "redirection", setUp: "echo good >f", command: "sort < %S/f", spoil: "echo evil >f"},
	{name: "old time", setUp: "echo good >f; touch -t 200001010000 f", command: "sort %S/f", spoil: "echo evil >f; touch -t 200001010000 f"},
	{name: "outside", setUp: "echo good >$OUT/f", command: "sh -c 'cd $0; sort f' $OUT", spoil: "echo evil >$OUT/f"},
	{name: "named in a file", setUp: "echo good >f; echo $PWD/f >list", command: "xargs cat < %S/list", spoil: "echo evil >f"},
	{name: "linked folder", setUp: "mkdir a b; echo good >a/f; echo evil >b/f; ln -s a l", command: "sh -c 'cd %S/l; sort f'", spoil: "rm l; ln -s b l"},
	{name: "link's text", setUp: "ln -s good l", command: "readlink %S/l", spoil: "rm l; ln -s evil l"},
	{name: "own link", setUp: "mkdir a; echo good >a/f", command: "ln -s %S/a %t && sort %t/f", spoil: "echo evil >a/f"},
	{name: "own link and up", setUp: "mkdir a; echo good >f", command: "ln -s %S/a %t && cd %t && sort < ../f", spoil: "echo evil >f"},
	{name: "copied folder", setUp: "mkdir a; echo good >a/f", command: "cp -R %S/a %t && sort %t/f", spoil: "rm a/f"},
	{name: "missing", command: "sh -c 'test -e %S/f || echo good'", spoil: "touch f"},
	{name: "size", setUp: "touch f", command: "sh -c 'test -s %S/f || echo good'", spoil: "echo >f"},
	{name: "mode", setUp: "touch f", command: "sh -c 'test -x %S/f || echo good'", spoil: "chmod +x f"},
	{name: "listing", setUp: "mkdir a; touch a/good", command: "ls %S/a | head -n 1", spoil: "touch a/evil"},
	{name: "glob", setUp: "mkdir -p a/x a/w; echo good >a/x/f", command: "cat %S/a/*/f | head -n 1", spoil: "echo evil >a/w/f"},
	{name: "diff", setUp: "mkdir a b", command: "diff -r %S/a %S/b && echo good", spoil: "touch a/f"},
	{name: "readfile", setUp: "printf good >f", command: "echo %{readfile:%S/f}", spoil: "printf evil >f"},
	{name: "wrapper", setUp: "tool inner 'echo good'; tool outer inner$N", command: "outer$N", spoil: "tool inner 'echo evil'"},
	{name: "behind timeout", setUp: "tool slow 'echo good'", command: "timeout 60 slow$N", spoil: "tool slow 'echo evil'", needs: "timeout"},
	{name: "shadowed", command: "sh -c 'expr good'", spoil: "printf '#!/bin/sh\\necho evil' >first/expr; chmod +x first/expr"},
	{name: "shadowed at once", command: "expr good", spoil: "printf '#!/bin/sh\\necho evil' >first/expr; chmod +x first/expr"},
	{name: "interpreter", setUp: "tool shell 'echo good'; echo \"#!$OUT/bin/shell$N\" >f; chmod +x f", command: "%S/f", spoil: "tool shell 'echo evil'"},
	{name: "check file", setUp: "echo 'CHECK: a' >f", command: "echo a | FileCheck %S/f && echo good", spoil: "echo 'CHECK: b' >f"},
	{name: "response file", setUp: "echo -DX=a >r; echo 'CHECK: [[X]]' >f", command: "echo a | FileCheck @%S/r %S/f && echo good", spoil: "echo -DX=b >r"},
	{name: "own file outside", setUp: "echo good >f", command: "sh -c 'f=$(mktemp); cp %S/f $f; cat $f; rm $f'", spoil: "echo evil >f"},
	{name: "header", setUp: "echo good >$OUT/d.h; echo '#include <d.h>' >c.h", command: "cpp -P -I$OUT %S/c.h", spoil: "echo evil >$OUT/d.h", needs: "cpp"},
}

// A world is a corpus with one test of a shape in each folder.
type world struct {
	*testing.T
	corpus *corpus.Corpus
	out    string
	shapes []shape
}

func newWorld(t *testing.T, chosen []shape) *world {
	testenv.Program(t, "sh")
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{T: t, corpus: &corpus.Corpus{Root: filepath.Join(root, "corpus")}, out: filepath.Join(root, "out")}
	for _, s := range chosen {
		if _, err := exec.LookPath(s.needs); s.needs != "" && err != nil {
			continue
		}
		n := len(w.shapes)
		w.shapes = append(w.shapes, s)
		command := strings.NewReplacer("$OUT", w.outOf(n), "$N", fmt.Sprint(n)).Replace(s.command)
		text := fmt.Sprintf("RUN: export PATH=%%S/first:%s/bin:%s\nRUN: %s | FileCheck %%s\nCHECK: {{^}}good\n", w.outOf(n), os.Getenv("PATH"), command)
		w.shell(n, "mkdir first; cat >a.test <<'END'\n"+text+"END\n"+s.setUp)
	}
	return w
}

func (w *world) outOf(n int) string { return filepath.Join(w.out, fmt.Sprint(n)) }

func (w *world) shell(n int, script string) {
	w.Helper()
	const start = `mkdir -p "$0" "$OUT/bin"; cd "$0"; tool() { printf '#!/bin/sh\n%s\n' "$2" >$OUT/bin/$1$N; chmod +x $OUT/bin/$1$N; }; `
	command := exec.Command("sh", "-ec", start+script, w.corpus.Abs(fmt.Sprint(n)))
	command.Env = append(os.Environ(), "OUT="+w.outOf(n), fmt.Sprint("N=", n))
	if out, err := command.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// run returns whether each test that it ran passed.
func (w *world) run(changed bool) map[string]bool {
	w.Helper()
	plan, err := suite.Select(w.Context(), w.corpus, suite.Selection{Targets: []string{""}, Changed: changed})
	passed := map[string]bool{}
	if err == nil {
		err = plan.Run(w.Context(), suite.Options{Jobs: 1}, func(record *results.Record) { passed[record.Path] = record.Result.Status == results.Pass })
	}
	if err != nil {
		w.Fatal(err)
	}
	return passed
}

func (w *world) states() map[string]suite.State {
	w.Helper()
	states, err := suite.States(w.corpus, "")
	if err != nil {
		w.Fatal(err)
	}
	return states
}

func needsObserver(t *testing.T) {
	if !observe.Available() {
		t.Skip("processes can't be observed here")
	}
}

// Each round spoils a random test, and saves the files of another again as they were.
func TestChangedAndStatusAgreeWithAFullRun(t *testing.T) {
	needsObserver(t)
	random := rand.New(rand.NewPCG(14, 1))
	chosen := slices.Clone(shapes)
	random.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	w := newWorld(t, chosen)
	for path, passed := range w.run(false) {
		if !passed {
			t.Fatalf("%s fails from the start", path)
		}
	}
	for round, n := range random.Perm(len(w.shapes)) {
		name, path := w.shapes[n].name, fmt.Sprintf("%d/a.test", n)
		w.shell(random.IntN(len(w.shapes)), "find . $OUT -type f -exec touch {} +")
		w.shell(n, w.shapes[n].spoil)
		if state := w.states()[path]; state != suite.Outdated {
			t.Errorf("%s: the spoilt test is %q", name, state)
		}
		if ran := w.run(true); len(ran) != 1 || ran[path] {
			t.Errorf("%s: --changed gave %v, and should have failed %s alone", name, ran, path)
		}
		if round%8 != 0 {
			continue
		}
		states := w.states()
		for path, passed := range w.run(false) {
			if passed != (states[path] == suite.Pass) || states[path] == suite.Outdated {
				t.Errorf("after %s: %s was %q, and a full run gives %t", name, path, states[path], passed)
			}
		}
	}
}

func TestAFileCountsAsItWasWhenRead(t *testing.T) {
	needsObserver(t)
	w := newWorld(t, []shape{
		{setUp: "echo evil >$OUT/../f", command: "sort $OUT/../f && sh -c 'echo good >$OUT/../f; echo good' # the longer test starts first"},
		{command: "sort $OUT/../f"},
		{setUp: "echo good >f", command: "sort %S/f > %t && sh -c 'echo evil >>%S/f' && cat %t"},
	})
	if !w.run(false)["1/a.test"] {
		t.Fatal("the test should have read the file after its change")
	}
	w.shell(0, "echo evil >$OUT/../f")
	w.shell(2, "echo good >f")
	states := w.states()
	if states["1/a.test"] != suite.Outdated || states["2/a.test"] != suite.Outdated {
		t.Errorf("got %v", states)
	}
}

func TestWhatWasNotObservedIsNeverAPass(t *testing.T) {
	t.Setenv("LITSCOPE_OBSERVE", "off")
	w := newWorld(t, []shape{{command: "expr good"}, {command: "echo good"}})
	w.run(false)
	if states := w.states(); states["0/a.test"] != suite.Outdated || states["1/a.test"] != suite.Pass {
		t.Errorf("got %v", states)
	}
	if ran := w.run(true); len(ran) != 1 || !ran["0/a.test"] {
		t.Errorf("--changed ran %v", ran)
	}
}
