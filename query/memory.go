package query

import (
	"unsafe"

	"litscope/store"
)

// PlanningMemory is about the most bytes that making one plan takes: its postings, and their copy while they grow or are sorted.
const PlanningMemory = maxPostings * int64(unsafe.Sizeof(store.Posting{})) * 5 / 2

// Memory is about how many bytes a plan holds on to.
func (p *Plan) Memory() (bytes int64) {
	counted := map[*targetPlan]bool{}
	for i := range p.candidates {
		c := &p.candidates[i]
		if bytes += int64(unsafe.Sizeof(*c)) + int64(len(c.Path)+len(c.Blocks)); !counted[c.from] {
			counted[c.from] = true
			for _, leaf := range c.from.leaves {
				bytes += int64(cap(leaf.postings)) * int64(unsafe.Sizeof(store.Posting{}))
			}
		}
	}
	return bytes
}
