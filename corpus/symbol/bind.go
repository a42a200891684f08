package symbol

import (
	"cmp"
	"slices"

	"litscope/corpus"
	"litscope/internal/source"
)

// bindings sorts the symbols of one kind into groups, each of which is one binding.
type bindings struct {
	symbols []int32 // their numbers in the File, in order; all else here counts in this list
	group   []int32 // for each, another of its group, or itself for one of them

	// For each, the next of its group and the next definition there, or none.
	next, nextDefinition []int32

	// The definitions that each capture takes its value from: nearly always one.
	source      []int32
	moreSources map[int32][]int32
	twins       map[int32][]int32 // for a -D flag, the same flag in calls that read the same directives
}

func (b *bindings) root(i int32) int32 {
	for b.group[i] != i {
		b.group[i] = b.group[b.group[i]]
		i = b.group[i]
	}
	return i
}

func (b *bindings) join(i, j int32) {
	i, j = b.root(i), b.root(j)
	b.group[max(i, j)] = min(i, j)
}

// joinFirst joins a symbol to the first one that was entered under the same key.
func joinFirst[Key comparable](b *bindings, first map[Key]int32, key Key, i int32) {
	if other, found := first[key]; found {
		b.join(other, i)
	} else {
		first[key] = i
	}
}

// numberNames returns the symbols of a kind, and for each a small number that stands for its name.
func (f *File) numberNames(kind Kind) (symbols, names []int32, numbers map[string]int32) {
	numbers = map[string]int32{}
	for i := range f.records {
		r := &f.records[i]
		if r.kind != kind {
			continue
		}
		name := f.name(r)
		if kind == Map && r.text > 0 && isInlineMap(name) {
			name = f.texts[r.text-1].value
		}
		number, found := numbers[string(name)]
		if !found {
			number = int32(len(numbers))
			numbers[string(name)] = number
		}
		symbols, names = append(symbols, int32(i)), append(names, number)
	}
	return symbols, names, numbers
}

func isInlineMap(name []byte) bool {
	return string(name) == "affine_map" || string(name) == "affine_set"
}

func (f *File) bind(kind Kind) *bindings {
	if kind == Capture {
		return f.bindCaptures()
	}
	symbols, names, numbers := f.numberNames(kind)
	b := newBindings(symbols)
	if kind == Value || kind == Func {
		f.bindScoped(b, names, len(numbers))
	}
	if kind == Func {
		f.bindMentions(b, names)
		return f.finish(b)
	}
	// All else goes by its name, within some stretch of the file.
	type key struct {
		name, section, block int32
		input                bool
	}
	first := map[key]int32{}
	for i, number := range symbols {
		r, i := &f.records[number], int32(i)
		k := key{name: names[i]}
		switch input := r.place == corpus.InInput; {
		case kind == Value && input:
			continue
		case kind == Value:
			k.section, k.block = int32(f.Test.SectionAt(int(r.start))), int32(f.Test.BlockAt(int(r.start)))
		case kind == Map || kind == IRType:
			k.section, k.input = int32(f.Test.SectionAt(int(r.start))), input
		}
		joinFirst(b, first, k, i)
	}
	return f.finish(b)
}

func newBindings(symbols []int32) *bindings {
	b := &bindings{symbols: symbols, group: make([]int32, len(symbols))}
	for i := range b.group {
		b.group[i] = int32(i)
	}
	return b
}

// finish makes each symbol point at the first of its group, and chains each group.
func (f *File) finish(b *bindings) *bindings {
	b.next, b.nextDefinition = filled(len(b.group)), filled(len(b.group))
	for i := int32(len(b.group)) - 1; i >= 0; i-- {
		first := b.root(i)
		if b.group[i] = first; i == first {
			continue
		}
		b.next[i], b.nextDefinition[i], b.next[first] = b.next[first], b.nextDefinition[first], i
		if f.records[b.symbols[i]].role == Definition {
			b.nextDefinition[first] = i
		}
	}
	return b
}

func (f *File) bindingOf(i int) (b *bindings, member int32) {
	b = f.bindings[f.records[i].kind]()
	at, _ := slices.BinarySearch(b.symbols, int32(i))
	return b, int32(at)
}

// Binding returns the number of the first occurrence of symbol i's binding, which identifies it.
func (f *File) Binding(i int) int {
	b, member := f.bindingOf(i)
	return int(b.symbols[b.group[member]])
}

// Occurrences returns, in order, the symbols that a rename of symbol i would
// have to change, itself included. For kinds that nothing defines, such as ops,
// those are all of its name in the file.
func (f *File) Occurrences(i int) (symbols []int) {
	b, member := f.bindingOf(i)
	for j := b.group[member]; j != none; j = b.next[j] {
		symbols = append(symbols, int(b.symbols[j]))
	}
	return symbols
}

// Definitions returns, in order, the definitions that symbol i resolves to. A
// capture can have one for each call, under that call's own scoping. A definition
// resolves to itself, a directive's prefix to the flags that name it, and the
// default prefix to the word FileCheck.
func (f *File) Definitions(i int) (symbols []int) {
	r := &f.records[i]
	switch {
	case r.role == Definition:
		return []int{i}
	case r.kind == Prefix:
		return f.prefixDefinitions(r)
	case r.kind == Capture:
		b, member := f.bindingOf(i)
		for _, definition := range b.sourcesOf(member) {
			symbols = append(symbols, int(b.symbols[definition]))
		}
		slices.Sort(symbols)
		return slices.Compact(symbols)
	}
	b, member := f.bindingOf(i)
	for j := b.group[member]; j != none; j = b.nextDefinition[j] {
		if f.records[b.symbols[j]].role == Definition {
			symbols = append(symbols, int(b.symbols[j]))
		}
	}
	return symbols
}

func (f *File) prefixDefinitions(use *record) (symbols []int) {
	t := f.Test
	at, _ := slices.BinarySearchFunc(t.Directives, use.span(), func(d corpus.Directive, prefix source.Span) int {
		return cmp.Or(d.Prefix.Start-prefix.Start, d.Prefix.End-prefix.End)
	})
	for _, reader := range t.Readers(&t.Directives[at]) {
		call := &t.Calls[reader]
		if !isOwn(t, call) {
			continue
		}
		kind, word := Tool, call.Program
		for _, prefix := range call.Options.Prefixes {
			if named, written := call.Word(prefix); written && prefix.Value == string(f.name(use)) {
				kind, word = Prefix, named
			}
		}
		for i, end := f.Within(word.Span); i < end; i++ {
			if r := &f.records[i]; r.kind == kind && (kind == Tool || string(f.name(r)) == word.Text) {
				symbols = append(symbols, i)
			}
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}
