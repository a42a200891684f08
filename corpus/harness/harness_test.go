package harness_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"litscope/corpus"
)

// describe says which harness takes a file, with what calls, and what stays unknown.
func describe(test *corpus.Test) string {
	var out strings.Builder
	for _, call := range test.Calls {
		fmt.Fprint(&out, ">> ", call.Harness, " ", call.Options.PrefixNames())
		for _, note := range []struct {
			applies bool
			text    string
		}{{call.Part != "", call.Part}, {call.Wrapped, "wrapped"}, {call.Python, "python"}, {call.Guessed, "guessed"}, {call.Unpiped, "unpiped"}} {
			if note.applies {
				out.WriteString(" " + note.text)
			}
		}
		out.WriteString("\n")
	}
	for _, d := range test.Directives {
		fmt.Fprintf(&out, ">> live %s\n", d.Span().In(test.Text))
	}
	for _, doubt := range test.Doubts() {
		fmt.Fprintf(&out, ">> doubt %s\n", doubt)
	}
	return out.String()
}

// Each file of the archive ends in lines that start with ">>" and say how it is read.
func TestReadings(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/readings.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		text, want, found := strings.Cut(string(file.Data), ">> ")
		if found {
			want = ">> " + want
		}
		for _, lineEnd := range []string{"\n", "\r\n"} {
			test := new(corpus.Corpus).NewTest(file.Name, []byte(strings.ReplaceAll(text, "\n", lineEnd)), nil)
			if diff := cmp.Diff(want, describe(test)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", file.Name, diff)
			}
		}
	}
}

// Whatever the source, the strings that are taken for check files lie in it, in order.
func FuzzStrings(f *testing.F) {
	f.Add("R\"x(\nCHECK: a)x\" '\"' /* \" */ \"CHECK: b\\n\" R\"(\nCHECK: c")
	f.Add("f'''\nCHECK: a\\")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a_test.cc", "test_a.py"} {
			end := 0
			for _, section := range new(corpus.Corpus).NewTest(name, []byte(text), nil).Sections {
				if section.Start != end || section.Len() < 0 {
					t.Fatalf("%s: misplaced section %v", name, section)
				}
				end = section.End
			}
			if end != len(text) {
				t.Fatalf("%s: the sections end at %d", name, end)
			}
		}
	})
}
