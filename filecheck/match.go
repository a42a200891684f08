package filecheck

import (
	"bytes"
	"context"
	"errors"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// ErrInvalid is Match's answer to a file that is not Valid. The file's diagnostics say why.
var ErrInvalid = errors.New("FileCheck would reject the check file")

// Match runs the directives of a file on an input, and changes neither text. A
// failed check is no error. The errors are ErrInvalid, the context's, and a *CostError.
func Match(ctx context.Context, file *syntax.File, input []byte) (*Result, error) {
	m := newMatcher(ctx, file)
	if !file.Valid() || len(m.define()) > 0 {
		return nil, ErrInvalid
	}
	m.keepAll = true
	return m.run(newInput(input, file.Options.StrictWhitespace))
}

// CostError is a limit on the work of one call, passed at a directive. There is then no verdict.
type CostError struct {
	Origin
	Err error
}

func (e *CostError) Error() string { return "gave up on the pattern: " + e.Err.Error() }

// A matcher decides where each directive searches.
type matcher struct {
	searcher
	nots  []Origin // those that wait for the end of their range
	group group    // of the -DAG since the last other directive

	// everyRepetition and everyDiscard keep the steps that only -v and -vv print. Nothing
	// but maxRetold bounds those: a group of n -DAG can discard n² matches.
	everyRepetition, everyDiscard bool
	retold                        int
	stopAtFailure                 bool
}

const maxRetold = 1_000_000

var errTooManyRetold = errors.New("there are over a million repetitions and discarded matches to tell; leave out -v and -vv")

// retell counts a step that is kept only for -v or -vv.
func (m *matcher) retell(origin Origin) {
	if m.retold++; m.retold > maxRetold && m.err == nil {
		m.err = &CostError{origin, errTooManyRetold}
	}
}

func newMatcher(ctx context.Context, file *syntax.File) *matcher {
	return &matcher{searcher: searcher{ctx: ctx, file: file, variables: map[string]*variable{}}}
}

func (m *matcher) run(input *Input) (*Result, error) {
	if m.input.Bytes = input.Text; m.keepAll {
		m.steps = make([]Step, 0, len(m.file.Directives)*9/8+1) // labels are sought twice
	}
	passed, directives := true, m.file.Directives
	rest := source.Span{End: len(m.input.Bytes)}
	for first := 0; m.err == nil && (passed || !m.stopAtFailure); {
		// A block runs up to and including a label, which is found first and bounds the others.
		label, region := first, rest
		for label < len(directives) && directives[label].Kind != syntax.Label {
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
		_, held := m.block(first, label, region)
		passed = passed && held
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
// It returns where the next directive would start to search.
func (m *matcher) block(first, last int, region source.Span) (end int, held bool) {
	m.group = group{}
	m.restartNots()
	for i := first; i <= last; i++ {
		origin, ok := m.origin(i), true
		kind := origin.kind()
		if kind != syntax.DAG && m.group.size > 0 {
			if !m.checkNots(source.Span{Start: region.Start, End: m.group.extent.Start}) {
				return 0, false
			}
			region.Start, m.group = m.group.extent.End, group{}
		}
		switch {
		case kind == syntax.Not:
			m.nots = append(m.nots, origin)
		case kind == syntax.DAG:
			ok = m.unordered(origin, region)
		case origin.Directive != nil || len(m.nots) > 0 || i > first && m.origin(i-1).kind() == syntax.DAG:
			region.Start, ok = m.ordered(origin, region)
			m.restartNots()
		}
		if !ok {
			return 0, false
		}
	}
	return region.Start, true
}

func (m *matcher) restartNots() {
	m.nots = m.nots[:0]
	for i := range m.file.ImplicitNots {
		m.nots = append(m.nots, Origin{&m.file.ImplicitNots[i].Directive, -1, i + 1})
	}
}

// checkNots runs the waiting -NOT. One that fails does not cut off the others.
func (m *matcher) checkNots(region source.Span) bool {
	ok := true
	for _, not := range m.nots {
		step := m.find(not, region)
		m.keep(step)
		if ok = ok && !step.Outcome.Failed(); !ok && m.stopAtFailure || m.err != nil {
			break
		}
	}
	m.nots = m.nots[:0]
	return ok
}

// ordered runs a directive that must follow all before it, and returns the end of its match.
func (m *matcher) ordered(origin Origin, region source.Span) (end int, ok bool) {
	skipped := region
	if origin.Directive == nil {
		m.keep(&Step{Origin: origin, Repetition: 1, Searched: region, Match: source.Span{Start: region.End, End: region.End}})
		return region.End, m.checkNots(region)
	}
	times, stalls := int(origin.Directive.Times), 0
	for repetition := 1; repetition <= times; repetition++ {
		step := m.find(origin, region)
		if step.Repetition = repetition; repetition == 1 && step.Outcome == Matched {
			if skipped.End = step.Match.Start; !onRightLine(origin.kind(), skipped.In(m.input.Bytes)) {
				step.Outcome = WrongLine
			}
		}
		if m.keepRepetition(step); step.Outcome.Failed() {
			return 0, false
		}
		if step.Match.End > region.Start {
			region.Start, stalls = step.Match.End, 0
		} else if stalls++; stalls == 2 && !m.everyRepetition { // its captures are empty now, so the rest are alike
			repetition = max(repetition, times-1)
		}
	}
	return region.Start, m.checkNots(skipped)
}

// keepRepetition lets each step of a -COUNT take the place of the one before.
func (m *matcher) keepRepetition(step *Step) {
	switch last := len(m.steps) - 1; {
	case step.Repetition == 1 || !m.keepAll || m.err != nil:
	case m.everyRepetition:
		m.retell(step.Origin)
	default:
		step.Earlier, m.steps = append(m.steps[last].Earlier, m.steps[last].Match), m.steps[:last]
	}
	m.keep(step)
}

func onRightLine(kind syntax.Kind, skipped []byte) bool {
	switch kind {
	case syntax.Next, syntax.Empty:
		next := afterLineBreak(skipped)
		return next >= 0 && afterLineBreak(skipped[next:]) < 0
	case syntax.Same:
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
