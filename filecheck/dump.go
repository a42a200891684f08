package filecheck

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

const (
	defaultContext = 5
	ellipsisRows   = 3
)

// A dumper prints the input with its annotations.
type dumper struct {
	*reporter
	annotations []annotation
	waiting     []int // annotations that have not begun, by first line
	active      []int // annotations of the current line, in order
	width       int   // of the column of labels
}

// dump prints the lines that the filter and the context call for, and an ellipsis for the rest.
func (r *reporter) dump(steps []Step) {
	r.print("\nInput file: ", r.input.name, "\nCheck file: ", r.options.CheckFile.Value,
		"\n\n-dump-input=help explains the following input dump.\n\nInput was:\n<<<<<<\n", r.colour(bold), r.colour(reset))
	d := dumper{reporter: r, annotations: r.annotate(steps)}
	lines := r.input.position(max(len(r.input.text)-1, 0)).Line
	if len(r.input.text) == 0 {
		lines = 0
	}
	d.width = len(strconv.Itoa(lines))
	for i, a := range d.annotations {
		d.width, lines, d.waiting = max(d.width, len(a.label)), max(lines, a.lastLine()), append(d.waiting, i)
	}
	d.width += 3
	slices.SortStableFunc(d.waiting, func(a, b int) int { return d.annotations[a].from.Line - d.annotations[b].from.Line })

	wanted, rows := d.layOut(lines)
	for line := 1; line <= lines; {
		next, hidden := line, 0
		for ; next <= lines && !wanted[next]; next++ {
			hidden += rows[next]
		}
		if hidden > ellipsisRows {
			for range ellipsisRows {
				r.print(r.colour(grey), spaces(d.width-1), ".", r.colour(reset), "\n")
			}
			line = next
		}
		for ; line <= min(next, lines); line++ {
			d.line(line)
		}
	}
	r.print(">>>>>>\n")
}

// layOut returns for each line whether to show it, and how many rows it takes.
func (d *dumper) layOut(lines int) (wanted []bool, rows []int) {
	filter, context := d.options.DumpFilter, defaultContext
	if filter == syntax.FilterDefault && d.options.Dump == syntax.DumpAlways {
		filter = syntax.FilterAll
	}
	if d.options.DumpContext != nil {
		context = min(*d.options.DumpContext, lines)
	}
	// Each range adds one at its start and takes one away after its end.
	reasons, rows := make([]int, lines+2), make([]int, lines+2)
	for i := range d.annotations {
		a := &d.annotations[i]
		rows[a.from.Line]++
		rows[a.lastLine()+1]--
		last := a.from.Line
		if filter == syntax.FilterAnnotationFull {
			last = a.lastLine()
		}
		if a.isError || filter > syntax.FilterError {
			reasons[max(a.from.Line-context, 1)]++
			reasons[min(last+context, lines)+1]--
		}
	}
	wanted, rows[0] = make([]bool, lines+1), 1
	for line := 1; line <= lines; line++ {
		reasons[line] += reasons[line-1]
		rows[line] += rows[line-1]
		wanted[line] = reasons[line] > 0 || filter == syntax.FilterAll
	}
	return wanted, rows
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func (d *dumper) line(line int) {
	for ; len(d.waiting) > 0 && d.annotations[d.waiting[0]].from.Line <= line; d.waiting = d.waiting[1:] {
		d.active = append(d.active, d.waiting[0])
	}
	d.active = slices.DeleteFunc(d.active, func(i int) bool { return d.annotations[i].lastLine() < line })
	slices.Sort(d.active)

	span := source.LineAround(d.input.text, d.input.lines.Span(line).Start)
	text := bytes.Clone(span.In(d.input.text))
	if span.End < len(d.input.text) {
		text = append(text, ' ') // for the newline
	}
	number := strconv.Itoa(line)
	d.print(d.colour(grey), spaces(d.width-len(number)), number, ": ", d.colour(reset), d.colour(bold))
	if d.colours && d.verbose() {
		d.highlight(line, text)
	} else {
		d.Write(text)
	}
	d.print(d.colour(reset), "\n")
	for _, i := range d.active {
		d.mark(&d.annotations[i], line, len(text))
	}
}

// columns returns the part of a line that an annotation covers, from 0 and at least one byte long.
func (a *annotation) columns(line int) source.Span {
	span := source.Span{End: math.MaxInt}
	if line == a.from.Line {
		span.Start = a.from.Column - 1
	}
	if line == a.to.Line {
		span.End = max(a.to.Column-1, span.Start+1)
	}
	return span
}

// highlight colours the text that no directive matched.
func (d *dumper) highlight(line int, text []byte) {
	matched := make([]bool, len(text))
	for _, i := range d.active {
		if a := &d.annotations[i]; a.matched {
			for span := a.columns(line); span.Start < min(span.End, len(text)); span.Start++ {
				matched[span.Start] = true
			}
		}
	}
	d.print(unmatched)
	for i, c := range text {
		if was := i > 0 && matched[i-1]; matched[i] && !was {
			d.print(reset)
		} else if was && !matched[i] {
			d.print(unmatched)
		}
		d.WriteByte(c)
	}
}

func (d *dumper) mark(a *annotation, line, lineWidth int) {
	lead, note, span := a.lead, a.note, a.columns(line)
	if line > a.from.Line {
		lead, note = '~', ""
	}
	tildes := max(min(span.End, lineWidth)-span.Start-1, 0)
	d.print(d.colour(a.colour), a.label, spaces(d.width-len(a.label)+2+span.Start), string(lead), strings.Repeat("~", tildes))
	if note != "" {
		d.print(spaces(lineWidth-span.Start-1-tildes), " ", note)
	}
	d.print("\n", d.colour(reset))
}
