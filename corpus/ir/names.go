package ir

import (
	"bytes"
	"hash/maphash"
	"math/bits"

	"litscope/internal/source"
)

// names binds operands to definitions. It is a hash table whose chains run through
// the refs themselves, latest first, since a map would allocate for each value of a corpus.
type names struct {
	seed    maphash.Seed
	buckets []bucket
	visible []int32 // the definitions in force, in order
}

// A bucket starts two chains. Each link is 1 + the index of a ref, or 0.
type bucket struct{ defined, waiting int32 }

func (n *names) reset() { n.buckets, n.visible = n.buckets[:0], n.visible[:0] }

func (n *names) bucketOf(s *Structure, name source.Span) int32 {
	if len(n.buckets) == 0 {
		n.seed = maphash.MakeSeed()
		n.buckets = append(n.buckets, make([]bucket, 1<<bits.Len(uint(len(s.Text)/256+16)))...)
	}
	return int32(maphash.Bytes(n.seed, name.In(s.Text)) & uint64(len(n.buckets)-1))
}

func sameName(s *Structure, a, b *Ref) bool { return bytes.Equal(a.Span.In(s.Text), b.Span.In(s.Text)) }

// find returns the definition in force for a ref's name, or Nothing.
func (n *names) find(s *Structure, ref *Ref) int {
	link := n.buckets[ref.bucket].defined
	for link != 0 && !sameName(s, ref, &s.Refs[link-1]) {
		link = s.Refs[link-1].next
	}
	return int(link) - 1
}

// use binds an operand, or leaves it to wait for a definition further on.
func (n *names) use(s *Structure, i int) {
	ref := &s.Refs[i]
	ref.Definition = n.find(s, ref)
	if ref.Definition == Nothing {
		b := &n.buckets[ref.bucket]
		ref.next, b.waiting = b.waiting, int32(i+1)
	}
}

// define puts a definition in force, and binds to it the operands that have waited since an offset.
func (n *names) define(s *Structure, i, since int) {
	ref := &s.Refs[i]
	b := &n.buckets[ref.bucket]
	ref.next, b.defined = b.defined, int32(i+1)
	n.visible = append(n.visible, int32(i))
	for link := &b.waiting; *link != 0; {
		use := &s.Refs[*link-1]
		switch {
		case use.Span.Start < since:
			return
		case sameName(s, ref, use):
			use.Definition, *link = i, use.next
		default:
			link = &use.next
		}
	}
}

// forget leaves in force only the first count definitions.
func (n *names) forget(refs []Ref, count int) {
	for i := len(n.visible) - 1; i >= count; i-- {
		ref := &refs[n.visible[i]]
		n.buckets[ref.bucket].defined = ref.next
	}
	n.visible = n.visible[:min(count, len(n.visible))]
}
