package ide

import (
	"os"
	"path/filepath"
	"testing"

	"litscope/corpus"
	"litscope/validate/strength"
	"litscope/validate/suite"
)

func TestGapsFollowUnsavedChecks(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	const script = "RUN: echo 'sum 42 of 7' | FileCheck %s\n"
	c := &corpus.Corpus{Root: realFolder(t.TempDir())}
	err := os.WriteFile(filepath.Join(c.Root, "a.test"), []byte(script+"CHECK: sum 42\n"), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := suite.Select(t.Context(), c, suite.Selection{Targets: []string{"a.test"}})
	if err == nil {
		err = strength.Survey(t.Context(), plan, strength.Request{}, func(*strength.Report) error { return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
	kept, _ := suite.Load(c, "a.test")
	for checks, want := range map[string]string{
		"CHECK: sum 42\n":           "still passes if a constant is wrong, at output line 1: sum 42 of «7»",
		"CHECK: sum\n":              "still passes if a constant is wrong, at output line 1: sum «42» of «7»",
		"CHECK: sum 42 of 7{{$}}\n": "",
	} {
		d := NewDocument(c.NewTest("a.test", []byte(script+checks), nil))
		d.around = &Surroundings{Corpus: c, Path: "a.test", Kept: kept}
		got := ""
		for _, finding := range d.Gaps(t.Context()) {
			got += finding.Message
		}
		if got != want {
			t.Errorf("%q gives %q, not %q", checks, got, want)
		}
	}
}
