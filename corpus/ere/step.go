package ere

// A step is one element of a pattern's top-level sequence. Most are a literal or
// a run of bytes from one set, which need no automaton.
type step struct {
	node
}

// appendSteps flattens a node into the pieces that each take the longest text they can.
func appendSteps(steps []step, n *node) []step {
	if n.op != opSequence {
		return append(steps, step{*n})
	}
	for _, sub := range n.subs {
		steps = appendSteps(steps, sub)
	}
	return steps
}
