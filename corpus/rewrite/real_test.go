package rewrite_test

import (
	"bytes"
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
	"litscope/internal/source"
	"litscope/internal/testenv"
)

var (
	every   = flag.Int("every", 20, "take one in so many of the real tests")
	release = flag.String("release", "19", "the `release` of MLIR: 19 or 15")
)

// eachRealRun visits the tests of MLIR's passes, with the output of those calls that it can make.
func eachRealRun(t *testing.T, visit func(*rewrite.Test, map[int]*ir.Structure)) {
	opt := testenv.Program(t, "mlir-opt-"+*release)
	data := testenv.Data(t, map[string]string{"19": "llvm-19", "15": "mlir-15"}[*release])
	seen := 0
	for _, folder := range []string{"Conversion", "Dialect", "Transforms"} {
		err := filepath.WalkDir(filepath.Join(data, "mlir/test", folder), func(path string, _ fs.DirEntry, err error) error {
			seen++
			if err != nil || !strings.HasSuffix(path, ".mlir") || seen%*every != 0 {
				return err
			}
			text, err := os.ReadFile(path)
			test := load(path, string(text))
			visit(test, realOutputs(t, opt, test))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestChecksAgreeWithRealRuns(t *testing.T) {
	var rewrites, relations score
	eachRealRun(t, func(test *rewrite.Test, outputs map[int]*ir.Structure) {
		tally(&rewrites, claims(test.Changes(nil), outputs), claims(test.Changes(outputs), outputs))
		if len(test.Calls) == 1 && outputs[0] != nil {
			tally(&relations, relationsIn(test, test.Checks), relationsIn(test, outputs[0]))
		}
	})
	for name, s := range map[string]score{"rewrites": rewrites, "relations": relations} {
		t.Logf("%s: %d of %d claims by the checks are right; the runs make %d", name, s.right, s.claimed, s.real)
		if s.right == 0 || s.right*10 < s.claimed*9 {
			t.Errorf("the precision of %s is under 90%%", name)
		}
	}
}

type score struct{ right, claimed, real int }

func tally[Claim comparable](s *score, claimed, real map[Claim]bool) {
	s.claimed, s.real = s.claimed+len(claimed), s.real+len(real)
	for c := range claimed {
		if real[c] {
			s.right++
		}
	}
}

// relationsIn returns which ops lie in which, and which use which, by their names. It leaves out what a -NOT names.
func relationsIn(test *rewrite.Test, s *ir.Structure) map[[3]string]bool {
	all := map[[3]string]bool{}
	relate := func(a int, relation string, b int) {
		for _, op := range []*ir.Operation{&s.Ops[a], &s.Ops[b]} {
			if !op.IsToken || bytes.Contains(source.LineAround(s.Text, op.Span.Start).In(s.Text), []byte("-NOT:")) {
				return
			}
		}
		all[[3]string{string(s.Ops[a].Name), relation + " " + filepath.Base(test.Path), string(s.Ops[b].Name)}] = true
	}
	for i := range s.Ops {
		for outer := s.Ops[i].Parent; outer != ir.Nothing; outer = s.Ops[outer].Parent {
			relate(i, "inside", outer)
		}
	}
	for i, ref := range s.Refs {
		if ref.Role == ir.Operand && ref.Op != ir.Nothing && s.Producer(i) != ir.Nothing {
			relate(ref.Op, "uses", s.Producer(i))
		}
	}
	return all
}

// A claim is about one function on its way to one call.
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
