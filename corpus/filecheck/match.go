package filecheck

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sort"

	"litscope/corpus/check"
	"litscope/corpus/source"
)

// ErrInvalid is Match's answer to a file that is not Valid. The file's diagnostics say why.
var ErrInvalid = errors.New("FileCheck would reject the check file")

// Match runs the directives of a file on an input, and changes neither text. A
// failed check is no error. The errors are ErrInvalid, the context's, and a *CostError.
func Match(ctx context.Context, file *check.File, input []byte) (*Result, error) {
	m := newMatcher(ctx, file)
	if !file.Valid() || len(m.define()) > 0 {
		return nil, ErrInvalid
	}
	return m.run(newInput(input, file.Options.StrictWhitespace), true)
}

// CostError is a pattern whose back-references took too many steps to give a verdict.
type CostError struct {
	Origin
	Err error
}

func (e *CostError) Error() string { return "gave up on the pattern: " + e.Err.Error() }

// A matcher decides where each directive searches.
type matcher struct {
	searcher
	nots   []Origin      // those that wait for the end of their range
	taken  []source.Span // by the current group of -DAG, in order
	resume int           // where the last -DAG's last search began
	next   check.Pattern // that of the -DAG to come, to compare with the last

	// everyDiscard keeps all that each -DAG passes over, as -v prints it. A group of n can have n² of those.
	everyDiscard bool
}

func newMatcher(ctx context.Context, file *check.File) *matcher {
	return &matcher{searcher: searcher{ctx: ctx, file: file, variables: map[string]*variable{}}}
}

// run keeps the steps that fail or, with keepAll, every step.
func (m *matcher) run(input *Input, keepAll bool) (*Result, error) {
	if m.input.Bytes, m.keepAll = input.Text, keepAll; keepAll {
		m.steps = make([]Step, 0, len(m.file.Directives)*9/8+1) // labels are sought twice
	}
	passed, directives := true, m.file.Directives
	rest := source.Span{End: len(m.input.Bytes)}
	for first := 0; m.err == nil; {
		// A block runs up to and including a label, which is found first and bounds the others.
		label, region := first, rest
		for label < len(directives) && directives[label].Kind != check.Label {
			label++
		}
		if label < len(directives) {
			step := m.find(m.origin(label), rest)
			if m.keep(step); step.Outcome.Failed() {
				passed = false
				break
			}
			region.End, rest.Start = step.Match.End, step.Match.End
		}
		if first > 0 && m.file.Options.EnableVarScope {
			m.scope++
		}
		passed = m.block(first, label, region) && passed
		if first = label + 1; first > len(directives) || first == len(directives) && len(m.file.ImplicitNots) == 0 {
			break
		}
	}
	if m.err != nil {
		return nil, m.err
	}
	return &Result{m.file, input, passed, m.steps}, nil
}

// origin names the i-th directive, or after the last, the end of the input.
func (m *matcher) origin(i int) Origin {
	if i == len(m.file.Directives) {
		return Origin{Index: -1}
	}
	return Origin{Directive: &m.file.Directives[i], Index: i}
}

// block runs the directives from first to last in a region, up to the first failure.
func (m *matcher) block(first, last int, region source.Span) bool {
	m.taken = m.taken[:0]
	m.restartNots()
	for i := first; i <= last; i++ {
		origin, ok := m.origin(i), true
		kind := origin.kind()
		if kind != check.DAG && len(m.taken) > 0 {
			if !m.checkNots(source.Span{Start: region.Start, End: m.taken[0].Start}) {
				return false
			}
			region.Start, m.taken = m.taken[len(m.taken)-1].End, m.taken[:0]
		}
		switch {
		case kind == check.Not:
			m.nots = append(m.nots, origin)
		case kind == check.DAG:
			ok = m.unordered(origin, region)
		case origin.Directive != nil || len(m.nots) > 0 || i > first && m.origin(i-1).kind() == check.DAG:
			region.Start, ok = m.ordered(origin, region)
			m.restartNots()
		}
		if !ok {
			return false
		}
	}
	return true
}

