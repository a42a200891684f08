package strength

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"litscope/corpus"
	"litscope/store/results"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// subjectOf takes a test, what its tool prints, and what that prints without its passes, which may be empty.
func subjectOf(name string, text, output, before []byte) *Subject {
	c := new(corpus.Corpus)
	call := results.Call{Line: 1, Args: []string{name}, Passed: true, File: name, Input: output}
	s := newSubject(c, c.NewTest(name, text, nil), &results.Result{Calls: []results.Call{call}})
	if len(before) > 0 {
		s.setUntouched([][]byte{before})
	}
	return s
}

func describe(blocks []Block) string {
	var out strings.Builder
	for _, b := range blocks {
		state := map[[2]bool]string{{true, false}: "blind, ", {true, true}: "meant, "}[[2]bool{b.Blind, b.Meant}]
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%s: %s%d of %d caught. %s", b.Label, state, b.Caught, b.Faults, b.Hint)))
		for _, fault := range b.Missed {
			fmt.Fprintln(&out, strings.TrimRight(fmt.Sprintf("  %s %d: %s", fault.Kind, fault.Line, strings.Join(strings.Fields(fault.After), " ")), " "))
		}
	}
	return out.String()
}

// TestFixtures reads archives of a test, "output", "untouched", the "verdicts" on it, and the test once it is "tightened".
func TestFixtures(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			must(t, err)
			files := archive.Files
			work := func(save func([]byte) []byte) (verdicts string, tightened []byte) {
				s := subjectOf(files[0].Name, save(files[0].Data), save(files[1].Data), save(files[2].Data))
				blocks, err := s.Judge(t.Context(), Options{})
				must(t, err)
				tightened = s.tighten(t.Context(), blocks).text
				return describe(blocks), tightened
			}
			verdicts, tightened := work(func(text []byte) []byte { return text })
			if *update {
				files[3].Data, files[4].Data = []byte(verdicts), tightened
				must(t, os.WriteFile(path, txtar.Format(archive), 0o666))
			}
			if diff := cmp.Diff(string(files[3].Data)+string(files[4].Data), verdicts+string(tightened)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}

			windows := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }
			otherVerdicts, otherText := work(windows)
			if diff := cmp.Diff(verdicts+string(windows(tightened)), otherVerdicts+string(otherText)); diff != "" {
				t.Errorf("with CRLF (-LF +CRLF):\n%s", diff)
			}

			after := subjectOf(files[0].Name, tightened, files[1].Data, files[2].Data)
			blocks, err := after.Judge(t.Context(), Options{Seed: 99})
			must(t, err)
			if sum := Total(blocks).All; sum.Blind > 0 {
				t.Errorf("once tightened, it is still blind:\n%s", describe(blocks))
			}
			again := after.tighten(t.Context(), blocks).text
			if !bytes.Equal(again, tightened) {
				t.Errorf("a second tightening changes it:\n%s", cmp.Diff(string(tightened), string(again)))
			}
		})
	}
}

// TestAnyOutputIsSafe cuts and splices the fixtures' outputs, as a tool that crashes or prints something else would.
func TestAnyOutputIsSafe(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		output, before := archive.Files[1].Data, archive.Files[2].Data
		text := []byte("// RUN: mlir-opt -cse %s | FileCheck %s\n// CHECK: {{.}}\n")
		for cut := 1; cut < len(output); cut += 3 {
			broken := append(bytes.Clone(output[:cut]), output[min(cut+cut%11, len(output)):]...)
			s := subjectOf("a.mlir", text, broken, before[:min(2*cut, len(before))])
			blocks, err := s.Judge(t.Context(), Options{})
			must(t, err)
			tightened := s.tighten(t.Context(), blocks).text
			_, err = subjectOf("a.mlir", tightened, broken, nil).Judge(t.Context(), Options{Faults: -1})
			must(t, err)
		}
	}
}
