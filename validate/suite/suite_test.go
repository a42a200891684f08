package suite_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/explain"
	"litscope/validate/suite"
)

func write(t *testing.T, c *corpus.Corpus, files map[string]string) {
	for path, text := range files {
		if err := os.WriteFile(c.Abs(path), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func newCorpus(t *testing.T, files map[string]string) *corpus.Corpus {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	c := &corpus.Corpus{Root: t.TempDir()}
	write(t, c, files)
	return c
}

func TestStates(t *testing.T) {
	c := newCorpus(t, map[string]string{
		"pass": "RUN: :", "fail": "RUN: not :", "unsupported": "UNSUPPORTED: true\nRUN: :", "edited": "RUN: :", "configured": "RUN: :",
		"reader": "RUN: cat %S/data", "data": "old",
	})
	plan, err := suite.Select(t.Context(), c, suite.Selection{Targets: []string{""}})
	if err == nil {
		err = plan.Run(t.Context(), suite.Options{}, func(*results.Record) {})
	}
	if err != nil {
		t.Fatal(err)
	}
	write(t, c, map[string]string{"pass": "RUN: :", "edited": "RUN: : :", "data": "new", "new": "RUN: :"})
	c.Settings.Tests = []corpus.TestSettings{{Glob: "configured", Features: []string{"x"}}}
	got, err := suite.States(c, "")
	want := map[string]suite.State{"pass": "pass", "fail": "fail", "edited": "outdated", "reader": "outdated", "configured": "outdated"}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestEditedChecksMatchAgainstKeptOutput(t *testing.T) {
	const text = "; RUN: cat %S/data | FileCheck %s\ninput\n; CHECK: one\n"
	c := newCorpus(t, map[string]string{"a.ll": text, "data": "one two"})
	if _, err := suite.Rerun(t.Context(), c, "a.ll", results.Setup{}, 0); err != nil {
		t.Fatal(err)
	}
	load := func() *suite.Kept {
		kept, err := suite.Load(c, "a.ll")
		if err != nil {
			t.Fatal(err)
		}
		return kept
	}
	edited := c.NewTest("a.ll", []byte(text+"; CHECK: three\n"), nil)
	write(t, c, map[string]string{"a.ll": string(edited.Text)})
	kept := load()
	if kept.State != suite.Outdated || !kept.OnlyChecksChanged(edited) {
		t.Errorf("after a new check the state is %s", kept.State)
	}
	if match, err := explain.Match(t.Context(), &kept.Result.Calls[0], execute.NewCheckFile(edited.Text)); err != nil || match.Holds {
		t.Errorf("the new check should fail: %v", err)
	}
	if kept.OnlyChecksChanged(c.NewTest("a.ll", []byte(strings.Replace(text, "input", "other", 1)), nil)) {
		t.Error("a change of input went unseen")
	}
	if write(t, c, map[string]string{"data": "three"}); load().OnlyChecksChanged(edited) {
		t.Error("a change of another file went unseen")
	}
}
