package indexer

import (
	"bytes"
	"slices"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/symbol"
	"litscope/store"
)

// These kinds of term hold the IR's structure. Each is named after an op and posted at
// that op's name. Its detail leads to another offset: see LeadsTo.
const (
	// Extents lead from an op with regions to its end.
	Extents = store.FirstSymbolKind + 32 + iota
	// Operands lead from an op to each op whose result it uses.
	Operands
	// Carries lead from an op to each symbol that it carries beyond its reach, and to each alias that it uses.
	Carries
	// Aliases are Carries for the definitions of aliases. They are all named AliasName.
	Aliases
	// Functions are posted like op symbols, for functions that are none. They are not indexed: see Poster.
	Functions
)

// AliasName and FunctionName name the terms of what has no op's name.
const (
	AliasName    = "#"
	FunctionName = ir.Define
)

// LeadsTo returns the offset that a posting of the structure leads to.
func LeadsTo(p store.Posting) uint32 {
	if p.Detail&1 == 1 {
		return p.At + p.Detail>>1
	}
	return p.At - p.Detail>>1
}

func leadingTo(at, target int) uint32 {
	if target > at {
		return uint32(target-at)<<1 | 1
	}
	return uint32(at-target) << 1
}

// A Poster turns a test's symbols and structure into postings: for the index, and for a query on
// a file that the index cannot speak for. One that is used again keeps its memory.
type Poster struct {
	// Post takes each posting. Those of one term come in order.
	Post func(kind store.Kind, name []byte, at, detail uint32)
	// WithFunctions adds the functions of LLVM IR and MIR, and those that only a -LABEL shows.
	WithFunctions bool

	scanner symbol.Scanner
	term    []byte
	ops     []waitingOp
	layers  [2]layer // for the input and for the checks
}

// A waitingOp is an op symbol, whose posting needs its reach.
type waitingOp struct {
	Facts
	name   []byte
	at, op int
}

// A layer is a structure, with each op's own operands and symbols chained together.
type layer struct {
	*ir.Structure
	operands, carried chains
}

// chains are lists that run through an array. Each link is 1 + an index, or 0.
type chains struct{ first, next []int32 }

func (c *chains) reset(lists, members int) {
	c.first = append(c.first[:0], make([]int32, lists)...)
	c.next = slices.Grow(c.next[:0], members)[:members]
}

func (c *chains) push(list, member int) {
	c.next[member], c.first[list] = c.first[list], int32(member+1)
}

func (l *layer) load(s *ir.Structure) {
	l.Structure = s
	l.operands.reset(len(s.Ops), len(s.Refs))
	for i := len(s.Refs) - 1; i >= 0; i-- {
		if ref := &s.Refs[i]; ref.Role == ir.Operand && ref.Op != ir.Nothing && ref.Definition != ir.Nothing {
			l.operands.push(ref.Op, i)
		}
	}
	l.carried.reset(len(s.Ops), len(s.Carried))
	for i := len(s.Carried) - 1; i >= 0; i-- {
		if op := s.Carried[i].Op; op != ir.Nothing {
			l.carried.push(op, i)
		}
	}
}

// Scan posts a test, and returns its structure as Scanner.ScanStructure does.
func (p *Poster) Scan(test *corpus.Test) (input, checks *ir.Structure) {
	p.ops = p.ops[:0]
	input, checks = p.scanner.ScanStructure(test, func(s *symbol.Symbol) {
		facts := Facts{Length: s.Span.Len(), Role: s.Role, Place: s.Place, Negated: s.Negated}
		if s.Kind == symbol.Op {
			name := s.Span.In(test.Text)
			if len(name) != len(s.Name) {
				name = bytes.Clone(s.Name)
			}
			p.ops = append(p.ops, waitingOp{facts, name, s.Span.Start, s.Op})
			return
		}
		term := s.Name
		if len(s.Value) > 0 {
			p.term = append(append(append(p.term[:0], s.Name...), valueMark), s.Value...)
			term = p.term
		}
		p.Post(TermKind(s.Kind), term, uint32(s.Span.Start), facts.Pack(s.Kind, s.Name))
	})
	p.layers[corpus.InInput].load(input)
	p.layers[corpus.InCheck].load(checks)
	for i := range p.ops {
		p.postOp(TermKind(symbol.Op), &p.ops[i])
	}
	p.postOthers(corpus.InInput)
	p.postOthers(corpus.InCheck)
	return input, checks
}

func (p *Poster) postOp(kind store.Kind, w *waitingOp) {
	if w.op != ir.Nothing {
		l := &p.layers[w.Place]
		w.Reach = p.postCarried(l, w.op, Carries, w.name, w.at, maxReach)
		p.postOperands(l, w)
		if op := &l.Ops[w.op]; op.HasRegion && op.NameSpan.Start == w.at {
			p.Post(Extents, w.name, uint32(w.at), leadingTo(w.at, op.Span.End))
		}
	}
	p.Post(kind, w.name, uint32(w.at), w.Pack(symbol.Op, w.name))
}

// postOthers posts the ops of a layer that are no symbols.
func (p *Poster) postOthers(place corpus.Place) {
	l := &p.layers[place]
	for i := range l.Ops {
		switch op := &l.Ops[i]; {
		case op.IsAlias:
			p.postCarried(l, i, Aliases, []byte(AliasName), op.Span.Start, 0)
		case p.WithFunctions && !op.IsToken && op.HasRegion && op.Symbol.Len() > 0:
			p.postOp(Functions, &waitingOp{Facts{Length: len(FunctionName), Place: place}, []byte(FunctionName), op.NameSpan.Start, i})
		}
	}
}

// postCarried returns an op's reach, and posts what it carries beyond that.
func (p *Poster) postCarried(l *layer, op int, kind store.Kind, name []byte, at, limit int) (reach int) {
	unbroken, last := true, -1
	for link := l.carried.first[op]; link != 0; link = l.carried.next[link-1] {
		c := &l.Carried[link-1]
		unbroken = unbroken && (link == l.carried.first[op] || l.Carried[link-2].Op == op)
		if link == l.carried.first[op] && link > 1 && l.Carried[link-2].Span.Start >= at {
			unbroken = false // its regions come first
		}
		if c.Alias != ir.Nothing {
			p.Post(kind, name, uint32(at), leadingTo(at, l.Ops[c.Alias].Span.Start))
		}
		switch distance := c.Span.Start - at; {
		case c.Kind == ir.Group || c.Span.Start == last:
		case unbroken && 0 <= distance && distance < limit:
			reach = distance + 1
		default:
			p.Post(kind, name, uint32(at), leadingTo(at, c.Span.Start))
		}
		last = c.Span.Start
	}
	return reach
}

func (p *Poster) postOperands(l *layer, w *waitingOp) {
	last := ir.Nothing
	for link := l.operands.first[w.op]; link != 0; link = l.operands.next[link-1] {
		producer := l.Producer(int(link - 1))
		if producer == ir.Nothing || producer == last {
			continue
		}
		last = producer
		op := &l.Ops[producer]
		if op.IsToken {
			p.Post(Operands, w.name, uint32(w.at), leadingTo(w.at, op.NameSpan.Start))
		}
		if op.Intrinsic.Len() > 0 {
			p.Post(Operands, w.name, uint32(w.at), leadingTo(w.at, op.Intrinsic.Start))
		}
	}
}
