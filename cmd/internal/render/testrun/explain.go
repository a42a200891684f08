package testrun

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/cause"
	"litscope/validate/explain"
)

// explained is how many failures of one call an explanation spells out.
const explained = 20

// Explanation prints what a report was asked about, the failures first. It stops early if ctx ends.
func (p *Printer) Explanation(ctx context.Context, report *explain.Report, failuresOnly bool) {
	stopped := explain.ToolAccount(report.Path, report.Result)
	if stopped != nil {
		p.Account(stopped, atLength)
	}
	if report.Line == 0 {
		p.test(ctx, report, failuresOnly, stopped != nil)
	} else {
		p.testLine(ctx, report, failuresOnly)
	}
	if ctx.Err() == nil {
		p.line("%s %s", p.status(report.Result.Status), p.Show(report.Path))
	}
}

// calls yields the calls of a report one by one, or only those that are to blame, and says of any other why it can't be shown.
func (p *Printer) calls(ctx context.Context, report *explain.Report, toBlame bool) iter.Seq[*explain.Call] {
	return func(yield func(*explain.Call) bool) {
		for i, ran := range report.Result.Calls {
			if toBlame && !report.Blames(i) {
				continue
			}
			call, err := report.Call(ctx, i)
			if ctx.Err() != nil || p.Err != nil || err == nil && !yield(call) {
				return
			}
			if err != nil {
				p.line("%s %s this call can't be shown: %s", p.place(report.Path, ran.Line), p.paint(render.Cyan, "note:"), err.Error())
			}
		}
	}
}

// test prints the directives that failed, and then each call's output beside its directives.
func (p *Printer) test(ctx context.Context, report *explain.Report, failuresOnly, told bool) {
	if account := report.Account(ctx); account != nil && account.Stop.Cause == results.CheckFailed {
		p.complaint(account)
	}
	for call := range p.calls(ctx, report, true) {
		if len(report.Result.Calls) > 1 {
			p.heading(report.Path, call)
		}
		told = p.Failures(report.Path, call, explained) || told
	}
	if failuresOnly {
		return
	}
	if told && len(report.Result.Calls) > 0 {
		p.line("")
	}
	for call := range p.calls(ctx, report, false) {
		p.annotated(report.Path, call)
		p.strays(call, 0)
	}
}

// strays warns of the checks that match in another section: the one on a line, or all for 0.
func (p *Printer) strays(call *explain.Call, line int) {
	for _, stray := range call.Strays() {
		if line == 0 || stray.Line == line {
			p.line("%s %s %s", p.place(call.File, stray.Line), p.paint(render.Yellow, "warning:"), stray.Message())
		}
	}
}

// testLine prints, for each call that reads a line of the test, what it did there. For a RUN line it prints the calls made there.
func (p *Printer) testLine(ctx context.Context, report *explain.Report, failuresOnly bool) {
	line, reached := report.Line, false
	for call := range p.calls(ctx, report, failuresOnly) {
		d := call.At(line)
		reached = reached || report.Reaches(call)
		cutOff := explain.CutOff(report.Result, call.Call)
		switch {
		case call.Line == line:
			if !cutOff {
				p.Failures(report.Path, call, explained)
			}
			if !failuresOnly {
				p.annotated(report.Path, call)
			}
		case call.File != report.Path:
		case d == nil:
			if len(call.Rejections) > 0 && !cutOff {
				p.Failures(report.Path, call, explained)
			}
		case cutOff && (d.Outcome == explain.Failed || d.Outcome == explain.NotReached):
			p.line("%s this is not met by what the failed command on line %d printed", p.place(call.File, line), call.Line)
		case d.Outcome == explain.Failed:
			p.heading(report.Path, call)
			p.failure(report.Path, call, d)
		case !failuresOnly:
			p.heading(report.Path, call)
			p.directive(call, d)
			p.strays(call, line)
		}
	}
	if !reached && !failuresOnly && ctx.Err() == nil {
		p.line("%s no call that ran reached this line", p.place(report.Path, line))
	}
}

// Outputs prints what some calls read, byte for byte unless a terminal would obey it.
func (p *Printer) Outputs(calls []*results.Call, format string) {
	type object struct {
		Type    string `json:"type"`
		RunLine int    `json:"run_line"`
		Text    string `json:"text"`
	}
	for _, call := range calls {
		switch {
		case format == render.JSON:
			p.write(p.AppendJSON(nil, object{"output", call.Line, string(call.Input)}))
		case p.Safe:
			for _, line := range cause.Lines(string(call.Input)) {
				p.write([]byte(p.Text(line) + "\n"))
			}
		default:
			p.write(call.Input)
		}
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
