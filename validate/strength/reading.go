package strength

import (
	"bytes"
	"sort"
	"strings"

	"litscope/corpus/ir"
	"litscope/internal/source"
	"litscope/validate/compose"
)

// A reading is a tool's output as lines of words. Lines count from 1, and are read when first asked for.
type reading struct {
	*ir.Structure
	language  ir.Language
	names     *compose.Output
	lines     *source.Lines
	read      []*line
	functions []*function
	rest      *function        // the lines outside all functions
	aliases   map[string][]int // the lines that define each, such as "#map"
	used      []bool           // for each ref; see isDead
	types     map[int]string   // see typeOf
	routine   map[string]bool  // see isRoutine
}

// A function is a run of lines that is compared as one with its twin in the other output.
type function struct {
	name        string
	first, last int
	twin        *function
	compared    bool
}

// A line is one line of output. What says how the passes changed it is set by compare.
type line struct {
	source.Span
	number, indent int
	words          []word
	op             int    // the innermost that holds it, or ir.Nothing
	opens          bool   // the op starts on it
	name           string // of that op if so, or else its first word
	callee         uint64 // stands for the function that it calls, if any
	shape          uint64 // stands for its words, less the names of values

	twin    *line   // the line that it was, or became
	moved   bool    // its twin stands elsewhere among the others
	removed []*line // the lines of the untouched text that stood right before it, and are gone
	// replaces says that new lines stand where those were.
	replaces bool
}

func read(text []byte) *reading {
	names := compose.ReadOutput(text)
	r := readAs(names.Language, text)
	r.names = names
	return r
}

func readAs(language ir.Language, text []byte) *reading {
	r := &reading{Structure: ir.Parse(language, text), language: language, lines: source.NewLines(text), rest: &function{}}
	r.read, r.aliases, r.types = make([]*line, r.lines.Count()+1), map[string][]int{}, map[int]string{}
	for _, i := range r.Functions() {
		op := &r.Ops[i]
		f := &function{name: string(op.Symbol.In(text)), first: r.lineOf(op.Span.Start), last: r.lineOf(op.Span.End - 1)}
		if language == ir.MIR && string(op.Name) == "define" && text[op.Symbol.Start-1] == '@' {
			f.name = "@" + f.name // the LLVM function that the machine function came from
		}
		r.functions = append(r.functions, f)
	}
	for number := 1; number <= r.lines.Count() && language != ir.None; number++ {
		name := aliasDefinedBy(r.text(number))
		if name != nil {
			r.aliases[string(name)] = append(r.aliases[string(name)], number)
		}
	}
	return r
}

// aliasDefinedBy knows "#map = ...", "!0 = ..." and "attributes #0 = ...".
func aliasDefinedBy(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("attributes "))
	if len(text) == 0 || text[0] != '#' && text[0] != '!' {
		return nil
	}
	name, rest, _ := bytes.Cut(text, []byte(" "))
	if !bytes.HasPrefix(rest, []byte("= ")) {
		return nil
	}
	return name
}

// aliasLine returns the line that defines an alias for a use on another, or 0. Each section of a split input has its own.
func (r *reading) aliasLine(name []byte, use int) int {
	lines := r.aliases[string(name)]
	if len(lines) == 0 {
		return 0
	}
	return lines[max(sort.SearchInts(lines, use+1)-1, 0)]
}

func (r *reading) lineOf(offset int) int { return r.lines.Position(offset).Line }

func (r *reading) text(number int) []byte { return r.lines.Span(number).In(r.Text) }

func (r *reading) spelt(span source.Span) string { return string(span.In(r.Text)) }

func (r *reading) line(number int) *line {
	if r.read[number] != nil {
		return r.read[number]
	}
	l := &line{Span: r.lines.Span(number), number: number, op: ir.Nothing}
	r.read[number] = l
	r.cutIntoWords(l)
	if len(l.words) == 0 {
		return l
	}
	first := l.words[0]
	l.indent, l.op, l.name = first.Start-l.Start, r.OpAt(first.End-1), r.spelt(first.Span)
	if l.op != ir.Nothing && r.Ops[l.op].Span.Start >= l.Start && len(r.Ops[l.op].Name) > 0 {
		l.opens, l.name = true, string(r.Ops[l.op].Name)
	} else if first.kind == valueWord {
		l.name = ":" // a block's label
	}
	for _, w := range l.words {
		l.shape = mix(l.shape, w.key)
		if l.callee == 0 && r.Text[w.Start] == '@' && strings.HasSuffix(l.name, "call") {
			l.callee = w.key
		}
	}
	return l
}

// functionAt returns the function that holds a line, or r.rest.
func (r *reading) functionAt(number int) *function {
	i := sort.Search(len(r.functions), func(i int) bool { return r.functions[i].last >= number })
	if i == len(r.functions) || r.functions[i].first > number {
		return r.rest
	}
	return r.functions[i]
}

// linesOf leaves out lines with no words, and the definitions of aliases, which count where they are used.
func (r *reading) linesOf(f *function) (lines []*line) {
	first, last := f.first, f.last
	if f == r.rest {
		first, last = 1, r.lines.Count()
	}
	for number := first; number <= last; number++ {
		if f == r.rest && (r.functionAt(number) != f || r.language != ir.None && aliasDefinedBy(r.text(number)) != nil) {
			continue
		}
		l := r.line(number)
		if len(l.words) > 0 {
			lines = append(lines, l)
		}
	}
	return lines
}

// definition returns the line and the word that define the value of a ref, or nil.
func (r *reading) definition(ref int) (*line, *word) {
	if ref == ir.Nothing || r.Refs[ref].Definition == ir.Nothing {
		return nil, nil
	}
	defining := r.Refs[ref].Definition
	start := r.Refs[defining].Span.Start
	l := r.line(r.lineOf(start))
	i := sort.Search(len(l.words), func(i int) bool { return l.words[i].End > start })
	if i == len(l.words) || l.words[i].ref != defining {
		return nil, nil
	}
	return l, &l.words[i]
}

func (r *reading) isOperand(w *word) bool {
	return w.ref != ir.Nothing && r.Refs[w.ref].Role == ir.Operand
}

func (r *reading) hasRegion(l *line) bool { return l.op != ir.Nothing && r.Ops[l.op].HasRegion }

// isLeaf reports whether a line is a whole op.
func (r *reading) isLeaf(l *line) bool {
	return l.opens && r.Ops[l.op].Span.End <= l.End && !r.hasRegion(l)
}

func (r *reading) hasResults(l *line) bool {
	first := l.words[0].ref
	return first != ir.Nothing && r.Refs[first].Role == ir.Result
}
