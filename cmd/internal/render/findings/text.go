package findings

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/testrun"
	"litscope/internal/source"
	"litscope/validate/audit"
	"litscope/validate/trial"
)

func (p *Printer) text(f *audit.Finding) {
	color := render.Red
	if f.Severity == audit.Warning {
		color = render.Yellow
	}
	place := fmt.Sprintf("%s:%d:%d:", p.report.Shown, f.Line, p.lines.Position(f.Span.Start).Column)
	fmt.Fprintf(p.Out, "%s %s %s %s\n", p.Paint(render.Bold, place), p.Paint(color, string(f.Severity)+":"), p.Style.Text(f.Message), p.Paint(render.Faint, "["+f.Rule+"]"))
	line := p.lines.Span(f.Line)
	before, marked := p.sourceLine(f.Line, line.In(p.report.Text), source.Span{Start: f.Span.Start - line.Start, End: min(f.Span.End, line.End) - line.Start})
	fmt.Fprintf(p.Out, "%6s | %s%s\n", "", strings.Repeat(" ", before), p.Paint(render.Green, "^"+strings.Repeat("~", max(marked-1, 0))))
	if len(f.Lines) > 1 {
		p.note(render.Cyan, "lines", ranges(f.Lines))
	}
	if f.Fix != nil {
		p.fix(f.Fix)
	}
	switch v := f.Tried; v.Verdict {
	case trial.Holds:
		p.note(render.Green, "holds", "the test passes with this fix")
	case trial.Unverified:
		p.note(render.Faint, "unverified", v.Reason)
	case trial.Fails:
		var explanation bytes.Buffer
		printer := testrun.Printer{Style: p.Style, Out: &explanation, Show: p.Show(p.report)}
		if v.Call == nil || !printer.Failures(v.Test, v.Call, 1) {
			p.note(render.Red, "fails", v.Reason)
			break
		}
		p.note(render.Red, "fails", "with this fix the test no longer passes")
		for line := range bytes.Lines(explanation.Bytes()) {
			fmt.Fprintf(p.Out, "%9s%s", "", line)
		}
	}
	fmt.Fprintln(p.Out)
}

func (p *Printer) note(color render.Color, label, text string) {
	fmt.Fprintf(p.Out, "%6s = %s %s\n", "", p.Paint(color, label+":"), p.Style.Text(text))
}

// fix shows the line of the first edit as it would be.
func (p *Printer) fix(fix *audit.Fix) {
	label := "fix"
	if !fix.Certain {
		label = "possible fix"
	}
	p.note(render.Cyan, label, fix.Title)
	number := p.lines.Position(fix.Edits[0].Span.Start).Line
	line := p.lines.Span(number)
	// Of a long line, only what lies around the edit is shown.
	const reach = 2 * utf8.UTFMax * render.PageWidth
	first := fix.Edits[0].Span
	line.Start, line.End = max(line.Start, first.Start-reach), min(line.End, first.End+reach)
	var edits []source.Edit
	for _, edit := range fix.Edits {
		if edit.Span.End > line.End {
			break
		}
		edits = append(edits, source.Edit{Span: source.Span{Start: edit.Span.Start - line.Start, End: edit.Span.End - line.Start}, Text: edit.Text})
	}
	if len(edits) > 0 {
		start := edits[0].Span.Start
		p.sourceLine(number, source.Apply(line.In(p.report.Text), edits), source.Span{Start: start, End: start + len(edits[0].Text)})
	}
}

// sourceLine prints the part of a line around a span, and returns the widths before the span and of it.
func (p *Printer) sourceLine(number int, line []byte, span source.Span) (before, marked int) {
	span.Start = min(span.Start, span.End)
	span.End = min(span.End, span.Start+render.PageWidth)
	window := render.Window(line, span, render.PageWidth)
	show := func(from, to int) string { return p.Style.Text(strings.ReplaceAll(string(line[from:to]), "\t", " ")) }
	head, middle, tail := show(window.Start, span.Start), show(span.Start, span.End), show(span.End, window.End)
	if window.Start > 0 {
		head = render.Ellipsis + head
	}
	if window.End < len(line) {
		tail += render.Ellipsis
	}
	fmt.Fprintf(p.Out, "%6d | %s%s%s\n", number, head, middle, tail)
	return p.Width(head), p.Width(middle)
}

// ranges writes numbers as "3-9, 12", and leaves out all past the first few runs.
func ranges(numbers []int) string {
	const most = 8
	var runs []string
	for len(numbers) > 0 && len(runs) < most {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		if runs = append(runs, fmt.Sprint(numbers[0])); length > 1 {
			runs[len(runs)-1] += fmt.Sprint("-", numbers[length-1])
		}
		numbers = numbers[length:]
	}
	if len(numbers) > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(runs, ", "), len(numbers))
	}
	return strings.Join(runs, ", ")
}
