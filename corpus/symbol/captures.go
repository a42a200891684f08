package symbol

import (
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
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
func definedName(call *corpus.Call, define syntax.Argument) (name lit.Word, t trait, written bool) {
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
	for _, flag := range f.flagsOf(&f.Test.Calls[call]) {
		if isNumber := flag.variable%2 == 1; isNumber || r.values[flag.variable] == Undefined { // of two strings, the first holds
			r.define(flag.variable, flag.definition, flag.initial)
		}
	}
	// A -NOT is tried only once the match that ends its range is known: the next
	// positive directive, or the whole group of -DAGs. It sees their definitions.
	var nots []capturesIn
	tryNots := func() {
		for _, not := range nots {
			r.match(not)
		}
		nots = nots[:0]
	}
	previous, readers, reads := syntax.Plain, -1, false
	for _, pattern := range c.patterns {
		d := pattern.directive
		if d.Readers != readers {
			readers = d.Readers
			_, reads = slices.BinarySearch(f.Test.Readers(d), call)
		}
		if !reads {
			continue
		}
		if previous == syntax.DAG && d.Kind != syntax.DAG {
			tryNots()
		}
		if previous = d.Kind; d.Kind == syntax.Not {
			nots = append(nots, pattern)
			continue
		}
		for range min(d.Times, 2) {
			r.match(pattern)
		}
		if d.Kind != syntax.DAG {
			tryNots()
		}
		if d.Kind == syntax.Label && scoped {
			for _, variable := range r.locals {
				r.values[variable] = Undefined
			}
			r.locals = r.locals[:0]
		}
	}
	tryNots()
}

// A flagged is a variable that a -D flag defines.
type flagged struct {
	variable, definition int32
	initial              byte
}

// flagsOf returns what a call's flags define, of the variables that the file mentions.
func (f *File) flagsOf(call *corpus.Call) (flags []flagged) {
	c := f.captures()
	for _, define := range call.Options.Defines {
		word, trait, written := definedName(call, define)
		name, mentioned := c.names[word.Text]
		if !mentioned {
			continue
		}
		flag := flagged{variableOf(name, trait), Outside, word.Text[0]}
		if written && isOwn(f.Test, call) {
			first, end := f.Within(word.Span)
			for i, _ := slices.BinarySearch(c.symbols, int32(first)); i < len(c.symbols) && int(c.symbols[i]) < end; i++ {
				if c.variables[i] == flag.variable {
					flag.definition = int32(i)
				}
			}
		}
		flags = append(flags, flag)
	}
	return flags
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
	if pattern.directive.Kind == syntax.Not { // it must not match, so it defines nothing
		for _, was := range slices.Backward(r.undo) {
			r.values[was[0]] = was[1]
		}
	}
}

// bindCaptures joins each use to its definition under every call.
func (f *File) bindCaptures() *bindings {
	b := newBindings(f.captures().symbols)
	b.source, b.moreSources, b.twins = filled(len(b.symbols)), map[int32][]int32{}, map[int32][]int32{}
	replayed := map[string][]flagged{}
	for i := range f.Test.Calls {
		call := &f.Test.Calls[i]
		if !f.Test.Reads(call) {
			continue
		}
		flags := f.flagsOf(call)
		key := fmt.Appendln(nil, call.Part, call.Options.EnableVarScope, call.Options.PrefixNames(), call.Options.CommentNames())
		for _, flag := range flags {
			key = fmt.Appendln(key, flag.variable, flag.definition == Outside)
		}
		earlier, found := replayed[string(key)]
		if !found {
			replayed[string(key)] = flags
			f.replay(i, call.Options.EnableVarScope, b.link)
		}
		for j, flag := range earlier {
			if flag.definition != Outside {
				b.twins[flag.definition] = append(b.twins[flag.definition], flags[j].definition)
				b.join(flag.definition, flags[j].definition)
			}
		}
	}
	return f.finish(b)
}

func (b *bindings) link(use, definition int32) {
	if definition < 0 || b.source[use] == definition {
		return
	}
	if b.join(use, definition); b.source[use] == none {
		b.source[use] = definition
	} else if more := b.moreSources[use]; len(more) == 0 || more[len(more)-1] != definition {
		b.moreSources[use] = append(more, definition)
	}
}

// sourcesOf may list a definition twice.
func (b *bindings) sourcesOf(use int32) (sources []int32) {
	if b.source[use] == none {
		return nil
	}
	for _, definition := range append([]int32{b.source[use]}, b.moreSources[use]...) {
		sources = append(append(sources, definition), b.twins[definition]...)
	}
	return sources
}
