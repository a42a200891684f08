package audit

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"litscope/corpus"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/internal/testenv"
)

// A seeder spoils one place of a clean test, if it has a place of the right kind.
type seeder func(t *corpus.Test, d *corpus.Directive) (source.Edit, bool)

// respell spoils a directive's head, which it is given with its colon.
func respell(spoil func(prefix, suffix string) string) seeder {
	return func(t *corpus.Test, d *corpus.Directive) (source.Edit, bool) {
		head := source.Span{Start: d.Prefix.Start, End: d.Suffix.End + 1}
		spoilt := spoil(string(d.Prefix.In(t.Text)), string(d.Suffix.In(t.Text)))
		opensComment := t.PlaceOfLine(source.LineAround(t.Text, head.Start)) == corpus.InCheck &&
			len(bytes.Trim(t.Text[source.LineAround(t.Text, head.Start).Start:head.Start], commentMarks)) == 0
		spaced := head.End < len(t.Text) && t.Text[head.End] == ' '
		return source.Edit{Span: head, Text: spoilt}, spoilt != "" && spoilt != string(head.In(t.Text)) && opensComment && spaced
	}
}

func inCommand(old, new string) seeder {
	return func(t *corpus.Test, _ *corpus.Directive) (source.Edit, bool) {
		if len(t.Commands) != 1 || len(t.Script.Lines) != 1 {
			return source.Edit{}, false
		}
		span := t.Commands[0].Span
		at := bytes.Index(span.In(t.Text), []byte(old))
		span = source.Span{Start: span.Start + at, End: span.Start + at + len(old)}
		return source.Edit{Span: span, Text: new}, at >= 0 && (new != "" || span.End == t.Commands[0].Span.End)
	}
}

func inPattern(old, new string) seeder {
	return func(t *corpus.Test, d *corpus.Directive) (source.Edit, bool) {
		at := d.Pattern.Start + bytes.Index(d.Pattern.In(t.Text), []byte(old))
		return source.Edit{Span: source.Span{Start: at, End: at + len(old)}, Text: new}, at >= d.Pattern.Start && !d.Literal
	}
}

// inReturn changes the end of the capture in a pattern such as "return %[[SUM]]".
func inReturn(end string) seeder {
	return func(t *corpus.Test, d *corpus.Directive) (source.Edit, bool) {
		edit, found := inPattern("]]", end)(t, d)
		pattern := d.Pattern.In(t.Text)
		return edit, found && d.Kind != syntax.Not && !t.Generated && bytes.HasPrefix(pattern, []byte("return %[[")) && !bytes.Contains(t.Text[d.Pattern.Start:edit.Span.Start], []byte(":"))
	}
}

func swapLast(word string) string {
	if n := len(word); n >= len("-NOT") && isLetter(word[n-1]) {
		return word[:n-2] + word[n-1:] + word[n-2:n-1]
	}
	return word
}

var seeders = map[string]seeder{
	"missing-colon":      respell(func(prefix, suffix string) string { return prefix + suffix }),
	"blank-before-colon": respell(func(prefix, suffix string) string { return prefix + suffix + " :" }),
	"wrong-case": respell(func(prefix, suffix string) string {
		head := prefix + suffix
		return head[:len(head)-1] + strings.ToLower(head[len(head)-1:]) + ":"
	}),
	"unknown-suffix":    respell(func(prefix, suffix string) string { return prefix + swapLast(suffix) + ":" }),
	"misspelt-prefix":   respell(func(prefix, suffix string) string { return strings.Replace(prefix, "CHECK", "CHEKC", 1) + suffix + ":" }),
	"invalid-directive": respell(func(prefix, suffix string) string { return prefix + strings.Replace(suffix, "-", "_", 1) + ":" }),
	"misspelt-run":      inCommand("RUN:", "RNU:"),
	"no-filecheck":      inCommand(" | FileCheck %s", ""),
	"regex-escape":      inPattern("{{[0-9]", `{{\d`),
	"rebound-capture":   inReturn(":.*]]"),
	"undefined-capture": inReturn("Q]]"),
}

// seed spoils a test, and reports whether the rule finds that and its fix gives the original back.
func seed(c *corpus.Corpus, test *corpus.Test, rule string, random *rand.Rand) (tried, restored bool, line string) {
	for _, i := range random.Perm(len(test.Directives)) {
		edit, fits := seeders[rule](test, &test.Directives[i])
		if !fits {
			continue
		}
		spoilt := source.Apply(test.Text, []source.Edit{edit})
		restored = slices.ContainsFunc(Test(c, c.NewTest(test.Path, spoilt, nil), Options{}), func(f Finding) bool {
			return f.Rule == rule && f.Fix != nil && bytes.Equal(source.Apply(spoilt, f.Fix.Edits), test.Text)
		})
		return true, restored, string(source.LineAround(spoilt, edit.Span.Start).In(spoilt))
	}
	return false, false, ""
}

func TestSeededFaultsAreFixedBack(t *testing.T) {
	c, random := new(corpus.Corpus), rand.New(rand.NewPCG(1, 2))
	text := bytes.Replace(sample(3), []byte(" --check-prefixes=CHECK,FAST\n// RUN: mlir-opt -O0 %s | FileCheck %s"), nil, 1)
	text = bytes.ReplaceAll(text, []byte("FAST-NOT: arith.muli %{{.*}}"), []byte("CHECK-NOT: arith.muli %{{[0-9]+}}"))
	test := c.NewTest("a.mlir", text, nil)
	if findings := Test(c, test, Options{}); len(findings) > 0 {
		t.Fatal(findings)
	}
	for rule := range seeders {
		for range 20 {
			if _, restored, line := seed(c, test, rule, random); !restored {
				t.Errorf("%s did not restore %q", rule, line)
			}
		}
	}
}

// TestSeededFaultsInLLVM does the same in real tests, where a line can be beyond telling from prose.
func TestSeededFaultsInLLVM(t *testing.T) {
	c, err := corpus.Open(testenv.Data(t, "llvm-19"))
	must(t, err)
	tried, restored := map[string]int{}, map[string]int{}
	for i, file := range (&corpus.Walker{Corpus: c}).Walk("").Files {
		every := 60
		if corpus.LanguageOf(file.Path) == corpus.MLIR {
			every = 3
		}
		if i%every != 0 || file.Size > 50_000 || strings.Contains(file.Path, "/Inputs/") {
			continue
		}
		text, err := c.Read(file.Path)
		must(t, err)
		test := c.NewTest(file.Path, text, nil)
		if !test.PrefixesKnown() || len(Test(c, test, Options{})) > 0 {
			continue
		}
		for rule := range seeders {
			if fits, back, line := seed(c, test, rule, rand.New(rand.NewPCG(1, uint64(i)))); fits {
				if tried[rule]++; back {
					restored[rule]++
				} else {
					t.Logf("missed %s in %s: %s", rule, file.Path, line)
				}
			}
		}
	}
	for rule := range seeders {
		t.Logf("%s: %d of %d", rule, restored[rule], tried[rule])
		if tried[rule] == 0 || restored[rule]*100 < tried[rule]*90 {
			t.Errorf("%s restored too few", rule)
		}
	}
}
