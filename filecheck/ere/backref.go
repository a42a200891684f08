package ere

import (
	"bytes"

	"litscope/internal/source"
)

// stepLimit is how many steps a pattern with back-references may spend on the
// matches that start in one line, beyond a few for each byte.
const stepLimit = 20_000_000

// ErrTooCostly ends a search that has passed that limit.
const ErrTooCostly Error = "its back-references need more than 20 million steps on one line; give its variables narrower regexes"

// findWithBackrefs lets the linear search propose starts, and backtracks from each.
func (p *Pattern) findWithBackrefs() (source.Span, bool, error) {
	b := backtracker{Pattern: p}
	b.compile()
	for from := 0; ; from = b.lineEnd + 1 {
		p.forget()
		rough, found := p.scanFrom(from)
		if !found {
			return rough, false, nil
		}
		b.lineEnd = rough.Start + notNewline.span(p.text[rough.Start:])
		b.stepsLeft = stepLimit + eagerWork*rough.Len()
		b.seen = visited{}
		required := -1
		for start, longest := rough.Start, rough.End; start <= b.lineEnd; start, longest = start+1, len(p.text) {
			if p.required > 0 && required < start {
				if required = p.index(start, p.steps[p.required-1].text); required < 0 || required > b.lineEnd && !p.crossesLines {
					break
				}
			}
			before := b.stepsLeft
			end := b.longestFrom(start, longest)
			if p.whole.steps += before - b.stepsLeft; b.stepsLeft < 0 {
				return rough, false, ErrTooCostly
			}
			if end >= 0 {
				return source.Span{Start: start, End: end}, true, nil
			}
		}
	}
}

type backtracker struct {
	*Pattern
	program    program
	referenced uint16 // a bit for each group that a back-reference names
	lineEnd    int
	stepsLeft  int
	pending    []choicePoint
	epochs     int
	seen       visited
}

// A choicePoint is a path to try later or, with a negative state, a mark to restore.
type choicePoint struct {
	state, at int
	epoch     int // paths of one epoch agree on the referenced groups, so one stands for all that meet
}

func (b *backtracker) compile() {
	for _, s := range b.steps {
		if s.machine != nil {
			b.program = b.program.compile(s.machine.root, s.group)
		} else {
			b.program = b.program.compile(&node{op: s.op, text: s.text, set: s.set, min: s.min, max: s.max, group: s.group}, 0)
		}
	}
	for _, in := range b.program {
		if in.op == opBackref {
			b.referenced |= 1 << in.arg
		}
	}
}

// longestFrom returns the end of the longest match at start, or -1. None can end after longest.
func (b *backtracker) longestFrom(start, longest int) int {
	for i := range b.marks {
		b.marks[i] = -1
	}
	end := -1
	for b.pending = append(b.pending[:0], choicePoint{at: start}); len(b.pending) > 0 && end < longest && b.stepsLeft >= 0; {
		path := b.pending[len(b.pending)-1]
		if b.pending = b.pending[:len(b.pending)-1]; path.state < 0 {
			b.marks[^path.state] = path.at
		} else if at := b.follow(path); at > end {
			end, b.best = at, append(b.best[:0], b.marks...)
		}
	}
	return end
}

// follow runs one path, greedily. It returns where the path ends, or -1 if it fails.
func (b *backtracker) follow(path choicePoint) int {
	for state, at, epoch := path.state, path.at, path.epoch; b.stepsLeft >= 0; state++ {
		if b.stepsLeft--; state == len(b.program) {
			return at
		}
		switch in := &b.program[state]; in.op {
		case opLiteral, opSet:
			if at == len(b.text) || !in.takes(b.text[at], b.fold) {
				return -1
			}
			at++
		case opFork:
			if b.meets(epoch, state, at) {
				return -1
			}
			b.pending = append(b.pending, choicePoint{in.arg, at, epoch})
		case opJump:
			state = in.arg - 1
		case opOpen, opClose:
			epoch = b.mark(in, at, epoch)
		case opBackref:
			start, end := b.marks[2*in.arg], b.marks[2*in.arg+1]
			if end < max(start, 0) || !bytes.HasPrefix(b.text[at:], b.text[start:end]) {
				return -1
			}
			at += end - start
		default:
			if !holds(in.op, b.text, at) {
				return -1
			}
		}
	}
	return -1
}

// meets reports whether another path of the epoch has been here. New memory is
// charged as steps, so the step limit bounds that too.
func (b *backtracker) meets(epoch, state, at int) bool {
	pages := len(b.seen.pages)
	met := b.seen.add(epoch*len(b.program)+state, at)
	b.stepsLeft -= 32 * (len(b.seen.pages) - pages)
	return met
}

// mark sets one bound of a group, and returns the path's epoch.
func (b *backtracker) mark(in *instruction, at, epoch int) int {
	mark := 2 * in.arg
	if in.op == opClose {
		mark++
	}
	if b.marks[mark] == at {
		return epoch
	}
	b.pending = append(b.pending, choicePoint{state: ^mark, at: b.marks[mark]})
	if b.marks[mark] = at; b.referenced>>in.arg&1 == 0 {
		return epoch
	}
	b.epochs++
	return b.epochs
}
