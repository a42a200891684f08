// Package findings renders what the audit finds. It is apart from render so that refs does not link the audit.
package findings

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"litscope/cmd/internal/render"
	"litscope/internal/source"
	"litscope/validate/audit"
	"litscope/validate/trial"
)

// The formats besides render.JSON.
const (
	Text   = "text"
	SARIF  = "sarif"
	GitHub = "github"
)

// A Printer writes findings in one format. A failure to write is for Out to keep, as a bufio.Writer does.
type Printer struct {
	render.Style
	Out    io.Writer
	Format string
	// Show returns the function that turns the paths of a report's corpus into those that the user sees.
	Show func(*audit.Report) func(string) string

	report  *audit.Report
	lines   *source.Lines
	counted struct{ offset, line, column int } // the last answer of place
	results []sarifResult

	annotations int
}

// Print writes one finding of a report.
func (p *Printer) Print(report *audit.Report, finding *audit.Finding) {
	if p.report != report {
		p.report, p.lines, p.counted.line = report, source.NewLines(report.Text), 0
	}
	switch p.Format {
	case Text:
		p.text(finding)
	case render.JSON:
		p.Out.Write(p.AppendJSON(nil, p.object(finding)))
	case GitHub:
		p.annotation(finding)
	case SARIF:
		p.results = append(p.results, p.sarifResult(finding))
	}
}

// Finish writes what a format holds back to the end.
func (p *Printer) Finish(version string) {
	if p.Format == SARIF {
		p.Out.Write(p.AppendJSON(nil, sarifLog(version, p.results)))
	}
	if p.annotations > annotationsShown {
		fmt.Fprintf(p.Out, "::notice title=litscope audit::%d findings in all. GitHub shows %d of each severity; this step's log has the rest.\n", p.annotations, annotationsShown)
	}
}

// Recorded says how many findings went into a baseline.
func (p *Printer) Recorded(baseline string, findings int) {
	if p.Format == render.JSON {
		p.Out.Write(p.AppendJSON(nil, map[string]any{"baseline": baseline, "recorded": findings}))
		return
	}
	fmt.Fprintf(p.Out, "Recorded %s in %s.\n", render.Count(findings, "finding"), p.Style.Text(baseline))
}

// place returns the line of an offset, and its column in characters. It counts
// from its last answer, so that a long line with many findings is read once.
func (p *Printer) place(offset int) (line, column int) {
	at, last := p.lines.Position(offset), &p.counted
	if last.line != at.Line {
		last.offset, last.line, last.column = offset-at.Column+1, at.Line, 1
	}
	if offset >= last.offset {
		last.column += utf8.RuneCount(p.report.Text[last.offset:offset])
	} else {
		last.column -= utf8.RuneCount(p.report.Text[offset:last.offset])
	}
	last.offset = offset
	return last.line, last.column
}

// message is a finding's, with its verdict if it has one.
func message(finding *audit.Finding) string {
	if finding.Tried.Verdict == "" {
		return finding.Message
	}
	return finding.Message + " (" + verdict(finding) + ")"
}

func verdict(finding *audit.Finding) string {
	return strings.TrimSuffix(string(finding.Tried.Verdict)+": "+finding.Tried.Reason, ": ")
}

type object struct {
	Path     string         `json:"path"`
	Line     int            `json:"line"`
	Column   int            `json:"column"`
	Lines    []int          `json:"lines"`
	Rule     string         `json:"rule"`
	Severity audit.Severity `json:"severity"`
	Message  string         `json:"message"`
	Fix      *fixObject     `json:"fix,omitempty"`
	Verdict  trial.Verdict  `json:"verdict,omitempty"`
	Reason   string         `json:"reason,omitempty"`
}

type fixObject struct {
	Title   string       `json:"title"`
	Certain bool         `json:"certain"`
	Edits   []editObject `json:"edits"`
}

type editObject struct {
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

func (p *Printer) object(f *audit.Finding) object {
	o := object{
		Path: p.report.Shown, Line: f.Line, Column: p.lines.Position(f.Span.Start).Column, Lines: f.Lines,
		Rule: f.Rule, Severity: f.Severity, Message: f.Message, Verdict: f.Tried.Verdict, Reason: f.Tried.Reason,
	}
	if f.Fix != nil {
		o.Fix = &fixObject{Title: f.Fix.Title, Certain: f.Fix.Certain}
		for _, edit := range f.Fix.Edits {
			at := p.lines.Position(edit.Span.Start)
			o.Fix.Edits = append(o.Fix.Edits, editObject{at.Line, at.Column, string(edit.Span.In(p.report.Text)), edit.Text})
		}
	}
	return o
}

// annotationsShown is how many annotations of one severity GitHub shows for a step. Of the others, its log has only the message.
const annotationsShown = 10

// annotation writes a workflow command of GitHub Actions.
func (p *Printer) annotation(f *audit.Finding) {
	_, start := p.place(f.Span.Start)
	_, end := p.place(f.Span.End)
	text := message(f)
	p.annotations++
	if p.annotations > annotationsShown {
		text = fmt.Sprintf("%s:%d:%d: %s [%s]", p.report.Shown, f.Line, start, text, f.Rule)
	}
	command := fmt.Sprintf("::%s file=%s,line=%d,col=%d,endColumn=%d,title=%s::%s",
		f.Severity, escape(p.report.Shown, ":,"), f.Line, start, end, f.Rule, escape(text, ""))
	fmt.Fprintln(p.Out, p.Style.Text(command))
}

// escape writes as %XX what a workflow command cannot hold, and some more bytes.
func escape(text, more string) string {
	var out []byte
	for _, c := range []byte(text) {
		if c == '%' || c == '\r' || c == '\n' || strings.IndexByte(more, c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
