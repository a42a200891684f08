package testrun

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/validate/explain"
)

// A margin is a directive that stands beside a line of the output.
type margin struct {
	line int
	text painted
}

// margins lists a call's directives by the line where each match starts.
func (p *Printer) margins(call *explain.Call, lastLine int) (margins []margin) {
	for d := range call.All {
		note := shorten(strconv.Itoa(d.Line) + " " + d.Text)
		switch d.Outcome {
		case explain.Matched:
			text := p.paint(render.Green, "< "+note)
			margins = slices.Grow(margins, len(d.Matches))
			for _, match := range d.Matches {
				margins = append(margins, margin{min(match.From.Line, lastLine), text})
			}
		case explain.Absent:
			text := fmt.Sprint("~ ", note, " (to line ", d.Searched.To.Line, ")")
			margins = append(margins, margin{min(d.Searched.From.Line, lastLine), p.paint(render.Cyan, text)})
		case explain.Failed:
			at := d.Searched
			if len(d.Matches) > 0 {
				at = d.Matches[0]
			}
			margins = append(margins, margin{min(at.From.Line, lastLine), p.paint(render.Red, "! "+note)})
		}
	}
	slices.SortStableFunc(margins, func(a, b margin) int { return a.line - b.line })
	return margins
}

// annotated prints a call's output, with each directive to the right of the line where its match starts.
func (p *Printer) annotated(test string, call *explain.Call) {
	const column = 72
	p.heading(test, call)
	constraints := call.Constraints()
	margins, width := p.margins(call, len(constraints)), len(strconv.Itoa(len(constraints)))
	gutters := [...]painted{explain.Free: p.paint(render.Yellow, "?"), explain.Guarded: p.paint(render.Cyan, "~"), explain.Checked: "|"}
	var free []int
	for i, constraint := range constraints {
		number, gutter := i+1, gutters[constraint]
		text := shorten(strings.ReplaceAll(string(call.Output.Span(number).In(call.Input)), "\t", "    "))
		if constraint == explain.Free && strings.TrimSpace(text) == "" {
			gutter = "|"
		} else if constraint == explain.Free {
			free = append(free, number)
		}
		if len(margins) > 0 && margins[0].line == number && p.Width(text) <= column {
			p.line("%*d %s %s%*s %s", width, number, gutter, text, column-p.Width(text), "", margins[0].text)
			margins = margins[1:]
		} else {
			p.line("%*d %s %s", width, number, gutter, text)
		}
		for ; len(margins) > 0 && margins[0].line == number; margins = margins[1:] {
			p.line("%*s | %*s %s", width, "", column, "", margins[0].text)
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
