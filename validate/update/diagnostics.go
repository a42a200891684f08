package update

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/trial"
	"litscope/validate/untouched"
	"litscope/validate/update/expect"
)

// mendDiagnostics edits the expectations of which a tool under -verify-diagnostics has complained.
// Any other failure of a tool is refused.
func (d *draft) mendDiagnostics(ctx context.Context, run trial.Run, failure *results.Failure) *Refusal {
	test := d.files[run.Job.Path]
	if test == nil || failure.Cause != results.CommandFailed || !strings.Contains(failure.Command, "verify-diagnostics") {
		return d.toolFailed(run, failure)
	}
	complaints := expect.Read(d.allOutput(ctx, run, failure), func(name string) (int, bool) { return linesAbove(test, name) })
	if len(complaints) == 0 {
		return d.toolFailed(run, failure)
	}
	command := untouched.Describe(test.Commands)[failure.Line]
	text, doubt := expect.Mend(test.Text, complaints, expect.Options{Force: d.Force, Transforms: !command.RoundTrip})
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

// allOutput returns what a verifier printed. A failure keeps only the ends of a flood, and
// a diagnostic without its unmet expectation would look like a bug, so then the test runs again.
func (d *draft) allOutput(ctx context.Context, run trial.Run, failure *results.Failure) string {
	if !strings.Contains(failure.Output, "\n[...]\n") {
		return failure.Output
	}
	log, err := os.CreateTemp("", "litscope-*.txt")
	if err != nil {
		return ""
	}
	defer os.Remove(log.Name())
	defer log.Close()
	job := run.Job
	job.Stamper, job.Replaced = nil, map[string][]byte{job.Path: d.files[job.Path].Text}
	job.Rewrite = func(commands []lit.Command) []lit.Command {
		at := slices.IndexFunc(commands, func(command lit.Command) bool { return command.Line == failure.Line })
		if at < 0 {
			return nil
		}
		for _, pipeline := range commands[at].Pipelines {
			for i := range pipeline.Stages {
				stage := &pipeline.Stages[i]
				stage.Redirects = append(stage.Redirects, lit.Redirect{Descriptor: 2, Operator: ">>", Target: lit.Word{Text: log.Name()}})
			}
		}
		return commands[:at+1]
	}
	config := *job.Config
	config.ExternalShell, config.Retries, job.Config = false, 0, &config
	_, _ = execute.Run(ctx, job) // with nothing in the log, the failure is refused as it stands
	all, _ := io.ReadAll(io.LimitReader(log, results.MaxInput))
	return string(all)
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
