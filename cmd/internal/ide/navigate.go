package ide

import (
	"slices"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// An Occurrence is one mention of a binding.
type Occurrence struct {
	source.Span
	Role symbol.Role
}

// symbolAt is symbol.File.At, but a directive's suffix stands for its prefix.
func (d *Document) symbolAt(offset int) (i int, found bool) {
	if at := d.directiveAt(offset); at >= 0 && headOf(&d.Test.Directives[at]).Holds(offset) {
		offset = d.Test.Directives[at].Prefix.Start
	}
	return d.symbols().At(offset)
}

// Definitions returns what the symbol at an offset resolves to. A directive leads
// to the RUN lines that read it, and they lead back to their first directive.
func (d *Document) Definitions(offset int) []Occurrence {
	i, found := d.symbolAt(offset)
	if !found {
		return nil
	}
	if first, found := d.firstDirectiveOf(i); found {
		return d.occurrences([]int{first})
	}
	return d.occurrences(d.symbols().Definitions(i))
}

// Occurrences returns, in order, the binding of the symbol at an offset: not its namesakes.
func (d *Document) Occurrences(offset int) []Occurrence {
	i, found := d.symbolAt(offset)
	if !found {
		return nil
	}
	file := d.symbols()
	if first, found := d.firstDirectiveOf(i); found {
		i = first
	}
	symbols := file.Occurrences(i)
	if file.Symbol(i).Kind != symbol.Prefix {
		return d.occurrences(symbols)
	}
	symbols = append(symbols, file.Definitions(i)...) // for the default prefix, the word FileCheck
	slices.Sort(symbols)
	occurrences := d.occurrences(slices.Compact(symbols))
	for at := range occurrences {
		if d.Test.PlaceAt(occurrences[at].Start) == corpus.InRun {
			occurrences[at].Role = symbol.Definition
		}
	}
	return occurrences
}

func (d *Document) occurrences(symbols []int) []Occurrence {
	occurrences := make([]Occurrence, len(symbols))
	for at, i := range symbols {
		s := d.symbols().Symbol(i)
		occurrences[at] = Occurrence{s.Span, s.Role}
	}
	return occurrences
}

// firstDirectiveOf returns the prefix of the first directive that a word of a RUN
// line brings to life: a prefix in a flag, or a FileCheck that names none.
func (d *Document) firstDirectiveOf(i int) (prefix int, found bool) {
	t, s := d.Test, d.symbols().Symbol(i)
	reads := func(directive *corpus.Directive) bool { return string(directive.Prefix.In(t.Text)) == string(s.Name) }
	if s.Kind == symbol.Tool {
		call := slices.IndexFunc(t.Calls, func(call corpus.Call) bool {
			return d.isOwn(&call) && len(call.Options.Prefixes) == 0 && call.Program.Span.Holds(s.Span.Start)
		})
		reads = func(directive *corpus.Directive) bool { return slices.Contains(t.Readers(directive), call) }
	} else if s.Kind != symbol.Prefix || s.Role != symbol.Definition {
		return 0, false
	}
	for at := range t.Directives {
		if reads(&t.Directives[at]) {
			return d.symbols().At(t.Directives[at].Prefix.Start)
		}
	}
	return 0, false
}
