package testrun

import (
	"fmt"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/internal/source"
	"litscope/validate/explain"
)

// checkPlace is that of a line of a call's check file, or else that of its RUN line.
func (p *Printer) checkPlace(test string, call *explain.Call, line int) painted {
	if call.File == "" || line == 0 {
		return p.place(test, call.Line)
	}
	return p.place(call.File, line)
}

// Failures explains up to limit of the directives that failed in a call, and reports whether any had.
func (p *Printer) Failures(test string, call *explain.Call, limit int) bool {
	failed := 0
	for _, rejection := range call.Rejections {
		if failed++; failed <= limit {
			p.line("%s %s %s", p.checkPlace(test, call, rejection.Line), p.paint(render.Red, "error:"), rejection.Message)
		}
	}
	for d := range call.Failed {
		if failed++; failed <= limit {
			p.failure(test, call, d)
		}
	}
	if failed > limit {
		p.line("%s %d more failed in this call; 'litscope explain FILE:LINE' shows each", p.place(test, call.Line), failed-limit)
	}
	return failed > 0
}

func (p *Printer) failure(test string, call *explain.Call, d *explain.Directive) {
	why := call.Why(d)
	p.line("%s %s %s", p.checkPlace(test, call, d.Line), p.paint(render.Red, "error:"), why.Summary)
	p.line("  %s", shorten(d.Text))
	if why.Nearest != nil {
		label := fmt.Sprint("output ", why.Nearest.Line)
		p.fragments(fmt.Sprintf("  %-*s | ", len(label), "pattern"), why.Nearest.Pattern)
		p.fragments("  "+label+" | ", why.Nearest.Output)
	}
	p.captures(d)
	if blame := why.Blame; blame != nil {
		p.line("%s %s %s", p.checkPlace(test, call, blame.Line), p.paint(render.Cyan, "note:"), blame.Message)
		if culprit := call.At(blame.Line); culprit != nil {
			p.line("  %s", shorten(culprit.Text))
		}
	}
	p.mismatches(test, call, d, why)
}

func (p *Printer) fragments(label string, fragments []explain.Fragment) {
	var text strings.Builder
	var marks []source.Span
	for _, fragment := range fragments {
		if text.WriteString(fragment.Text); fragment.Differs {
			marks = append(marks, source.Span{Start: text.Len() - len(fragment.Text), End: text.Len()})
		}
	}
	p.marked(label, text.String(), render.Red, marks...)
}

// marked prints a line with some spans in a colour and underlined, so that they show without colour too.
func (p *Printer) marked(label, text string, color render.Color, marks ...source.Span) {
	text = strings.ReplaceAll(text, "\t", " ")
	if len(marks) == 0 {
		p.line("%s%s", label, shorten(text))
		return
	}
	text, first := window(text, marks[0], maxWidth)
	shift := first.Start - marks[0].Start
	var line, under strings.Builder
	done := 0
	for _, mark := range marks {
		start, end := min(mark.Start+shift, len(text)), min(mark.End+shift, len(text))
		line.WriteString(p.Text(text[done:start]) + p.Paint(color, text[start:end]))
		under.WriteString(strings.Repeat(" ", p.Width(text[done:start])) + strings.Repeat("^", p.Width(text[start:end])))
		done = end
	}
	p.line("%s%s%s", label, painted(line.String()), text[done:])
	if strings.Contains(under.String(), "^") {
		p.line("%*s| %s", len(label)-len("| "), "", p.paint(color, strings.TrimRight(under.String(), " ")))
	}
}

func (p *Printer) captures(d *explain.Directive) {
	shown := map[string]bool{}
	for _, capture := range d.Captures {
		text := fmt.Sprintf("%s = %q, ", capture.Name, shorten(capture.Value))
		switch {
		case !capture.Bound:
			text = capture.Name + " has no value"
		case capture.Line == 0:
			text += "given by -D"
		case capture.Line == d.Line:
			text += "bound here"
		default:
			text += fmt.Sprintf("bound on line %d from output line %d", capture.Line, capture.Output)
		}
		if !shown[text] {
			p.line("  %s", text)
		}
		shown[text] = true
	}
}
