package ir_test

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"litscope/corpus/ir"
	"litscope/internal/source"
	"litscope/internal/testenv"
)

var (
	every   = flag.Int("every", 20, "take one in so many of the real tests")
	release = flag.String("release", "19", "the `release` of MLIR: 19 or 15")
)

// A fact is one answer of a query such as "op:A inside:B": an op, by its offset, and the name of the other.
type fact struct {
	relation string
	op       int
	other    string
}

// A node is an op, as either side sees it.
type node struct {
	name      string
	at        int // the offset of its name, or -1 if the file does not spell it
	parent    *node
	producers []*node
}

func factsOf(nodes []*node) map[fact]bool {
	facts := map[fact]bool{}
	relate := func(a *node, relation, converse string, b *node) {
		if a.at >= 0 && b.at >= 0 {
			facts[fact{relation, a.at, b.name}], facts[fact{converse, b.at, a.name}] = true, true
		}
	}
	for _, n := range nodes {
		for outer := n.parent; outer != nil; outer = outer.parent {
			relate(n, "inside", "has", outer)
		}
		for _, producer := range n.producers {
			relate(n, "uses", "feeds", producer)
		}
	}
	return facts
}

func TestRelationsAgreeWithTheGenericForm(t *testing.T) {
	opt := testenv.Program(t, "mlir-opt-"+*release)
	data := testenv.Data(t, map[string]string{"19": "llvm-19", "15": "mlir-15"}[*release])
	agreed, invented, missed, seen := map[string]int{}, map[string]int{}, map[string]int{}, 0
	err := filepath.WalkDir(filepath.Join(data, "mlir/test"), func(path string, _ fs.DirEntry, err error) error {
		seen++
		if err != nil || !strings.HasSuffix(path, ".mlir") || seen%*every != 0 {
			return err
		}
		text, err := os.ReadFile(path)
		generic, _ := exec.Command(opt, "--mlir-disable-threading", "--split-input-file", "--allow-unregistered-dialect", "--mlir-print-op-generic",
			"--mlir-print-debuginfo", "--mlir-print-local-scope", path).Output() // it prints the sections that are valid
		lines := source.NewLines(text)
		theirNodes := readGenericForm(string(generic), text, lines)
		judged := judgedSections(text, theirNodes)
		theirs, ours := factsOf(theirNodes), factsOf(nodesOf(ir.Parse(ir.MLIR, text)))
		tally := func(facts, others map[fact]bool, alone map[string]int, fault string) {
			for f := range facts {
				if judged(f.op) && !others[f] {
					alone[f.relation]++
					t.Logf("%s:%d: %s %s:%s", path, lines.Position(f.op).Line, fault, f.relation, f.other)
				}
			}
		}
		tally(ours, theirs, invented, "invented")
		tally(theirs, ours, missed, "missed")
		for f := range ours {
			if judged(f.op) && theirs[f] {
				agreed[f.relation]++
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, relation := range []string{"inside", "has", "feeds", "uses"} {
		right := float64(agreed[relation])
		precision, recall := right/(right+float64(invented[relation])), right/(right+float64(missed[relation]))
		report := fmt.Sprintf("%s: %d agreed, precision %.2f%%, recall %.2f%%", relation, agreed[relation], 100*precision, 100*recall)
		if precision >= 0.99 && recall >= 0.98 {
			t.Log(report)
		} else {
			t.Error(report)
		}
	}
}

// judgedSections picks those that mlir-opt printed, less any that give their ops other locations.
func judgedSections(text []byte, nodes []*node) func(offset int) bool {
	judged, start := make([]bool, len(text)), 0
	spelt := make([]bool, len(text))
	for _, n := range nodes {
		if n.at >= 0 {
			spelt[n.at] = true
		}
	}
	located := regexp.MustCompile(`(?m)^[^/\n]*\bloc\(`)
	for section := range bytes.SplitAfterSeq(text, []byte("// -----")) {
		printed := false
		for at := range section {
			printed = printed || spelt[start+at]
		}
		printed = printed && !located.Match(section)
		for at := range section {
			judged[start+at] = printed
		}
		start += len(section)
	}
	return func(offset int) bool { return judged[offset] }
}

func nodesOf(s *ir.Structure) []*node {
	nodes := make([]*node, len(s.Ops))
	for i, op := range s.Ops {
		nodes[i] = &node{name: string(op.Name), at: -1}
		if op.IsToken {
			nodes[i].at = op.NameSpan.Start
		}
		if op.Parent != ir.Nothing {
			nodes[i].parent = nodes[op.Parent]
		}
	}
	for i, ref := range s.Refs {
		if ref.Role == ir.Operand && ref.Op != ir.Nothing && s.Producer(i) != ir.Nothing {
			nodes[ref.Op].producers = append(nodes[ref.Op].producers, nodes[s.Producer(i)])
		}
	}
	return nodes
}

// A region of the generic form has its op, and the op of each value that it defines, or nil for an argument.
type region struct {
	owner  *node
	outer  *region
	values map[string]*node
}

var (
	genericOp = regexp.MustCompile(`^ *([^"]* = )?"([^"]+)"\(([^)]*)\)`)
	valueName = regexp.MustCompile(`%[\w.$-]+`)
	location  = regexp.MustCompile(`loc\("(?:within split at .*:(\d+) offset |[^"]*)":(\d+):(\d+)\)$`)
)

// readGenericForm relies on the printer's layout, and shares nothing with the lexer: an op
// has one line, or else a line that opens its regions and one that closes them.
func readGenericForm(generic string, text []byte, lines *source.Lines) (nodes []*node) {
	var bindings []func()
	current := &region{values: map[string]*node{}}
	for line := range strings.Lines(generic) {
		line = strings.TrimSpace(line)
		match := genericOp.FindStringSubmatch(line)
		switch {
		case match != nil:
			n, home := &node{name: match[2], at: -1, parent: current.owner}, current
			nodes = append(nodes, n)
			for _, result := range valueName.FindAllString(match[1], -1) {
				home.values[result] = n
			}
			bindings = append(bindings, func() { n.producers = home.producersOf(valueName.FindAllString(match[3], -1)) })
			if strings.HasSuffix(line, "({") {
				current = &region{n, current, map[string]*node{}}
			} else {
				n.locate(line, text, lines)
			}
		case line == "}, {":
			current = &region{current.owner, current.outer, map[string]*node{}}
		case strings.HasPrefix(line, "})") && current.outer != nil:
			current.owner.locate(line, text, lines)
			current = current.outer
		case strings.HasPrefix(line, "^"):
			for _, argument := range valueName.FindAllString(line, -1) {
				current.values[argument] = nil
			}
		case line == "// -----":
			current = &region{values: map[string]*node{}}
		}
	}
	for _, bind := range bindings {
		bind()
	}
	return nodes
}

func (r *region) producersOf(operands []string) (producers []*node) {
	for _, operand := range operands {
		for home := r; home != nil; home = home.outer {
			producer, defined := home.values[operand]
			if producer != nil {
				producers = append(producers, producer)
			}
			if defined {
				break
			}
		}
	}
	return producers
}

// locate finds where the file spells an op, in full or without its dialect. One that the parser made up has another's location.
func (n *node) locate(line string, text []byte, lines *source.Lines) {
	match := location.FindStringSubmatch(line)
	if match == nil {
		return
	}
	section, _ := strconv.Atoi(match[1])
	number, _ := strconv.Atoi(match[2])
	column, _ := strconv.Atoi(match[3])
	number += max(section-1, 0)
	if number < 1 || number > lines.Count() || column < 1 || column > lines.Span(number).Len() {
		return
	}
	rest := bytes.TrimPrefix(lines.Span(number).In(text)[column-1:], []byte(`"`))
	word := string(rest[:len(rest)-len(bytes.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$-"))])
	_, short, _ := strings.Cut(n.name, ".")
	if word != "" && (word == n.name || word == short) {
		n.at = lines.Span(number).End - len(rest)
	}
}
