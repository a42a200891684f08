package ir

import (
	"bytes"

	"litscope/internal/source"
)

// Builder makes a Structure of a lexer's tokens. Its zero value is ready for Begin,
// and one that is used again keeps its memory.
type Builder struct {
	Structure
	KeepNames bool // of what the ops carry

	reached    int         // where the ops so far end
	current    int         // the op whose own text is being read
	results    source.Span // of the current op, while its name is still to come
	open       []openRegion
	parameters []int // of the current op, which wait for its next region
	values     names
	aliases    map[string]int // by their names, with the sigil unless they are captures
	resolved   int            // the Carried before it belong to earlier sections

	patternState
}

type openRegion struct {
	owner   int
	start   int  // its offset
	visible int  // how many definitions were in force before it
	implied bool // only indentation shows it
}

// Begin starts on a text, to be given as input or as the patterns in it.
func (b *Builder) Begin(text []byte, patterns bool) {
	b.Structure = Structure{Text: text, Ops: b.Ops[:0], Refs: b.Refs[:0], Carried: b.Carried[:0], names: b.names[:0]}
	b.current, b.results, b.resolved, b.reached = Nothing, source.Span{}, 0, 0
	b.open, b.parameters = b.open[:0], b.parameters[:0]
	b.patternState = patternState{patterns: patterns, indents: b.indents[:0]}
	b.values.reset()
	clear(b.aliases)
}

// Add takes the next token.
func (b *Builder) Add(t *Token) {
	if t.Role == Named && (t.Kind == Op || t.Kind == Pass) {
		return
	}
	switch t.Kind {
	case Value:
		b.addValue(t.Span, t.Role)
	case Op, Head:
		b.addOp(t)
	case Statement:
		b.addStatement(t)
	case Enter:
		b.enter(t)
	case Leave:
		b.leave(t)
	default:
		b.carry(t)
	}
}

// Current returns the op whose own text is being read, or Nothing.
func (b *Builder) Current() int { return b.current }

// EndSection closes all that is open. The last token of the section ends at end.
func (b *Builder) EndSection(end int) {
	b.closeAll(end)
	for i := b.resolved; i < len(b.Carried) && len(b.aliases) > 0; i++ {
		c := &b.Carried[i]
		if c.Alias != Nothing || !b.mayBeAlias(c) {
			continue
		}
		alias, defined := b.aliases[string(b.Text[c.Span.Start-1:c.Span.End])]
		if defined && alias != c.Op {
			c.Alias = alias
		}
	}
	b.resolved = len(b.Carried)
	if !b.patterns {
		clear(b.aliases)
	}
}

func (b *Builder) mayBeAlias(c *Carried) bool {
	sigil := peek(b.Text, c.Span.Start-1)
	return sigil == '#' || sigil == '!' || sigil == '%'
}

func (b *Builder) closeAll(end int) {
	b.finish(end)
	for len(b.open) > 0 {
		b.abandonRegion()
		b.finish(end)
	}
	b.values.forget(b.Refs, 0)
	b.floor, b.function, b.holder = end, 0, 0
}

func (b *Builder) parent() int {
	if len(b.open) == 0 {
		return Nothing
	}
	return b.open[len(b.open)-1].owner
}

// finish ends the current op's own text.
func (b *Builder) finish(end int) {
	b.extend(end)
	if b.current != Nothing {
		b.reached = max(b.reached, b.Ops[b.current].Span.End)
	}
	b.current, b.results, b.parameters = Nothing, source.Span{}, b.parameters[:0]
}

func (b *Builder) extend(end int) {
	if b.current != Nothing {
		span := &b.Ops[b.current].Span
		span.End = max(span.End, end)
	}
}

func (b *Builder) start(span source.Span) *Operation {
	if b.patterns {
		b.followIndent()
	}
	b.current = len(b.Ops)
	b.Ops = append(b.Ops, Operation{Span: span, NameSpan: source.Span{Start: span.Start, End: span.Start}, Parent: b.parent()})
	return &b.Ops[b.current]
}

func (b *Builder) addStatement(t *Token) {
	if b.patterns && b.step == SameLine {
		return
	}
	b.finish(t.After)
	if t.Span.Len() > 0 {
		b.results = t.Span
		b.start(t.Span).IsAlias = b.patterns && capturesAlias(t.Span.In(b.Text))
	}
}

