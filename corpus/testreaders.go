package corpus

import "slices"

// Readers returns the indexes in Calls of the calls that read a directive. Do not change them.
func (t *Test) Readers(d *Directive) []int { return t.readers[d.Readers] }

// A combination is a set of readers that is made from two others.
type combination struct {
	a, b int
	how  operation
}

type operation bool

const (
	union   operation = true
	without operation = false
)

// combine returns the number of a combination, and makes each only once.
func (t *Test) combine(a, b int, how operation) int {
	key := combination{a, b, how}
	if number, found := t.combined[key]; found {
		return number
	} else if t.combined == nil {
		t.combined = map[combination]int{}
	}
	calls := slices.DeleteFunc(slices.Clone(t.readers[a]), func(call int) bool {
		_, found := slices.BinarySearch(t.readers[b], call)
		return found
	})
	if how == union {
		calls = append(calls, t.readers[b]...)
		slices.Sort(calls)
	}
	t.combined[key], t.readers = len(t.readers), append(t.readers, calls)
	return t.combined[key]
}
