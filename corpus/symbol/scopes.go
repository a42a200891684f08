package symbol

import (
	"slices"

	"litscope/corpus"
)

// scopeWalk visits the input's symbols of one kind, and the scopes around them, in order.
type scopeWalk struct {
	enter  func(scope int)
	leave  func(scope int)
	symbol func(member int32, scope int)
}

// walk numbers the scopes as they open, and closes those that a section leaves open.
func (f *File) walk(b *bindings, visit scopeWalk) {
	edges, member, count := f.scopes, 0, 0
	var open []int
	enter := func() {
		visit.enter(count)
		open, count = append(open, count), count+1
	}
	leave := func() {
		visit.leave(open[len(open)-1])
		open = open[:len(open)-1]
	}
	visitUpTo := func(end int) {
		for ; member < len(b.symbols) && int(f.records[b.symbols[member]].start) < end; member++ {
			if f.records[b.symbols[member]].place == corpus.InInput {
				visit.symbol(int32(member), open[len(open)-1])
			}
		}
	}
	for _, section := range f.Test.Sections {
		for enter(); len(edges) > 0 && int(edges[0].at) < section.End; edges = edges[1:] {
			if visitUpTo(int(edges[0].at)); edges[0].opens {
				enter()
			} else if len(open) > 1 {
				leave()
			}
		}
		for visitUpTo(section.End); len(open) > 0; {
			leave()
		}
	}
}

const none = -1

// filled returns count times none.
func filled(count int) []int32 { return slices.Repeat([]int32{none}, count) }

// bindScoped binds each use in the input to the innermost definition around it.
// A definition holds all through its scope, since blocks refer forward.
func (f *File) bindScoped(b *bindings, names []int32, count int) {
	last, before := f.definitionsByScope(b)
	type shadow struct {
		definition int32
		scope      int
	}
	visible := slices.Repeat([]shadow{{none, none}}, count)
	hidden := make([]shadow, len(b.symbols))
	var shown []int32 // the definitions in force, innermost last
	show := func(d int32, scope int) {
		hidden[d], visible[names[d]], shown = visible[names[d]], shadow{d, scope}, append(shown, d)
	}
	f.walk(b, scopeWalk{
		enter: func(scope int) {
			for d := last[scope]; d != none; d = before[d] {
				if show(d, scope); hidden[d].scope == scope {
					b.join(d, hidden[d].definition) // MIR out of SSA form, or a declaration and its definition
				}
			}
		},
		leave: func(scope int) {
			for n := len(shown) - 1; n >= 0 && visible[names[shown[n]]].scope == scope; n-- {
				visible[names[shown[n]]], shown = hidden[shown[n]], shown[:n]
			}
		},
		symbol: func(member int32, scope int) {
			if f.records[b.symbols[member]].role == Definition {
				return
			}
			if d := visible[names[member]].definition; d != none {
				b.join(d, member)
			} else {
				show(member, scope) // it is implicit, or defined by syntax that only its dialect knows
			}
		},
	})
}

// definitionsByScope returns the last definition of each scope, and for each definition the one before it.
func (f *File) definitionsByScope(b *bindings) (last, before []int32) {
	before = filled(len(b.symbols))
	add := func(definition int32, scope int) { before[definition], last[scope] = last[scope], definition }
	var waiting []int32 // parameters; those of an op without a region come to nothing
	f.walk(b, scopeWalk{
		enter: func(scope int) {
			last = append(last, none)
			for _, definition := range waiting {
				add(definition, scope)
			}
			waiting = waiting[:0]
		},
		leave: func(int) { waiting = waiting[:0] },
		symbol: func(member int32, scope int) {
			r := &f.records[b.symbols[member]]
			if n := len(waiting); n > 0 && r.trait == parameter && f.opBetween(b.symbols[waiting[n-1]], b.symbols[member]) {
				waiting = waiting[:0]
			}
			if r.trait == parameter {
				waiting = append(waiting, member)
			} else if r.role == Definition {
				add(member, scope)
				waiting = waiting[:0]
			}
		},
	})
	return last, before
}

func (f *File) opBetween(from, to int32) bool {
	return slices.ContainsFunc(f.records[from:to], func(r record) bool { return r.kind == Op && r.role == Use && r.place == corpus.InInput })
}

// bindMentions binds the functions that scopes leave unbound: those that patterns
// mention, and those named through their module. Each goes to the first
// definition of its name in its section, or else to the file's first.
func (f *File) bindMentions(b *bindings, names []int32) {
	defined := make([]bool, len(b.symbols))
	inSection, inFile := map[[2]int32]int32{}, map[int32]int32{}
	keyOf := func(i int) [2]int32 {
		return [2]int32{names[i], int32(f.Test.SectionAt(int(f.records[b.symbols[i]].start)))}
	}
	for i, number := range slices.Backward(b.symbols) {
		if f.records[number].role == Definition {
			defined[b.root(int32(i))], inSection[keyOf(i)], inFile[names[i]] = true, int32(i), int32(i)
		}
	}
	var unbound []int
	for i := range b.symbols {
		if !defined[b.root(int32(i))] {
			unbound = append(unbound, i)
		}
	}
	for _, i := range unbound {
		key := keyOf(i)
		_, nearby := inSection[key]
		if other, found := inFile[names[i]]; found && !nearby && f.records[b.symbols[i]].place != corpus.InInput {
			b.join(other, int32(i))
		} else {
			joinFirst(b, inSection, key, int32(i))
		}
	}
}