func (b *Builder) addOp(t *Token) {
	start := t.Span.Start
	if peek(b.Text, start-1) == '@' && b.current != Nothing && b.Ops[b.current].Intrinsic.Len() == 0 {
		b.Ops[b.current].Intrinsic = t.Span
		return
	}
	if b.patterns && isFunction(t.Name) {
		b.closeAll(t.After)
	}
	if b.results.Len() == 0 {
		b.finish(t.After)
		if peek(b.Text, start-1) == '"' {
			start--
		}
		b.start(source.Span{Start: start, End: start})
	}
	op := &b.Ops[b.current]
	op.Name, op.NameSpan, op.IsToken = t.Span.In(b.Text), t.Span, t.Kind == Op
	op.Span.End = max(op.Span.End, t.Span.End)
	if len(t.Name) != t.Span.Len() || t.Kind == Head {
		b.names = append(b.names, t.Name...)
		op.Name = b.names[len(b.names)-len(t.Name) : len(b.names) : len(b.names)]
	}
	b.results = source.Span{}
	if b.patterns && isFunction(t.Name) {
		b.openFunction()
	}
}

func (b *Builder) enter(t *Token) {
	if b.patterns && !b.opensInPattern() {
		return
	}
	if b.current == Nothing {
		b.start(source.Span{Start: t.Span.Start, End: t.Span.Start})
	}
	b.openRegion(t.Span.Start)
	for _, parameter := range b.parameters {
		b.define(parameter)
	}
	b.results, b.parameters = source.Span{}, b.parameters[:0]
}

func (b *Builder) openRegion(at int) {
	b.Ops[b.current].HasRegion = true
	b.open = append(b.open, openRegion{b.current, at, len(b.values.visible), false})
}

func (b *Builder) leave(t *Token) {
	if b.patterns && !b.closesInPattern() || len(b.open) == 0 {
		return
	}
	b.finish(t.After)
	b.closeRegion()
	b.extend(t.After)
	if t.Span.Len() > 0 {
		b.extend(t.Span.End)
	}
}

// closeRegion goes back to the text of the region's op.
func (b *Builder) closeRegion() {
	region := b.open[len(b.open)-1]
	b.open, b.current = b.open[:len(b.open)-1], region.owner
	b.extend(b.reached)
	if !b.patterns { // captures know no regions
		b.values.forget(b.Refs, region.visible)
	}
}

func (b *Builder) addValue(name source.Span, role Role) {
	ref := Ref{Span: name, Op: b.current, Definition: Nothing}
	switch {
	case role == Use:
	case role == Parameter || b.current == b.parent():
		ref.Role = Argument
	case b.current == Nothing:
		ref.Role, ref.Op = Argument, b.parent()
	default:
		ref.Role = Result
	}
	i := b.addRef(ref)
	switch {
	case role == Use:
		b.values.use(&b.Structure, i)
	case role == Parameter && !b.patterns:
		b.parameters = append(b.parameters, i)
	default:
		b.define(i)
	}
}

func (b *Builder) addRef(ref Ref) int {
	if ref.Role != Operand {
		ref.Definition = len(b.Refs)
	}
	ref.bucket = b.values.bucketOf(&b.Structure, ref.Span)
	b.Refs = append(b.Refs, ref)
	b.extend(ref.Span.End)
	return len(b.Refs) - 1
}

func (b *Builder) define(ref int) {
	if b.step == Denial { // what a -NOT names is not there for others to use
		return
	}
	from := b.floor
	if len(b.open) > 0 && !b.patterns {
		from = b.open[len(b.open)-1].start
	}
	b.values.define(&b.Structure, ref, from)
}

func (b *Builder) carry(t *Token) {
	if t.Kind == Func && b.patterns && b.current == Nothing && b.step == NewLabel {
		b.start(t.Span) // as in "CHECK-LABEL: @name("
		b.openFunction()
	}
	if t.Role == Definition && t.Kind != Func {
		b.defineAlias(t)
	}
	b.extend(t.Span.End)
	if t.Kind == Func && b.current != Nothing && b.Ops[b.current].Symbol.Len() == 0 &&
		(t.Role == Definition || b.patterns && b.current == b.function-1) {
		b.Ops[b.current].Symbol = t.Span
	}
	c := Carried{Span: t.Span, Op: b.current, Alias: Nothing, Kind: t.Kind}
	if b.KeepNames {
		c.name = int32(len(b.names))
		c.value = c.name + int32(len(t.Name))
		b.names = append(append(b.names, t.Name...), t.Value...)
		c.end = int32(len(b.names))
	}
	b.Carried = append(b.Carried, c)
}

func (b *Builder) defineAlias(t *Token) {
	spelt := source.Span{Start: max(t.Span.Start-1, 0), End: t.Span.End}
	if b.results.Len() == 0 {
		b.finish(t.After)
		b.start(spelt)
	}
	b.Ops[b.current].IsAlias, b.results = true, source.Span{}
	b.nameAlias(spelt)
}

func (b *Builder) nameAlias(name source.Span) {
	if b.aliases == nil {
		b.aliases = map[string]int{}
	}
	b.aliases[string(name.In(b.Text))] = b.current
}

func isFunction(name []byte) bool {
	return bytes.HasSuffix(name, []byte(".func")) || string(name) == Define || string(name) == "declare"
}
