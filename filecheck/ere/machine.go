package ere

import "slices"

// An instruction is a state of an automaton. Control goes on to the next one, and
// leaves the program after the last.
type instruction struct {
	op  op
	set *set // opSet
	arg int  // the byte of opLiteral; the other target of opFork, the target of opJump; a group
}

type program []instruction

// compile appends the instructions of a node, whose groups are numbered after the first base.
func (p program) compile(n *node, base int) program {
	switch n.op {
	case opLiteral:
		for _, c := range n.text {
			p = append(p, instruction{op: opLiteral, arg: int(c)})
		}
	case opSequence:
		for _, sub := range n.subs {
			p = p.compile(sub, base)
		}
	case opChoice:
		var exits []int
		for _, branch := range n.subs[:len(n.subs)-1] {
			fork := len(p)
			p = append(append(p, instruction{op: opFork}).compile(branch, base), instruction{op: opJump})
			p[fork].arg, exits = len(p), append(exits, len(p)-1)
		}
		return p.compile(n.subs[len(n.subs)-1], base).aimAtEnd(exits)
	case opSet:
		return p.repeat(n, func(p program) program { return append(p, instruction{op: opSet, set: n.set}) })
	case opRepeat:
		return p.repeat(n, func(p program) program { return p.compile(n.subs[0], base) })
	case opBackref:
		p = append(p, instruction{op: opBackref, arg: n.group})
	default:
		p = append(p, instruction{op: n.op, arg: base + n.group})
	}
	return p
}

func (p program) repeat(n *node, once func(program) program) program {
	for range n.min {
		p = once(p)
	}
	var forks []int
	for i := n.min; i < n.max; i++ {
		forks = append(forks, len(p))
		if p = once(append(p, instruction{op: opFork})); n.max == unbounded {
			p = append(p, instruction{op: opJump, arg: forks[0]})
			break
		}
	}
	return p.aimAtEnd(forks)
}

func (p program) aimAtEnd(sources []int) program {
	for _, i := range sources {
		p[i].arg = len(p)
	}
	return p
}

// takes reports whether an opLiteral or opSet accepts a byte.
func (in *instruction) takes(c byte, fold bool) bool {
	if in.op == opSet {
		return in.set.has(c)
	}
	return c == byte(in.arg) || fold && lower(c) == lower(byte(in.arg))
}

// addTo adds the bytes that the instruction takes to a set.
func (in *instruction) addTo(s *set) {
	switch in.op {
	case opLiteral:
		s.add(byte(in.arg))
	case opSet:
		s.addAll(in.set)
	}
}

// A machine matches a choice or a repeated group.
type machine struct {
	root       *node
	program    program
	first      *set // holds every byte that a match can start with; nil if it can be empty
	bytes      set  // holds every byte that a match can hold, back-references aside
	hasBackref bool
}

func newMachine(n *node) *machine {
	m := &machine{root: n, program: program(nil).compile(n, 0), first: new(set)}
	for _, in := range m.program {
		m.hasBackref = m.hasBackref || in.op == opBackref
		in.addTo(&m.bytes)
	}
	var t threads
	t.begin(m.program)
	if t.follow(0, func(op) bool { return true }) || m.hasBackref {
		m.first = nil
		return m
	}
	for _, state := range t.next {
		m.program[state].addTo(m.first)
	}
	m.first.addOtherCases()
	return m
}

// threads runs a program on all its paths at once.
type threads struct {
	program   program
	now, next []int // the states that wait for a byte
	seen      []int // the last round in which each state was reached
	round     int
	stack     []int
	ends      []int // of the machines being tried, innermost last
}

func (t *threads) begin(p program) {
	if t.program = p; len(t.seen) <= len(p) {
		t.seen = make([]int, len(p)+1)
	}
	t.advance()
}

func (t *threads) advance() {
	t.now, t.next = t.next, t.now[:0]
	t.round++
}

// follow adds the states that are reached from one without taking a byte, and reports whether the end is.
func (t *threads) follow(state int, passes func(op) bool) (ended bool) {
	for t.stack = append(t.stack[:0], state); len(t.stack) > 0; {
		state, t.stack = t.stack[len(t.stack)-1], t.stack[:len(t.stack)-1]
		if t.seen[state] == t.round {
			continue
		}
		if t.seen[state] = t.round; state == len(t.program) {
			ended = true
			continue
		}
		switch in := &t.program[state]; in.op {
		case opLiteral, opSet:
			t.next = append(t.next, state)
		case opBackref:
			t.next, t.stack = append(t.next, state), append(t.stack, state+1)
		case opFork:
			t.stack = append(t.stack, in.arg, state+1)
		case opJump:
			t.stack = append(t.stack, in.arg)
		default:
			if passes(in.op) {
				t.stack = append(t.stack, state+1)
			}
		}
	}
	return ended
}

// walkMachine tries each end of the i-th step, the longest first.
func (p *Pattern) walkMachine(i, at int) (found bool) {
	first := len(p.threads.ends)
	p.findEnds(i, at)
	for _, end := range slices.Backward(p.threads.ends[first:]) {
		if found = p.walk(i+1, end) || found; p.unbeatable() {
			break
		}
	}
	p.threads.ends = p.threads.ends[:first]
	return found
}

func (p *Pattern) findEnds(i, at int) {
	t := &p.threads
	t.begin(p.steps[i].machine.program)
	states := len(t.program) + 1
	passes := func(assertion op) bool { return holds(assertion, p.text, at) }
	for ended := t.follow(0, passes); ; {
		if ended && !p.revisits(i, at*states+states-1) {
			t.ends = append(t.ends, at)
		}
		if !p.spend(len(t.next), at) || len(t.next) == 0 || at == len(p.text) {
			return
		}
		c := p.text[at]
		at, ended = at+1, false
		t.advance()
		for _, state := range t.now {
			in, target := &t.program[state], state+1
			if in.op == opBackref {
				in, target = &instruction{op: opSet, set: p.anyMatched()}, state
			}
			if in.takes(c, p.fold) && !p.revisits(i, at*states+state) {
				ended = t.follow(target, passes) || ended
			}
		}
	}
}
