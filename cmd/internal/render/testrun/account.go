package testrun

import (
	"fmt"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/corpus/lit"
	"litscope/store/results"
	"litscope/validate/cause"
	"litscope/validate/explain"
)

// An Extent is how much of an account is printed.
type Extent struct {
	Lines      int // of what a failed program printed
	Directives int // that failed
}

// The extents for one test of many, of a few, and for one that is the subject.
var amongMany, amongFew, atLength = Extent{9, 1}, Extent{12, 3}, Extent{60, 3}

// Account prints what stopped a test: a failed check with its explanation, or else the command and some of what it printed.
func (p *Printer) Account(a *explain.Account, extent Extent) {
	check := a.Check()
	if check == nil {
		p.stop(a, extent.Lines)
		return
	}
	p.complaint(a)
	p.Failures(a.Test, check.Call, extent.Directives)
	p.line("%s %s in this command", p.place(a.Test, a.Stop.Line), p.paint(render.Cyan, "note:"))
	p.line("  $ %s", a.Stop.Command)
	if a.Generator != "" {
		p.line("%s %s %s wrote these checks; 'litscope update' runs it again", p.place(a.Test, 1), p.paint(render.Cyan, "note:"), a.Generator)
	}
}

// complaint prints the error that a failed check read in place of the output that it was written for, if so.
func (p *Printer) complaint(a *explain.Account) {
	if a.Cause.Error != "" {
		p.line("%s %s the tool printed: %s", p.place(a.Test, a.Stop.Line), p.paint(render.Red, "error:"), shorten(a.Cause.Error))
	}
}

func (p *Printer) stop(a *explain.Account, most int) {
	stop, severity := a.Stop, p.paint(render.Red, "error:")
	if a.Cause.Kind == "" { // it is only unsupported
		severity = p.paint(render.Cyan, "note:")
	}
	message := stop.Message
	if lacks(a) {
		message = lackMessage(stop, "")
	}
	p.line("%s %s %s", p.place(a.Test, stop.Line), severity, message)
	if stop.Command != "" {
		p.line("  $ %s", stop.Command)
	}
	if stop.Tool != "" {
		p.line("  %s", p.paint(render.Faint, lit.ToolName(stop.Tool)+" is "+stop.Tool))
	}
	lines, before, after := a.Excerpt(most)
	p.leftOut("  | ", before, "line")
	for _, line := range lines {
		p.line("  | %s", shorten(line))
	}
	p.leftOut("  | ", after, "line")
	if stop.Stdout != "" && a.Cause.Error == "" { // its standard error has not told
		lines = cause.Lines(stop.Stdout)
		p.line("  %s", p.paint(render.Faint, "and on standard output:"))
		for i := range p.ends(len(lines), 0, most, "  | ", "line") {
			p.line("  | %s", shorten(lines[i]))
		}
	}
}

// lacks reports whether a test stopped for want of set-up, which a run tells once for all its tests.
func lacks(a *explain.Account) bool {
	return a != nil && (a.Stop.Advises || a.Stop.Cause == results.MissingTool || a.Stop.Cause == results.UnknownSubstitution)
}

func lackMessage(stop *results.Failure, where string) string {
	switch {
	case stop.Advises:
		return stop.Message + where
	case stop.Cause == results.UnknownSubstitution:
		return fmt.Sprintf("the substitution %s is unknown%s; define it with --subst '%[1]s=VALUE', or in the configuration that --build loads", stop.Name, where)
	case strings.ContainsAny(stop.Name, `/\`):
		return fmt.Sprintf("the tool %s is missing%s; build it", stop.Name, where)
	}
	return fmt.Sprintf("the tool %s is missing%s; name its folder with --bin DIR", stop.Name, where)
}
