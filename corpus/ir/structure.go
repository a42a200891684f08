package ir

import (
	"slices"
	"sort"

	"litscope/internal/source"
)

// Structure is the ops of a text, with what each holds, defines, uses and carries.
// Its lists are in the order of the text, and refer to each other by index, or by Nothing.
type Structure struct {
	Text    []byte
	Ops     []Operation
	Refs    []Ref
	Carried []Carried

	names []byte // of Carried, and of ops that leave out their dialect
}

// Nothing is the index of no op and no value.
const Nothing = -1

// Define is the name of a function with a body, in LLVM IR and MIR.
const Define = "define"

// Operation is an MLIR op, an instruction, a function of LLVM IR or MIR, or the definition of an alias.
type Operation struct {
	// Name is empty where the text does not tell it. A function of LLVM IR or MIR is "define" or "declare".
	Name     []byte
	NameSpan source.Span
	Span     source.Span // from its first result to the end of its last region or type
	Parent   int         // the op in one of whose regions it lies
	// Symbol is the @name that it defines, and Intrinsic the one that it calls or declares, less its types.
	Symbol, Intrinsic source.Span

	HasRegion bool
	IsAlias   bool // it is "#map = ...", "!type = ...", "%T = type ..." or "attributes #0 = ..."
	IsToken   bool // its name is an Op token
}

// Ref is one mention of a value, or of a label of LLVM IR or MIR.
type Ref struct {
	Span source.Span // of its name, without the sigil
	Op   int         // the op that defines or uses it
	// Definition is the ref that an operand is bound to. A result or an argument is its own.
	Definition int
	Role       RefRole

	bucket, next int32 // see names
}

// RefRole is what a value is to its op.
type RefRole uint8

// The roles of values.
const (
	Operand RefRole = iota
	Result
	Argument // a parameter, an argument or a label in one of the op's regions
)

// Carried is an attribute, a map, a type or an @name in an op's own text, which leaves out its regions.
type Carried struct {
	Span  source.Span
	Op    int // or Nothing, as for the type of a block's argument
	Alias int // the op that defines it, if it is the use of an alias
	Kind  Kind

	name, value, end int32 // in Structure.names
}

// Parse finds the structure of any text, such as a tool's output. It never fails.
// In MLIR, each line "// -----" starts afresh.
func Parse(language Language, text []byte) *Structure {
	b := Builder{KeepNames: true}
	b.Begin(text, false)
	lexer := Lexer{Emit: b.Add}
	for start := 0; start < len(text); {
		end := len(text)
		if language == MLIR {
			end = sectionEnd(text, start)
		}
		lexer.Reset()
		lexer.Input(language, text, source.Span{Start: start, End: end})
		b.EndSection(lexer.End())
		start = end
	}
	return &b.Structure
}

func sectionEnd(text []byte, at int) int {
	for at < len(text) {
		marker := has(text, skip(text, at, blank), "// -----")
		at = min(lineEnd(text, at)+1, len(text))
		if marker {
			break
		}
	}
	return at
}

// Results returns the refs of an op's results.
func (s *Structure) Results(op int) []int { return s.refsOf(op, Result) }

// Operands returns the refs of an op's operands.
func (s *Structure) Operands(op int) []int { return s.refsOf(op, Operand) }

// Arguments returns the refs that an op defines for its regions.
func (s *Structure) Arguments(op int) []int { return s.refsOf(op, Argument) }

func (s *Structure) refsOf(op int, role RefRole) (refs []int) {
	first, end := s.RefsIn(s.Ops[op].Span)
	for i := first; i < end; i++ {
		if s.Refs[i].Op == op && s.Refs[i].Role == role {
			refs = append(refs, i)
		}
	}
	return refs
}

// RefsIn returns the refs, from first up to end, that start in a span.
func (s *Structure) RefsIn(span source.Span) (first, end int) {
	from := func(offset int) int {
		return sort.Search(len(s.Refs), func(i int) bool { return s.Refs[i].Span.Start >= offset })
	}
	return from(span.Start), from(span.End)
}

// Producer returns the op whose result a ref is or is bound to, or Nothing.
func (s *Structure) Producer(ref int) int {
	definition := s.Refs[ref].Definition
	if definition != Nothing {
		definition = s.Refs[definition].Definition // in patterns, a capture may come before its op
	}
	if definition == Nothing || s.Refs[definition].Role != Result {
		return Nothing
	}
	return s.Refs[definition].Op
}

// Tokens returns what an op carries of some kinds: Attr, Map, Type or Func.
// Their names and values are known after Parse, or with Builder.KeepNames.
func (s *Structure) Tokens(op int, kinds ...Kind) (tokens []Token) {
	span := s.Ops[op].Span
	first := sort.Search(len(s.Carried), func(i int) bool { return s.Carried[i].Span.Start >= span.Start })
	for _, c := range s.Carried[first:] {
		if c.Span.Start >= span.End {
			break
		}
		if c.Op == op && slices.Contains(kinds, c.Kind) {
			tokens = append(tokens, Token{Kind: c.Kind, Span: c.Span, Name: s.names[c.name:c.value], Value: s.names[c.value:c.end]})
		}
	}
	return tokens
}

// After returns the first op that follows an op and all that it holds, or len(s.Ops).
func (s *Structure) After(op int) int {
	end := s.Ops[op].Span.End
	return op + 1 + sort.Search(len(s.Ops)-op-1, func(i int) bool { return s.Ops[op+1+i].Span.Start >= end })
}

// OpAt returns the innermost op that holds an offset, or Nothing.
func (s *Structure) OpAt(offset int) int {
	op := sort.Search(len(s.Ops), func(i int) bool { return s.Ops[i].Span.Start > offset }) - 1
	for op != Nothing && !s.Ops[op].Span.Holds(offset) {
		op = s.Ops[op].Parent
	}
	return op
}

// Functions returns the ops that define an @name and have a body, less those, like modules, that hold another such.
func (s *Structure) Functions() (functions []int) {
	for i := range s.Ops {
		op := &s.Ops[i]
		if op.Symbol.Len() == 0 || !op.HasRegion || string(op.Name) == "declare" {
			continue
		}
		last := len(functions) - 1
		if last >= 0 && s.Ops[functions[last]].Span.Holds(op.Span.Start) {
			functions = functions[:last]
		}
		functions = append(functions, i)
	}
	return functions
}
