// Package cause reads what a failed test's tools printed, finds the line that
// tells why, and names the cause so that tests which share it fall in one group.
// It knows the wording of LLVM's, MLIR's and Clang's tools and of common libraries,
// and groups any other error by its words less the names and numbers in them.
package cause

import (
	"path"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/store/results"
)

// A Kind is a family of causes.
type Kind string

// The kinds.
const (
	OutputChanged       Kind = "output changed"
	DiagnosticsDiffer   Kind = "diagnostics differ"
	UnknownFlag         Kind = "unknown flag"
	UnknownPass         Kind = "unknown pass"
	UnknownOp           Kind = "unknown op"
	UnknownDialect      Kind = "unknown dialect"
	UnknownType         Kind = "unknown type"
	UnknownTarget       Kind = "unknown target"
	InvalidOp           Kind = "invalid op"
	Unconverted         Kind = "cannot legalize"
	MissingFile         Kind = "missing file"
	Crash               Kind = "crash"
	Error               Kind = "error:"
	Exit                Kind = "failure of"
	NoFailure           Kind = "no failure of"
	Timeout             Kind = "timeout"
	MissingTool         Kind = "missing tool"
	UnknownSubstitution Kind = "unknown substitution"
	Undecided           Kind = "depends on" // a feature or a value of lit's configuration that is not known
	BadScript           Kind = "bad script:"
	Limit               Kind = "FileCheck's limit"
	UnexpectedPass      Kind = "passes despite XFAIL"
	Varies              Kind = "verdict varies"
)

// A Group is a cause that tests can share.
type Group struct {
	Kind    Kind
	Subject string // may be empty
}

func (g Group) String() string { return strings.TrimSpace(string(g.Kind) + " " + g.Subject) }

// Within reports whether a name is the group's, or some of its first words.
func (g Group) Within(name string) bool {
	rest, found := strings.CutPrefix(g.String(), name)
	return found && (rest == "" || rest[0] == ' ' || rest[0] == ':')
}

// A Cause is why one test failed.
type Cause struct {
	Group
	// Error is the line of a tool's output that tells, if one does, and At its index among the lines of Failure.Output, or -1.
	Error string
	At    int
	// Line is that of the test to which the error points, or 0.
	Line int
}

// Of returns the cause of a result whose status is a failure. test is its path.
func Of(test string, result *results.Result) Cause {
	found := Cause{Group: Group{Kind: UnexpectedPass}, At: -1}
	failure := result.Failure
	switch {
	case failure == nil:
	case failure.Cause == results.CheckFailed:
		found = ofCheck(failure, result.Calls)
	default:
		found = OfStop(failure)
	}
	if len(result.Verdicts) > 1 {
		found.Group = Group{Kind: Varies}
	}
	if file, line := placeOf(found.Error); path.Base(file) == path.Base(test) {
		found.Line = line
	}
	return found
}

// OfStop returns the cause of a failure that is no check's.
func OfStop(failure *results.Failure) Cause {
	plain := func(kind Kind, subject string) Cause { return Cause{Group: Group{kind, subject}, At: -1} }
	program, how, _ := strings.Cut(failure.Message, " ")
	switch failure.Cause {
	case results.Features:
		return plain(Undecided, failure.Name)
	case results.TimedOut:
		return plain(Timeout, "")
	case results.MissingTool:
		return plain(MissingTool, lit.ToolName(failure.Name))
	case results.UnknownSubstitution:
		return plain(UnknownSubstitution, failure.Name)
	case results.BadScript:
		return plain(BadScript, generalize(failure.Message))
	case results.GaveUp:
		return plain(Limit, "")
	}
	lines := Lines(failure.Output)
	switch {
	case strings.HasPrefix(how, "was to fail"), strings.HasPrefix(how, "was to crash") && strings.HasSuffix(how, "status 0"):
		return plain(NoFailure, program)
	case failure.Cause == results.Crashed || reportsCrash(failure.Output):
		return ofCrash(program, lines)
	case how == "exited with status 1" && compares(program):
		return plain(OutputChanged, "")
	}
	if found, tells := ofOutput(lines); tells {
		return found
	}
	if !strings.HasPrefix(how, "exited") && !strings.HasPrefix(how, "was to") && !strings.HasPrefix(how, "command exited") {
		return Cause{Group: groupOf(failure.Message, ""), At: -1} // the shell could not start the command
	}
	if strings.HasPrefix(how, "command") {
		program = "a command"
	}
	return plain(Exit, program)
}

// compares reports whether a program's status 1 means that it found other text than was expected.
func compares(program string) bool {
	switch program {
	case "diff", "cmp", "grep", "egrep", "fgrep", "count", "filecheck":
		return true
	}
	return corpus.IsFileCheck(program)
}

// ofCheck looks behind a failed check for a complaint that "not" and 2>&1 have turned into its input.
func ofCheck(failure *results.Failure, calls []results.Call) Cause {
	changed := Cause{Group: Group{Kind: OutputChanged}, At: -1}
	if !strings.Contains(failure.Command, "2>") || failure.Call >= len(calls) {
		return changed
	}
	input := calls[failure.Call].Input
	lines := Lines(string(input[:min(len(input), 4<<10)]))
	found, tells := ofOutput(lines[:min(len(lines), 3)])
	found.At = -1
	switch {
	case tells && (found.Kind == UnknownFlag || found.Kind == UnknownPass || found.Kind == UnknownTarget || found.Kind == MissingFile):
		return found
	case tells && isError(found.Error):
		changed.Kind = DiagnosticsDiffer
	}
	return changed
}

// Lines cuts what a program printed into lines.
func Lines(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimRight(strings.ReplaceAll(output, "\r\n", "\n"), "\n"), "\n")
}
