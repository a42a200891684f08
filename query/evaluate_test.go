package query_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
	"litscope/query/syntax"
)

// A plainTerm is a term of the language, and beside it what it means, said with no index.
type plainTerm struct {
	text   string
	find   func(*corpus.Test) []int // offsets
	holds  func(*corpus.Test) bool  // instead, for a filter
	onRuns bool
}

func words(text, pattern string) plainTerm {
	re := regexp.MustCompile(pattern)
	return plainTerm{text: text, find: func(test *corpus.Test) (offsets []int) {
		for _, match := range re.FindAllIndex(test.Text, -1) {
			offsets = append(offsets, match[0])
		}
		return offsets
	}}
}

func symbols(text, pattern string) plainTerm {
	re := regexp.MustCompile(`^(?:` + pattern + `)$`)
	return plainTerm{text: text, onRuns: strings.HasPrefix(text, "pass:") || strings.HasPrefix(text, "tool:"), find: func(test *corpus.Test) (offsets []int) {
		new(symbol.Scanner).Scan(test, func(s *symbol.Symbol) {
			if re.MatchString(fmt.Sprintf("%s %s %s=%s", s.Role, s.Kind, s.Name, s.Value)) {
				offsets = append(offsets, s.Span.Start)
			}
		})
		return offsets
	}}
}

var plainTerms = []plainTerm{
	words("refs:IV1", `\bIV1\b`),
	words("refs:scf.for", `\bscf\.for\b`),
	words("iv0", `(?i)\biv0\b`),
	words("refs:IV?", `\bIV\w\b`),
	words("refs:/(?i).*v0/", `(?i)\b\w*v0\b`),
	words("refs:*ed", `\b\w*ed\b`),
	words("refs:memref.*", `\bmemref\.\w+`),
	words("refs:/f(32|unc)/", `\bf(32|unc)\b`),
	words(`refs:/load.*IV0\]/`, `\bload.*IV0\]\B`),
	words(`"A Slice"`, `(?i)\ba[^\w\n]+slice\b`),
	words("refs:tilx~1", `\btile\b`),
	symbols("op:tensor.pad", `\w+ op tensor\.pad=`),
	symbols("op:return", `\w+ op func\.return=`),
	symbols("op:affine.*", `\w+ op affine\..*`),
	symbols("op:add", `\w+ op add=`),
	symbols("capture:IV1", `\w+ capture IV1=`),
	symbols("capture:/I.*/", `\w+ capture I.*`),
	symbols("defs:X", `definition \w+ X=`),
	symbols("attr:strides=[1, 1]", `\w+ attr strides=\[1,1\]`),
	symbols("attr:offsets", `\w+ attr offsets=.*`),
	symbols("map:(a,b)->(b,a)", `\w+ map \w+=\(d0,d1\)->\(d1,d0\)`),
	symbols("value:%i", `\w+ value i=`),
	symbols("pass:canonicalize", `\w+ pass canonicalize=`),
	symbols("tool:opt", `\w+ tool opt=`),
	{text: "type:mlir", holds: func(test *corpus.Test) bool { return strings.HasSuffix(test.Path, ".mlir") }},
	{text: "path:d1", holds: func(test *corpus.Test) bool { return strings.HasPrefix(test.Path, "d1/") }},
	{text: "generated:yes", holds: func(test *corpus.Test) bool { return test.Generated }},
}

// A plainQuery says, for one unit of a test, whether it holds and through which hits.
type plainQuery func(test *corpus.Test, inUnit func(offset int, onRuns bool) bool) (holds bool, hits []int)

func randomQuery(r *rand.Rand, depth int) (string, plainQuery) {
	if depth == 0 || r.IntN(3) == 0 {
		term := plainTerms[r.IntN(len(plainTerms))]
		text, place := term.text, corpus.Place(r.IntN(int(corpus.InDead)+1))
		placed := term.find != nil && !term.onRuns && r.IntN(3) == 0
		if placed {
			text = fmt.Sprintf("(%s in:%s)", text, place)
		}
		found := map[*corpus.Test][]int{}
		return text, func(test *corpus.Test, inUnit func(int, bool) bool) (bool, []int) {
			if term.holds != nil {
				return term.holds(test), nil
			} else if found[test] == nil {
				found[test] = append([]int{}, term.find(test)...)
			}
			hits := slices.DeleteFunc(slices.Clone(found[test]), func(at int) bool {
				return !inUnit(at, term.onRuns) || placed && test.PlaceAt(at) != place
			})
			return len(hits) > 0, hits
		}
	}
	leftText, left := randomQuery(r, depth-1)
	rightText, right := randomQuery(r, depth-1)
	form := r.IntN(3)
	return fmt.Sprintf([]string{"(%s %s)", "(%s OR %s)", "(%s -%s)"}[form], leftText, rightText),
		func(test *corpus.Test, inUnit func(int, bool) bool) (bool, []int) {
			a, hits := left(test, inUnit)
			b, more := right(test, inUnit)
			if form == 2 { // the test negates nothing twice
				more = nil
			}
			if holds := []bool{a && b, a || b, a && !b}[form]; holds {
				return true, append(hits, more...)
			}
			return false, nil
		}
}

