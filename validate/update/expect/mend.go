package expect

import (
	"cmp"
	"slices"
)

// A Doubt is a change that looks like a bug in the tool.
type Doubt struct {
	Kind            DoubtKind
	Line            int
	Severity        string
	Expected, Given string
}

// DoubtKind is what is wrong. Force takes all but a NewError.
type DoubtKind uint8

// The kinds of doubt.
const (
	Gone     DoubtKind = iota // nothing like an expected diagnostic is given
	Unlike                    // the input now fails for another reason, so that the test would lose its point
	NewError                  // an error is given where none is expected
)

// A match is an unmet expectation, and the diagnostic that it may have become.
type match struct {
	expecting *line
	given     *Complaint
	likeness  float64
	distance  int // between the diagnostic and the expectation's target
}

// alike is the least share of an expectation's words that must be in a message for it to be the same one, reworded.
const alike = 0.5

// Options say which changes Mend may accept.
type Options struct {
	Force bool
	// Transforms says that the tool runs passes or translates, and so that the test is not about the verifier.
	Transforms bool
}

// Mend returns a text whose expectations meet the diagnostics, unless there is a doubt.
func Mend(text []byte, complaints []Complaint, options Options) ([]byte, *Doubt) {
	f, force := parse(text), options.Force
	unmet, given, doubt := f.sort(complaints, force)
	if doubt != nil {
		return nil, doubt
	}
	met, expected := map[*line]bool{}, map[*Complaint]bool{}
	replaced := map[string]string{} // what was expected before, by each message that is unlike it
	for _, m := range f.matches(unmet, given) {
		if met[m.expecting] || expected[m.given] {
			continue
		}
		e := m.expecting.expects
		if options.Transforms && !force && isNowInvalid(e, m.given.Message) {
			return nil, &Doubt{Unlike, m.expecting.number, e.severity, e.text, m.given.Message}
		}
		if m.likeness < alike && e.severity == "error" && !force {
			other := cmp.Or(replaced[m.given.Message], e.text)
			// One error in place of several means that the inputs no longer get as far as they did.
			if other != e.text || isSyntaxError(m.given.Message) {
				return nil, &Doubt{Unlike, m.expecting.number, e.severity, e.text, m.given.Message}
			}
			replaced[m.given.Message] = e.text
		}
		f.follow(m)
		met[m.expecting], expected[m.given] = true, true
	}
	unmet = slices.DeleteFunc(unmet, func(l *line) bool { return met[l] })
	given = slices.DeleteFunc(given, func(c *Complaint) bool { return expected[c] })
	for _, c := range given {
		if c.Severity == "error" {
			return nil, &Doubt{Kind: NewError, Line: c.Line, Severity: c.Severity, Given: c.Message}
		}
		f.put(expectation{severity: c.Severity, text: c.Message}, f.at(c.Line))
	}
	for _, l := range unmet {
		if !force {
			return nil, &Doubt{Kind: Gone, Line: l.number, Severity: l.expects.severity, Expected: l.expects.text}
		}
		l.drop()
	}
	return f.bytes(), nil
}

// sort parts the unmet expectations from the unexpected diagnostics, and mends those whose severity alone is wrong.
func (f *file) sort(complaints []Complaint, force bool) (unmet []*line, given []*Complaint, doubt *Doubt) {
	seen := map[Complaint]bool{}
	for i, c := range complaints {
		l := f.at(c.Line)
		if l == nil || seen[c] {
			continue
		}
		seen[c] = true
		switch {
		case !c.Unmet:
			given = append(given, &complaints[i])
		case l.expects == nil || l.expects.severity != c.Severity:
		case c.Became == "":
			unmet = append(unmet, l)
		case !force && (c.Became == "error" || c.Severity == "error"):
			return nil, nil, &Doubt{Unlike, c.Line, "severity", l.expects.text, c.Became + ", not " + c.Severity}
		default:
			l.expects.severity = c.Became
		}
	}
	return unmet, given, nil
}

// matches lists the pairs that could be, the likeliest first. A diagnostic can change its words or its place,
// or some of its words and its place.
func (f *file) matches(unmet []*line, given []*Complaint) (all []match) {
	const reach = 16 // diagnostics on either side of the target, which keeps the cost linear
	given = slices.SortedStableFunc(slices.Values(given), func(a, b *Complaint) int { return a.Line - b.Line })
	for _, l := range unmet {
		target := cmp.Or(l.expects.target, l)
		at, _ := slices.BinarySearchFunc(given, target.number, func(c *Complaint, line int) int { return c.Line - line })
		for _, c := range given[max(at-reach, 0):min(at+reach, len(given))] {
			if c.Severity != l.expects.severity || f.at(c.Line).section != l.section {
				continue
			}
			m := match{l, c, likeness(l.expects, c.Message), max(c.Line-target.number, target.number-c.Line)}
			if m.distance == 0 || m.likeness >= alike {
				all = append(all, m)
			}
		}
	}
	worth := func(m match) float64 { return m.likeness + alike/float64(1+m.distance) }
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Compare(worth(b), worth(a)) })
	return all
}

// follow gives an expectation the words and the place of its diagnostic.
func (f *file) follow(m match) {
	e, target := m.expecting.expects, f.at(m.given.Line)
	e.text = reword(e, m.given.Message)
	if e.target == target {
		return
	}
	// An author who counts lines past the next one has put the comment where it should be.
	if e.target != nil && e.place != "" && e.place != "@above" && e.place != "@below" && f.passesInput(m.expecting, e.target) {
		e.target = target
		return
	}
	moved := *e
	m.expecting.drop()
	f.put(moved, target)
}

// passesInput reports whether there is more than expectations between two lines.
func (f *file) passesInput(from, to *line) bool {
	between := f.lines[min(from.number, to.number) : max(from.number, to.number, min(from.number, to.number)+1)-1]
	return slices.ContainsFunc(between, func(l *line) bool { return !l.alone() && !l.dropped })
}
