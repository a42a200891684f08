package testrun

import (
	"fmt"
	"slices"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/corpus/run"
	"litscope/corpus/source"
	"litscope/query/explain"
)

// explained is how many failures of one call an explanation spells out.
const explained = 20

// Test prints each call's output beside its directives, and last what went wrong, where a terminal leaves it in view.
func (p *Printer) Test(report *explain.Report) {
	for _, call := range report.Calls {
		p.annotated(report.Path, call)
	}
	for _, call := range report.Calls {
		if !call.Negated {
			p.Failures(report.Path, call, explained)
		}
	}
	p.conclude(report)
}

func (p *Printer) conclude(report *explain.Report) {
	if failure := report.Result.Failure; failure != nil && failure.Cause != run.CheckFailed {
		p.Stop(report.Path, failure)
	}
	p.line("%s %s", p.status(report.Result.Status), p.Show(report.Path))
}

// Line prints, for each call that reads a line of the test, what it did there. For a RUN line it prints the calls made there.
func (p *Printer) Line(report *explain.Report) {
	line := report.Line
	if !report.Reaches(line) {
		p.line("%s no call that ran reached this line", p.place(report.Path, line))
	}
	for _, call := range report.Calls {
		d := call.At(line)
		switch {
		case call.Line == line:
			p.annotated(report.Path, call)
			p.Failures(report.Path, call, explained)
		case call.File != report.Path:
		case d == nil:
			if len(call.Rejections) > 0 {
				p.Failures(report.Path, call, explained)
			}
		case d.Outcome == explain.Failed:
			p.heading(report.Path, call)
			p.failure(report.Path, call, d)
		default:
			p.heading(report.Path, call)
			p.directive(call, d)
		}
	}
	p.conclude(report)
}

func (p *Printer) heading(test string, call *explain.Call) {
	words := []string{"FileCheck"}
	if call.Negated {
		words = []string{"not", "FileCheck"}
	}
	for _, arg := range call.Args {
		if call.File == test && strings.HasSuffix(arg, "/"+test) {
			arg = "%s"
		}
		words = append(words, arg)
	}
	p.line("%s %s", p.place(test, call.Line), p.paint(render.Faint, shorten(strings.Join(words, " "))))
}

func (p *Printer) directive(call *explain.Call, d *explain.Directive) {
	p.line("%s %s", p.place(call.File, d.Line), shorten(d.Text))
	switch d.Outcome {
	case explain.NotReached:
		p.line("  was not reached, because a directive before it failed")
		before := slices.IndexFunc(call.Directives, func(other explain.Directive) bool { return other.Line == d.Line })
		for i, other := range slices.Backward(call.Directives[:before]) {
			if other.Outcome == explain.Failed {
				p.failure(call.File, call, &call.Directives[i])
				break
			}
		}
	case explain.Absent:
		if strings.TrimSpace(string(d.Searched.In(call.Input))) == "" {
			p.line("  had nothing to search: the matches around it touch, at output line %d", d.Searched.From.Line)
			break
		}
		p.line("  found nothing in %s, from %d:%d to %d:%d", d.Searched.Lines(), d.Searched.From.Line, d.Searched.From.Column, d.Searched.To.Line, d.Searched.To.Column)
		p.excerpt(call, d.Searched, false)
	default:
		for _, match := range d.Matches {
			p.line("  matched %s", match.Lines())
			p.excerpt(call, match, true)
		}
	}
	p.captures(d)
}

// excerpt prints the ends of a range. It marks the range in every line, or only in those that it does not fill.
func (p *Printer) excerpt(call *explain.Call, r explain.Range, markAll bool) {
	const atEachEnd = 5
	width := len(fmt.Sprint(r.To.Line))
	for number := r.From.Line; number <= r.To.Line; number++ {
		if number == r.From.Line+atEachEnd && r.To.Line-number > atEachEnd {
			p.line("  %*s | %s", width, "", p.paint(render.Faint, "["+render.Count(r.To.Line-atEachEnd+1-number, "line")+" left out]"))
			number = r.To.Line - atEachEnd + 1
		}
		line := call.Output.Span(number)
		mark := source.Span{Start: min(max(r.Start, line.Start), line.End) - line.Start, End: min(r.End, line.End) - line.Start}
		label, text := fmt.Sprintf("  %*d | ", width, number), string(line.In(call.Input))
		if markAll || mark.Len() > 0 && mark.Len() < line.Len() {
			p.marked(label, text, render.Green, mark)
		} else if mark.Len() == line.Len() {
			p.marked(label, text, render.Green)
		}
	}
}

// annotated prints a call's output, with each directive to the right of the line where its match starts.
func (p *Printer) annotated(test string, call *explain.Call) {
	p.heading(test, call)
	constraints := call.Constraints()
	beside := map[int][]painted{}
	for _, d := range call.Directives {
		note := shorten(fmt.Sprint(d.Line, " ", d.Text))
		switch d.Outcome {
		case explain.Matched:
			for _, match := range d.Matches {
				beside[match.From.Line] = append(beside[match.From.Line], p.paint(render.Green, "< "+note))
			}
		case explain.Absent:
			beside[d.Searched.From.Line] = append(beside[d.Searched.From.Line], p.paint(render.Cyan, fmt.Sprint("~ ", note, " (to line ", d.Searched.To.Line, ")")))
		case explain.Failed:
			line := min(append(d.Matches, d.Searched)[0].From.Line, len(constraints))
			beside[line] = append(beside[line], p.paint(render.Red, "! "+note))
		}
	}
	const column = 72
	width := len(fmt.Sprint(len(constraints)))
	var free []int
	for i, constraint := range constraints {
		text := shorten(strings.ReplaceAll(string(call.Output.Span(i+1).In(call.Input)), "\t", "    "))
		gutter := [...]painted{explain.Free: p.paint(render.Yellow, "?"), explain.Guarded: p.paint(render.Cyan, "~"), explain.Checked: "|"}[constraint]
		if constraint == explain.Free && strings.TrimSpace(text) == "" {
			gutter = "|"
		} else if constraint == explain.Free {
			free = append(free, i+1)
		}
		number, notes := fmt.Sprintf("%*d", width, i+1), beside[i+1]
		if len(notes) > 0 && widthOf(text) <= column {
			p.line("%s %s %-*s %s", number, gutter, column, text, notes[0])
			notes = notes[1:]
		} else {
			p.line("%s %s %s", number, gutter, text)
		}
		for _, note := range notes {
			p.line("%*s | %*s %s", width, "", column, "", note)
		}
	}
	if len(free) > 0 {
		p.line("No directive constrains %d of %s (?): %s", len(free), render.Count(len(constraints), "output line"), shorten(ranges(free)))
	}
	p.line("")
}

// ranges writes rising numbers as "1-3, 7".
func ranges(numbers []int) string {
	var texts []string
	for first, last := 0, 0; first < len(numbers); first = last + 1 {
		for last = first; last+1 < len(numbers) && numbers[last+1] == numbers[last]+1; {
			last++
		}
		if texts = append(texts, fmt.Sprint(numbers[first])); last > first {
			texts[len(texts)-1] += fmt.Sprint("-", numbers[last])
		}
	}
	return strings.Join(texts, ", ")
}
