package litconfig_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"litscope/corpus"
	"litscope/corpus/litconfig"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

func write(t testing.TB, root, name string, text []byte) {
	t.Helper()
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o666); err != nil {
		t.Fatal(err)
	}
}

func newTree(root string) *litconfig.Tree {
	return litconfig.NewTree(litconfig.Options{Top: root, Decode: corpus.Decode})
}

// describe lists the facts of a configuration that its own files state, a line each.
func describe(c *litconfig.Config, root string) string {
	var out strings.Builder
	say := func(topic string, value any, fact litconfig.Fact) {
		if fact.Truth == litconfig.No || fact.File == "" && fact.Truth == litconfig.Yes {
			return
		}
		fmt.Fprintf(&out, "%s %v", topic, value)
		if fact.Truth == litconfig.Unknown {
			fmt.Fprintf(&out, " ? %s", fact.Needs)
		}
		if fact.File != "" {
			fmt.Fprintf(&out, " @%s:%d", filepath.Base(fact.File), fact.Line)
		}
		out.WriteString("\n")
	}
	sets := func(topic string, set litconfig.Set) {
		for _, member := range set.Members {
			if topic != "feature" || !strings.Contains(c.Name, "helpers") || member.Line > 4 && !strings.HasSuffix(member.File, ".in") {
				say(topic, member.Name, member.Fact)
			}
		}
		say(topic, "...", set.Rest)
	}
	sets("suffix", c.Suffixes)
	sets("exclude", c.Excludes)
	sets("feature", c.Features)
	for _, s := range c.Substitutions {
		say("substitution", s.Name+" = "+s.Value.String(), s.Fact)
	}
	say("substitution", "...", c.MoreSubstitutions)
	for _, v := range c.Environment {
		say("variable", v.Name+" = "+v.Value.String(), v.Fact)
	}
	say("folder", "unsupported", c.Unsupported)
	say("folder", "hidden", c.Hidden)
	for _, s := range c.Reading().Substitutions {
		if !strings.HasPrefix(s.Name, "%errc") && strings.Contains(c.Name, "reading") {
			fmt.Fprintf(&out, "read as %s\n", s.Value)
		}
	}
	return strings.ReplaceAll(filepath.ToSlash(out.String()), filepath.ToSlash(root), "ROOT")
}

// TestFacts reads each archive. A file named "want" lists the facts of the folder that it lies in.
func TestFacts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, windows := range []bool{false, true} {
				root, _ := filepath.EvalSymlinks(t.TempDir())
				for _, file := range archive.Files {
					if windows {
						file.Data = append([]byte("\uFEFF"), bytes.ReplaceAll(bytes.TrimSuffix(file.Data, []byte("\n")), []byte("\n"), []byte("\r\n"))...)
					}
					write(t, root, file.Name, file.Data)
				}
				tree := newTree(root)
				for i, file := range archive.Files {
					if filepath.Base(file.Name) != "want" {
						continue
					}
					got := describe(tree.For(filepath.Join(root, filepath.Dir(file.Name))), root)
					if *update && !windows {
						archive.Files[i].Data = []byte(got)
						write(t, ".", path, txtar.Format(archive))
					} else if diff := cmp.Diff(string(file.Data), got); diff != "" {
						t.Errorf("%s, saved on Windows: %t (-want +got):\n%s", file.Name, windows, diff)
					}
				}
			}
		})
	}
}

func TestWhatTakesTooLongIsUnknown(t *testing.T) {
	for name, text := range map[string]string{
		"loop":      "while True:\n  pass",
		"doubling":  "a = [1]\nwhile True:\n  a += a",
		"branches":  "def f(n):\n  if config.x:\n    f(n)\n  f(n)\nf(1)",
		"long text": "a = 'x'\nwhile True:\n  a = a.replace('x', a + a)",
		"huge":      strings.Repeat("#", 2<<20),
		"nested":    "a = " + strings.Repeat("(", 100_000),
		"loads":     "lit_config.load_config(config, __file__)",
	} {
		root := t.TempDir()
		write(t, root, "lit.cfg", []byte("config.suffixes = ['.a']\n"+text))
		if got := newTree(root).For(root).Features.Has("any"); got.Truth != litconfig.Unknown || got.Needs == "" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func FuzzReading(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, _ := txtar.ParseFile(path)
		for _, file := range archive.Files {
			f.Add(file.Data)
		}
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) {
		write(t, root, "lit.cfg", text)
		write(t, root, "local/lit.local.cfg", text)
		c := newTree(root).For(filepath.Join(root, "local"))
		if c.Reading(); !c.Found() {
			t.Error("the suite was not found")
		}
	})
}

func TestCompile(t *testing.T) {
	for _, c := range []struct{ pattern, template, text, want string }{
		{`(?<!(\.|\-|/))\bopt\b(?!(\-|\.))`, "X", "opt -opt a/opt opt.o opts opt", "X -opt a/opt opt.o opts X"},
		{`(?<!(\.|/))%\bclang\b(?!(\-|\.))`, "X", "%clang %clang_cc1 %clang-cl", "X %clang_cc1 %clang-cl"},
		{`%twice\((\w+)\)`, `\1\1`, "a %twice(b)", "a bb"},
		{`%clang++`, "X", "%clang++", "X++"},
		{`\$TOOL`, "X", "$TOOL $TOOLS", "X XS"},
		{`%{braced}`, "X", "%{braced}", "X"},
	} {
		s, err := litconfig.Compile(c.pattern, c.template)
		got := strings.ReplaceAll(c.text, s.Name, s.Value)
		if s.Find != nil {
			got = c.text
			found := s.Find(c.text)
			for i := len(found) - 1; i >= 0; i-- {
				got = got[:found[i].Span.Start] + found[i].With + got[found[i].Span.End:]
			}
		}
		if got != c.want || err != nil {
			t.Errorf("%s in %q: got %q, %v", c.pattern, c.text, got, err)
		}
	}
}
