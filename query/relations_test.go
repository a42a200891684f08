package query_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/rewrite"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
	"litscope/query/syntax"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomBody writes nested ops that use each other's results, and carry things before and after their regions.
func randomBody(r *rand.Rand, depth int, value func(number int, defines bool) string, line func(string)) {
	for range 1 + r.IntN(4) {
		carried := func() string {
			return pick(r, "", "", " {k}", " {k = #m}", " #t", " : i8", " : !w", ` {s = "a.x"}`)
		}
		op := fmt.Sprintf("%s = %s %s%s", value(r.IntN(5), true), pick(r, "a.x", "a.y", "b.z"), value(r.IntN(5), false), carried())
		if depth == 0 || r.IntN(3) > 0 {
			line(op)
			continue
		}
		line(op + " {")
		randomBody(r, depth-1, value, func(inner string) { line("  " + inner) })
		line("}" + carried())
	}
}

func randomFunctions(r *rand.Rand, each func(name string, out *strings.Builder)) string {
	var out strings.Builder
	out.WriteString("#m = affine_map<(i, j) -> (j, i)>\n#t = {k = #m}\n!w = vector<2xi8>\n")
	for _, name := range []string{"f", "g"} {
		each(name, &out)
		fmt.Fprintf(&out, "func.func @%s() {\n", name)
		randomBody(r, r.IntN(3), func(n int, _ bool) string { return fmt.Sprint("%", n) }, func(line string) { out.WriteString(line + "\n") })
		out.WriteString("}\n")
	}
	return out.String()
}

func randomTest(r *rand.Rand) string {
	runs := "// RUN: mlir-opt %s -convert-a-to-b | FileCheck %s --check-prefixes=C,A\n" + pick(r, "", "// RUN: mlir-opt %s -cse | FileCheck %s --check-prefixes=C,B\n")
	return runs + randomFunctions(r, func(name string, out *strings.Builder) {
		fmt.Fprintf(out, "// C-LABEL: @%s\n", name)
		capture := func(n int, defines bool) string {
			if defines {
				return fmt.Sprintf("%%[[V%d:.*]]", n)
			}
			return fmt.Sprintf("%%[[V%d]]", n)
		}
		for _, prefix := range []string{"A", "B"} {
			randomBody(r, r.IntN(3), capture, func(line string) {
				if r.IntN(12) > 0 {
					fmt.Fprintf(out, "// %s%s %s\n", prefix, pick(r, ":     ", ":     ", "-NEXT:", "-NEXT:", "-DAG: ", "-NOT: "), line)
				}
			})
		}
	})
}

// A plainText is a test, or one of its outputs, with its structure and no index.
type plainText struct {
	*rewrite.Test
	symbols *symbol.File
	outputs []*plainText // for each call, or none
}

func newPlainText(test *corpus.Test) *plainText {
	return &plainText{Test: rewrite.Load(test), symbols: symbol.Resolve(test)}
}

type plainOp struct {
	text *plainText
	*ir.Structure
	index int
	pass  string // the one beside the term, if any
}

func (op plainOp) other(index int) plainOp { return plainOp{op.text, op.Structure, index, op.pass} }

func (op plainOp) symbol() symbol.Symbol {
	first, _ := op.text.symbols.Within(op.Ops[op.index].NameSpan)
	return op.text.symbols.Symbol(first)
}

func (p *plainText) ops(pass string) (ops []plainOp) {
	for _, s := range []*ir.Structure{p.Input, p.Checks} {
		for i := range s.Ops {
			if s.Ops[i].IsToken {
				ops = append(ops, plainOp{p, s, i, pass})
			}
		}
	}
	return ops
}

func (p *plainText) fedBy(pass string, call int) bool {
	return pass == "" || slices.Contains(p.Feeds[call].Passes, pass)
}

func (op plainOp) isInside(outer int) bool {
	parent := op.Ops[op.index].Parent
	return parent != ir.Nothing && (parent == outer || op.other(parent).isInside(outer))
}

func (op plainOp) uses(producer int) bool {
	for i, ref := range op.Refs {
		if ref.Op == op.index && ref.Role == ir.Operand && op.Producer(i) == producer {
			return true
		}
	}
	return false
}

func (op plainOp) carries(wanted string) bool {
	return slices.ContainsFunc(op.Carried, func(c ir.Carried) bool {
		for i, end := op.text.symbols.Within(c.Span); c.Op == op.index && i < end; i++ {
			if s := op.text.symbols.Symbol(i); s.Span.Start == c.Span.Start && (string(s.Name) == wanted || string(s.Value) == wanted) {
				return true
			}
		}
		return c.Op == op.index && c.Alias != ir.Nothing && op.other(c.Alias).carries(wanted)
	})
}

