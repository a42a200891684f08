package ir

import (
	"bytes"

	"litscope/internal/source"
)

// Step says how a pattern follows the one before it.
type Step uint8

// The steps.
const (
	SameLine   Step = iota // it goes on with the same op
	Onward                 // it does too, unless it shows an op
	OtherLine              // it is about another op
	OtherCalls             // it describes another output, perhaps of the same function
	NewLabel               // nothing before it is open any more, and an @name in it stands for a function
)

// patternState is what a Builder needs for patterns, which leave out much. They
// show a region by its braces, and a function lasts until the next one.
type patternState struct {
	patterns         bool
	continues, label bool  // of the pattern at hand
	column           int   // the same
	columns          []int // for each op, that of its pattern
	function         int   // 1 + the open function, or 0
	floor            int   // uses before this offset wait for no definition
}

// NextPattern is called before each pattern's tokens, with its column and with the end of the tokens so far.
func (b *Builder) NextPattern(step Step, column, end int) {
	b.continues, b.label, b.column = step == SameLine, step == NewLabel, column
	switch step {
	case SameLine:
		if b.current != Nothing && b.current == b.parent() && b.current != b.function-1 {
			b.Ops[b.current].HasRegion = false // a region would have ended the line, so the brace opened a dictionary
			b.closeRegion()
		}
	case OtherLine:
		b.finish(end)
	case OtherCalls:
		b.finish(end)
		for b.parent() != Nothing && b.parent() != b.function-1 {
			b.abandonRegion()
			b.finish(end)
		}
	case NewLabel:
		b.closeAll(end)
	}
}

// AddCapture takes a capture that may stand for a value or an alias, in order with the tokens.
func (b *Builder) AddCapture(name source.Span, defines bool) {
	isResult := b.results.Holds(name.Start)
	if isResult && b.Ops[b.current].IsAlias {
		b.nameAlias(name)
		return
	}
	ref := Ref{Span: name, Op: b.current, Definition: Nothing}
	ref.bucket = b.values.bucketOf(&b.Structure, name)
	known := Nothing
	if !defines {
		known = b.values.find(&b.Structure, &ref)
	}
	switch {
	case isResult:
		ref.Role = Result
		b.define(b.addRef(ref))
		if known != Nothing && b.Refs[known].Role == Argument { // captured where it was first used, as by a phi
			b.Refs[known].Role, b.Refs[known].Definition = Operand, len(b.Refs)-1
		}
	case defines:
		ref.Role = Argument
		b.define(b.addRef(ref))
	case known != Nothing:
		ref.Definition = known
		b.addRef(ref)
	default:
		alias, defined := b.aliases[string(name.In(b.Text))]
		if defined && b.current != Nothing {
			b.Carried = append(b.Carried, Carried{Span: name, Op: b.current, Alias: alias, Kind: Group})
			b.extend(name.End)
		}
	}
}

// capturesAlias tells "#[[MAP:.*]] =" and "[[MAP:#.*]] =" from the results of an op.
func capturesAlias(results []byte) bool {
	return results[0] == '#' || results[0] == '!' || bytes.Contains(results, []byte(":#")) || bytes.Contains(results, []byte(":!"))
}

func (b *Builder) openFunction() {
	b.function = b.current + 1
	b.openRegion(b.Ops[b.current].Span.Start)
}

func (b *Builder) opensInPattern() bool { return b.current != Nothing && b.current != b.function-1 }

func (b *Builder) closesInPattern() bool { return !b.continues && b.parent() != b.function-1 }

// abandonRegion closes a region whose end the text does not show. In patterns it keeps only what is indented under it.
func (b *Builder) abandonRegion() {
	b.closeRegion()
	owner := b.current
	if !b.patterns || owner == b.function-1 {
		return
	}
	inner := owner + 1
	for inner < len(b.Ops) && b.columns[inner] > b.columns[owner] {
		op := &b.Ops[owner]
		op.Span.End = max(op.Span.End, b.Ops[inner].Span.End)
		inner = b.After(inner)
	}
	if inner == len(b.Ops) {
		return
	}
	// The rest get their parent now, and not at each level, so that deep nesting costs no more than its length.
	for rest := inner; rest < len(b.Ops) && b.Ops[rest].Parent == owner; rest = b.After(rest) {
		b.Ops[rest].Parent = b.function - 1
	}
	b.Ops[owner].Span.End = min(b.Ops[owner].Span.End, b.Ops[inner].Span.Start)
	b.current = Nothing
}
