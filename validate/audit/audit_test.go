package audit

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/validate/trial"
)

const twoFaults = `; RUN: opt -S %s | FileCheck %s
; CHECK: define
  ; CHECK-NEXT add i32
; CHEKC: ret i32
`

func rulesIn(c *corpus.Corpus, path, text string, options Options) string {
	var names []string
	for _, finding := range Test(c, c.NewTest(path, []byte(text), nil), options) {
		names = append(names, finding.Rule)
	}
	return strings.Join(names, " ")
}

func TestSelection(t *testing.T) {
	c := &corpus.Corpus{Settings: corpus.Settings{Tests: []corpus.TestSettings{
		{Glob: "old/**", Ignore: []string{"missing-colon"}},
		{Glob: "few/**", Select: []string{"missing-colon"}},
	}}}
	for _, row := range []struct {
		path    string
		options Options
		want    string
	}{
		{"a.ll", Options{}, "missing-colon misspelt-prefix"},
		{"old/a.ll", Options{}, "misspelt-prefix"},
		{"few/a.ll", Options{}, "missing-colon"},
		{"few/a.ll", Options{Select: []string{"misspelt-prefix"}}, "misspelt-prefix"},
		{"old/a.ll", Options{Select: []string{All}}, "misspelt-prefix"},
		{"a.ll", Options{Ignore: []string{"misspelt-prefix"}}, "missing-colon"},
	} {
		if got := rulesIn(c, row.path, twoFaults, row.options); got != row.want {
			t.Errorf("%s with %+v: got %q, want %q", row.path, row.options, got, row.want)
		}
	}
}

func TestSuppression(t *testing.T) {
	c := new(corpus.Corpus)
	for _, text := range []string{twoFaults, strings.ReplaceAll(twoFaults, "\n", "\r\n")} {
		test := c.NewTest("a.ll", []byte(text), nil)
		edit := Suppress(test, &Test(c, test, Options{})[0], "it was CHECK: once")
		quiet := string(source.Apply(test.Text, []source.Edit{edit}))
		if got := rulesIn(c, "a.ll", quiet, Options{}); got != "misspelt-prefix" {
			t.Errorf("got %q in\n%s", got, quiet)
		}
		if got := len(c.NewTest("a.ll", []byte(quiet), nil).Directives); got != 1 {
			t.Errorf("FileCheck reads %d directives in\n%s", got, quiet)
		}
	}
	for comment, want := range map[string]string{
		"; litscope-ignore-file missing-colon,misspelt-prefix old":                       "",
		"; litscope-ignore-file missing-colon":                                           "bad-suppression missing-colon misspelt-prefix",
		"; litscope-ignore-file missing-colon\n; litscope-ignore-file missing-colon old": "bad-suppression misspelt-prefix",
		"; litscope-ignore missing-colon another line":                                   "missing-colon misspelt-prefix",
	} {
		if got := rulesIn(c, "a.ll", comment+"\n"+twoFaults, Options{}); got != want {
			t.Errorf("under %q: got %q, want %q", comment, got, want)
		}
	}
}

func TestSuppressionTakesTheCommentMarker(t *testing.T) {
	c := new(corpus.Corpus)
	for path, row := range map[string][2]string{
		"a.f90":  {"! RUN: flang %s | FileCheck %s\n! CHECK: a\n  x = 1 ! CHECK-NEXT %x\n", "  ! COM: "},
		"a.test": {"RUN: tool | FileCheck %s\nCHECK: a\nCHECK-NEXT %x\n", "COM: "},
	} {
		test := c.NewTest(path, []byte(row[0]), nil)
		if got := Suppress(test, &Test(c, test, Options{})[0], "why").Text; got != row[1]+"litscope-ignore missing-colon why\n" {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestDeadLineIsTheOneCause(t *testing.T) {
	const text = "; RUN: opt %s | FileCheck %s\n; CHECK [[A:%.*]] = add\n; CHECK-NEXT: ret [[A]]\n"
	if got := rulesIn(new(corpus.Corpus), "a.ll", text, Options{}); got != "missing-colon" {
		t.Errorf("got %q", got)
	}
}

func TestSaveRefusesChangedFile(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root := t.TempDir()
	path, edited, reports := filepath.Join(root, "a.ll"), []byte(twoFaults+"; more\n"), 0
	must(t, os.WriteFile(path, []byte(twoFaults), 0o666))
	stream(t, root, Request{Repair: true}, func(report *Report) {
		must(t, os.WriteFile(path, edited, 0o666))
		if reports++; report.Change().Save() == nil {
			t.Error("it saved over a change")
		}
	})
	if now, _ := os.ReadFile(path); reports != 1 || !bytes.Equal(now, edited) {
		t.Errorf("after %d reports the file holds\n%s", reports, now)
	}
}

func TestVerifyFindsTheFewThatFailAndStopsAtTooMany(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	for every, want := range map[int]map[trial.Verdict]int{100: {trial.Holds: 297, trial.Fails: 3}, 1: {trial.Fails: maxFailing, trial.Unverified: 300 - maxFailing}} {
		root, output, text := t.TempDir(), "start\n", "# RUN: cat %S/out.txt | FileCheck %s\n# CHECK: start\n"
		for i := range 300 {
			if text += fmt.Sprintf("# CHECK <%d>\n", i); i%every != 0 {
				output += fmt.Sprintf("<%d>\n", i)
			}
		}
		must(t, os.WriteFile(filepath.Join(root, "a.test"), []byte(text), 0o666))
		must(t, os.WriteFile(filepath.Join(root, "out.txt"), []byte(output), 0o666))
		got := map[trial.Verdict]int{}
		stream(t, root, Request{Verify: new(trial.Tools)}, func(report *Report) {
			for _, finding := range report.Findings {
				got[finding.Tried.Verdict]++
			}
		})
		if !maps.Equal(got, want) {
			t.Errorf("with one line in %d missing: got %v, want %v", every, got, want)
		}
	}
}

// FuzzTest holds that no text breaks the audit, and that findings and fixes lie in it.
func FuzzTest(f *testing.F) {
	fixtures, _ := filepath.Glob("testdata/*.txtar")
	for _, fixture := range fixtures {
		text, err := os.ReadFile(fixture)
		must(f, err)
		f.Add(text)
	}
	c := new(corpus.Corpus)
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, path := range []string{"a.mlir", "a.test"} {
			for _, finding := range Test(c, c.NewTest(path, text, nil), Options{Select: []string{All}}) {
				if span := finding.Span; !slices.Contains(finding.Lines, finding.Line) || bytes.Contains(span.In(text), []byte("\n")) {
					t.Errorf("%+v", finding)
				}
				if finding.Fix == nil {
					continue
				}
				fixed := source.Apply(text, finding.Fix.Edits)
				if bytes.Equal(fixed, text) || bytes.Count(fixed, []byte("\n")) != bytes.Count(text, []byte("\n")) {
					t.Errorf("the fix changes nothing, or the number of lines: %+v", finding)
				}
			}
		}
	})
}