func (m *matcher) restartNots() {
	m.nots = m.nots[:0]
	for i := range m.file.ImplicitNots {
		m.nots = append(m.nots, Origin{&m.file.ImplicitNots[i].Directive, -1, i + 1})
	}
}

// checkNots runs every waiting -NOT, even after one has failed.
func (m *matcher) checkNots(region source.Span) bool {
	ok := true
	for _, not := range m.nots {
		step := m.find(not, region)
		m.keep(step)
		ok = ok && !step.Outcome.Failed()
	}
	m.nots = m.nots[:0]
	return ok
}

// ordered runs a directive that must follow all before it, and returns the end of its match.
func (m *matcher) ordered(origin Origin, region source.Span) (end int, ok bool) {
	skipped := region
	if origin.Directive == nil {
		m.keep(&Step{Origin: origin, Repetition: 1, Searched: region, Match: source.Span{Start: region.End, End: region.End}, Intended: -1})
		return region.End, m.checkNots(region)
	}
	times := int(origin.Directive.Times)
	for repetition := 1; repetition <= times; repetition++ {
		step := m.find(origin, region)
		if step.Repetition = repetition; repetition == 1 && step.Outcome == Matched {
			if skipped.End = step.Match.Start; !onRightLine(origin.kind(), skipped.In(m.input.Bytes)) {
				step.Outcome = WrongLine
			}
		}
		if m.keep(step); step.Outcome.Failed() {
			return 0, false
		}
		region.Start = step.Match.End
	}
	return region.Start, m.checkNots(skipped)
}

func onRightLine(kind check.Kind, skipped []byte) bool {
	switch kind {
	case check.Next, check.Empty:
		next := afterLineBreak(skipped)
		return next >= 0 && afterLineBreak(skipped[next:]) < 0
	case check.Same:
		return afterLineBreak(skipped) < 0
	}
	return true
}

// afterLineBreak returns the end of the first "\n", "\r" or pair of both, or -1.
func afterLineBreak(text []byte) int {
	for i, c := range text {
		if c == '\n' || c == '\r' {
			if bytes.HasPrefix(text[i+1:], []byte{'\n' + '\r' - c}) {
				return i + 2
			}
			return i + 1
		}
	}
	return -1
}

// unordered runs a -DAG, which takes the first match that no other of its group has touched.
func (m *matcher) unordered(origin Origin, region source.Span) bool {
	const longGroup = 8 // in a shorter one, comparing patterns costs more than it saves
	first := len(m.steps)
	if len(m.taken) >= longGroup && !m.everyDiscard && m.repeatsLast(origin) {
		region.Start = m.resume // it would discard the same matches on the way there
	}
	for {
		m.resume = region.Start
		step := m.find(origin, region)
		if step.Outcome.Failed() {
			m.keep(step)
			return false
		}
		match := step.Match
		after := sort.Search(len(m.taken), func(i int) bool { return m.taken[i].End > match.Start })
		switch {
		case m.file.Options.AllowDAGOverlap && len(m.taken) > 0:
			m.taken[0] = source.Span{Start: min(m.taken[0].Start, match.Start), End: max(m.taken[0].End, match.End)}
		case after < len(m.taken) && m.taken[after].Start < match.End:
			step.Outcome, step.Overlapped = Discarded, m.taken[after]
			region.Start = step.Overlapped.End
		default:
			m.taken = slices.Insert(m.taken, after, match)
		}
		if step.Outcome == Matched && !m.everyDiscard {
			m.steps = m.steps[:first]
		}
		if m.keep(step); step.Outcome == Matched {
			return true
		}
	}
}

// repeatsLast reports whether a directive matches just what the one before it does:
// its pattern uses no variable, and differs at most in the names that it defines.
func (m *matcher) repeatsLast(origin Origin) bool {
	text := m.file.Text
	m.next.Parse(text, origin.Directive)
	return origin.Directive.Literal == m.file.Directives[origin.Index-1].Literal &&
		slices.EqualFunc(m.next.Parts, m.parsed.Parts, func(a, b check.Part) bool {
			return a.Kind == b.Kind && a.Kind != check.Use && a.Kind != check.Numeric && a.Grouped == b.Grouped &&
				bytes.Equal(a.Body.In(text), b.Body.In(text))
		})
}
