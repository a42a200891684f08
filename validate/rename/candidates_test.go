package rename

import (
	"math/rand/v2"
	"strings"
	"testing"

	"litscope/corpus"
	"litscope/corpus/symbol"
)

func TestAFileThatIsNotParsedHasNoEditOrDoubt(t *testing.T) {
	checkSpared(t, Renaming{Kind: symbol.Op, Old: "tensor.insert_slice", New: "other.put"}, "tensor", "ten", "sor", "sor.ins", "insert", "ins", "ert_sl", "slice")
	checkSpared(t, Renaming{Kind: symbol.Op, Old: "scf.if", New: "other.put"}, "scf", "cf", "f", "i", "if", "f.i")
}

// checkSpared tries random patterns that have some parts of a name.
func checkSpared(t *testing.T, r Renaming, parts ...string) {
	parts = append(parts, "_", ".", "x", " ", " ", "|", "<4xf32>", " = ",
		"{{", "}}", "{{.*}}", "{{[a-z_]+}}", "[[A:", "]]", "[[:alpha:]]*", "[a-z]*", "[[A]]")
	random, c := rand.New(rand.NewPCG(1, 2)), &corpus.Corpus{Root: t.TempDir()}
	spared, doubted := 0, 0
	for range 50_000 {
		var text strings.Builder
		text.WriteString("// RUN: opt %s | FileCheck %s\n// " + []string{"CHECK: ", "CHECK-NOT: "}[random.IntN(2)])
		for range 1 + random.IntN(6) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		file := r.In(c, c.NewTest("a.mlir", []byte(text.String()+"\n"), nil))
		found := len(file.Edits)+len(file.Doubts) > 0
		switch {
		case found && !r.mayConcern(file.Text):
			t.Fatalf("this would be passed over:\n%s", file.Text)
		case found:
			doubted++
		case !r.mayConcern(file.Text):
			spared++
		}
	}
	if spared == 0 || doubted == 0 {
		t.Errorf("%d texts were spared and %d doubted", spared, doubted)
	}
}
