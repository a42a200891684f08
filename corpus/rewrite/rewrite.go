// Package rewrite tells what a test's passes do to each of its functions: which
// ops are gone afterwards, and which are new. It goes by the tool's output where
// it is given that, and else by what the checks show.
package rewrite

import (
	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// A Change is what became of one function on its way to one FileCheck call.
type Change struct {
	Call int // an index in Test.Calls
	// Gone are in the input, and New in the call's output if that was given, or else in the test's checks.
	Gone, New []Op
}

// Op is one occurrence of an op.
type Op struct {
	Name string
	At   int // the offset of its name
}

// Test is a test with its structure.
type Test struct {
	*corpus.Test
	Input, Checks *ir.Structure // as Scanner.ScanStructure gives them
	Feeds         []symbol.Feed
}

// Load finds the structure of a test.
func Load(test *corpus.Test) *Test {
	input, checks := new(symbol.Scanner).ScanStructure(test, func(*symbol.Symbol) {})
	return &Test{test, input, checks, symbol.Feeds(test)}
}

// A function is one of the input, or of an output.
type function struct {
	name string
	span source.Span
	ops  []Op
	has  map[string]bool
}

// Changes returns those in which some op is gone. Outputs holds the structure of the
// real output for some of the calls, and may be nil.
func (t *Test) Changes(outputs map[int]*ir.Structure) (changes []Change) {
	inputs := functionsOf(t.Input)
	if len(inputs) == 0 {
		return nil
	}
	var shown *checked
	for call := range t.Calls {
		switch {
		case outputs[call] != nil:
			changes = append(changes, byOutput(call, inputs, functionsOf(outputs[call]))...)
		case t.Reads(&t.Calls[call]) && !t.Calls[call].Negated && t.Feeds[call].Language != ir.None:
			if shown == nil {
				shown = newChecked(t, inputs)
			}
			changes = append(changes, shown.changes(call)...)
		}
	}
	return changes
}

func functionsOf(s *ir.Structure) (functions []*function) {
	for _, first := range s.Functions() {
		f := &function{name: string(s.Ops[first].Symbol.In(s.Text)), span: s.Ops[first].Span, has: map[string]bool{}}
		for i, end := first, s.After(first); i < end; i++ {
			f.ops = appendOp(f.ops, s, i)
		}
		for _, op := range f.ops {
			f.has[op.Name] = true
		}
		functions = append(functions, f)
	}
	return functions
}

// appendOp adds an op under each of its names.
func appendOp(ops []Op, s *ir.Structure, i int) []Op {
	op := &s.Ops[i]
	if op.IsToken {
		ops = append(ops, Op{string(op.Name), op.NameSpan.Start})
	}
	if op.Intrinsic.Len() > 0 {
		ops = append(ops, Op{string(op.Intrinsic.In(s.Text)), op.Intrinsic.Start})
	}
	return ops
}

// byOutput pairs the functions by name. Sections may repeat one, and are then paired in order.
func byOutput(call int, inputs, outputs []*function) (changes []Change) {
	before, after := byName(inputs), byName(outputs)
	paired := map[string]int{}
	for _, input := range inputs {
		if len(after[input.name]) != len(before[input.name]) {
			continue
		}
		output := after[input.name][paired[input.name]]
		paired[input.name]++
		change := Change{Call: call, Gone: without(input.ops, output.has), New: without(output.ops, input.has)}
		if len(change.Gone) > 0 {
			changes = append(changes, change)
		}
	}
	return changes
}

func byName(functions []*function) map[string][]*function {
	named := map[string][]*function{}
	for _, f := range functions {
		named[f.name] = append(named[f.name], f)
	}
	return named
}

func without(ops []Op, names map[string]bool) (rest []Op) {
	for _, op := range ops {
		if !names[op.Name] {
			rest = append(rest, op)
		}
	}
	return rest
}
