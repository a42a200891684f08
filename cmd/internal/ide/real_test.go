package ide

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
	"litscope/internal/testenv"
)

// TestRealFiles asks every question at random places of real tests, and checks what an editor insists on.
func TestRealFiles(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(3, 4)), 0
	must(t, filepath.WalkDir(testenv.Data(t, "llvm-19"), func(path string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || entry.IsDir() || seen%(*every*20) != 0 {
			return err
		}
		raw, err := os.ReadFile(path)
		s := session{t: t, Document: Unfiled(entry.Name()).Read(corpus.Decode(raw))}
		text := s.Test.Text
		for range 5 {
			for question := range strings.FieldsSeq("definition hover complete tokens fix") {
				s.ask(question, "", random.IntN(len(text)+1))
			}
			_, _ = s.Rename(random.IntN(len(text)+1), "x")
		}
		for _, token := range s.Tokens(source.Span{End: len(text)}) {
			if strings.Contains(s.text(token.Span), "\n") {
				t.Errorf("%s:%d: a token has a line end", path, s.lineOf(token.Start))
			}
		}
		var nested func([]Heading)
		nested = func(headings []Heading) {
			for _, h := range headings {
				if nested(h.Blocks); strings.TrimSpace(h.Name) == "" || h.Selection.Start < h.Span.Start || h.Selection.End > h.Span.End {
					t.Errorf("%s: the heading %+v has no name, or selects outside itself", path, h)
				}
			}
		}
		nested(s.Outline())
		return err
	}))
}

// TestRenameAmongNamesakes counts a binding's mentions another way: by searching its -LABEL block.
func TestRenameAmongNamesakes(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(testenv.Data(t, "llvm-19"), "mlir/test/Conversion/VectorToLLVM/vector-to-llvm.mlir"))
	must(t, err)
	d, definitions := Unfiled("a.mlir").Read(text), 0
	for _, s := range namesIn(d) {
		if string(s.Name) != "A" || s.Role != symbol.Definition {
			continue
		}
		definitions++
		edits, err := d.Rename(s.Span.Start, "NEW")
		must(t, err)
		block := text[s.Span.Start:d.Test.Blocks[d.Test.BlockAt(s.Span.Start)].End]
		own, _, _ := strings.Cut(string(block), "[[A:")
		want := 1
		for line := range strings.Lines(own) {
			if d.Test.PlaceAt(s.Span.Start+strings.Index(own, line)+len(line)-2) == corpus.InCheck {
				want += strings.Count(line, "[[A]]")
			}
		}
		if len(edits) != want {
			t.Errorf("the A on line %d has %d edits, want %d", d.lineOf(s.Span.Start), len(edits), want)
		}
	}
	if t.Logf("%d definitions", definitions); definitions < 80 {
		t.Error("too few")
	}
}
