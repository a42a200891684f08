package add

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A Function is one of a test's input. Its spans are of whole lines.
type Function struct {
	Name    string
	Section int
	Span    source.Span

	top        int      // where the comments right above it start
	body       int      // where the line after its signature starts
	parameters []string // their names
}

// An input is a test as the tools read it.
type input struct {
	*corpus.Test
	functions []Function
}

func readInput(test *corpus.Test) *input {
	in := &input{Test: test}
	for i, section := range test.Sections {
		language := map[corpus.Language]ir.Language{corpus.MLIR: ir.MLIR, corpus.LLVM: ir.LLVM}[section.Language]
		if language == ir.None {
			continue
		}
		s := ir.Parse(language, section.In(test.Text))
		for _, op := range s.Functions() {
			in.functions = append(in.functions, in.functionOf(s, op, i))
		}
	}
	return in
}

func (in *input) functionOf(s *ir.Structure, op, section int) Function {
	base := in.Sections[section].Start
	span := s.Ops[op].Span
	f := Function{Name: string(s.Ops[op].Symbol.In(s.Text)), Section: section}
	f.Span = source.Span{Start: lineStart(in.Text, base+span.Start), End: lineEnd(in.Text, base+max(span.End-1, span.Start))}
	f.top, f.body = f.Span.Start, f.Span.Start
	for f.top > lineEnd(in.Text, base) && in.PlaceOfLine(source.LineAround(in.Text, f.top-1)) == corpus.InComment {
		f.top = lineStart(in.Text, f.top-1)
	}
	for at := f.Span.Start; lineEnd(in.Text, at) < f.Span.End; at = lineEnd(in.Text, at) {
		line := bytes.TrimRight(in.Text[at:lineEnd(in.Text, at)], " \t\r\n")
		if bytes.HasSuffix(line, []byte("{")) && in.PlaceAt(at+len(line)-1) == corpus.InInput {
			f.body = lineEnd(in.Text, at)
			break
		}
	}
	for _, ref := range s.Arguments(op) {
		name := s.Refs[ref].Span
		if base+name.Start < max(f.body, lineEnd(in.Text, f.Span.Start)) {
			f.parameters = append(f.parameters, string(name.In(s.Text)))
		}
	}
	return f
}

func lineStart(text []byte, at int) int { return source.LineAround(text, at).Start }

// lineEnd returns where the next line starts.
func lineEnd(text []byte, at int) int { return min(source.LineAround(text, at).End+1, len(text)) }

// FunctionAt returns the function at an offset of a test, or the one below it if only comments lie between. It is nil if there is none.
func FunctionAt(test *corpus.Test, offset int) *Function {
	for _, f := range readInput(test).functions {
		if offset >= f.Span.End {
			continue
		}
		for at := lineStart(test.Text, offset); at < f.Span.Start; at = lineEnd(test.Text, at) {
			if isInput(test, at) || test.SectionAt(at) != f.Section {
				return nil
			}
		}
		return &f
	}
	return nil
}

// isInput takes the start of a line.
func isInput(test *corpus.Test, at int) bool {
	line := source.LineAround(test.Text, at)
	return len(bytes.TrimSpace(line.In(test.Text))) > 0 && test.PlaceOfLine(line) == corpus.InInput
}

// HasChecks guesses, with no output to go by, whether a function is checked: a directive lies within it or names it.
func (f *Function) HasChecks(test *corpus.Test) bool {
	return slices.ContainsFunc(test.Directives, func(d corpus.Directive) bool {
		return f.Span.Holds(d.Prefix.Start) || test.SectionAt(d.Prefix.Start) == f.Section && mentions(string(d.Pattern.In(test.Text)), f.Name)
	})
}

func mentions(text, name string) bool {
	return slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t@(:\"{<", r) }), name)
}

// A placement is where a function's checks stand.
type placement uint8

const (
	unknown placement = iota
	above
	inside // below its signature
	below
)

// habit returns the commonest placement of the labels.
func (in *input) habit() placement {
	var counts [below + 1]int
	type key struct {
		section int
		name    string
	}
	byName := map[key]*Function{}
	for i, f := range in.functions {
		byName[key{f.Section, f.Name}] = &in.functions[i]
	}
	for _, d := range in.Directives {
		if d.Kind != syntax.Label {
			continue
		}
		_, name, _ := strings.Cut(string(d.Pattern.In(in.Text)), "@")
		name, _, _ = strings.Cut(name, "(")
		f := byName[key{in.SectionAt(d.Prefix.Start), strings.TrimSpace(name)}]
		switch {
		case f == nil:
		case d.Prefix.Start < f.Span.Start:
			counts[above]++
		case d.Prefix.Start < f.Span.End:
			counts[inside]++
		default:
			counts[below]++
		}
	}
	return placement(slices.Index(counts[:], slices.Max(counts[:])))
}

func (in *input) custom() placement {
	if in.Language == corpus.LLVM {
		return inside
	}
	return above
}

// offsetFor returns where a function's checks go, and where those of the lines that precede it in the output do.
func (f *Function) offsetFor(place placement) (own, preceding int) {
	switch place {
	case inside:
		return f.body, f.top
	case below:
		return f.Span.End, f.Span.End
	}
	return f.Span.Start, f.Span.Start
}
