package lsp

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"litscope/corpus/testenv"
)

var benchmarked = []struct{ name, path string }{
	{"2000-lines", "mlir/test/Conversion/VectorToLLVM/vector-to-llvm.mlir"},
	{"largest", "clang/test/OpenMP/atomic_compare_codegen.cpp"},
}

// openReal opens a copy of a test of LLVM 19, and returns the positions of some uses of captures.
func openReal(b *testing.B, path string) (e *fakeEditor, name string, uses [][2]int) {
	text, err := os.ReadFile(filepath.Join(testenv.Data(b, "llvm-19"), path))
	name = filepath.Base(path)
	e = start(b, `"workspace":{"codeLens":{"refreshSupport":true}}`, name, string(text))
	e.must(err)
	for number, line := range bytes.Split(text, []byte("\n")) {
		if at := bytes.LastIndex(line, []byte("[[")); at >= 0 && !bytes.ContainsAny(line[at:], ":{") && line[at+2] >= 'A' && line[at+2] <= 'Z' {
			uses = append(uses, [2]int{number, at + 2})
		}
	}
	e.open(name, string(text))
	e.hear("workspace/codeLens/refresh", "")
	return e, name, uses
}

// BenchmarkKeystroke times, from the editor's side, an edit up to its diagnostics, or an edit
// and a request up to the answer. So each request meets a text that has not been read yet.
func BenchmarkKeystroke(b *testing.B) {
	for _, test := range benchmarked {
		for method := range strings.FieldsSeq("diagnostics definition references documentHighlight hover completion prepareRename rename " +
			"codeAction codeLens inlayHint documentSymbol semanticTokens/range semanticTokens/full") {
			b.Run(test.name+"/"+method, func(b *testing.B) {
				e, name, uses := openReal(b, test.path)
				var times []time.Duration
				for version := 2; b.Loop(); version++ {
					use, began := uses[version*7919%len(uses)], time.Now()
					if e.keystroke(name, version, 0); method == "diagnostics" {
						e.diagnostics(version)
						times = append(times, time.Since(began))
						continue
					}
					answer := e.askAt(method, name, use[0], use[1])
					if times = append(times, time.Since(began)); strings.HasPrefix(answer, "error") || answer == "null" {
						b.Fatalf("at %v: %s", use, answer)
					}
					e.diagnostics(version)
				}
				slices.Sort(times)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
				b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
			})
		}
	}
}

// BenchmarkMemory reports what 10,000 edits add to the live heap.
func BenchmarkMemory(b *testing.B) {
	for b.Loop() {
		e, name, uses := openReal(b, benchmarked[0].path)
		b.ReportMetric(float64(e.growth(name, uses[0][0], 10_000))/1000, "kB-grown")
	}
}
