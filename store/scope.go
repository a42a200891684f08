package store

import "math/bits"

// A Scope is a set of files of one Index. All of its scopes have the same length.
type Scope []uint64

// Add puts a file in the set.
func (s Scope) Add(id FileID) { s[id/64] |= 1 << (id % 64) }

func (s Scope) addRange(start, end FileID) {
	for id := start; id < end; id++ {
		if id%64 == 0 && id+64 <= end {
			s[id/64], id = ^uint64(0), id+63
		} else {
			s.Add(id)
		}
	}
}

// Remove takes a file out of the set.
func (s Scope) Remove(id FileID) { s[id/64] &^= 1 << (id % 64) }

// Has reports whether a file is in the set.
func (s Scope) Has(id FileID) bool { return s[id/64]&(1<<(id%64)) != 0 }

// Union adds the files of another set.
func (s Scope) Union(other Scope) {
	for i := range s {
		s[i] |= other[i]
	}
}

// Intersect keeps the files that another set has too.
func (s Scope) Intersect(other Scope) {
	for i := range s {
		s[i] &= other[i]
	}
}

// Subtract takes out the files of another set.
func (s Scope) Subtract(other Scope) {
	for i := range s {
		s[i] &^= other[i]
	}
}

// Trimmed leaves out the end of the set, as far as it is empty. The result serves only
// for Term.Postings, which then stops sooner.
func (s Scope) Trimmed() Scope {
	for len(s) > 0 && s[len(s)-1] == 0 {
		s = s[:len(s)-1]
	}
	return s
}

func (s Scope) end() FileID { return FileID(64 * len(s)) }

// IDs lists the set in order.
func (s Scope) IDs() (ids []FileID) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			ids = append(ids, FileID(64*i+bits.TrailingZeros64(word)))
		}
	}
	return ids
}
