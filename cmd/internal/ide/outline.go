package ide

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// A Heading is a section, a function with its checks, or a -LABEL block that names no function of the input.
type Heading struct {
	Name      string // never empty
	Detail    string
	IsSection bool
	Span      source.Span // all that it covers
	Selection source.Span // within that, where to put the cursor
	Blocks    []Heading   // of a section
}

const maxHeading = 120

// Outline returns the sections with what they hold, or just that for a test that has one section.
func (d *Document) Outline() (headings []Heading) {
	t := d.Test
	o := outliner{Document: d, defined: map[string]bool{}, declared: map[string]bool{}}
	for _, definition := range d.definitionsIn(source.Span{End: len(t.Text)}) {
		o.defined[definition.name] = true
	}
	blocks := t.Blocks
	for _, section := range t.Sections {
		count := 0
		for count < len(blocks) && blocks[count].Start < section.End {
			count++
		}
		inside := o.headings(section.Span, blocks[:count])
		blocks = blocks[count:]
		if len(t.Sections) == 1 {
			return inside
		}
		if section.Len() == 0 {
			continue
		}
		heading := Heading{
			Name:      cmp.Or(clip(section.Part, maxHeading), fmt.Sprint("Section ", len(headings)+1)),
			IsSection: true, Span: section.Span, Selection: d.lineAround(section.Start), Blocks: inside,
		}
		if len(inside) > 0 {
			heading.Detail = inside[0].Name
		}
		headings = append(headings, heading)
	}
	return headings
}

// A definition is one of an @name in the input: a function, but also a global or a module.
type definition struct {
	name       string
	at, line   source.Span
	isFunction bool
	label      *corpus.Block // the first that names it
}

func (d *Document) definitionsIn(span source.Span) (definitions []definition) {
	file := d.symbols()
	for i, end := file.Within(span); i < end; i++ {
		s := file.Symbol(i)
		if s.Kind != symbol.Func || s.Role != symbol.Definition || s.Place != corpus.InInput {
			continue
		}
		line := d.lineAround(s.Span.Start)
		lead := d.Test.Text[max(line.Start, s.Span.Start-maxHeading):s.Span.Start]
		isFunction := slices.ContainsFunc(strings.Fields(string(lead)), startsFunction)
		definitions = append(definitions, definition{name: string(s.Name), at: s.Span, line: line, isFunction: isFunction})
	}
	return definitions
}

// startsFunction knows the words of LLVM IR and MIR, and how MLIR's dialects name such ops.
func startsFunction(word string) bool {
	return word == "define" || word == "name:" || strings.HasSuffix(word, "func") || strings.HasSuffix(word, "function")
}

type outliner struct {
	*Document
	defined  map[string]bool // the names in all of the input
	declared map[string]bool // the lines of the declarations that are listed already
}

// headings lists a section's functions, and its blocks that belong to none.
func (o *outliner) headings(section source.Span, blocks []corpus.Block) (headings []Heading) {
	t := o.Test
	definitions := o.definitionsIn(section)
	for i := range blocks {
		if !o.giveToOwner(&blocks[i], definitions) {
			label := &t.Directives[blocks[i].Label]
			head := string(headOf(label).In(t.Text))
			name := cmp.Or(clip(label.Pattern.In(t.Text), maxHeading), head)
			headings = append(headings, Heading{Name: name, Detail: head, Span: blocks[i].Span, Selection: label.Span()})
		}
	}
	previous := section.Start
	for _, function := range o.worthListing(definitions) {
		heading := Heading{Name: "@" + clip(function.name, maxHeading), Span: function.line, Selection: function.at}
		if block := function.label; block != nil {
			heading.Detail = string(headOf(&t.Directives[block.Label]).In(t.Text))
			if previous <= block.Start && function.at.Start < block.End { // its checks stand right above it
				heading.Span.Start = min(block.Start, heading.Span.Start)
			}
		}
		headings, previous = append(headings, heading), function.at.End
	}
	slices.SortStableFunc(headings, func(a, b Heading) int { return a.Span.Start - b.Span.Start })
	end := section.End
	for i := len(headings) - 1; i >= 0; i-- {
		heading := &headings[i]
		heading.Span.End, end = max(end, heading.Selection.End), heading.Span.Start
	}
	return headings
}

// giveToOwner reports whether a block's label names something in the input. If that is the definition
// just after or before it, it notes the block there. A label may give only the start of a name.
func (o *outliner) giveToOwner(block *corpus.Block, definitions []definition) bool {
	pattern := string(o.Test.Directives[block.Label].Pattern.In(o.Test.Text))
	_, afterSigil, hasSigil := strings.Cut(pattern, "@")
	if hasSigil {
		pattern = afterSigil
	}
	names := strings.FieldsFunc(pattern, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r), ".$-") })
	if hasSigil {
		names = names[:min(1, len(names))]
	}
	next, _ := slices.BinarySearchFunc(definitions, block.Start, func(d definition, at int) int { return d.at.Start - at })
	isDefined := slices.ContainsFunc(names, func(name string) bool { return o.defined[name] })
	for _, i := range []int{next, next - 1} {
		if i < 0 || i >= len(definitions) || len(names) == 0 {
			continue
		}
		near := &definitions[i]
		if slices.Contains(names, near.name) || !isDefined && strings.HasPrefix(near.name, names[len(names)-1]) {
			near.label = cmp.Or(near.label, block)
			return true
		}
	}
	return isDefined
}

// worthListing keeps the functions and what has a label. It keeps globals and the like only where there is nothing else.
func (o *outliner) worthListing(definitions []definition) (kept []definition) {
	hasFunctions := slices.ContainsFunc(definitions, func(d definition) bool { return d.isFunction })
	inMIR := map[string]bool{}
	for _, d := range definitions {
		if bytes.HasPrefix(d.line.In(o.Test.Text), []byte("name:")) {
			inMIR[d.name] = true
		}
	}
	for _, d := range definitions {
		line := bytes.TrimSpace(d.line.In(o.Test.Text))
		isStub := inMIR[d.name] && !bytes.HasPrefix(line, []byte("name:")) // the IR above a machine function
		if isStub || d.label == nil && (hasFunctions && !d.isFunction || o.isRepeated(line)) {
			continue
		}
		kept = append(kept, d)
	}
	return kept
}

// isRepeated reports whether a line is a whole declaration, which an earlier section has too.
func (o *outliner) isRepeated(line []byte) bool {
	if len(line) > 4*maxHeading || bytes.Contains(line, []byte("{")) || bytes.Count(line, []byte("(")) != bytes.Count(line, []byte(")")) {
		return false
	}
	repeated := o.declared[string(line)]
	o.declared[string(line)] = true
	return repeated
}