func evaluatePlainly(tests []*corpus.Test, plain plainQuery, scope query.Scope) (found []string) {
	for _, test := range tests {
		lines := source.NewLines(test.Text)
		unitOf := func(at int) [2]int {
			return [][2]int{{}, {test.SectionAt(at)}, {test.SectionAt(at), test.BlockAt(at)}, {lines.Position(at).Line}}[scope]
		}
		units, shown, matched := map[[2]int]bool{}, map[int]bool{}, false
		for line := 1; line <= lines.Count(); line++ {
			units[unitOf(min(lines.Span(line).Start, len(test.Text)-1))] = true
		}
		for unit := range units {
			holds, hits := plain(test, func(at int, onRuns bool) bool { return onRuns && scope != query.InLine || unitOf(at) == unit })
			for _, at := range hits {
				shown[lines.Position(at).Line] = true
			}
			matched = matched || holds
		}
		if matched && len(shown) == 0 {
			found = append(found, test.Path)
		}
		for _, line := range slices.Sorted(maps.Keys(shown)) {
			found = append(found, fmt.Sprintf("%s:%d:%s", test.Path, line, lines.Span(line).In(test.Text)))
		}
	}
	return found
}

// shuffledExamples writes tests that are spliced from the examples. Some read another as their check file.
func shuffledExamples(t *testing.T, r *rand.Rand, root string, count int) {
	examples, err := fs.Glob(os.DirFS("../examples"), "*/*.[lm][ll]*")
	must(t, err)
	for range count {
		example := examples[r.IntN(len(examples))]
		text := []string{"", "", "// NOTE: Assertions have been autogenerated by utils/update_test_checks.py\n", "// RUN: FileCheck %S/0.mlir --check-prefix=OTHER\n"}[r.IntN(4)]
		for range 1 + r.IntN(3) {
			raw, err := os.ReadFile("../examples/" + example)
			must(t, err)
			for line := range strings.Lines(string(raw)) {
				if r.IntN(8) == 0 {
					line = strings.Replace(line, "CHECK", "OTHER", 1)
				}
				if r.IntN(10) > 0 {
					text += line
				}
			}
		}
		write(t, root, fmt.Sprintf("d%d/%d%s", r.IntN(2), r.IntN(8), example[strings.LastIndex(example, "."):]), text)
	}
}

func readTests(t *testing.T, root string) (tests []*corpus.Test) {
	c, err := corpus.Open(root)
	must(t, err)
	var alone []*corpus.Test
	for _, file := range (&corpus.Walker{Corpus: c}).Walk("").Files {
		text, err := c.Read(file.Path)
		must(t, err)
		alone = append(alone, c.NewTest(file.Path, text, nil))
	}
	for _, test := range alone {
		var foreign []corpus.Call
		for _, other := range alone {
			if other != test {
				foreign = append(foreign, other.CallsTo(test.Path)...)
			}
		}
		tests = append(tests, c.NewTest(test.Path, test.Text, foreign))
	}
	return tests
}

func pathsOf(lines []string) (paths []string) {
	for _, line := range lines {
		path, _, _ := strings.Cut(line, ":")
		paths = append(paths, path)
	}
	return slices.Compact(paths)
}

func TestQueriesAgreeWithAPlainEvaluator(t *testing.T) {
	root, r := newRoot(t), rand.New(rand.NewPCG(1, 2))
	nonEmpty := 0
	for round := range 4 {
		// The first rounds see one layer and then two; the others see changes that are not indexed.
		shuffledExamples(t, r, root, []int{40, 4, 3, 3}[round])
		if round < 2 {
			time.Sleep(corpus.Tick)
			update(t, root)
		}
		tests := readTests(t, root)
		for range 150 {
			text, plain := randomQuery(r, 2)
			if regexp.MustCompile(`-\(.* -`).MatchString(text) {
				continue
			}
			node, err := syntax.Parse(text)
			must(t, err)
			scope := query.Scope(r.IntN(4))
			got, err := search(t, root, query.Request{Query: node, Scope: scope}, indexer.Options{})
			if diff := cmp.Diff(evaluatePlainly(tests, plain, scope), got); err != nil || diff != "" {
				t.Fatalf("%s in each %s: %v (-plain +index):\n%s", text, query.ScopeNames()[scope], err, diff)
			}
			paths, err := search(t, root, query.Request{Query: node, Scope: scope, PathsOnly: true}, indexer.Options{})
			if diff := cmp.Diff(pathsOf(got), pathsOf(paths)); err != nil || diff != "" {
				t.Fatalf("%s in each %s: %v (-lines +paths):\n%s", text, query.ScopeNames()[scope], err, diff)
			}
			nonEmpty += min(1, len(got))
		}
	}
	if nonEmpty < 200 {
		t.Errorf("only %d queries found anything", nonEmpty)
	}
}

func FuzzSearch(f *testing.F) {
	for _, term := range plainTerms {
		f.Add(term.text+" OR -in:check", "// RUN: mlir-opt %s | FileCheck %s\r\n// CHECK: [[IV1:.+]] é\nscf.for %i")
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text, content string) {
		node, err := syntax.Parse(text)
		if err != nil {
			return
		}
		write(t, root, "a.mlir", content)
		request := query.Request{Query: node, Scope: query.Scope(len(content) % 4), Describe: true, After: len(text) % 2}
		found, _ := search(t, root, request, indexer.Options{}, "a.mlir")
		for _, line := range found {
			if parts := strings.SplitN(line, ":", 3); len(parts) == 3 && !strings.Contains(string(corpus.Decode([]byte(content))), parts[2]) {
				t.Errorf("%q is no line of the file", line)
			}
		}
	})
}
