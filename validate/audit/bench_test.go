package audit

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"litscope/corpus"
	"litscope/internal/source"
)

// sample returns a clean test of so many functions, each of ten lines.
func sample(functions int) []byte {
	text := []byte("// RUN: mlir-opt %s | FileCheck %s --check-prefixes=CHECK,FAST\n// RUN: mlir-opt -O0 %s | FileCheck %s\n")
	for i := range functions {
		text = fmt.Appendf(text, `// The sum of two values, number %d.
// CHECK-LABEL: func @f%[1]d(
// CHECK-SAME: %%[[ARG:.*]]: i32)
// CHECK: %%[[SUM:.*]] = arith.addi %%[[ARG]], %%{{.*}} : i32
// FAST-NOT: arith.muli %%{{.*}}
// CHECK-NEXT: return %%[[SUM]] : i32
func.func @f%[1]d(%%a: i32) -> i32 {
  %%0 = arith.addi %%a, %%a : i32
  return %%0 : i32
}
`, i)
	}
	return text
}

// numbered repeats a format, with the numbers from 1 to count.
func numbered(count int, format string) (text []byte) {
	for i := range count {
		text = fmt.Appendf(text, format, i+1)
	}
	return text
}

// BenchmarkScale reads, audits and fixes tests in memory, at one size and at ten times that.
func BenchmarkScale(b *testing.B) {
	const run = "// RUN: mlir-opt %s | FileCheck %s"
	c := new(corpus.Corpus)
	for _, shape := range []struct {
		name string
		size int
		text func(size int) []byte
	}{
		{"functions", 10_000, sample},
		{"dead-lines", 10_000, func(n int) []byte { return bytes.ReplaceAll(sample(n), []byte("CHECK-NEXT:"), []byte("CHECK-NEXT")) }},
		{"undefined-in-one-block", 10_000, func(n int) []byte {
			return append([]byte(run+"\n"), numbered(n, "// CHECK: %%[[SUM%d:.*]] = arith.addi %%[[ARGUMENT%[1]d]]\n")...)
		}},
		{"calls", 5_000, func(n int) []byte {
			return slices.Concat(numbered(n, "// RUN: mlir-opt %%s | FileCheck %%s --check-prefix=P%d\n"), numbered(n, "// P%d: [[A:.*]] = a\n// P%[1]d-NEXT: b [[A]]\n"))
		}},
		{"unused-prefixes", 5_000, func(n int) []byte { return append([]byte(run+" --check-prefixes=CHECK"), numbered(n, ",P%d")...) }},
	} {
		for _, size := range []int{shape.size, 10 * shape.size} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				text := shape.text(size)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					var fixable []*Finding
					for _, finding := range Test(c, c.NewTest("a.mlir", text, nil), Options{}) {
						if finding.Fix != nil {
							fixable = append(fixable, &finding)
						}
					}
					edits, _ := Merge(fixable)
					source.Apply(text, edits)
				}
			})
		}
	}
}
