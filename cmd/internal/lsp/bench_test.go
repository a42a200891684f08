package lsp

import (
	"os"
	"path/filepath"
	"testing"

	"litscope/internal/testenv"
	"litscope/store/results"
)

// BenchmarkMemory reports what 10,000 edits add to the live heap, in a test of 2,659 lines whose output is kept.
// The times of requests are taken by "go run ./bench -only lsp".
func BenchmarkMemory(b *testing.B) {
	const name = "vector-to-llvm.mlir"
	text, err := os.ReadFile(filepath.Join(testenv.Data(b, "llvm-19"), "mlir/test/Conversion/VectorToLLVM", name))
	for b.Loop() {
		e := connect(b, newServer(Options{Setup: &results.Setup{Bin: []string{testenv.LLVM(b, "19")}}}), name, string(text))
		e.must(err)
		e.initialize(`"workspace":{"codeLens":{"refreshSupport":true}}`)
		e.open(name, string(text))
		e.hear("workspace/codeLens/refresh", "")
		e.ask("workspace/executeCommand", `{"command":%q,"arguments":[%q]}`, runCommand, e.uri(name))
		e.want(string(e.hear("window/showMessage", "").Params), "PASS")
		e.hear("workspace/codeLens/refresh", "")
		b.ReportMetric(float64(e.growth(name, 7, 10_000))/1000, "kB-grown")
	}
}
