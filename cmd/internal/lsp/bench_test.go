package lsp

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/corpus/run"
	"litscope/corpus/testenv"
)

type benchmarked struct {
	name, path string
	ran        bool // its output is kept, so that each edit is matched again
}

const (
	middling = "mlir/test/Conversion/VectorToLLVM/vector-to-llvm.mlir" // 2,700 lines
	largest  = "clang/test/OpenMP/atomic_compare_codegen.cpp"          // 3.5 MB
)

// openReal opens a copy of a test of LLVM 19, and returns the positions of some uses of captures.
func openReal(b *testing.B, test benchmarked) (e *fakeEditor, name string, uses [][2]int) {
	text, err := os.ReadFile(filepath.Join(testenv.Data(b, "llvm-19"), test.path))
	var options Options
	if name = filepath.Base(test.path); test.ran {
		options.Setup = &run.Setup{Bin: []string{testenv.LLVM(b, "19")}, Features: []string{"x86-registered-target", "aarch64-registered-target"}}
	}
	e = connect(b, newServer(options), name, string(text), corpus.SettingsFile, "[[tests]]\nsubstitutions = { '%clang_cc1' = 'clang -cc1' }")
	e.must(err)
	for number, line := range bytes.Split(text, []byte("\n")) {
		if at := bytes.LastIndex(line, []byte("[[")); at >= 0 && !bytes.ContainsAny(line[at:], ":{") && line[at+2] >= 'A' && line[at+2] <= 'Z' {
			uses = append(uses, [2]int{number, at + 2})
		}
	}
	e.initialize(`"workspace":{"codeLens":{"refreshSupport":true}}`)
	e.open(name, string(text))
	e.hear("workspace/codeLens/refresh", "")
	if test.ran {
		e.ask("workspace/executeCommand", `{"command":%q,"arguments":[%q]}`, runCommand, e.uri(name))
		e.want(string(e.hear("window/showMessage", "").Params), "PASS")
		e.hear("workspace/codeLens/refresh", "")
	}
	return e, name, uses
}

// BenchmarkKeystroke times, from the editor's side, an edit up to its diagnostics, or an edit
// and a request up to the answer. So each request meets a text that has not been read yet.
func BenchmarkKeystroke(b *testing.B) {
	for _, test := range []benchmarked{{"middling", middling, false}, {"middling-ran", middling, true}, {"largest", largest, false}, {"largest-ran", largest, true}} {
		for method := range strings.FieldsSeq("diagnostics definition references documentHighlight hover completion prepareRename rename " +
			"codeAction codeLens inlayHint documentSymbol semanticTokens/range semanticTokens/full") {
			b.Run(test.name+"/"+method, func(b *testing.B) {
				e, name, uses := openReal(b, test)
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
		e, name, uses := openReal(b, benchmarked{path: middling, ran: true})
		b.ReportMetric(float64(e.growth(name, uses[0][0], 10_000))/1000, "kB-grown")
	}
}
