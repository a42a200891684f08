package corpus_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/internal/testenv"
)

// Each line of these tests starts with its expected place and a bar.
func TestPlaces(t *testing.T) {
	for name, marked := range map[string]string{
		"a.mlir": `
run    |// RUN: mlir-opt %s \
run    |// RUN:   | FileCheck %s --check-prefixes=CHECK,A
comment|// TODO: say more
check  |// CHECK-LABEL: func @f
input  |func.func @f() { // A: trailing
check  |  // NOTE: CHECK: live
dead   |  // B-NEXT: no call has this prefix
dead   |  // CHECK no colon
comment|  // Check that this is prose.
comment|  // COM: CHECK: off
input  |  "test.op"() {url = "http://x"}`,
		"b.c": `
comment|/* A block
run    |   RUN: cc %s | FileCheck %s
comment|   goes on */
input  |#include "x.h"
check  |// CHECK: x`,
		"c.f90": `
run    |! RUN: flang %s
input  |!$omp parallel
dead   |! CHECK: nothing calls FileCheck`,
		"unknown-prefixes.ll": `
run    |; RUN: opt %s | FileCheck %s %flags
comment|; OTHER: may be live`,
		"hidden-suffix.ll": `
run    |; RUN: opt %s | FileCheck %s
run    |; RUN: opt %s | FileCheck %s --check-prefix=CHECK-NO
check  |; CHECK-NOT: x
check  |; CHECK-NO: y`,
		"parts.test": `
run    |RUN: split-file %s %t && cd %t
run    |RUN: opt a.ll | FileCheck a.ll
comment|#--- a.ll
check  |; CHECK: read
comment|#--- b.c
input  |#define X
dead   |// CHECK: in a part that is not read`,
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			text, want := "", []string{}
			for line := range strings.SplitSeq(marked[1:], "\n") {
				place, rest, _ := strings.Cut(line, "|")
				text, want = text+rest+lineEnd, append(want, strings.TrimSpace(place))
			}
			test := new(corpus.Corpus).NewTest(name, []byte(text), nil)
			lines := source.NewLines(test.Text)
			for i, place := range want {
				if got := test.PlaceOfLine(lines.Span(i + 1)).String(); got != place {
					t.Errorf("%s:%d: got %s, want %s", name, i+1, got, place)
				}
			}
		}
	}
}

