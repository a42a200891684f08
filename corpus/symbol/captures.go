package symbol

import (
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/check"
	"litscope/corpus/lit"
)

// Undefined stands for the definition of a use that has none.
const Undefined = -1

// Outside stands for a definition that is no symbol of the file: a -D flag of
// another test's call, or of FILECHECK_OPTS.
const Outside = -2

// captures are a file's captures, laid out for replaying its calls.
type captures struct {
	symbols   []int32          // their numbers in the File; all else here counts in this list
	variables []int32          // for each, its variable: a string and a number of one name are two
	names     map[string]int32 // half the number of the string variable with a name
	patterns  []capturesIn     // the directives that matter to a replay
}

// capturesIn is a directive, and the captures from first up to end that its pattern holds.
type capturesIn struct {
	directive  *corpus.Directive
	first, end int32
}

func variableOf(name int32, trait trait) int32 {
	if trait == numeric {
		return 2*name + 1
	}
	return 2 * name
}

func (f *File) findCaptures() *captures {
	c := new(captures)
	c.symbols, c.variables, c.names = f.numberNames(Capture)
	for i, number := range c.symbols {
		c.variables[i] = variableOf(c.variables[i], f.records[number].trait)
	}
	upTo := func(i int32, offset int) int32 {
		for int(i) < len(c.symbols) && int(f.records[c.symbols[i]].start) < offset {
			i++
		}
		return i
	}
	var first int32
	for i := range f.Test.Directives {
		if d := &f.Test.Directives[i]; d.Kind.Valid() && len(c.symbols) > 0 {
			first = upTo(first, d.Prefix.End)
			c.patterns = append(c.patterns, capturesIn{d, first, upTo(first, d.Pattern.End)})
		}
	}
	return c
}

// definedName returns the name in -DNAME=value or -D#%x,NAME=value, and whether the call's RUN line writes it.
func definedName(call *corpus.Call, define check.Argument) (name lit.Word, t trait, written bool) {
	head, _, _ := strings.Cut(define.Value, "=")
	start := 0
	if strings.HasPrefix(head, "#") {
		t, start = numeric, max(strings.IndexByte(head, ',')+1, 1)
	}
	define.Value = strings.TrimSpace(head[start:])
	define.Offset += start + strings.Index(head[start:], define.Value)
	name, written = call.Word(define)
	name.Text = define.Value
	return name, t, written
}

// Captures follows one of Test.Calls as FileCheck would, with or without
// --enable-var-scope, and yields each use of a capture with the number of the
// definition whose value it takes, or Undefined or Outside. A use in a -COUNT
// is yielded for its first match and for those after it.
func (f *File) Captures(call int, scoped bool, yield func(use, definition int)) {
	c := f.captures()
	f.replay(call, scoped, func(use, definition int32) {
		if definition >= 0 {
			definition = c.symbols[definition]
		}
		yield(int(c.symbols[use]), int(definition))
	})
}

// A replay follows a call's directives in the order in which FileCheck matches them.
type replay struct {
	*captures
	file   *File
	yield  func(use, definition int32)
	values []int32    // the definition in force for each variable
	locals []int32    // the variables that the next label may clear
	undo   [][2]int32 // variables and what they held before the pattern at hand
}

func (f *File) replay(call int, scoped bool, yield func(use, definition int32)) {
	c := f.captures()
	r := replay{captures: c, file: f, yield: yield, values: filled(2 * len(c.names))}
	r.defineFlags(&f.Test.Calls[call])
	// A -NOT is tried only once the match that ends its range is known: the next
	// positive directive, or the whole group of -DAGs. It sees their definitions.
	var nots []capturesIn
	tryNots := func() {
		for _, not := range nots {
			r.match(not)
		}
		nots = nots[:0]
	}
	previous, readers, reads := check.Plain, -1, false
	for _, pattern := range c.patterns {
		d := pattern.directive
		if d.Readers != readers {
			readers = d.Readers
			_, reads = slices.BinarySearch(f.Test.Readers(d), call)
		}
		if !reads {
			continue
		}
		if previous == check.DAG && d.Kind != check.DAG {
			tryNots()
		}
		if previous = d.Kind; d.Kind == check.Not {
			nots = append(nots, pattern)
			continue
		}
		for range min(d.Times, 2) {
			r.match(pattern)
		}
		if d.Kind != check.DAG {
			tryNots()
		}
		if d.Kind == check.Label && scoped {
			for _, variable := range r.locals {
				r.values[variable] = Undefined
			}
			r.locals = r.locals[:0]
		}
	}
	tryNots()
}

func (r *replay) defineFlags(call *corpus.Call) {
	for _, define := range call.Options.Defines {
		word, trait, written := definedName(call, define)
		name, used := r.names[word.Text]
		if !used {
			continue
		}
		variable, definition := variableOf(name, trait), int32(Outside)
		if trait != numeric && r.values[variable] != Undefined {
			continue // of two strings, FileCheck keeps the first
		}
		if written && isOwn(r.file.Test, call) {
			first, end := r.file.Within(word.Span)
			for i, _ := slices.BinarySearch(r.symbols, int32(first)); i < len(r.symbols) && int(r.symbols[i]) < end; i++ {
				if r.variables[i] == variable {
					definition = int32(i)
				}
			}
		}
		r.define(variable, definition, word.Text[0])
	}
}

func (r *replay) define(variable, definition int32, initial byte) {
	r.undo = append(r.undo, [2]int32{variable, r.values[variable]})
	if r.values[variable] = definition; initial != '$' {
		r.locals = append(r.locals, variable)
	}
}

// match binds one pattern. A string that it defines holds for the rest of it,
// as a back-reference; a number, only once it has matched.
func (r *replay) match(pattern capturesIn) {
	r.undo = r.undo[:0]
	for _, defining := range [...]trait{0, numeric} {
		for i := pattern.first; i < pattern.end; i++ {
			switch capture := &r.file.records[r.symbols[i]]; {
			case capture.role == Use && defining == 0:
				r.yield(i, r.values[r.variables[i]])
			case capture.role == Definition && capture.trait == defining:
				r.define(r.variables[i], i, r.file.name(capture)[0])
			}
		}
	}
	if pattern.directive.Kind == check.Not { // it must not match, so it defines nothing
		for _, was := range slices.Backward(r.undo) {
			r.values[was[0]] = was[1]
		}
	}
}

// bindCaptures joins each use to its definition under every call. Where scoping
// leaves a use undefined, it joins the definition that its author meant.
func (f *File) bindCaptures() *bindings {
	c, t := f.captures(), f.Test
	b := newBindings(c.symbols)
	b.source, b.moreSources = filled(len(c.symbols)), map[int32][]int32{}
	link := func(use, definition int32) {
		switch {
		case definition < 0 || b.source[use] == definition:
			return
		case b.source[use] == none:
			b.source[use] = definition
		case !slices.Contains(b.moreSources[use], definition):
			b.moreSources[use] = append(b.moreSources[use], definition)
		}
		b.join(use, definition)
	}
	replayed := map[string]bool{}
	for i := range t.Calls {
		call := &t.Calls[i]
		key := fmt.Sprint(call.Part, call.Options.PrefixNames(), call.Options.CommentNames())
		if t.Reads(call) && (!replayed[key] || len(call.Options.Defines) > 0) {
			replayed[key] = true
			f.replay(i, false, link) // scoping only ever takes a definition away
		}
	}
	return b.flatten()
}

func (b *bindings) sourcesOf(use int32) []int32 {
	if b.source[use] == none {
		return nil
	}
	return append([]int32{b.source[use]}, b.moreSources[use]...)
}
