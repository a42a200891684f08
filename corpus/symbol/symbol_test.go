package symbol_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

func resolve(name, text string) *symbol.File {
	return symbol.Resolve(new(corpus.Corpus).NewTest(name, []byte(text), nil))
}

// In testdata, a line that starts with ">>" lists the symbols of the line above
// it, of the kinds that the archive's first line names: kind:name=value, "!" for
// a definition, "?" for what is only named, and "->" with the numbers of the lines that define a use. Lines
// are numbered without the lists.
func TestExamples(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			first, _, _ := strings.Cut(string(archive.Comment), "\n")
			for i, file := range archive.Files {
				text := withoutLists(string(file.Data))
				got := annotate(resolve(file.Name, text), strings.Fields(first))
				if diff := cmp.Diff(string(file.Data), got); diff != "" && !*update {
					t.Errorf("%s (-want +got):\n%s", file.Name, diff)
				}
				crlf := annotate(resolve(file.Name, strings.ReplaceAll(text, "\n", "\r\n")), strings.Fields(first))
				if diff := cmp.Diff(got, crlf); diff != "" {
					t.Errorf("%s differs with CRLF:\n%s", file.Name, diff)
				}
				archive.Files[i].Data = []byte(got)
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func withoutLists(text string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.HasPrefix(line, ">>") }), "")
}

func annotate(f *symbol.File, kinds []string) string {
	var out strings.Builder
	lines := source.NewLines(f.Test.Text)
	for line := 1; line < lines.Count(); line++ {
		fmt.Fprintf(&out, "%s\n", lines.Span(line).In(f.Test.Text))
		var list []string
		for i, end := f.Within(lines.Span(line)); i < end; i++ {
			if slices.Contains(kinds, f.Symbol(i).Kind.String()) {
				list = append(list, describe(f, i, lines))
			}
		}
		if len(list) > 0 {
			fmt.Fprintf(&out, ">> %s\n", strings.Join(list, " "))
		}
	}
	return out.String()
}

func describe(f *symbol.File, i int, lines *source.Lines) string {
	s := f.Symbol(i)
	text := fmt.Sprintf("%s:%s", s.Kind, s.Name)
	if len(s.Value) > 0 {
		text += "=" + string(s.Value)
	}
	if s.Role == symbol.Definition {
		return text + "!"
	}
	if s.Role == symbol.Named {
		return text + "?"
	}
	separator := "->"
	for _, definition := range f.Definitions(i) {
		text, separator = fmt.Sprint(text, separator, lines.Position(f.Symbol(definition).Span.Start).Line), ","
	}
	return text
}

func TestNormalize(t *testing.T) {
	for _, c := range [][4]string{
		{"attr", "strides = [1, 1]", "strides", "[1,1]"},
		{"attr", "alignment=16 : i64", "alignment", "16"},
		{"attr", `"target-cpu"="x86-64"`, "target-cpu", "x86-64"},
		{"attr", "note=two words", "note", "two words"},
		{"attr", "#gpu.address_space<workgroup>", "gpu.address_space", "workgroup"},
		{"attr", "memory(argmem: read)", "memory", "argmem:read"},
		{"attr", "strides=[1,", "", ""},
		{"map", "#map2", "map2", ""},
		{"map", "(i,j)->(j,i)", "", "(d0,d1)->(d1,d0)"},
		{"map", "affine_map<(d0, d1) -> (d1, d0)>", "", "(d0,d1)->(d1,d0)"},
		{"map", "(i, j)", "", ""},
		{"value", "%arg0", "arg0", ""},
		{"func", `@"a b"`, "a b", ""},
		{"op", "@llvm.memcpy.p0.p0.i64", "llvm.memcpy", ""},
		{"op", "tensor.*", "tensor.*", ""},
		{"irtype", "!llvm.array<4 x i32>", "llvm.array<4xi32>", ""},
		{"irtype", "<4xi32>", "<4 x i32>", ""},
		{"capture", "%[[IV1:.*]]", "IV1", ""},
		{"pass", "--canonicalize", "canonicalize", ""},
		{"flag", "-mtriple=x86_64", "mtriple", "x86_64"},
		{"tool", "%clang_cc1", "clang_cc1", ""},
		{"value", "%", "", ""},
	} {
		kind, _ := symbol.ParseKind(c[0])
		name, value, err := symbol.Normalize(kind, c[1])
		if name != c[2] || value != c[3] || (err != nil) != (c[2]+c[3] == "") {
			t.Errorf("%s:%s gives %q, %q, %v", c[0], c[1], name, value, err)
		}
	}
	if _, err := symbol.ParseKind("opcode"); err == nil {
		t.Error("an unknown kind is accepted")
	}
}

