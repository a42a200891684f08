package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	ran   = flag.Bool("ran", false, `for the parts "lsp" and "web", first run the drawn tests with the tools on PATH, so that their output is kept`)
	shape = flag.String("shape", "1370x20", `the blocks, and the directives in each, of the test that the part "generate" writes into the corpus`)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// drawTests draws files that have a RUN line and use a capture.
func (b *bench) drawTests() []string {
	tests := slices.Sorted(slices.Values(b.lines("rg", "-lU", `(?s)RUN:.*\[\[\w+\]\]`)))
	b.random.Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
	if tests = tests[:min(*nameCount, len(tests))]; *ran {
		b.time(1, append([]string{"litscope", "run"}, tests...)...)
	}
	return tests
}

// samples are times in milliseconds, by label.
type samples struct {
	labels []string
	times  map[string][]float64
}

func (s *samples) add(label string, ms float64) {
	if s.times == nil {
		s.times = map[string][]float64{}
	}
	if s.times[label] == nil {
		s.labels = append(s.labels, label)
	}
	s.times[label] = append(s.times[label], ms)
}

func (s *samples) time(label string, work func()) {
	began := time.Now()
	work()
	s.add(label, time.Since(began).Seconds()*1000)
}

func (s *samples) print() {
	row("ms", "median", "p95", "tries")
	for _, label := range s.labels {
		times := slices.Sorted(slices.Values(s.times[label]))
		row(label, times[len(times)/2], times[(len(times)*95+99)/100-1], len(times))
	}
}

// generate writes a test of any size into the corpus, with the output that makes it pass.
func (b *bench) generate() {
	var blocks, lines int
	must(fmt.Sscanf(*shape, "%dx%d", &blocks, &lines))
	text, output := bytes.NewBufferString("// RUN: cat %s.out | FileCheck %s\n"), new(bytes.Buffer)
	for block := range blocks {
		var input strings.Builder
		fmt.Fprintf(text, "// CHECK-LABEL: func.func @f%d(\n// CHECK-SAME: %%[[V0:.*]]: i32\n", block)
		for i := range lines {
			fmt.Fprintf(text, "// CHECK-NEXT: %%[[V%d:[0-9]+]] = arith.addi %%[[V%d]], %%[[V%d]] : vector<4x8xi32>\n", i+1, i, i/2)
			fmt.Fprintf(&input, "  %%%d = arith.addi %%%d, %%%d : vector<4x8xi32>\n", i+1, i, i/2)
		}
		fmt.Fprintf(io.MultiWriter(text, output), "func.func @f%d(%%0: i32) {\n%s}\n", block, &input)
	}
	must(0, os.WriteFile(filepath.Join(b.corpus, "generated.mlir"), text.Bytes(), 0o666))
	must(0, os.WriteFile(filepath.Join(b.corpus, "generated.mlir.out"), output.Bytes(), 0o666))
	fmt.Printf("generated.mlir has %d bytes\n", text.Len())
}
