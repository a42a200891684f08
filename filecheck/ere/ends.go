package ere

import (
	"bytes"
	"slices"
)

// TakesAnything reports whether the expression is ".*" or ".+".
func (r *Regexp) TakesAnything() bool {
	return len(r.steps) == 1 && r.steps[0].set == &notNewline && r.steps[0].min <= 1 && r.steps[0].max == unbounded
}

// A Walker lists all the ways in which an expression can match at one place, where a Pattern
// finds the best. The zero value is ready. It is not safe for concurrent use.
type Walker struct {
	now, next []int
	threads   threads
}

// Ends returns, ascending, each offset at which a match from start can end. A back-reference
// takes no text. The answer lasts until the next call.
func (w *Walker) Ends(r *Regexp, text []byte, start int, fold bool) []int {
	w.now = append(w.now[:0], start)
	for i := 0; i < len(r.steps) && len(w.now) > 0; i++ {
		w.next = w.next[:0]
		for _, at := range w.now {
			w.step(&r.steps[i], text, at, fold)
		}
		if r.steps[i].machine != nil {
			slices.Sort(w.next)
			w.next = slices.Compact(w.next)
		}
		w.now, w.next = w.next, w.now
	}
	return w.now
}

func (w *Walker) step(s *step, text []byte, at int, fold bool) {
	switch s.op {
	case opLiteral:
		there := text[at:min(at+len(s.text), len(text))]
		if bytes.Equal(there, s.text) || fold && bytes.EqualFold(there, s.text) {
			w.next = append(w.next, at+len(s.text))
		}
	case opSet:
		first, known := at+s.min, at
		if len(w.next) > 0 { // an earlier start has listed the ends up to there
			known = max(at, w.next[len(w.next)-1])
			first = max(first, w.next[len(w.next)-1]+1)
		}
		last := known + s.set.span(text[known:at+min(s.max, len(text)-at)])
		for end := first; end <= last; end++ {
			w.next = append(w.next, end)
		}
	case opChoice, opRepeat:
		w.run(s.machine, text, at, fold)
	default:
		if holds(s.op, text, at) {
			w.next = append(w.next, at)
		}
	}
}

func (w *Walker) run(m *machine, text []byte, at int, fold bool) {
	t := &w.threads
	t.begin(m.program)
	passes := func(assertion op) bool { return holds(assertion, text, at) }
	ended := t.follow(0, passes)
	for {
		if ended {
			w.next = append(w.next, at)
		}
		if len(t.next) == 0 || at == len(text) {
			return
		}
		c := text[at]
		at, ended = at+1, false
		t.advance()
		for _, state := range t.now {
			if t.program[state].op != opBackref && t.program[state].takes(c, fold) {
				ended = t.follow(state+1, passes) || ended
			}
		}
	}
}
