package syntax

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFind(t *testing.T) {
	text := []byte("; RUN: x | A: no\n; A:\t one  two \r\nNO-A: x\n// TODO: A-B-NEXT{LITERAL}: [[x\n" +
		"A-COUNT: x\nA-COUNT-12: y\nA_DAG: z\nA-NOT-DAG: z\nA-EMPTY:")
	var got []string
	for d := range NewFinder([]string{"A", "A-B"}, []string{"RUN"}).All(text) {
		got = append(got, fmt.Sprintf("%d %d %s|%s|%s %v", d.Line, d.PrefixIndex, d.Prefix.In(text), d.Suffix.In(text), d.Pattern.In(text), d.Kind.Valid()))
	}
	want := []string{"2 0 A||one  two true", "4 1 A-B|-NEXT{LITERAL}|[[x true", "6 0 A|-COUNT-12|y true",
		"7 0 A|_DAG:|z false", "8 0 A|-|NOT-DAG: z false", "9 0 A|-EMPTY| true"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestParts(t *testing.T) {
	text := []byte("CHECK: a  [[[X:[0-9]+]]] {{b|c}}[[$Y]][[#%x, N : add(M, 1)]][[@LINE-1]][[1]]")
	file := Parse(text, &Options{})
	var pattern Pattern
	pattern.Parse(text, &file.Directives[0])
	var got []string
	for _, part := range pattern.Parts {
		line := fmt.Sprintf("%s|%s|%s", part.Span.In(text), part.Name.In(text), part.Body.In(text))
		for _, term := range part.Terms {
			if term.Kind < Add {
				line += "|" + string(term.Span.In(text))
			}
		}
		got = append(got, line)
	}
	want := []string{"a  [||a  [", "[[X:[0-9]+]]|X|[0-9]+", "] ||] ", "{{b|c}}||b|c", "[[$Y]]|$Y|",
		"[[#%x, N : add(M, 1)]]|N|%x, N : add(M, 1)|M|1", "[[@LINE-1]]||@LINE-1|@LINE|1", "[[1]]||"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestParseReportsEveryFault(t *testing.T) {
	text := []byte("CHECK-NEXT: {{a**}} [[ X]]\nCHECK: [[S:.]] [[#S:]]\n")
	var got []string
	for _, d := range Parse(text, &Options{}).Diagnostics {
		got = append(got, fmt.Sprintf("%s: %s", d.Span.In(text), d.Message))
	}
	want := []string{"a**: invalid regex: repetition-operator operand invalid", " : unexpected whitespace",
		"CHECK-NEXT: found 'CHECK-NEXT' without previous 'CHECK: line", "S: string variable with name 'S' already exists"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOptionsKeepPlacesAndSurviveErrors(t *testing.T) {
	options, err := ParseOptions(`-enable-var-scope '--check-prefix'=E`, strings.Fields("%s --typo -check-prefixes=A,BB --check-prefix C"))
	if err == nil || err.(*OptionsError).Index != 1 {
		t.Errorf("the error is %#v, want one about argument 1", err)
	}
	want := Options{CheckFile: Argument{"%s", 0, 0}, EnableVarScope: true,
		Prefixes: []Argument{{"E", -1, 15}, {"A", 2, 16}, {"BB", 2, 18}, {"C", 4, 0}}}
	if diff := cmp.Diff(want, options); diff != "" {
		t.Error(diff)
	}
}

func TestFindingAndSplittingDoNotAllocate(t *testing.T) {
	text := []byte(strings.Repeat("; CHECK-NEXT: [[A:%.*]] = add [[B]], [[#N+1]] {{.*}}\n", 100))
	finder := new(Options).Finder()
	var pattern Pattern
	if n := testing.AllocsPerRun(5, func() {
		for d := range finder.All(text) {
			pattern.Parse(text, &d)
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAnIndexedTextHasTheDirectivesThatAScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"A", "A", "B", "AB", "A-B", "AA", "COM", ":", ":", ": x", "-NEXT", "_DAG", "-COUNT-", "2", "-NOT", "{LITERAL", "}", " ", " ", "\n", "\n", "\r"}
	options, _ := ParseOptions("", []string{"--check-prefixes=A,AB,AA,A-B"})
	for range 300 {
		text := []byte("A: before the part\n")
		start := len(text)
		for range 200 {
			text = append(text, words[random.IntN(len(words))]...)
		}
		indexed, part := NewShared(text), span(start, len(text))
		indexed.scanned.Store(math.MaxInt32)
		if diff := cmp.Diff(NewShared(text).ParsePart(&options, part, 7).Directives, indexed.ParsePart(&options, part, 7).Directives); diff != "" {
			t.Fatalf("%q: %s", text, diff)
		}
	}
}