func (op plainOp) becomes(wanted func(plainOp) bool) bool {
	outputs := map[int]*ir.Structure{}
	for call, output := range op.text.outputs {
		outputs[call] = output.Input
	}
	return slices.ContainsFunc(op.text.Changes(outputs), func(change rewrite.Change) bool {
		after := op.text
		if outputs[change.Call] != nil {
			after = op.text.outputs[change.Call]
		}
		lists := func(ops []rewrite.Op, op plainOp) bool {
			return slices.ContainsFunc(ops, func(listed rewrite.Op) bool { return listed.At == op.Ops[op.index].NameSpan.Start })
		}
		return op.text.fedBy(op.pass, change.Call) && lists(change.Gone, op) &&
			slices.ContainsFunc(after.ops(op.pass), func(added plainOp) bool { return lists(change.New, added) && wanted(added) })
	})
}

// randomOps returns an op: term with relations, and what it means.
func randomOps(r *rand.Rand, depth int) (string, func(plainOp) bool) {
	name := pick(r, "a.x", "a.y", "b.z", "a.*", "*")
	text := "op:" + name
	tests := []func(plainOp) bool{func(op plainOp) bool {
		return strings.HasPrefix(string(op.Ops[op.index].Name), strings.TrimSuffix(name, "*"))
	}}
	for range min(depth, 1+r.IntN(2)) {
		spelt, test := randomRelation(r, depth-1)
		switch otherSpelt, other := randomRelation(r, depth-1); r.IntN(4) {
		case 0:
			text, tests = text+" -"+spelt, append(tests, func(op plainOp) bool { return !test(op) })
		case 1:
			text, tests = fmt.Sprintf("%s (%s OR %s)", text, spelt, otherSpelt), append(tests, func(op plainOp) bool { return test(op) || other(op) })
		default:
			text, tests = text+" "+spelt, append(tests, test)
		}
	}
	return text, func(op plainOp) bool {
		return !slices.ContainsFunc(tests, func(test func(plainOp) bool) bool { return !test(op) })
	}
}

func randomRelation(r *rand.Rand, depth int) (string, func(plainOp) bool) {
	field := pick(r, syntax.Relations()...)
	if field == syntax.With {
		carried := pick(r, [2]string{"k", "k"}, [2]string{"(irtype:i8)", "i8"}, [2]string{"(map:(a,b)->(b,a))", "(d0,d1)->(d1,d0)"}, [2]string{"irtype:w", "w"})
		return "with:" + carried[0], func(op plainOp) bool { return op.carries(carried[1]) }
	}
	inner, wanted := randomOps(r, depth)
	if field == syntax.Inside && strings.HasPrefix(inner, "op:*") { // which would take in the functions that are no symbols
		return randomRelation(r, depth)
	}
	related := map[string]func(op, other plainOp) bool{
		syntax.Inside: func(op, other plainOp) bool { return op.isInside(other.index) },
		syntax.Has:    func(op, other plainOp) bool { return other.isInside(op.index) },
		syntax.Uses:   func(op, other plainOp) bool { return op.uses(other.index) },
		syntax.Feeds:  func(op, other plainOp) bool { return other.uses(op.index) },
	}[field]
	return field + ":(" + inner + ")", func(op plainOp) bool {
		if field == syntax.Becomes {
			return op.becomes(wanted)
		}
		return slices.ContainsFunc(op.text.ops(op.pass), func(other plainOp) bool {
			return other.Structure == op.Structure && related(op, other) && !other.symbol().Negated && wanted(other)
		})
	}
}

// plainLines returns the lines of a test that a query of ops, a place and a pass finds.
func (p *plainText) plainLines(wanted func(plainOp) bool, place, pass string) (found []string) {
	lines, shown := source.NewLines(p.Text), map[int]bool{}
	for _, op := range p.ops(pass) {
		s := op.symbol()
		line := lines.Position(s.Span.Start).Line
		joined := s.Place != corpus.InCheck || slices.ContainsFunc(p.Directives, func(d corpus.Directive) bool {
			return d.Line == line && slices.ContainsFunc(p.Readers(&d), func(call int) bool { return p.fedBy(pass, call) })
		})
		placed := place == "" || place == s.Place.String() || s.Place == corpus.InCheck && (place == "not" && s.Negated || place == "assertion" && !s.Negated)
		if placed && joined && wanted(op) {
			shown[line] = true
		}
	}
	for call, output := range p.outputs {
		for _, op := range output.ops(pass) {
			if place == "output" && p.fedBy(pass, call) && wanted(op) {
				found = append(found, fmt.Sprintf("%s:%d:%s", p.Path, call+1, source.LineAround(output.Text, op.symbol().Span.Start).In(output.Text)))
			}
		}
	}
	if pass != "" {
		call := slices.IndexFunc(p.Feeds, func(feed symbol.Feed) bool { return slices.Contains(feed.Passes, pass) })
		if call < 0 || len(shown)+len(found) == 0 {
			return nil
		}
		shown[call+1] = true
	}
	var own []string
	for _, line := range slices.Sorted(maps.Keys(shown)) {
		own = append(own, fmt.Sprintf("%s:%d:%s", p.Path, line, lines.Span(line).In(p.Text)))
	}
	return append(own, found...)
}

