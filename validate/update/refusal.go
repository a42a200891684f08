package update

import (
	"path"
	"strings"

	"litscope/internal/diff"
	"litscope/store/results"
	"litscope/validate/explain"
	"litscope/validate/trial"
	"litscope/validate/update/repair"
)

// A Refusal says why a test is left as it is.
type Refusal struct {
	Reason  repair.Reason
	Path    string
	Line    int // in the file as it is, or 0
	Message string
}

// The reasons beside those of package repair. Force overrides the first two.
const (
	DiagnosticGone   repair.Reason = "diagnostic-gone"   // an expected diagnostic is no longer given
	DiagnosticUnlike repair.Reason = "diagnostic-unlike" // another error is given in its place
	ToolFailed       repair.Reason = "tool-failed"
	NoScript         repair.Reason = "no-script" // the script that generated the test is not to be found
	ScriptFailed     repair.Reason = "script-failed"
	NotEditable      repair.Reason = "not-editable" // the checks lie outside the corpus, or the test makes them
	NotChosen        repair.Reason = "not-chosen"   // the test is known to fail, but the choice of tests leaves it out
	NothingToAdd     repair.Reason = "nothing-to-add"
	Unproved         repair.Reason = "unproved" // the test does not pass with the new checks, or can't be tried
)

// Forceable reports whether Updater.Force overrides the refusal.
func (r *Refusal) Forceable() bool {
	return r.Reason.Forceable() || r.Reason == DiagnosticGone || r.Reason == DiagnosticUnlike
}

// refuse takes a line of the draft's text.
func (d *draft) refuse(reason repair.Reason, path string, line int, message string) *Refusal {
	if d.saved[path] != nil && line > 0 {
		line = diff.LineBefore(d.saved[path].Text, d.files[path].Text, line)
	}
	return &Refusal{reason, path, line, message}
}

// blocker returns what stopped a run, unless that was only its checks.
func blocker(result *results.Result) *results.Failure {
	if result.Blocker != nil {
		return result.Blocker
	}
	if result.Complete || result.Failure == nil || result.Failure.Cause == results.CheckFailed {
		return nil
	}
	return result.Failure
}

func (d *draft) toolFailed(run trial.Run, failure *results.Failure) *Refusal {
	message := explain.ToolAccount(run.Job.Path, run.Result).Headline()
	message = strings.ReplaceAll(message, d.Corpus.Abs(run.Job.Path), path.Base(run.Job.Path))
	switch {
	case failure.Cause == results.MissingTool:
		message += "; name its folder with --bin DIR"
	case failure.Cause == results.UnknownSubstitution && !failure.Advises:
		message += "; define it with --subst, or use --build"
	}
	return d.refuse(ToolFailed, run.Job.Path, failure.Line, message)
}
