package filecheck

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"litscope/internal/testenv"
)

// BenchmarkRecordedCalls replays, in process, the FileCheck calls of LLVM's own suites.
func BenchmarkRecordedCalls(b *testing.B) {
	root := testenv.Data(b, "filecheck-cases")
	for _, suite := range []string{"mlir", "llvm", "clang"} {
		list, err := os.ReadFile(filepath.Join(root, suite, "cases.jsonl"))
		if err != nil {
			b.Fatal(err)
		}
		var commands []Command
		for line := range bytes.Lines(list) {
			var c struct {
				Flags                 []string
				Options, Check, Input string
			}
			if err := json.Unmarshal(line, &c); err != nil {
				b.Fatal(err)
			}
			commands = append(commands, Command{Args: append(c.Flags, c.Check, "--input-file", c.Input), Dir: filepath.Join(root, suite, "files"),
				Getenv: func(string) string { return c.Options }, Stdout: io.Discard, Stderr: io.Discard})
		}
		b.Run(suite, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, command := range commands {
					command.Run(b.Context())
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(commands)), "µs/call")
		})
	}
}
