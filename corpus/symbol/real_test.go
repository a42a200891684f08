package symbol_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/testenv"
)

var every = flag.Int("every", 20, "take one in so many of the real tests")

// sample returns one in every so many of the files under a folder whose names end in suffix.
func sample(t testing.TB, folder, suffix string) (paths []string) {
	seen := 0
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, suffix) {
			if seen++; seen%*every == 0 {
				paths = append(paths, path)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func read(t testing.TB, path string) []byte {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// A pair of a file and an op's name counts once. In a file that mlir-opt
// accepts, every value that is used must also have a definition.
func TestOpsAgreeWithMLIROpt(t *testing.T) {
	opt := testenv.Program(t, "mlir-opt-19")
	statistic := regexp.MustCompile(`(?m)^ *(\S+) *, \d+$`)
	comment, word := regexp.MustCompile(`//.*`), regexp.MustCompile(`[\w.$]+`)
	var files, agreed, invented, missed, uses, unbound int
	for _, path := range sample(t, filepath.Join(testenv.Data(t, "llvm-19"), "mlir/test"), ".mlir") {
		report, err := exec.Command(opt, "--mlir-disable-threading", "--split-input-file", "--allow-unregistered-dialect",
			"--print-op-stats", "-o", os.DevNull, path).CombinedOutput()
		if err != nil {
			continue // it counts no ops in invalid IR
		}
		files++
		f := resolve(path, string(read(t, path)))
		spelt, theirs, ours := map[string]bool{}, map[string]bool{}, map[string]bool{}
		for _, name := range word.FindAll(comment.ReplaceAll(f.Test.Text, nil), -1) {
			spelt[string(name)] = true
		}
		for _, match := range statistic.FindAllSubmatch(report, -1) {
			theirs[string(match[1])] = true
		}
		for i := range f.Len() {
			switch s := f.Symbol(i); {
			case s.Place != corpus.InInput || s.Role == symbol.Named:
			case s.Kind == symbol.Op:
				ours[string(s.Name)] = true
			case s.Kind == symbol.Value && s.Role == symbol.Use:
				if uses++; len(f.Definitions(i)) != 1 {
					unbound++
				}
			}
		}
		for name := range ours {
			if !theirs[name] {
				invented++
				t.Logf("%s: invented %s", path, name)
			} else if spelt[name] {
				agreed++
			}
		}
		for name := range theirs {
			if spelt[name] && !ours[name] {
				missed++
				t.Logf("%s: missed %s", path, name)
			}
		}
	}
	t.Logf("%d files: %d ops agreed, %d invented, %d missed; %d of %d uses of values lack one definition", files, agreed, invented, missed, unbound, uses)
	if agreed == 0 || invented*99 > agreed || missed*99 > agreed || unbound*100 > uses {
		t.Error("precision, recall or binding is under 99%")
	}
}

func TestCapturesAgreeWithTheMatcher(t *testing.T) {
	lists, _ := filepath.Glob(filepath.Join(testenv.Data(t, "filecheck-cases"), "*/cases.jsonl"))
	var seen, cases, uses int
	for _, list := range lists {
		for line := range bytes.Lines(read(t, list)) {
			var c struct {
				Test, Options, Check, Input string
				Flags                       []string
			}
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			options, err := syntax.ParseOptions(c.Options, append(c.Flags, "checks"))
			if seen++; seen%*every != 0 || err != nil {
				continue
			}
			files := filepath.Join(filepath.Dir(list), "files")
			text := read(t, filepath.Join(files, c.Check))
			result, err := filecheck.Match(t.Context(), syntax.Parse(text, &options), read(t, filepath.Join(files, c.Input)))
			if err != nil {
				continue // FileCheck rejects it, and uses nothing
			}
			call := corpus.Call{File: c.Test, Options: options, PrefixesKnown: true}
			cases++
			uses += compareUses(t, symbol.Resolve(new(corpus.Corpus).NewTest(c.Test, text, []corpus.Call{call})), result)
		}
	}
	if t.Logf("%d uses in %d cases", uses, cases); uses == 0 {
		t.Error("no use was compared")
	}
}

// compareUses compares the file's last call with a run of it, as far as its
// first failure: that skips directives, which no reading of the text foresees.
func compareUses(t *testing.T, f *symbol.File, result *filecheck.Result) (uses int) {
	start := func(i int) int {
		if i < 0 {
			return i
		}
		return f.Symbol(i).Span.Start
	}
	resolved := map[int][]int{}
	f.Captures(len(f.Test.Calls)-1, result.File.Options.EnableVarScope, func(use, definition int) {
		resolved[start(use)] = append(resolved[start(use)], start(definition))
		if definition >= 0 && !slices.Contains(f.Definitions(use), definition) {
			t.Errorf("%s: the definitions of the use at %d lack %d", f.Test.Path, start(use), start(definition))
		}
	})
	for _, step := range result.Steps {
		for _, use := range step.Uses {
			want, got := symbol.Undefined, resolved[use.Place.Start]
			switch {
			case step.Index < 0:
				continue // in a flag
			case use.From == nil && !step.Outcome.Found() && step.Outcome != filecheck.Unusable:
				continue // a back-reference in a pattern that did not match
			case use.From != nil && use.From.Index < 0:
				want = symbol.Outside
			case use.From != nil:
				want = use.From.Place.Start
			}
			if uses++; len(got) == 0 || got[min(max(step.Repetition, 1), len(got))-1] != want {
				t.Errorf("%s:%d: %s resolves to %v, but the matcher used %d", f.Test.Path, step.Directive.Line, use.Place.In(f.Test.Text), got, want)
			}
		}
		if step.Outcome.Failed() {
			break
		}
	}
	return uses
}

// BenchmarkScan leaves out the time to read each file as a Test.
func BenchmarkScan(b *testing.B) {
	paths := sample(b, testenv.Data(b, "llvm-19"), "")
	var c corpus.Corpus
	var test corpus.Test
	var s symbol.Scanner
	var size, symbols int
	var spent time.Duration
	for b.Loop() {
		for _, path := range paths {
			test.Load(&c, path, read(b, path), nil)
			began := time.Now()
			s.Scan(&test, func(*symbol.Symbol) { symbols++ })
			spent, size = spent+time.Since(began), size+len(test.Text)
		}
	}
	b.ReportMetric(float64(spent.Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(float64(size)/1e6/float64(b.N), "MB/op")
	b.ReportMetric(float64(symbols)/float64(b.N), "symbols/op")
}

// BenchmarkResolve takes the largest test of each language, and asks about a capture and a value.
func BenchmarkResolve(b *testing.B) {
	for _, path := range []string{
		"llvm/test/CodeGen/AMDGPU/bf16.ll",
		"llvm/test/CodeGen/AMDGPU/GlobalISel/legalize-load-local.mir",
		"mlir/test/Conversion/ComplexToStandard/convert-to-standard.mlir",
		"clang/test/OpenMP/atomic_compare_codegen.cpp",
	} {
		test := new(corpus.Corpus).NewTest(path, read(b, filepath.Join(testenv.Data(b, "llvm-19"), path)), nil)
		b.Run(filepath.Base(path), func(b *testing.B) {
			for b.Loop() {
				f := symbol.Resolve(test)
				asked := map[symbol.Kind]bool{}
				for _, kind := range []symbol.Kind{symbol.Capture, symbol.Value} {
					for i := 0; i < f.Len() && !asked[kind]; i++ {
						asked[kind] = f.Symbol(i).Kind == kind && len(f.Occurrences(i)) > 0
					}
				}
			}
		})
	}
}
