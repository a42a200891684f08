package indexer

import (
	"litscope/corpus"
	"litscope/corpus/symbol"
)

// Facts are what a symbol's posting holds besides its offset.
type Facts struct {
	Length  int
	Role    symbol.Role
	Place   corpus.Place
	Negated bool
	// Reach is for an op: it carries each symbol of its place that starts less than so far behind its own start.
	Reach int
}

// maxReach is what a posting has room for.
const maxReach = 1<<14 - 1

// Pack spends one byte on the usual symbol: one in the input or in an assertion, and as long as
// its name. The lowest bit is set for any other, which has all its facts spelt out.
func (f Facts) Pack(kind symbol.Kind, name []byte) uint32 {
	odd := uint32(f.Length ^ len(name))
	usual := f.Place <= corpus.InCheck && !f.Negated && f.Role != symbol.Named
	switch {
	case usual && kind != symbol.Op:
		return odd<<3 | uint32(f.Role)<<2 | uint32(f.Place)<<1
	case usual && odd == 0:
		return uint32(f.Reach)<<2 | uint32(f.Place)<<1
	}
	detail := uint32(f.Reach)<<17 | odd<<7 | uint32(f.Place)<<3 | uint32(f.Role)<<1 | 1
	if f.Negated {
		detail |= 1 << 6
	}
	return detail
}

// Unpack returns the facts of a posted symbol with a kind and a name.
func Unpack(detail uint32, kind symbol.Kind, name []byte) Facts {
	usual, place := detail&1 == 0, corpus.Place(detail>>1&1)
	switch {
	case usual && kind != symbol.Op:
		return Facts{Length: int(detail>>3) ^ len(name), Role: symbol.Role(detail >> 2 & 1), Place: place}
	case usual:
		return Facts{Length: len(name), Place: place, Reach: int(detail >> 2)}
	}
	f := Facts{Role: symbol.Role(detail >> 1 & 3), Place: corpus.Place(detail >> 3 & 7), Negated: detail>>6&1 == 1}
	odd := detail >> 7
	if kind == symbol.Op {
		odd, f.Reach = odd&(1<<10-1), int(detail>>17)
	}
	f.Length = int(odd) ^ len(name)
	return f
}
