package ide

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/internal/testenv"
)

var every = flag.Int("every", 10, "take one recorded case in this many")

// story tells what each call of a test makes of an input, up to its first failure. It is empty if FileCheck rejects one.
func story(d *Document, input []byte) (told []string) {
	for i := range d.Test.Calls {
		call := &d.Test.Calls[i]
		result, err := filecheck.Match(context.Background(), syntax.Parse(d.Test.Text, &call.Options), input)
		if call.Err != nil || err != nil {
			return nil
		}
		told = append(told, fmt.Sprint("passed: ", result.Passed))
		for _, step := range result.Steps {
			if told = append(told, fmt.Sprint(step.Index, step.Outcome, step.Match)); step.Outcome.Failed() {
				break
			}
		}
	}
	return told
}

func namesIn(d *Document) (symbols []symbol.Symbol) {
	for i := range d.Symbols().Len() {
		if s := d.Symbols().Symbol(i); s.Place != corpus.InDead && (s.Kind == symbol.Capture || s.Kind == symbol.Prefix) {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// tryRename returns an error if the rename is accepted and changes the story.
func tryRename(d *Document, s symbol.Symbol, name string, input []byte, want []string) (accepted bool, err error) {
	edits, refusal := d.Rename(s.Span.Start, name)
	if refusal != nil || len(edits) == 0 {
		return false, nil
	}
	if !slices.Equal(story(d.around.Read(source.Apply(d.Test.Text, edits)), input), want) {
		return true, fmt.Errorf("renaming the %s on line %d to %s changes what FileCheck does", s.Name, d.lineOf(s.Span.Start), name)
	}
	return true, nil
}

// TestRenameKeepsRecordedVerdicts renames to new names, and to names that the file has already.
func TestRenameKeepsRecordedVerdicts(t *testing.T) {
	lists, _ := filepath.Glob(filepath.Join(testenv.Data(t, "filecheck-cases"), "*/cases.jsonl"))
	random := rand.New(rand.NewPCG(1, 2))
	var seen, cases int
	var tried, accepted [3]int
	for _, list := range lists {
		read := func(name string) []byte {
			content, err := os.ReadFile(filepath.Join(filepath.Dir(list), name))
			must(t, err)
			return content
		}
		for line := range bytes.Lines(read("cases.jsonl")) {
			var c struct {
				Test, Options, Check, Input string
				Flags                       []string
			}
			must(t, json.Unmarshal(line, &c))
			if seen++; seen%*every != 0 {
				continue
			}
			// The recorded call takes the place of the test's own RUN lines.
			text := strings.ReplaceAll(string(read("files/"+c.Check)), "RUN:", "COM:") + "\nRUN: FileCheck %s"
			for _, argument := range append(syntax.SplitWords(c.Options), c.Flags...) {
				text += " '" + strings.ReplaceAll(argument, "%", "%%") + "'"
			}
			d, input := Unfiled(c.Test).Read([]byte(text)), read("files/"+c.Input)
			want, symbols := story(d, input), namesIn(d)
			if len(want) == 0 || len(symbols) == 0 {
				continue
			}
			cases++
			for range 2 {
				at := random.IntN(len(symbols))
				near := symbols[min(max(at+random.IntN(13)-6, 0), len(symbols)-1)]
				for i, name := range []string{"RENAMED", "$RENAMED", string(near.Name)} {
					done, err := tryRename(d, symbols[at], name, input, want)
					if tried[i]++; done {
						accepted[i]++
					}
					if err != nil {
						t.Errorf("%s: %v", c.Test, err)
					}
				}
			}
		}
	}
	t.Logf("%d cases; of the renames to a new name, a new global and a neighbour's name, %v of %v were accepted", cases, accepted, tried)
	if accepted[0] == 0 || accepted[0]*100 < tried[0]*95 {
		t.Error("too many renames to a new name were refused")
	}
}

// TestRenameKeepsGeneratedVerdicts draws from few names, so that most renames collide with something.
func TestRenameKeepsGeneratedVerdicts(t *testing.T) {
	oneOf := func(words string) *rapid.Generator[string] { return rapid.SampledFrom(strings.Split(words, "|")) }
	names := oneOf("A|B|$A|N")
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for _, prefixes := range []string{"", "--check-prefixes=CHECK,X"} {
			flags := oneOf("|-DA=1 -DB=2|-D#N=1|--enable-var-scope|--implicit-check-not=[[B]]x -DB=0").Draw(t, "flags")
			fmt.Fprintf(&text, "RUN: FileCheck %%s --allow-unused-prefixes %s %s\n", prefixes, flags)
		}
		text.WriteString("CHECK: [[A:.]] [[B:.]] [[$A:.]] [[#N:]]\n")
		for range rapid.IntRange(1, 6).Draw(t, "directives") {
			head := oneOf("CHECK|CHECK|X|Y").Draw(t, "prefix") + oneOf("||-DAG|-NOT|-LABEL|-COUNT-2").Draw(t, "suffix")
			pattern := strings.Replace(oneOf("[[_:[0-9]]]|[[_]]|[[_]]").Draw(t, "pattern"), "_", names.Draw(t, "name"), 1)
			if strings.HasSuffix(head, "LABEL") {
				pattern = "9"
			}
			fmt.Fprintf(&text, "%s: %s\n", head, strings.NewReplacer("[[N:[0-9]]]", "[[#N:]]", "[[N]]", "[[#N]]").Replace(pattern))
		}
		d, input := Unfiled("a.test").Read([]byte(text.String())), []byte(strings.Repeat("1 2 3 4 5 6 7 8 9\n", 12))
		want := story(d, input)
		for _, s := range namesIn(d) {
			for _, name := range strings.Fields("A B $A $B N M X Y CHECK") {
				if _, err := tryRename(d, s, name, input, want); err != nil && len(want) > 0 {
					t.Fatalf("%v:\n%s", err, d.Test.Text)
				}
			}
		}
	})
}
