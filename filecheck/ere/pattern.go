package ere

import (
	"hash/maphash"
	"slices"

	"litscope/internal/source"
)

// A step is one element of a pattern's top-level sequence. Nearly all are a
// literal or a run of bytes from one set, which need no automaton.
type step struct {
	op       op
	text     []byte   // opLiteral
	set      *set     // opSet; for opBackref, what its group can hold, if that is known
	min, max int      // opSet
	group    int      // opOpen, opClose, opBackref; else how many groups precede the machine's
	machine  *machine // opChoice, opRepeat
	// tried holds the ends that the search has tried for an unbounded run, up to where the run stops.
	tried source.Span
}

// appendSteps flattens a node into the pieces that each take the longest text they can.
func appendSteps(steps []step, n *node) []step {
	switch {
	case n.op == opSequence:
		for _, sub := range n.subs {
			steps = appendSteps(steps, sub)
		}
		return steps
	case n.op == opRepeat && n.max == 1 && n.min == 1:
		return appendSteps(steps, n.subs[0])
	case n.op == opRepeat && (n.min > 1 || n.min == 1 && n.max != unbounded):
		// A count is written out: x{2,3} is x x? x.
		first, rest := node{op: opRepeat, min: min(n.min-1, 1), max: 1, subs: n.subs}, *n
		if rest.min = max(n.min-1, 1); n.max != unbounded {
			rest.max--
		}
		return appendSteps(appendSteps(steps, &first), &rest)
	case n.op == opRepeat || n.op == opChoice:
		return append(steps, step{op: n.op, machine: newMachine(n)})
	}
	return append(steps, step{op: n.op, text: n.text, set: n.set, min: n.min, max: n.max, group: n.group})
}

// Pattern is a sequence of literals, expressions and groups to search for. The
// zero value is empty and ready. It keeps its memory from one Reset to the next,
// and is not safe for concurrent use.
type Pattern struct {
	steps  []step
	fold   bool
	groups int

	required     int  // 1 + the place of the literal that leads the search
	lastMachine  int  // 1 + the place of the last step with a machine
	literalBytes int  // in all
	crossesLines bool // a match may hold a newline
	hasBackref   bool

	search
}

// Reset empties the pattern. With fold it ignores ASCII case, as must the expressions added to it.
func (p *Pattern) Reset(fold bool) {
	p.steps, p.fold, p.groups = p.steps[:0], fold, 0
	p.required, p.lastMachine, p.literalBytes, p.crossesLines, p.hasBackref = 0, 0, 0, false, false
}

// Empty reports whether nothing has been added.
func (p *Pattern) Empty() bool { return len(p.steps) == 0 }

// Digest is the same for patterns that were built alike, from the same Regexps, and so match alike.
func (p *Pattern) Digest(seed maphash.Seed) uint64 {
	var digest maphash.Hash
	digest.SetSeed(seed)
	for _, s := range p.steps {
		if s.op == opBackref {
			s.set = nil // made anew each time, from the steps before it
		}
		maphash.WriteComparable(&digest, [...]int{int(s.op), len(s.text), s.min, s.max, s.group})
		maphash.WriteComparable(&digest, s.set)
		maphash.WriteComparable(&digest, s.machine)
		digest.Write(s.text)
	}
	return digest.Sum64()
}

// Literal adds text, which must not change while the pattern is in use.
func (p *Pattern) Literal(text []byte) {
	if len(text) > 0 {
		p.add(&step{op: opLiteral, text: text})
	}
}

// Regexp adds an expression, whose groups take the next numbers. Its
// back-references count the groups of the whole pattern.
func (p *Pattern) Regexp(r *Regexp) {
	for i := range r.steps {
		if s := p.add(&r.steps[i]); s.op != opBackref {
			s.group += p.groups
		}
	}
	p.groups += r.groups
}

// LineStart adds "^".
func (p *Pattern) LineStart() { p.add(&step{op: opLineStart}) }

// LineEnd adds "$".
func (p *Pattern) LineEnd() { p.add(&step{op: opLineEnd}) }

// Open starts a group and returns its number, counted from 1.
func (p *Pattern) Open() int {
	p.groups++
	p.add(&step{op: opOpen, group: p.groups})
	return p.groups
}

// Close ends a group.
func (p *Pattern) Close(group int) { p.add(&step{op: opClose, group: group}) }

// Backref adds a second copy of the text that a closed group matched.
func (p *Pattern) Backref(group int) { p.add(&step{op: opBackref, group: group}) }

// Group returns what a group made by Open matched in the last successful Find.
func (p *Pattern) Group(group int) source.Span {
	return p.span(p.best[2*group], p.best[2*group+1])
}

func (p *Pattern) add(s *step) *step {
	p.steps = append(p.steps, *s)
	switch s.op {
	case opLiteral:
		if p.literalBytes += len(s.text); p.fold {
			p.steps[len(p.steps)-1].text = lowered(s.text)
		}
		if p.required == 0 || len(s.text) > len(p.steps[p.required-1].text) {
			p.required = len(p.steps)
		}
		p.crossesLines = p.crossesLines || hasNewline(s.text)
	case opSet:
		p.crossesLines = p.crossesLines || s.set.has('\n')
	case opBackref:
		p.hasBackref, p.steps[len(p.steps)-1].set = true, p.bytesOf(s.group)
	case opChoice, opRepeat:
		p.lastMachine = len(p.steps)
		p.crossesLines = p.crossesLines || s.machine.bytes.has('\n')
		p.hasBackref = p.hasBackref || s.machine.hasBackref
	}
	return &p.steps[len(p.steps)-1]
}

// bytesOf returns every byte that a group can match, or nil if it lies in a machine or refers to another.
func (p *Pattern) bytesOf(group int) *set {
	open := slices.IndexFunc(p.steps, func(s step) bool { return s.op == opOpen && s.group == group })
	if open < 0 {
		return nil
	}
	all := new(set)
	for _, s := range p.steps[open:] {
		switch {
		case s.op == opClose && s.group == group:
			all.addOtherCases()
			return all
		case s.op == opBackref || s.machine != nil && s.machine.hasBackref:
			return nil
		case s.machine != nil:
			all.addAll(&s.machine.bytes)
		case s.op == opSet:
			all.addAll(s.set)
		}
		for _, c := range s.text {
			all.add(c)
		}
	}
	return nil
}
