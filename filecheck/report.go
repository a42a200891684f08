package filecheck

import (
	"slices"
	"strconv"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A reporter tells a user what became of a check file.
type reporter struct {
	printer
	file          *syntax.File
	options       *syntax.Options
	checks, input document
}

// rejection prints why the check file cannot run, and returns the exit status, or 0 if it can.
func (r *reporter) rejection(defineFaults []syntax.Diagnostic) int {
	if r.defineFaults(defineFaults) {
		return statusInvalid
	}
	for i, not := range r.file.ImplicitNots {
		if r.firstFault(r.source(Origin{Implicit: i + 1}), not.Diagnostics) == statusFailed {
			return statusFailed
		}
	}
	if status := r.firstFault(&r.checks, r.file.Diagnostics); status != 0 || len(r.file.Unused) == 0 {
		return status
	}
	noun := "prefix"
	if len(r.file.Unused) > 1 {
		noun = "prefixes"
	}
	r.print("error: no check strings found with ", noun, " '", strings.Join(r.file.Unused, ":', '"), ":'\n")
	return statusInvalid
}

// defineFaults prints the faults in the syntax and in the values of -D flags, and reports whether there are any.
func (r *reporter) defineFaults(ofValues []syntax.Diagnostic) bool {
	doc := &document{name: "Global defines", text: r.file.Defines.Text}
	faults := slices.Concat(r.file.Defines.Diagnostics, ofValues)
	slices.SortStableFunc(faults, func(a, b syntax.Diagnostic) int {
		return doc.position(a.Span.Start).Line - doc.position(b.Span.Start).Line
	})
	for _, fault := range faults {
		if slices.Contains(ofValues, fault) {
			r.print(strings.TrimPrefix(fault.Message, unsubstitutable))
		} else {
			r.diagnostic(doc, fault)
		}
		r.print("\n")
	}
	return len(faults) > 0
}

func (r *reporter) firstFault(doc *document, faults []syntax.Diagnostic) (status int) {
	if len(faults) == 0 {
		return 0
	}
	switch r.diagnostic(doc, faults[0]); faults[0].Manner {
	case syntax.Abrupt:
		return statusFailed
	case syntax.Joined:
		r.print("\n")
		return r.firstFault(doc, faults[1:])
	case syntax.Spaced:
		r.print("\n")
	}
	return statusInvalid
}

func (r *reporter) source(o Origin) *document {
	if o.Implicit > 0 {
		return &document{name: "command line", text: o.Text(r.file)}
	}
	return &r.checks
}

func (r *reporter) place(o Origin) int {
	if o.Directive == nil {
		return r.options.Finder().End(r.file.Text)
	}
	return o.Directive.Pattern.Start
}

// say prints a message about a directive.
func (r *reporter) say(o Origin, level severity, text string) {
	name := "implicit EOF"
	switch d := o.Directive; {
	case o.Implicit > 0:
		name = syntax.ImplicitPrefix + "-NOT"
	case d != nil:
		if name = string(d.Prefix.In(r.file.Text)); plainKind(d) != syntax.Plain {
			name += "-" + d.Kind.Suffix()
		}
		if d.Literal && !strings.HasPrefix(text, "is ") {
			name += "{LITERAL}"
		}
	}
	r.message(r.source(o), point(r.place(o)), level, name+": "+text)
}

// plainKind takes -COUNT-1 for a plain directive.
func plainKind(d *syntax.Directive) syntax.Kind {
	if d.Kind == syntax.Count && d.Times == 1 {
		return syntax.Plain
	}
	return d.Kind
}

func (r *reporter) note(at source.Span, text string) { r.message(&r.input, at, asNote, text) }

// shows reports whether the verbosity calls for a step.
func (r *reporter) shows(step *Step) bool {
	return step.Outcome.Failed() || r.options.VeryVerbose || r.options.Verbose && step.Outcome == Matched && step.Directive != nil
}

func (r *reporter) verbose() bool { return r.options.Verbose || r.options.VeryVerbose }

// step prints the messages for a step. Good news goes into the input dump instead, unless that is off.
func (r *reporter) step(step *Step) {
	remarks := r.verbose() && r.options.Dump == syntax.DumpNever
	switch {
	case !r.shows(step) || !step.Outcome.Failed() && !remarks:
	case step.Outcome == WrongLine:
		if remarks {
			r.found(step)
		}
		r.wrongLine(step)
	case step.Outcome.Found():
		r.found(step)
	default:
		r.notFound(step)
	}
}

func (r *reporter) headline(step *Step, verdict string) {
	level, role := asRemark, "expected"
	if step.Outcome == Missing || step.Outcome == Forbidden {
		level = asError
	}
	if step.kind() == syntax.Not {
		role = "excluded"
	}
	if d := step.Directive; d != nil && d.Times > 1 {
		verdict += " (" + strconv.Itoa(step.Repetition) + " out of " + strconv.Itoa(int(d.Times)) + ")"
	}
	r.say(step.Origin, level, role+" string "+verdict)
}

func (r *reporter) found(step *Step) {
	r.headline(step, "found in input")
	r.note(step.Match, "found here")
	for _, note := range notes(step) {
		r.note(note.at, note.text)
	}
	if step.Outcome == Discarded {
		r.note(step.Overlapped, "match discarded, overlaps earlier DAG match here")
	}
}

func (r *reporter) notFound(step *Step) {
	for _, fault := range step.Faults {
		r.diagnostic(r.source(step.Origin), fault)
	}
	if len(step.Faults) == 0 {
		r.headline(step, "not found in input")
		r.note(point(step.Searched.Start), "scanning from here")
	}
	for _, note := range notes(step) {
		r.note(note.at, note.text)
	}
	if step.intended > 0 {
		r.note(point(step.intended), "possible intended match here")
	}
}

func (r *reporter) wrongLine(step *Step) {
	skipped := source.Span{Start: step.Searched.Start, End: step.Match.Start}
	between := afterLineBreak(skipped.In(r.input.text))
	switch {
	case step.kind() == syntax.Same:
		r.say(step.Origin, asError, "is not on the same line as the previous match")
		between = -1
	case between < 0:
		r.say(step.Origin, asError, "is on the same line as previous match")
	default:
		r.say(step.Origin, asError, "is not on the line after the previous match")
	}
	r.note(point(skipped.End), "'next' match was here")
	r.note(point(skipped.Start), "previous match ended here")
	if between >= 0 {
		r.note(point(skipped.Start+between), "non-matching line after previous match is here")
	}
}
