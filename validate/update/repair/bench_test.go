package repair_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func madeUpFunction(length int) (ops []op) {
	for id := 1; id <= length; id++ {
		ops = append(ops, op{id, opNames[id*id%len(opNames)], []int{id - 1, id / 2}, id % 5})
	}
	return ops
}

// benchmark repairs the middle one of some functions, in which every fifth op has changed.
func benchmark(b *testing.B, count, length int, spoil func(output string) string) {
	functions := slices.Repeat([][]op{madeUpFunction(length)}, count)
	var checks strings.Builder
	for i, ops := range functions {
		checks.WriteString(checksOf(i, ops, ""))
	}
	functions[count/2] = madeUpFunction(length)
	for i := 0; i < length; i += 5 {
		functions[count/2][i].name += "_wide"
	}
	subject := subjectOf("a.mlir", checks.String())
	subject.Readings = append(subject.Readings, reading(spoil(printed(functions))))
	b.ReportAllocs()
	for b.Loop() {
		if outcome(b, subject) == checks.String() {
			b.Fatal("nothing came of it")
		}
	}
}

func asItIs(output string) string { return output }

// One block of a test of 2,000 lines, all of them checks.
func BenchmarkOneBlock(b *testing.B) { benchmark(b, 87, 20, asItIs) }

func BenchmarkBlockLength(b *testing.B) {
	for _, length := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) { benchmark(b, 1, length, asItIs) })
	}
}

func BenchmarkUnlikeOutput(b *testing.B) {
	benchmark(b, 87, 20, func(string) string { return strings.Repeat("Lorem ipsum dolor sit amet\n", 2000) })
}
