package audit

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/internal/testenv"
	"litscope/store/results"
	"litscope/validate/trial"
)

var update = flag.Bool("update", false, "rewrite the expected findings in testdata")

// TestRules audits each rule's fixture with that rule alone. The last file,
// "want", lists the findings, and under each the lines as its fix would leave them.
func TestRules(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	for _, rule := range Rules() {
		if rule.Name == pastLimitName || rule.Name == weakenedTestName { // each has a test of its own
			continue
		}
		t.Run(rule.Name, func(t *testing.T) {
			path := filepath.Join("testdata", rule.Name+".txtar")
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, want := archive.Files[:len(archive.Files)-1], &archive.Files[len(archive.Files)-1]
			got := describeAll(t, rule, files, func(text []byte) []byte { return text })
			if *update {
				want.Data = []byte(got)
				must(t, os.WriteFile(path, txtar.Format(archive), 0o666))
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" || got == "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
			windows := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }
			if diff := cmp.Diff(got, describeAll(t, rule, files, windows)); diff != "" {
				t.Errorf("with CRLF (-LF +CRLF):\n%s", diff)
			}
		})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func describeAll(t *testing.T, rule *Rule, files []txtar.File, save func([]byte) []byte) string {
	root := t.TempDir()
	for _, file := range append([]txtar.File{{Name: corpus.SettingsFile}}, files...) {
		path := filepath.Join(root, file.Name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, save(file.Data), 0o666))
	}
	var out strings.Builder
	request := Request{Select: []string{rule.Name}}
	if slices.ContainsFunc(runRules(), func(other runRule) bool { return other.Rule == rule }) {
		request.Verify = &trial.Tools{Setup: results.Setup{Bin: []string{testenv.LLVM(t, "19")}}}
	}
	stream(t, root, request, func(report *Report) {
		for _, finding := range report.Findings {
			describe(&out, report, &finding)
		}
	})
	return out.String()
}

func stream(t testing.TB, root string, request Request, visit func(*Report)) {
	selection, err := indexer.Select(t.Context(), root, nil, indexer.Options{Symbols: true})
	must(t, err)
	defer selection.Close()
	must(t, Stream(t.Context(), selection, request, func(report *Report) error { visit(report); return nil }))
	if len(selection.Problems) > 0 {
		t.Fatal(selection.Problems)
	}
}

func describe(out *strings.Builder, report *Report, finding *Finding) {
	fmt.Fprintf(out, "%s:%v %q: %s\n", report.Path, finding.Lines, finding.Span.In(report.Text), finding.Message)
	if finding.Fix == nil {
		return
	}
	fixed := source.Apply(report.Text, finding.Fix.Edits)
	before, after := source.NewLines(report.Text), source.NewLines(fixed)
	for line := 1; line <= after.Count(); line++ {
		if text := after.Span(line).In(fixed); !bytes.Equal(text, before.Span(line).In(report.Text)) {
			fmt.Fprintf(out, "    %s %s\n", map[bool]string{true: "certain", false: "perhaps"}[finding.Fix.Certain], text)
		}
	}
}