func TestFollowingOneBinding(t *testing.T) {
	text := `// RUN: mlir-opt %s -cse | FileCheck %s
// CHECK-LABEL: @f
// CHECK: %[[A:.*]] = a.b
// CHECK: a.c %[[A]]
// -----
// CHECK-LABEL: @g
// CHECK: %[[A:.*]] = a.b
// CHECK: a.d %[[A]], %x
`
	f := resolve("t.mlir", text)
	use, _ := f.At(strings.LastIndex(text, "A]]"))
	var starts []int
	for _, i := range f.Occurrences(use) {
		starts = append(starts, f.Symbol(i).Span.Start)
	}
	if want := []int{strings.LastIndex(text, "A:"), strings.LastIndex(text, "A]]")}; !slices.Equal(starts, want) {
		t.Errorf("got occurrences at %v, want %v", starts, want)
	}
	if e := f.Entry(use); e.Section != 1 || e.Block != 1 || e.Place != corpus.InCheck || f.Binding(use) != f.Definitions(use)[0] {
		t.Errorf("got %+v", e)
	}
	for at, want := range map[string]string{"cse": "pass cse", "%x": "value x", " %[[A]],": "op a.d", "/ -----": ""} {
		got := ""
		if i, found := f.At(strings.Index(text, at)); found {
			got = fmt.Sprintf("%s %s", f.Symbol(i).Kind, f.Symbol(i).Name)
		}
		if got != want {
			t.Errorf("at %q: got %q, want %q", at, got, want)
		}
	}
}

func TestVariableScope(t *testing.T) {
	f := resolve("t.txt", `RUN: FileCheck %s -DFLAG=1
CHECK: [[LOCAL:a]] [[$GLOBAL:b]] [[FLAG]]
CHECK-LABEL: f
CHECK: [[LOCAL]] [[$GLOBAL]] [[FLAG]]
`)
	for scoped, want := range map[bool][]string{false: nil, true: {"LOCAL", "FLAG"}} {
		var undefined []string
		f.Captures(0, scoped, func(use, definition int) {
			if definition == symbol.Undefined {
				undefined = append(undefined, string(f.Symbol(use).Name))
			}
		})
		if !slices.Equal(undefined, want) {
			t.Errorf("scoped %t: got %q undefined, want %q", scoped, undefined, want)
		}
	}
}

func TestAPatternOfMegabytesKeepsEveryCapture(t *testing.T) {
	const uses = 300_000
	f := resolve("long.mlir", "// RUN: x | FileCheck %s\n// CHECK: [[A:.*]] "+strings.Repeat("my.op [[A]] ", uses))
	first, _ := f.At(bytes.Index(f.Test.Text, []byte("A:.*")))
	if got := len(f.Occurrences(first)); got != 1+uses {
		t.Errorf("A has %d occurrences", got)
	}
}

func TestScanAllocatesNothingForEachSymbol(t *testing.T) {
	allocations := func(name, run, body string, times int) float64 {
		test := new(corpus.Corpus).NewTest(name, []byte(run+strings.Repeat(body, times)), nil)
		var s symbol.Scanner
		return testing.AllocsPerRun(2, func() { s.Scan(test, func(*symbol.Symbol) {}) })
	}
	for _, c := range [][3]string{
		{"t.ll", "; RUN: opt | FileCheck %s\n", "; CHECK: [[A:%.*]] = add <2 x i8> {{.*}}\n%a = call i8 @llvm.abs.i8(i8 %b)\n"},
		{"t.mlir", "// RUN: mlir-opt | FileCheck %s\n", "// CHECK: a.b %[[A]]\n%a = a.b {c = [1], d = affine_map<(i) -> (i)>} : tensor<1xi1>\n"},
	} {
		if few, many := allocations(c[0], c[1], c[2], 1), allocations(c[0], c[1], c[2], 100); many > few {
			t.Errorf("%s: %v allocations grow to %v", c[0], few, many)
		}
	}
}

// Whatever the text, symbols are in order and within it, and bindings agree with themselves.
func FuzzResolve(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, _ := txtar.ParseFile(path)
		for _, file := range archive.Files {
			f.Add(filepath.Ext(file.Name), withoutLists(string(file.Data)))
		}
	}
	f.Fuzz(func(t *testing.T, extension, text string) {
		file, last := resolve("t"+extension, text), 0
		for i := range file.Len() {
			s := file.Symbol(i)
			if s.Span.Start < last || s.Span.Len() <= 0 || s.Span.End > len(text) || len(s.Name) == 0 {
				t.Fatalf("misplaced: %+v", s)
			}
			last = s.Span.Start
			for _, definition := range file.Definitions(i) {
				if s.Kind != symbol.Prefix && file.Binding(definition) != file.Binding(i) {
					t.Fatalf("%+v and its definition are two bindings", s)
				}
			}
		}
		for kind := range symbol.KindCount {
			symbol.Normalize(kind, text)
		}
	})
}
