package testrun

import (
	"context"
	"iter"

	"litscope/store/results"
	"litscope/validate/explain"
)

// A ResultObject is a test's result as JSON has it.
type ResultObject struct {
	Type     string                 `json:"type,omitempty"`
	Path     string                 `json:"path"`
	Status   results.Status         `json:"status"`
	Seconds  float64                `json:"seconds"`
	Kept     bool                   `json:"kept,omitempty"`
	Outdated bool                   `json:"outdated,omitempty"`
	Section  bool                   `json:"section,omitempty"`
	Verdicts map[results.Status]int `json:"verdicts,omitempty"`

	Cause     results.Cause `json:"cause,omitempty"`
	Line      int           `json:"line,omitempty"`
	Message   string        `json:"message,omitempty"`
	CheckPath string        `json:"check_path,omitempty"`
	CheckLine int           `json:"check_line,omitempty"`
	Script    string        `json:"script,omitempty"`
	Group     string        `json:"group,omitempty"`
	Command   string        `json:"command,omitempty"`
	Tool      string        `json:"tool,omitempty"`
	Error     string        `json:"error,omitempty"`
	ErrorLine int           `json:"error_line,omitempty"`
	Output    string        `json:"output,omitempty"`
}

// Object returns what JSON says of a test.
func (p *Printer) Object(e Entry) ResultObject {
	object := ResultObject{
		Path: p.Show(e.Path), Status: e.Result.Status, Seconds: float64(e.Result.Duration.Microseconds()) / 1e6,
		Kept: e.Known != nil, Outdated: e.Known != nil && e.Known.Outdated, Section: e.Section, Verdicts: e.Result.Verdicts,
	}
	a := e.Account
	if a == nil {
		return object
	}
	object.Cause, object.Line, object.Message = a.Stop.Cause, a.Stop.Line, a.Message()
	object.Command, object.Tool, object.Error, object.ErrorLine = a.Stop.Command, a.Stop.Tool, a.Cause.Error, a.Cause.Line
	object.Script = a.Generator
	if e.Result.Status.Failed() {
		object.Group = a.Cause.String()
	}
	check := a.Check()
	if check == nil {
		object.Output = a.Printed(atLength.Lines)
	} else if check.Call.File != "" && check.Directive.Line > 0 {
		object.CheckPath, object.CheckLine = p.Show(check.Call.File), check.Directive.Line
	}
	return object
}

// A callObject is one directive of a call, or a reason that the call has none to show.
type callObject struct {
	Type     string          `json:"type"`
	RunLine  int             `json:"run_line"`
	Negated  bool            `json:"negated,omitempty"`
	Path     string          `json:"path,omitempty"`
	Line     int             `json:"line,omitempty"`
	Text     string          `json:"text,omitempty"`
	Outcome  explain.Outcome `json:"outcome,omitempty"`
	Searched *rangeObject    `json:"searched,omitempty"`
	Matches  []rangeObject   `json:"matches,omitempty"`
	Captures []captureObject `json:"captures,omitempty"`
	Message  string          `json:"message,omitempty"`
	Blame    *blameObject    `json:"blame,omitempty"`

	Mismatches []mismatchObject `json:"mismatches,omitempty"`
}

type rangeObject struct {
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Text      string `json:"text,omitempty"`
}

type captureObject struct {
	Name       string  `json:"name"`
	Value      *string `json:"value"`
	Defines    bool    `json:"defines"`
	Line       int     `json:"line,omitempty"`
	OutputLine int     `json:"output_line,omitempty"`
}

type blameObject struct {
	Reason  explain.Reason `json:"reason"`
	Line    int            `json:"line"`
	Message string         `json:"message"`
}

// ExplanationJSON prints an object for each directive that a report was asked about, and last one for the result.
func (p *Printer) ExplanationJSON(ctx context.Context, report *explain.Report, failuresOnly bool) {
	for i := 0; i < len(report.Result.Calls) && p.Err == nil; i++ {
		if failuresOnly && !report.Blames(i) {
			continue
		}
		ran := &report.Result.Calls[i]
		base := callObject{Type: "error", RunLine: ran.Line, Negated: ran.Negated}
		if ran.File != "" {
			base.Path = p.Show(ran.File)
		}
		call, err := report.Call(ctx, i)
		if ctx.Err() != nil {
			return
		}
		switch {
		case err != nil:
			base.Message = err.Error()
			p.write(p.AppendJSON(nil, base))
		case report.Line == 0 || report.Line == call.Line:
			p.callJSON(base, call, call.All, failuresOnly)
		case call.File == report.Path:
			p.callJSON(base, call, call.OnLines(report.Line, report.Line), failuresOnly)
		}
	}
	result := p.Object(Entry{Path: report.Path, Result: report.Result, Account: report.Account(ctx)})
	result.Type = "result"
	p.write(p.AppendJSON(nil, result))
}

func (p *Printer) callJSON(base callObject, call *explain.Call, directives iter.Seq[*explain.Directive], failuresOnly bool) {
	for _, rejection := range call.Rejections {
		object := base
		object.Line, object.Message = rejection.Line, rejection.Message
		p.write(p.AppendJSON(nil, object))
	}
	failures := 0
	for d := range directives {
		if failuresOnly && d.Outcome != explain.Failed {
			continue
		}
		object := base
		object.describe(call, d)
		if d.Outcome == explain.Failed && failures < explained {
			failures++
			why := call.Why(d)
			object.Message, object.Blame = why.Summary, (*blameObject)(why.Blame)
			object.Mismatches = mismatchObjects(why.Mismatches)
		}
		p.write(p.AppendJSON(nil, object))
	}
}

func (o *callObject) describe(call *explain.Call, d *explain.Directive) {
	objectOf := func(r explain.Range, text []byte) rangeObject {
		return rangeObject{r.From.Line, r.From.Column, r.To.Line, r.To.Column, string(text)}
	}
	o.Type, o.Line, o.Text, o.Outcome = "directive", d.Line, d.Text, d.Outcome
	if d.Outcome != explain.NotReached {
		o.Searched = new(objectOf(d.Searched, nil))
	}
	for _, match := range d.Matches {
		o.Matches = append(o.Matches, objectOf(match, match.In(call.Input)))
	}
	for _, c := range d.Captures {
		capture := captureObject{Name: c.Name, Defines: c.Defines, Line: c.Line, OutputLine: c.Output}
		if c.Bound {
			capture.Value = &c.Value
		}
		o.Captures = append(o.Captures, capture)
	}
}
