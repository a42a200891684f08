package lsp

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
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
	middling = "mlir/test/Conversion/VectorToLLVM/vector-to-llvm.mlir" // 2,659 lines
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
	use := regexp.MustCompile(`^\s*// *(CHECK|SIMD-ONLY0)(?:-NEXT|-SAME)?:.*\[\[([A-Z]\w*)\]\]`)
	for number, line := range bytes.Split(text, []byte("\n")) {
		if match := use.FindSubmatchIndex(line); match != nil {
			uses = append(uses, [2]int{number, match[4]})
		}
	}
	e.screen = 60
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

var tests = []benchmarked{{"middling", middling, false}, {"middling-ran", middling, true}, {"largest", largest, false}, {"largest-ran", largest, true}}

// A stopwatch collects times as the editor sees them.
type stopwatch []time.Duration

func (s *stopwatch) time(do func()) {
	began := time.Now()
	do()
	*s = append(*s, time.Since(began))
}

func (s stopwatch) report(b *testing.B, name string) {
	if slices.Sort(s); len(s) > 0 {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(s[len(s)*95/100].Seconds()*1000, name+"-p95-ms")
	}
}

// BenchmarkEdit breaks one directive after another, and times each edit up to its first
// diagnostics, and up to those that show the directive failing against the last run.
func BenchmarkEdit(b *testing.B) {
	for _, test := range tests {
		b.Run(test.name, func(b *testing.B) {
			e, name, uses := openReal(b, test)
			var first, failure stopwatch
			for version := 2; b.Loop(); version += 2 {
				use, began, published := uses[version*7919%len(uses)], time.Now(), ""
				first.time(func() {
					e.edit(name, version, onLine(use[0], use[1]-2, use[1]-2), "?")
					published = e.diagnostics(version)
				})
				for test.ran && !strings.Contains(published, "last-run") {
					published = e.diagnostics(version)
				}
				if test.ran {
					failure = append(failure, time.Since(began))
				}
				e.edit(name, version+1, onLine(use[0], use[1]-2, use[1]-1), "")
				e.askAt("hover", name, use[0], use[1]) // which waits for the match
				e.diagnostics(version + 1)
			}
			first.report(b, "first")
			failure.report(b, "failure")
		})
	}
}

// BenchmarkRequest times each request twice: together with an edit just before it, so that
// it meets a text that has not been read yet, and then alone.
func BenchmarkRequest(b *testing.B) {
	for _, test := range tests {
		b.Run(test.name, func(b *testing.B) {
			e, name, uses := openReal(b, test)
			version := 1
			for method := range strings.FieldsSeq("definition references documentHighlight hover completion prepareRename rename " +
				"codeAction codeLens inlayHint documentSymbol semanticTokens/range semanticTokens/full") {
				b.Run(method, func(b *testing.B) {
					var withEdit, alone stopwatch
					for b.Loop() {
						version++
						ask := func() {
							use := uses[version*7919%len(uses)]
							if answer := e.askAt(method, name, use[0], use[1]); strings.HasPrefix(answer, "error") || answer == "null" {
								b.Fatalf("at %v: %s", use, answer)
							}
						}
						withEdit.time(func() { e.keystroke(name, version, 0); ask() })
						e.diagnostics(version)
						alone.time(ask)
					}
					withEdit.report(b, "with-edit")
					alone.report(b, "alone")
				})
			}
		})
	}
}

// BenchmarkMemory reports what 10,000 edits add to the live heap.
func BenchmarkMemory(b *testing.B) {
	for b.Loop() {
		e, name, uses := openReal(b, benchmarked{path: middling, ran: true})
		b.ReportMetric(float64(e.growth(name, uses[0][0], 10_000))/1000, "kB-grown")
	}
}