func TestRegionsStartAtTheirMarker(t *testing.T) {
	text := "// RUN: FileCheck %s\nf(\"//\", /*a=*/1); // CHECK: x\ng(); // why\n"
	test := new(corpus.Corpus).NewTest("a.cpp", []byte(text), nil)
	var got []string
	for _, region := range test.Regions[1:] {
		got = append(got, fmt.Sprintf("%s %s", region.Place, region.In(test.Text)))
	}
	if want := []string{"comment /*a=*/", "check // CHECK: x", "comment // why"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCalls(t *testing.T) {
	c := &corpus.Corpus{Settings: corpus.Settings{Tests: []corpus.TestSettings{
		{Substitutions: map[string]string{"%check": "FileCheck %s --check-prefix=SET"}},
	}}}
	for command, want := range map[string]string{
		"a | FileCheck %s": "d/t.ll [CHECK]",
		"a | not env X=1 FileCheck-19 -check-prefix A %s": "d/t.ll [A] negated",
		"FileCheck %p/../Inputs/x.txt":                    "Inputs/x.txt [CHECK]",
		"FileCheck %s.expected":                           "d/t.ll.expected [CHECK]",
		"FileCheck /dev/null":                             " [CHECK]",
		"FileCheck %t.copy":                               "d/t.ll [CHECK] guessed",
		"split-file %s %t && FileCheck %t/sub/a.ll":       "d/t.ll:sub/a.ll [CHECK]",
		"%check":                            "d/t.ll [SET]",
		"%FileCheck %s":                     "d/t.ll [CHECK]",
		"%Protect FileCheck %s":             "d/t.ll [CHECK]",
		"FileCheck %s -DE=%errc":            "d/t.ll [CHECK]",
		"FileCheck %s --check-prefix=%arch": "d/t.ll [%arch] unknown",
		"env FILECHECK_OPTS=--check-prefix=E FileCheck %s":                          "d/t.ll [E]",
		"FileCheck %s %if x %{--check-prefix=X%}":                                   "d/t.ll [X]; d/t.ll [CHECK]",
		"llvm-reduce --test FileCheck --test-arg --check-prefix=R --test-arg=%s %s": "d/t.ll [R]",
	} {
		var got []string
		for _, call := range c.NewTest("d/t.ll", []byte("RUN: "+command), nil).Calls {
			text := strings.TrimSuffix(call.File+":"+call.Part, ":") + fmt.Sprint(" ", call.Options.PrefixNames())
			for note, applies := range map[string]bool{" negated": call.Negated, " guessed": call.Guessed, " unknown": !call.PrefixesKnown} {
				if applies {
					text += note
				}
			}
			got = append(got, text)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func directivesOf(test *corpus.Test) (list []string) {
	for i := range test.Directives {
		d := &test.Directives[i]
		list = append(list, fmt.Sprintf("%d %s %v", d.Line, d.Span().In(test.Text), test.Readers(d)))
	}
	return list
}

func TestWhoReadsEachDirective(t *testing.T) {
	test := new(corpus.Corpus).NewTest("t.ll", []byte(`; RUN: split-file %s %t
; RUN: FileCheck %s --check-prefixes=A,B
; RUN: FileCheck %s --check-prefix=B
; RUN: FileCheck %t/p --check-prefix=A
; A: 1
; B: 2
;--- p
; A: 3
`), nil)
	if diff := cmp.Diff([]string{"5 A: 1 [0]", "6 B: 2 [0 1]", "8 A: 3 [0 2]"}, directivesOf(test)); diff != "" {
		t.Error(diff)
	}
	call := &test.Calls[0]
	if word, _ := call.Word(call.Options.Prefixes[1]); string(word.Span.In(test.Text)) != "B" {
		t.Errorf("the second prefix lies at %v", word.Span)
	}
}

func TestOtherTestsAndHarnessesMakeDirectivesLive(t *testing.T) {
	c := &corpus.Corpus{Settings: corpus.Settings{Tests: []corpus.TestSettings{{Glob: "*.rs", Prefixes: []string{"H"}}}}}
	caller := c.NewTest("t.ll", []byte("RUN: FileCheck %S/x.rs --check-prefix=A"), nil)
	if got := caller.CheckFiles(); !slices.Equal(got, []string{"x.rs"}) {
		t.Errorf("got the check files %q", got)
	}
	checks := c.NewTest("x.rs", []byte("// A: 1\n// H: 2\n// CHECK: 3\n"), caller.CallsTo("x.rs"))
	if diff := cmp.Diff([]string{"1 A: 1 [1]", "2 H: 2 [0]"}, directivesOf(checks)); diff != "" {
		t.Error(diff)
	}
}

func TestSectionsAndBlocks(t *testing.T) {
	pieces := []string{
		"// RUN: FileCheck %s --check-prefix=A\n// RUN: FileCheck %s --check-prefix=B\n",
		"// A-LABEL: f\n// B-LABEL: f\nfunc @f\n",
		"func @g {\n// A-LABEL: g\n}\n",
		"// -----\nfunc @h\n",
	}
	test := new(corpus.Corpus).NewTest("t.mlir", []byte(strings.Join(pieces, "")), nil)
	var got []string
	for _, block := range test.Blocks {
		got = append(got, string(block.In(test.Text)))
	}
	got = append(got, string(test.Sections[1].In(test.Text)))
	if diff := cmp.Diff(pieces[1:], got); diff != "" {
		t.Error(diff)
	}
	if end := len(test.Text); test.SectionAt(end) != 1 || test.BlockAt(end-1) != -1 || test.BlockAt(len(pieces[0])) != 0 {
		t.Error("an offset is in the wrong section or block")
	}
}

// Whatever the text, regions and blocks are in order and sections tile it.
func FuzzTest(f *testing.F) {
	f.Add("// RUN: split-file %s %t; FileCheck %t/a.c; FileCheck %s\n//--- a.c\n/* \"x\n */ f() {\n// CHECK-LABEL: x\n// -----\n")
	f.Add("RUN: split-file %s d; FileCheck %s\n#--- a.c\n/*a*/CHECK:")
	f.Fuzz(func(t *testing.T, text string) {
		test := new(corpus.Corpus).NewTest("t.mlir", []byte(text), nil)
		var regions, blocks, sections int
		for _, region := range test.Regions {
			if region.Start < regions || region.Len() < 0 || region.End > len(text) {
				t.Fatalf("misplaced region %v", region)
			}
			regions = region.End
		}
		for _, block := range test.Blocks {
			if block.Start < blocks || block.Len() < 0 {
				t.Fatalf("misplaced block %v", block)
			}
			blocks = block.End
		}
		for _, section := range test.Sections {
			if section.Start != sections {
				t.Fatalf("misplaced section %v", section)
			}
			sections = section.End
		}
		if sections != len(text) {
			t.Fatal("the sections end early")
		}
	})
}

// BenchmarkLoad reads every eighth file of LLVM's tests.
func BenchmarkLoad(b *testing.B) {
	var paths []string
	var texts [][]byte
	var seen, size int64
	err := filepath.WalkDir(testenv.Data(b, "llvm-19"), func(path string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || !entry.Type().IsRegular() || seen%8 != 0 {
			return err
		}
		text, err := os.ReadFile(path)
		paths, texts, size = append(paths, path), append(texts, text), size+int64(len(text))
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(size)
	var c corpus.Corpus
	var test corpus.Test
	for b.Loop() {
		for i, text := range texts {
			test.Load(&c, paths[i], text, nil)
		}
	}
}

// The calls of a test share their search, and must still each get what a search of its own finds.
func TestEachCallGetsItsOwnDirectives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	prefixes := []string{"A", "B", "A-N", "A-NO", "A-NOT", "B-S", "A-N-N", "AB"}
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 3000 {
		var text []byte
		for range 1 + random.IntN(4) {
			random.Shuffle(len(prefixes), reflect.Swapper(prefixes))
			text = fmt.Appendf(text, "RUN: FileCheck %%s --check-prefixes=%s %s\n",
				strings.Join(prefixes[:1+random.IntN(3)], ","), pick("", "", "", "--comment-prefixes=C,RUN"))
		}
		for range 20 {
			text = append(text, pick(pick(prefixes...), pick(prefixes...), "COM", "C", "x")+pick("", "", "-NOT", "-NEXT", "-SAME")+pick(":", ":", "")+pick(" ", "\n")...)
		}
		test := new(corpus.Corpus).NewTest("t.test", text, nil)
		for call := range test.Calls {
			var want, got []string
			for d := range test.Calls[call].Options.Finder().All(text) {
				want = append(want, fmt.Sprint(d.Line, d.Prefix, d.Kind, string(d.Pattern.In(text))))
			}
			for _, d := range test.Directives {
				if slices.Contains(test.Readers(&d), call) {
					got = append(got, fmt.Sprint(d.Line, d.Prefix, d.Kind, string(d.Pattern.In(text))))
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("call %d in\n%s\n%s", call, text, diff)
			}
		}
	}
}
