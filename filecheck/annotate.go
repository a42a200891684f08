package filecheck

import (
	"strconv"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A marker is the look of an annotation in the input dump.
type marker struct {
	lead    byte
	colour  string
	note    string
	isError bool // for --dump-input-filter=error
}

var markers = [...]marker{
	Matched:   {'^', green, "", false},
	Absent:    {'X', green, "", false},
	Discarded: {'!', cyan, "discard: overlaps earlier match", false},
	Missing:   {'X', red, "error: no match found", true},
	Forbidden: {'!', red, "error: no match expected", true},
	WrongLine: {'!', red, "error: match on wrong line", true},
	Unusable:  {'X', red, "error: match failed for invalid pattern", true},
}

var guessMarker = marker{'?', magenta, "possible intended match", true}

// An annotation marks a range of the input with what a directive did there.
type annotation struct {
	marker
	origin   Origin
	label    string
	matched  bool // the range is a good match, or a part of one
	from, to source.Position
}

func (a *annotation) lastLine() int {
	if a.to.Line > a.from.Line && a.to.Column == 1 {
		return a.to.Line - 1
	}
	return a.to.Line
}

// annotate returns the annotations of the steps, in the order of the steps.
func (r *reporter) annotate(steps []Step) (list []annotation) {
	for i := range steps {
		step := &steps[i]
		if !r.shows(step) {
			continue
		}
		add := func(m marker, at source.Span, note string) {
			from, to := r.input.position(at.Start), r.input.position(at.End)
			if note != "" {
				if m.note = note; from == to {
					m.lead = ' '
				}
			}
			list = append(list, annotation{m, step.Origin, "", step.Outcome == Matched, from, to})
		}
		m := markers[step.Outcome]
		add(m, step.subject(), "")
		for _, fault := range step.Faults {
			add(m, point(step.Searched.Start), fault.Message)
		}
		if step.Outcome != WrongLine || r.verbose() {
			for _, note := range notes(step) {
				add(m, note.at, note.text)
			}
		}
		if step.intended > 0 {
			add(guessMarker, point(step.intended), "")
		}
	}
	r.label(list)
	return list
}

// label names each annotation after its directive, with a number if its place in the check file has several.
// The end of the input shares that place with a last -EMPTY.
func (r *reporter) label(list []annotation) {
	type place struct{ implicit, offset int }
	placeOf := func(a *annotation) place { return place{a.origin.Implicit, r.place(a.origin)} }
	total, numbered := map[place]int{}, map[place]int{}
	for i := range list {
		total[placeOf(&list[i])]++
	}
	for i := range list {
		a := &list[i]
		at := placeOf(a)
		switch d := a.origin.Directive; {
		case d == nil:
			a.label = "eof:" + strconv.Itoa(r.checks.position(at.offset).Line)
		case a.origin.Implicit > 0:
			a.label = "not:imp" + strconv.Itoa(a.origin.Implicit)
		case plainKind(d) == syntax.Plain:
			a.label = "check:" + strconv.Itoa(d.Line)
		default:
			a.label = strings.ToLower(d.Kind.Suffix()) + ":" + strconv.Itoa(d.Line)
		}
		if total[at] > 1 {
			a.label += "'" + strconv.Itoa(numbered[at])
			numbered[at]++
		}
	}
}
