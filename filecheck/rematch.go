package filecheck

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sort"

	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A Rematcher gives FileCheck's verdict on many small edits of an input that passes. It starts at the
// last directive that an edit can't affect, and stops once the run is back on the track of the first.
// It is not safe for concurrent use.
type Rematcher struct {
	m     *matcher
	text  []byte // the input, canonical
	legs  []leg
	state int // the variables are as they were before this leg

	// work is some room and then text. An edit grows to the left, so that what follows it keeps its place.
	work        []byte
	replacement []byte
}

// A leg is the directives up to and including the next one that must follow all before it.
// Nothing but a place and the variables carries over from one leg to the next.
type leg struct {
	first, last int // in File.Directives
	label       int // that which ends its block, or the number of directives
	start, end  int // of the text that it passed over in the first run
	limit       int // the end of its block's region in the first run
	scope, line int // the searcher's, at its start
	// restart is the leg from which to run if this is the first to reach an edit.
	// It is an earlier one if a pattern before it could now match across lines.
	restart  int
	settings []setting
}

// A setting is what a leg did to a variable in the first run.
type setting struct {
	variable      *variable
	before, after variable
	lastUse       int // the last leg that reads this value
}

// ErrFails is NewRematcher's answer to an input that does not pass as it is.
var ErrFails = errors.New("the checks do not hold")

// NewRematcher runs the file once on the Input of a Result.
func NewRematcher(ctx context.Context, file *syntax.File, input *Input) (*Rematcher, error) {
	r := &Rematcher{m: newMatcher(ctx, file), text: input.Text}
	if !file.Valid() || len(r.m.define()) > 0 {
		return nil, ErrInvalid
	}
	r.m.input.Bytes, r.m.stopAtFailure = input.Text, true
	r.cutIntoLegs()
	r.traceVariables()
	r.placeRestarts()
	if !r.runFirst() {
		return nil, errors.Join(r.m.err, ErrFails)
	}
	r.state = len(r.legs)
	return r, nil
}

func (r *Rematcher) cutIntoLegs() {
	file := r.m.file
	first, blockStart := 0, 0
	for i := 0; i <= len(file.Directives); i++ {
		kind := r.m.origin(i).kind()
		if kind == syntax.Not || kind == syntax.DAG {
			continue
		}
		r.legs = append(r.legs, leg{first: first, last: i})
		first = i + 1
		if kind == syntax.Label || i == len(file.Directives) {
			for ; blockStart < len(r.legs); blockStart++ {
				r.legs[blockStart].label = i
			}
		}
	}
}

// traceVariables notes which variables each leg sets, and which later leg is the last to read them.
func (r *Rematcher) traceVariables() {
	m := r.m
	type place struct{ leg, setting int }
	setAt := map[*variable]place{}
	var pattern syntax.Pattern
	trace := func(origin Origin, number int) {
		m.text = origin.Text(m.file)
		use := func(name source.Span) {
			if at, set := setAt[m.variable(name)]; set {
				r.legs[at.leg].settings[at.setting].lastUse = number
			}
		}
		pattern.Parse(m.text, origin.Directive)
		for i := range pattern.Parts {
			part := &pattern.Parts[i]
			if part.Kind == syntax.Use {
				use(part.Name)
			}
			for _, term := range part.Terms {
				if term.Kind == syntax.Variable {
					use(term.Span)
				}
			}
		}
		for i := range pattern.Parts {
			if part := &pattern.Parts[i]; part.Defines() {
				l, v := &r.legs[number], m.variable(part.Name)
				if origin.Directive.Kind != syntax.Not { // which sets nothing in a run that passes
					setAt[v] = place{number, len(l.settings)}
				}
				l.settings = append(l.settings, setting{variable: v})
			}
		}
	}
	for number, l := range r.legs {
		if r.opensBlock(number) && l.label < len(m.file.Directives) {
			trace(m.origin(l.label), number)
		}
		for i := range m.file.ImplicitNots {
			trace(Origin{&m.file.ImplicitNots[i].Directive, -1, i + 1}, number)
		}
		for i := l.first; i <= min(l.last, len(m.file.Directives)-1); i++ {
			trace(m.origin(i), number)
		}
	}
}

func (r *Rematcher) runFirst() bool {
	m := r.m
	at, limit := 0, 0
	for number := range r.legs {
		l := &r.legs[number]
		for i := range l.settings {
			l.settings[i].before = *l.settings[i].variable
		}
		found := true
		if r.opensBlock(number) {
			limit, found = r.blockEnd(l, at)
			if number > 0 && m.file.Options.EnableVarScope {
				m.scope++
			}
		}
		l.start, l.limit, l.scope, l.line = at, limit, m.scope, m.line
		if !found || !r.run(l, &at, limit) {
			return false
		}
		l.end = at
		for i := range l.settings {
			l.settings[i].after = *l.settings[i].variable
		}
	}
	return true
}

