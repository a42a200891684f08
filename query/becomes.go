package query

import (
	"slices"

	"litscope/corpus/ir"
	"litscope/corpus/rewrite"
)

// becomes returns the test that an op is gone from its function, in which an op of a set is new.
func (f *opFinder) becomes(added *opSet) opTest {
	return f.remembered(func(g *graph) keySet {
		d := g.document
		if d.isOutput {
			return keySet{}
		}
		outputs, inOutput := map[int]*ir.Structure{}, map[int]keySet{}
		for _, o := range d.keptOutputs() {
			if f.passes.admit(d.feed(o.call)) {
				after := f.parse(&o.document)
				outputs[o.call], inOutput[o.call] = after.input, keysOf(after.others(added))
			}
		}
		inChecks := keysOf(g.others(added))
		var gone []key
		for _, change := range d.withStructure(g.input, g.checks).Changes(outputs) {
			wanted, real := inOutput[change.Call]
			if !real {
				wanted = inChecks
			}
			if !f.passes.admit(d.feed(change.Call)) || !slices.ContainsFunc(change.New, func(op rewrite.Op) bool { return wanted.has(key(op.At)) }) {
				continue
			}
			for _, op := range change.Gone {
				gone = append(gone, key(op.At))
			}
		}
		return newKeySet(gone)
	})
}

func (d *document) withStructure(input, checks *ir.Structure) *rewrite.Test {
	return &rewrite.Test{Test: d.asTest(), Input: input, Checks: checks, Feeds: d.allFeeds()}
}
