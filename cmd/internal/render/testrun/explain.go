package testrun

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/explain"
)

// explained is how many failures of one call an explanation spells out.
const explained = 20

// Explanation prints what a report was asked about. It stops early if ctx ends.
func (p *Printer) Explanation(ctx context.Context, report *explain.Report) {
	if report.Line == 0 {
		p.test(ctx, report)
	} else {
		p.testLine(ctx, report)
	}
	if ctx.Err() == nil {
		p.conclude(report)
	}
}

// calls yields the calls of a report one by one, and says of any other why it can't be shown.
func (p *Printer) calls(ctx context.Context, report *explain.Report) iter.Seq[*explain.Call] {
	return func(yield func(*explain.Call) bool) {
		for i, ran := range report.Result.Calls {
			call, err := report.Call(ctx, i)
			if ctx.Err() != nil || p.Err != nil || err == nil && !yield(call) {
				return
			} else if err != nil {
				p.line("%s %s this call can't be shown: %s", p.place(report.Path, ran.Line), p.paint(render.Cyan, "note:"), err.Error())
			}
		}
	}
}

// test prints each call's output beside its directives, and last what went wrong, where a terminal leaves it in view.
func (p *Printer) test(ctx context.Context, report *explain.Report) {
	var wrong bytes.Buffer
	last := Printer{Style: p.Style, Out: &wrong, Show: p.Show}
	for call := range p.calls(ctx, report) {
		if p.annotated(report.Path, call); !call.Negated {
			last.Failures(report.Path, call, explained)
		}
	}
	p.write(wrong.Bytes())
}

func (p *Printer) conclude(report *explain.Report) {
	if failure := report.Result.Failure; failure != nil && failure.Cause != results.CheckFailed {
		p.Stop(report.Path, failure)
	}
	p.line("%s %s", p.status(report.Result.Status), p.Show(report.Path))
}

// testLine prints, for each call that reads a line of the test, what it did there. For a RUN line it prints the calls made there.
func (p *Printer) testLine(ctx context.Context, report *explain.Report) {
	line, reached := report.Line, false
	for call := range p.calls(ctx, report) {
		d := call.At(line)
		reached = reached || report.Reaches(call)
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
	if !reached && ctx.Err() == nil {
		p.line("%s no call that ran reached this line", p.place(report.Path, line))
	}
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
		p.line("  was not reached, because another directive failed")
		if cause := call.CutOffBy(d); cause != nil {
			p.failure(call.File, call, cause)
		}
	case explain.Absent:
		if strings.TrimSpace(string(d.Searched.In(call.Input))) == "" {
			p.line("  had nothing to search: the matches around it touch, at output line %d", d.Searched.From.Line)
			break
		}
		p.line("  found nothing in %s, from %d:%d to %d:%d", d.Searched.Lines(), d.Searched.From.Line, d.Searched.From.Column, d.Searched.To.Line, d.Searched.To.Column)
		p.excerpt(call, d.Searched, false)
	default:
		for i := range p.ends(len(d.Matches), 5, 5, "  ", "repetition") {
			p.line("  matched %s", d.Matches[i].Lines())
			p.excerpt(call, d.Matches[i], true)
		}
	}
	p.captures(d)
}

// excerpt prints the ends of a range. It marks the range in every line, or only in those that it does not fill.
func (p *Printer) excerpt(call *explain.Call, r explain.Range, markAll bool) {
	width := len(fmt.Sprint(r.To.Line))
	for i := range p.ends(r.To.Line-r.From.Line+1, 5, 5, fmt.Sprintf("  %*s | ", width, ""), "line") {
		number := r.From.Line + i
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
