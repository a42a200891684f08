package litconfig

import (
	"cmp"
	"slices"
	"strings"
)

// flow is the ways in which some statements may end. With none, they end the program.
type flow uint8

const (
	goesOn flow = 1 << iota
	returns
	breaks
	continues
)

// A branch is one side of a condition that can't be decided. It notes what it changes, so that this can be undone.
type branch struct {
	since   int // younger objects did not exist before it
	changed []*object
	before  map[*object]contents
}

func (b *branch) save(o *object) {
	if b == nil || o.born > b.since {
		return
	}
	if _, saved := b.before[o]; saved {
		return
	}
	if b.before == nil {
		b.before = map[*object]contents{}
	}
	b.changed, b.before[o], o.shared = append(b.changed, o), o.contents, true
}

// outcome is how a branch ended, and what it left in the objects that it changed.
type outcome struct {
	flow
	changed []*object
	after   map[*object]contents
}

// try follows a branch and undoes it.
func (m *machine) try(side func() flow) outcome {
	outer, b := m.branch, &branch{since: m.objects}
	m.branch = b
	ended := side()
	if m.stopped {
		ended = 0
	}
	m.branch, m.stopped = outer, false
	for _, o := range b.changed {
		o.contents, b.before[o], o.shared = b.before[o], o.contents, true
	}
	return outcome{ended, b.changed, b.before}
}

func (r *outcome) contents(o *object) contents {
	if c, changed := r.after[o]; changed {
		return c
	}
	return o.contents
}

// fork follows both sides of a condition. What they agree on stays known, and a side that ends the program does not count.
func (m *machine) fork(why Fact, first, second func() flow) flow {
	return m.join(why, m.try(first), m.try(second))
}

func (m *machine) join(why Fact, a, b outcome) flow {
	if a.flow == 0 {
		a = b
	} else if b.flow == 0 {
		b = a
	}
	changed := a.changed
	for _, o := range b.changed {
		if _, both := a.after[o]; !both {
			changed = append(changed, o)
		}
	}
	merged := make([]contents, len(changed))
	for i, o := range changed {
		merged[i] = m.mergeContents(o, a.contents(o), b.contents(o), why)
	}
	for i, o := range changed {
		m.branch.save(o)
		o.contents, o.shared = merged[i], true
	}
	m.stopped = a.flow == 0
	if (a.flow|b.flow)&^goesOn != 0 && a.flow != b.flow {
		m.lastDoubt = why
	}
	return a.flow | b.flow
}

func nothing() flow { return goesOn }

// choose follows one side of a condition, or both if it is unknown.
func (m *machine) choose(condition value, yes, no func() flow) flow {
	switch truth(condition) {
	case Yes:
		return yes()
	case No:
		return no()
	}
	return m.fork(m.doubtful(needs(condition)), yes, no)
}

// when does something as surely as a fact holds.
func (m *machine) when(fact Fact, do func()) {
	if fact.Truth == Yes {
		do()
		return
	}
	m.fork(fact, func() flow { do(); return goesOn }, nothing)
}

// mergeContents pairs the entries of two versions of an object, in order. One that has no partner may not be there.
func (m *machine) mergeContents(o *object, a, b contents, why Fact) contents {
	if a.rest == b.rest && a.sharesEntries(b) {
		return a
	}
	merged := contents{rest: a.rest, entries: make([]entry, 0, max(len(a.entries), len(b.entries)))}
	if b.rest.Truth > a.rest.Truth {
		merged.rest = b.rest
	}
	alone := func(e entry) {
		if e.Truth == Yes {
			e.Fact = Fact{Unknown, e.Source, why.Needs}
		}
		if o.kind == configuration { // the site may have set it
			e.value = unknown{needs: e.Needs}
		}
		merged.entries = append(merged.entries, e)
	}
	others := b.entries
	for _, e := range a.entries {
		at := slices.IndexFunc(others, func(other entry) bool { return partners(o, e, other) })
		if at != 0 {
			m.steps += len(others) / 8
		}
		if m.exhausted() {
			break
		}
		switch {
		case at < 0:
			alone(e)
		case o.keyed() && at > 0:
			merged.entries = append(merged.entries, m.mergeEntries(e, others[at], why))
			others = slices.Concat(others[:at], others[at+1:])
		default:
			for _, other := range others[:at] {
				alone(other)
			}
			merged.entries = append(merged.entries, m.mergeEntries(e, others[at], why))
			others = others[at+1:]
		}
	}
	for _, other := range others {
		alone(other)
	}
	m.steps += len(merged.entries) / 32
	return merged
}

// partners have the same key. In a list, that of a pair such as a substitution is its first item.
func partners(o *object, a, b entry) bool {
	if o.keyed() {
		return identical(a.key, b.key)
	}
	x, _ := a.value.(*object)
	y, _ := b.value.(*object)
	if x != y && x != nil && y != nil && x.kind == y.kind && x.kind != list && len(x.entries) > 1 && len(y.entries) == len(x.entries) {
		return identicalLeaves(x.entries[0].value, y.entries[0].value)
	}
	return identical(a.value, b.value)
}

func (m *machine) mergeEntries(a, b entry, why Fact) entry {
	if b.Truth < a.Truth || a.File == "" {
		a.Fact = Fact{min(a.Truth, b.Truth), b.Source, cmp.Or(a.Needs, b.Needs)}
	}
	a.value = m.merge(a.value, b.value, why)
	return a
}

// merge returns what is known of a value that is one of two.
func (m *machine) merge(a, b value, why Fact) value {
	m.steps++
	if identical(a, b) {
		return a
	}
	x, _ := a.(*object)
	y, _ := b.(*object)
	if x != nil && y != nil && x.kind == y.kind && m.calls < maxCalls && !m.exhausted() {
		m.calls++
		defer func() { m.calls-- }()
		return m.mergeObjects(x, y, why)
	}
	first, second := optionsOf(a), optionsOf(b)
	if first == nil || second == nil || len(first)+len(second) > 32 {
		return unknown{needs: why.Needs}
	}
	return unknown{why.Needs, slices.Compact(slices.Sorted(slices.Values(slices.Concat(first, second))))}
}

func (m *machine) mergeObjects(x, y *object, why Fact) *object {
	merged := m.newObject(x.kind)
	if x.kind != tuple || len(x.entries) != len(y.entries) {
		merged.contents = m.mergeContents(x, x.contents, y.contents, why)
		merged.entries = slices.Clone(merged.entries)
		return merged
	}
	for i := range x.entries {
		merged.entries = append(merged.entries, m.mergeEntries(x.entries[i], y.entries[i], why))
	}
	return merged
}

func optionsOf(v value) []Text {
	switch v := v.(type) {
	case Text:
		return []Text{v}
	case unknown:
		return v.options
	}
	return nil
}

// text returns the words with which all the options start, and then an unknown part.
func (u unknown) text() Text {
	if len(u.options) == 0 {
		return hole(u.needs)
	}
	first := string(u.options[0])
	end := len(first)
	differs := func(option Text) bool { return !strings.HasPrefix(string(option)+" ", first[:end]+" ") }
	for end > 0 && (slices.ContainsFunc(u.options, differs) || strings.Count(first[:end], holeStart) != strings.Count(first[:end], holeEnd)) {
		end = max(0, strings.LastIndexByte(first[:end], ' '))
	}
	if end == 0 {
		return hole(u.needs)
	}
	return Text(first[:end]+" ") + hole(u.needs)
}
