package repair_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
)

// An op of a made-up function. Its operands are the ids of earlier ops, and 0 is the argument.
type op struct {
	id       int
	name     string
	operands []int
	tag      int
}

var opNames = []string{"arith.addi", "arith.muli", "arith.subi", "mem.load", "mem.view", "vec.splat", "vec.pick"}

func lineOf(o op, result string, operand func(id int) string) string {
	var operands []string
	for _, id := range o.operands {
		operands = append(operands, operand(id))
	}
	return fmt.Sprintf("%s = %s %s {tag = %d} : i32", result, o.name, strings.Join(operands, ", "), o.tag)
}

// printed numbers the values anew, as a printer does.
func printed(functions [][]op) string {
	var text strings.Builder
	text.WriteString("module {\n")
	for i, ops := range functions {
		fmt.Fprintf(&text, "  func.func @f%d(%%arg0: i32) {\n", i)
		names := map[int]string{0: "%arg0"}
		for number, o := range ops {
			names[o.id] = fmt.Sprint("%", number)
			fmt.Fprintf(&text, "    %s\n", lineOf(o, names[o.id], func(id int) string { return names[id] }))
		}
		text.WriteString("    return\n  }\n")
	}
	return text.String() + "}\n"
}

func checksOf(function int, ops []op, suffix string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "// CHECK-LABEL: func @f%d(\n// CHECK-SAME: %%[[V0:.*]]: i32\n", function)
	for _, o := range ops {
		line := lineOf(o, fmt.Sprintf("%%[[V%d:.*]]", o.id), func(id int) string { return fmt.Sprintf("%%[[V%d]]", id) })
		fmt.Fprintf(&text, "// CHECK%s: %s\n", suffix, line)
	}
	return text.String() + "// CHECK" + strings.TrimSuffix(suffix, "-DAG") + ": return\n"
}

func drawOp(t *rapid.T, id int, earlier []op) op {
	ids := []int{0}
	for _, o := range earlier {
		ids = append(ids, o.id)
	}
	return op{id, rapid.SampledFrom(opNames).Draw(t, "name"), rapid.SliceOfN(rapid.SampledFrom(ids), 1, 2).Draw(t, "operands"), id}
}

// change returns the ops with one of them altered, added, removed or moved.
func change(t *rapid.T, ops []op, id int) []op {
	ops = slices.Clone(ops)
	at := rapid.IntRange(0, len(ops)-1).Draw(t, "at")
	replace := func(from, to int) {
		for i := at; i < len(ops); i++ {
			ops[i].operands = slices.Clone(ops[i].operands)
			for j, operand := range ops[i].operands {
				if operand == from {
					ops[i].operands[j] = to
				}
			}
		}
	}
	switch rapid.SampledFrom([]string{"rename", "retag", "insert", "remove", "swap"}).Draw(t, "change") {
	case "rename":
		ops[at].name = "new.thing"
	case "retag":
		ops[at].tag = id
	case "insert":
		replace(ops[at].operands[0], id)
		ops = slices.Insert(ops, at, drawOp(t, id, ops[:at]))
	case "remove":
		replace(ops[at].id, ops[at].operands[0])
		ops = slices.Delete(ops, at, at+1)
	case "swap":
		if at > 0 && !slices.Contains(ops[at].operands, ops[at-1].id) {
			ops[at-1], ops[at] = ops[at], ops[at-1]
		}
	}
	return ops
}

func holds(checks, output string) bool {
	result, err := filecheck.Match(context.Background(), syntax.Parse([]byte(checks), &syntax.Options{EnableVarScope: true}), []byte(output))
	return err == nil && result.Passed
}

func TestAnyChangeIsRepairedPinnedAndKeptToItsBlock(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	rapid.Check(t, func(rt *rapid.T) {
		functions, blocks := make([][]op, 3), make([]string, 3)
		for i := range functions {
			for id := range rapid.IntRange(4, 10).Draw(rt, "ops") {
				functions[i] = append(functions[i], drawOp(rt, id+1, functions[i]))
			}
			blocks[i] = checksOf(i, functions[i], rapid.SampledFrom([]string{"", "-NEXT", "-DAG"}).Draw(rt, "suffix"))
		}
		checks, old := strings.Join(blocks, ""), printed(functions)
		changed := rapid.IntRange(0, 2).Draw(rt, "function")
		for i := range rapid.IntRange(1, 3).Draw(rt, "changes") {
			functions[changed] = change(rt, functions[changed], 100+i)
		}
		output := printed(functions)
		subject := subjectOf("a.mlir", checks)
		subject.Readings = append(subject.Readings, reading(output, "--enable-var-scope"))
		got := outcome(t, subject)
		block := strings.Split(got+strings.Repeat("-LABEL", 3), "-LABEL")[changed+1]
		report := fmt.Sprintf("\n%s\nbecame\n%s\nfor\n%s", blocks[changed], block, printed(functions[changed:changed+1]))
		// No directive can forbid text amid a group of -DAG.
		onlyLostDAG := strings.Contains(blocks[changed], "-DAG") && !slices.ContainsFunc(strings.Split(got, "\n"), func(line string) bool {
			return !strings.Contains(checks, line) && !strings.Contains(line, "-NOT")
		})
		switch {
		case !holds(got, output):
			rt.Fatal("it does not pass:", report)
		case holds(checks, output) != (got == checks):
			rt.Fatal("it changed checks that pass:", report)
		case got != checks && holds(got, old) && !onlyLostDAG:
			rt.Fatal("it accepts the old output:", report)
		case !strings.HasPrefix(got, strings.Join(blocks[:changed], "")) || !strings.HasSuffix(got, strings.Join(blocks[changed+1:], "")):
			rt.Fatal("it touched another block:", report)
		}
		for _, o := range functions[changed] {
			if o.id < 100 && o.name != "new.thing" && !strings.Contains(block, o.name) {
				rt.Fatal("an op that is still there has lost its check:", report)
			}
		}
	})
}

// Whatever the checks and the output, the answer is a text that holds or a refusal.
func FuzzRepair(f *testing.F) {
	const checks = "CHECK-LABEL: f:\nCHECK: a %[[X:.*]] b\nCHECK-NEXT: [[X]] {{c+}} d\nCHECK-DAG: e [[#N:]]\nCHECK-NOT: g\nCHECK-COUNT-2: h [[#N+1]]\nCHECK-EMPTY:\n"
	f.Add(checks, "f:\na %1, 2 b\nz\n1 c x\ne 4\nh 6\n\n")
	f.Fuzz(func(t *testing.T, checks, output string) {
		subject := subjectOf("a.mlir", checks)
		subject.Readings = append(subject.Readings, reading(output, "--enable-var-scope"))
		got := outcome(t, subject)
		if !strings.Contains(got, " at line ") && !holds(got, output) {
			t.Errorf("%q does not hold", got)
		}
	})
}
