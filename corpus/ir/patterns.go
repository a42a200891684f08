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
	Denial                 // it is a -NOT, whose ops hold nothing
	OtherCalls             // it describes another output, perhaps of the same function
	NewLabel               // nothing before it is open any more, and an @name in it stands for a function
)

// Indent is how far a pattern is indented: from its comment's marker, and from its colon.
type Indent struct{ Column, Blanks int }

// under reports whether a pattern is indented under another, and not just pushed right by a longer suffix.
func (inner Indent) under(outer Indent) bool {
	return inner.Column > outer.Column && inner.Blanks > 1 && inner.Blanks != outer.Blanks
}

// patternState is what a Builder needs for patterns, which leave out much. They show
// a region by its braces or by indentation, and a function lasts until the next one.
type patternState struct {
	patterns bool
	step     Step     // of the pattern at hand
	indent   Indent   // the same
	indents  []Indent // for each op, that of its pattern
	holder   int      // 1 + the last op, if what is indented under it may lie in it, or 0
	function int      // 1 + the open function, or 0
	floor    int      // uses before this offset wait for no definition
}

// NextPattern is called before each pattern's tokens, with the end of the tokens so far.
func (b *Builder) NextPattern(step Step, indent Indent, end int) {
	b.step = step
	if step != SameLine {
		b.indent = indent
	}
	switch step {
	case SameLine:
		if b.current != Nothing && b.current == b.parent() && b.current != b.function-1 {
			b.Ops[b.current].HasRegion = false // a region would have ended the line, so the brace opened a dictionary
			b.closeRegion()
		}
	case OtherLine, Denial:
		b.finish(end)
	case OtherCalls:
		b.holder = 0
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
		if known != Nothing && b.Refs[known].Role == Argument && b.step != Denial { // captured where it was first used, as by a phi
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

// followIndent is called before an op starts. It opens or closes the regions that only indentation shows.
func (b *Builder) followIndent() {
	holder := b.holder - 1
	if b.step != Denial {
		b.closeImplied(func(owner Indent) bool { return !b.indent.under(owner) })
		if holder != Nothing && holder == len(b.Ops)-1 && b.Ops[holder].Parent == b.parent() && b.mayHold(holder) {
			b.current = holder
			b.openRegion(b.Ops[holder].Span.End)
			b.open[len(b.open)-1].implied = true
		}
		b.holder = len(b.Ops) + 1
	}
	b.indents = append(b.indents, b.indent)
}

// mayHold reports whether the pattern at hand is one step under an op of MLIR. More than that only lines text up.
func (b *Builder) mayHold(op int) bool {
	const widestStep = 4
	outer := b.indents[op]
	return !b.Ops[op].HasRegion && dotted(b.Ops[op].Name) && b.indent.under(outer) && b.indent.Column <= outer.Column+widestStep
}

func (b *Builder) closeImplied(ends func(owner Indent) bool) {
	for len(b.open) > 0 && b.open[len(b.open)-1].implied && ends(b.indents[b.parent()]) {
		b.finish(b.reached)
		b.closeRegion()
		b.finish(b.reached)
	}
}

func (b *Builder) opensInPattern() bool {
	return b.step != Denial && b.current != Nothing && b.current != b.function-1
}

// closesInPattern first closes the implied regions that lie within a brace's.
func (b *Builder) closesInPattern() bool {
	if b.step == SameLine || b.step == Denial {
		return false
	}
	b.closeImplied(func(owner Indent) bool { return owner.under(b.indent) })
	return b.parent() != b.function-1
}

// abandonRegion closes a region whose end the text does not show. In patterns it keeps only what is indented under it.
func (b *Builder) abandonRegion() {
	b.closeRegion()
	owner := b.current
	if !b.patterns || owner == b.function-1 {
		return
	}
	inner := owner + 1
	for inner < len(b.Ops) && b.indents[inner].Column > b.indents[owner].Column && b.Ops[inner].Parent == owner {
		b.extend(b.Ops[inner].Span.End)
		inner = b.After(inner)
	}
	if inner == len(b.Ops) {
		return
	}
	// The rest go straight to the function, so that deep nesting costs no more than its length.
	for rest := inner; rest < len(b.Ops) && b.Ops[rest].Parent == owner; rest = b.After(rest) {
		b.Ops[rest].Parent = b.function - 1
	}
	end := b.Ops[inner].Span.Start
	b.Ops[owner].Span.End = min(b.Ops[owner].Span.End, end)
	b.current = Nothing
}
