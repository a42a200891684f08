package findings

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"litscope/corpus"
	"litscope/validate/audit"
)

var update = flag.Bool("update", false, "write docs/rules.md anew")

func TestRulesPageIsCurrent(t *testing.T) {
	const path = "../../../../docs/rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(Rules()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(path)
	if diff := cmp.Diff(string(bytes.ReplaceAll(page, []byte("\r"), nil)), Rules()); err != nil || diff != "" {
		t.Errorf("run this test with -update (%v):\n%s", err, diff)
	}
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	c, text := new(corpus.Corpus), []byte("; RUN: opt %s | FileCheck %s --check-prefixes=CHECK,NONE\n; CHECK: é\n; CHECK-NEXT ret\n")
	report := &audit.Report{Shown: "a b:c/é#.ll", Text: text, Findings: audit.Test(c, c.NewTest("a.ll", text, nil), audit.Options{})}
	var out bytes.Buffer
	printer := Printer{Out: &out, Format: SARIF}
	for i := range report.Findings {
		printer.Print(report, &report.Findings[i])
	}
	printer.Finish("1.0")
	log, err := sarif.FromBytes(out.Bytes())
	if err != nil || len(log.Runs[0].Results) != 2 || len(log.Runs[0].Results[1].Fixes) != 1 {
		t.Fatalf("%v in\n%s", err, &out)
	}
	result, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(sarifSchema(t)), gojsonschema.NewBytesLoader(out.Bytes()))
	if err != nil {
		t.Fatal(err)
	} else if !result.Valid() {
		t.Error(result.Errors())
	}
}

// sarifSchema takes OASIS's schema from the library's source, since the library only validates its own structs.
func sarifSchema(t *testing.T) []byte {
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(string(bytes.TrimSpace(folder)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]
}
