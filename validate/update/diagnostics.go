package update

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/trial"
	"litscope/validate/update/expect"
)

// mendDiagnostics edits the expectations of which a tool under -verify-diagnostics has complained.
// Any other failure of a tool is refused.
func (d *draft) mendDiagnostics(run trial.Run, failure *results.Failure) *Refusal {
	test := d.files[run.Job.Path]
	if test == nil || failure.Cause != results.CommandFailed || !strings.Contains(failure.Command, "verify-diagnostics") {
		return d.toolFailed(run, failure)
	}
	complaints := expect.Read(failure.Output, func(name string) (int, bool) { return linesAbove(test, name) })
	if len(complaints) == 0 {
		return d.toolFailed(run, failure)
	}
	text, doubt := expect.Mend(test.Text, complaints, d.Force)
	if doubt == nil {
		d.set(test.Path, text)
		return nil
	}
	switch doubt.Kind {
	case expect.Gone:
		return d.refuse(DiagnosticGone, test.Path, doubt.Line, fmt.Sprintf("the tool no longer gives the %s {{%s}}", doubt.Severity, doubt.Expected))
	case expect.Unlike:
		return d.refuse(DiagnosticUnlike, test.Path, doubt.Line, fmt.Sprintf("in place of {{%s}} the tool gives another %s: %s", doubt.Expected, doubt.Severity, doubt.Given))
	}
	return d.refuse(ToolFailed, test.Path, doubt.Line, "the tool gives a new error: "+doubt.Given)
}

// linesAbove returns how many lines of a test precede the file that a tool names: the test, a copy of it, or a split-file part.
func linesAbove(test *corpus.Test, name string) (lines int, own bool) {
	name = filepath.ToSlash(name)
	at := slices.IndexFunc(test.Sections, func(s corpus.Section) bool {
		return s.Part != "" && (name == s.Part || strings.HasSuffix(name, "/"+s.Part))
	})
	if at < 0 {
		return 0, name == "<stdin>" || filepath.Base(name) == filepath.Base(test.Path)
	}
	above := string(test.Text[:test.Sections[at].Start])
	if strings.Contains(above, "--leading-lines") {
		return 0, true
	}
	return strings.Count(above, "\n") + 1, true
}