func TestRelationsAgreeWithAPlainEvaluator(t *testing.T) {
	root, r := newRoot(t), rand.New(rand.NewPCG(3, 4))
	c, texts := &corpus.Corpus{Root: root}, map[string]*plainText{}
	outputs := func(*corpus.Corpus) (*query.Kept, error) {
		kept := &query.Kept{Paths: map[string]bool{}, Load: func(path string) (all []query.Output, _ error) {
			for call, output := range texts[path].outputs {
				all = append(all, query.Output{Line: call + 1, Text: output.Text})
			}
			return all, nil
		}}
		for path, text := range texts {
			kept.Paths[path] = len(text.outputs) > 0
		}
		return kept, nil
	}
	nonEmpty := map[string]int{}
	for round, count := range []int{12, 4} { // the second round sees changes that are not indexed
		for i := range count {
			path := fmt.Sprintf("%02d.mlir", i)
			texts[path] = newPlainText(c.NewTest(path, []byte(randomTest(r)), nil))
			for range len(texts[path].Calls) * (i % 2) {
				output := c.NewTest("output.mlir", []byte(randomFunctions(r, func(string, *strings.Builder) {})), nil)
				texts[path].outputs = append(texts[path].outputs, newPlainText(output))
			}
			write(t, root, path, string(texts[path].Text))
		}
		if round == 0 {
			time.Sleep(corpus.Tick)
			update(t, root)
		}
		for range 120 {
			text, wanted := randomOps(r, 1+r.IntN(2))
			place, pass := pick(r, "", "", "input", "check", "not", "assertion", "output"), pick(r, "", "", "cse", "convert-a-to-b")
			for field, value := range map[string]string{" in:": place, " pass:": pass} {
				if value != "" {
					text += field + value
				}
			}
			var want []string
			for _, path := range slices.Sorted(maps.Keys(texts)) {
				want = append(want, texts[path].plainLines(wanted, place, pass)...)
			}
			node, err := syntax.Parse(text)
			must(t, err)
			got, err := search(t, root, query.Request{Query: node, Outputs: outputs}, indexer.Options{})
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Fatalf("%s: %v (-plain +index):\n%s", text, err, diff)
			}
			paths, err := search(t, root, query.Request{Query: node, Outputs: outputs, PathsOnly: true}, indexer.Options{})
			if diff := cmp.Diff(pathsOf(got), pathsOf(paths)); err != nil || diff != "" {
				t.Fatalf("%s: %v (-lines +paths):\n%s", text, err, diff)
			}
			for _, field := range syntax.Relations() {
				if len(got) > 0 && strings.Contains(text, " "+field+":") {
					nonEmpty[field]++
				}
			}
		}
	}
	for _, field := range syntax.Relations() {
		if nonEmpty[field] < 5 {
			t.Errorf("only %d queries with %s: found anything", nonEmpty[field], field)
		}
	}
}

// The structure of a test, its postings and the relations must take any text.
func FuzzRelations(f *testing.F) {
	f.Add("op:* (inside:(func:f) OR has:a.x OR with:k OR uses:* OR becomes:*)", randomTest(rand.New(rand.NewPCG(1, 1))), false)
	f.Add(`op:* -feeds:(call with:cold) -becomes:add multiline:"a b"`, "; RUN: opt -S %s -passes=a | FileCheck %s\n; CHECK-LABEL: define i8 @f(\n"+
		"; CHECK: [[A:%.*]] = tail call i8 @llvm.abs.i8([[B:%.*]]) #[[G:.*]]\n; CHECK: attributes #[[G]] = { cold }\ndefine i8 @f() {\n  %a = call i8 @g() #0\n}\n", true)
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text, content string, isLLVM bool) {
		node, err := syntax.Parse(text)
		if err != nil {
			return
		}
		path := map[bool]string{false: "a.mlir", true: "a.ll"}[isLLVM]
		write(t, root, path, content)
		outputs := func(*corpus.Corpus) (*query.Kept, error) { return &query.Kept{}, nil }
		found, _ := search(t, root, query.Request{Query: node, Outputs: outputs, Describe: true}, indexer.Options{}, path)
		for _, line := range found {
			if parts := strings.SplitN(line, ":", 3); len(parts) == 3 && !strings.Contains(string(corpus.Decode([]byte(content))), parts[2]) {
				t.Errorf("%q is no line of the file", line)
			}
		}
	})
}
