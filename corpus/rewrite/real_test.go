package rewrite_test

import (
	"context"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/lit"
	"litscope/corpus/rewrite"
	"litscope/internal/testenv"
)

var (
	every   = flag.Int("every", 20, "take one in so many of the real tests")
	release = flag.String("release", "19", "the `release` of MLIR: 19 or 15")
)

// Each function, op that is gone and op that is new counts once for each call.
func TestChecksAgreeWithRealRuns(t *testing.T) {
	opt := testenv.Program(t, "mlir-opt-"+*release)
	data := map[string]string{"19": "llvm-19", "15": "mlir-15"}[*release]
	var seen, right, claimed, real int
	for _, folder := range []string{"Conversion", "Dialect", "Transforms"} {
		err := filepath.WalkDir(filepath.Join(testenv.Data(t, data), "mlir/test", folder), func(path string, _ fs.DirEntry, err error) error {
			seen++
			if err != nil || !strings.HasSuffix(path, ".mlir") || seen%*every != 0 {
				return err
			}
			text, err := os.ReadFile(path)
			test := load(path, string(text))
			outputs := realOutputs(t, opt, test)
			truth := claims(test.Changes(outputs), outputs)
			real += len(truth)
			for c := range claims(test.Changes(nil), outputs) {
				claimed++
				if truth[c] {
					right++
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("%d of %d claims by the checks are right; the runs make %d", right, claimed, real)
	if right == 0 || right*10 < claimed*9 {
		t.Error("precision is under 90%")
	}
}

type claim struct {
	call  int
	gone  rewrite.Op // its first occurrence in the function
	added string
}

func claims(changes []rewrite.Change, outputs map[int]*ir.Structure) map[claim]bool {
	all := map[claim]bool{}
	for _, change := range changes {
		done := map[string]bool{}
		for _, gone := range change.Gone {
			if outputs[change.Call] == nil || done[gone.Name] {
				continue
			}
			done[gone.Name] = true
			for _, added := range change.New {
				all[claim{change.Call, gone, added.Name}] = true
			}
		}
	}
	return all
}

// realOutputs runs the commands that are just "mlir-opt ... | FileCheck ...", and write no file.
func realOutputs(t *testing.T, opt string, test *rewrite.Test) map[int]*ir.Structure {
	outputs := map[int]*ir.Structure{}
	for i, call := range test.Calls {
		if call.Line == 0 || len(test.Commands[call.Command].Pipelines) != 1 {
			continue
		}
		stages := test.Commands[call.Command].Pipelines[0].Stages
		args := lit.Texts(stages[0].Args)
		self := slices.Index(args, "%s")
		if len(stages) != 2 || args[0] != "mlir-opt" || self < 0 || strings.Count(strings.Join(args, " "), "%") != 1 {
			continue
		}
		args[self] = test.Path
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		command := exec.CommandContext(ctx, opt, args[1:]...)
		command.Dir = t.TempDir()
		output, err := command.Output()
		stop()
		if err == nil {
			outputs[i] = ir.Parse(ir.MLIR, output)
		}
	}
	return outputs
}

func load(path, text string) *rewrite.Test {
	return rewrite.Load(new(corpus.Corpus).NewTest(path, []byte(text), nil))
}