// placeRestarts sends an edit back to each pattern that may look past its own line.
func (r *Rematcher) placeRestarts() {
	inFile, inBlock := len(r.legs), len(r.legs)
	for number := range r.legs {
		l := &r.legs[number]
		if r.opensBlock(number) {
			inBlock = len(r.legs)
			if r.mentions(l.label, l.label, "[[") || r.crossesLines(l.label, l.label) { // no block bounds a label
				inFile = 0
			}
		}
		if r.crossesLines(l.first, l.last) {
			inBlock = min(inBlock, number)
			if len(l.settings) > 0 { // a variable may carry a line end to any later pattern
				inFile = min(inFile, number)
			}
		}
		l.restart = min(number, inBlock, inFile)
	}
}

// crossesLines errs towards true. Only these parts of a regex can match a line end.
func (r *Rematcher) crossesLines(first, last int) bool {
	return r.mentions(first, last, "[:space:]", "[:cntrl:]", "[.", "[=", "\t-")
}

func (r *Rematcher) mentions(first, last int, texts ...string) bool {
	file := r.m.file
	for i := first; i <= min(last, len(file.Directives)-1); i++ {
		pattern := file.Directives[i].Pattern.In(file.Text)
		if slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(pattern, []byte(text)) }) {
			return true
		}
	}
	return false
}

func (r *Rematcher) opensBlock(number int) bool {
	return number == 0 || r.legs[number-1].label != r.legs[number].label
}

// blockEnd returns the end of the label that bounds a leg, sought from an offset.
func (r *Rematcher) blockEnd(l *leg, from int) (end int, found bool) {
	m := r.m
	if l.label == len(m.file.Directives) {
		return len(m.input.Bytes), true
	}
	step := m.find(m.origin(l.label), source.Span{Start: from, End: len(m.input.Bytes)})
	return step.Match.End, step.Outcome == Matched
}

// run moves an offset over one leg, and reports whether the leg holds.
func (r *Rematcher) run(l *leg, at *int, limit int) bool {
	end, held := r.m.block(l.first, l.last, source.Span{Start: *at, End: limit})
	*at = end
	if l.last == l.label {
		*at = limit
	}
	return held && r.m.err == nil
}

// Passes reports whether FileCheck passes once some whole lines of the input's Text give way to another text.
func (r *Rematcher) Passes(lines source.Span, text []byte) (bool, error) {
	m := r.m
	r.replacement = syntax.AppendCanonical(r.replacement[:0], text, m.file.Options.StrictWhitespace)
	if len(r.replacement) == 0 && lines.Len() == len(r.text) && !m.file.Options.AllowEmpty {
		return false, nil
	}
	reached := sort.Search(len(r.legs)-1, func(i int) bool { return r.legs[i].end >= lines.Start-1 })
	from := r.legs[reached].restart
	if r.work == nil || len(r.work)-len(r.text) < len(r.replacement) {
		r.work = append(make([]byte, 1024+2*len(r.replacement)), r.text...)
	}
	room := len(r.work) - len(r.text)
	before := r.text[min(r.legs[from].start, lines.Start):lines.Start]
	start := room + lines.End - len(r.replacement) - len(before)
	copy(r.work[start:], before)
	copy(r.work[start+len(before):], r.replacement)

	r.rewind(from)
	m.input, m.step, m.steps = ere.Text{Bytes: r.work}, Step{}, m.steps[:0]
	passes := r.runFrom(from, start, room, lines.End)

	overwritten := max(start, room)
	copy(r.work[overwritten:], r.text[overwritten-room:lines.End])
	r.rewind(from)
	err := m.err
	m.err = nil
	return passes, err
}

// runFrom runs the legs on the edited text, in which what lies past editEnd has moved by room.
func (r *Rematcher) runFrom(from, at, room, editEnd int) bool {
	m := r.m
	limit, differsUntil := 0, 0
	m.line = r.legs[from].line
	for number := from; number < len(r.legs); number++ {
		l := &r.legs[number]
		m.scope, r.state = l.scope, number+1
		if number == from || r.opensBlock(number) {
			var found bool
			limit, found = r.blockEnd(l, at)
			if !found {
				return false
			}
		}
		if !r.run(l, &at, limit) {
			return false
		}
		for i := range l.settings {
			if s := &l.settings[i]; !bytes.Equal(s.variable.text, s.after.text) {
				differsUntil = max(differsUntil, s.lastUse)
			}
		}
		if l.end >= editEnd && at == l.end+room && limit == l.limit+room && differsUntil <= number {
			break
		}
	}
	return true
}

// rewind gives the variables the values that they had before a leg, in the first run.
func (r *Rematcher) rewind(to int) {
	for ; r.state > to; r.state-- {
		for _, s := range r.legs[r.state-1].settings {
			*s.variable = s.before
		}
	}
	for ; r.state < to; r.state++ {
		for _, s := range r.legs[r.state].settings {
			*s.variable = s.after
		}
	}
}
