package syntax

import (
	"regexp"
	"strings"
	"testing"

	"litscope/internal/source"
)

// FuzzParse checks that the parts of a pattern tile it, and that every span lies where it should.
func FuzzParse(f *testing.F) {
	f.Add("CHECK: a [[X:[0-9]+]] {{b|c}} [[X]]\r\nCHECK-COUNT-2{LITERAL}: [[\n", "-D#N=1 --implicit-check-not={{x}}")
	f.Add("A-NEXT: [[#%#.4x, N: add(M, (1 - @LINE))]] [[@LINE+1]]\nCOM: B: x", "--check-prefixes A,B -DS=s -D#%x,M=0x1f")
	f.Fuzz(func(t *testing.T, content, flags string) {
		options, _ := ParseOptions("", strings.Fields(flags))
		text := []byte(content)
		file := Parse(text, &options)
		within := func(inner, outer source.Span) {
			if inner != (source.Span{}) && (inner.Start < outer.Start || inner.Len() < 0 || inner.End > outer.End) {
				t.Fatalf("%v is not within %v", inner, outer)
			}
		}
		for _, d := range file.Diagnostics {
			within(d.Span, span(0, len(text)))
		}
		lines := source.NewLines(text)
		var pattern Pattern
		for _, d := range file.Directives {
			if want := lines.Position(d.Prefix.Start).Line; d.Line != want {
				t.Fatalf("a directive of line %d claims line %d", want, d.Line)
			}
			pattern.Parse(text, &d)
			at := d.Pattern.Start
			for _, part := range pattern.Parts {
				within(part.Span, span(at, d.Pattern.End))
				within(part.Name, part.Span)
				within(part.Body, part.Span)
				for _, term := range part.Terms {
					within(term.Span, part.Span)
				}
				at += part.Span.Len()
			}
			if at != d.Pattern.End {
				t.Fatalf("the parts end at %d, and the pattern at %d", at, d.Pattern.End)
			}
		}
	})
}

func FuzzCanonical(f *testing.F) {
	f.Add("one  two\t three !\r\r\n \r\n)(  \x89\t")
	blanks := regexp.MustCompile("[ \t]+")
	f.Fuzz(func(t *testing.T, content string) {
		strict := strings.ReplaceAll(content, "\r\n", "\n")
		for isStrict, want := range map[bool]string{true: strict, false: blanks.ReplaceAllString(strict, " ")} {
			text := []byte(content)
			if got := string(AppendCanonical(text[:0], text, isStrict)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}
