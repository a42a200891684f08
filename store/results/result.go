package results

import (
	"errors"
	"time"
)

// Status is a test's verdict, in lit's words.
type Status string

// The verdicts.
const (
	Pass        Status = "PASS"
	Fail        Status = "FAIL"
	XFail       Status = "XFAIL" // failed, as its XFAIL line expects
	XPass       Status = "XPASS" // passed, though its XFAIL line expects failure
	Unsupported Status = "UNSUPPORTED"
	Unresolved  Status = "UNRESOLVED" // could not be run, so it neither passed nor failed
	Timeout     Status = "TIMEOUT"
)

// Failed reports whether the verdict should fail a build.
func (s Status) Failed() bool { return s != Pass && s != XFail && s != Unsupported }

// Result is what came of running a test.
type Result struct {
	Status   Status
	Duration time.Duration
	Attempts int      // more than 1 only under ALLOW_RETRIES
	Failure  *Failure `json:",omitempty"` // nil if every command succeeded
	Calls    []Call   `json:",omitempty"` // those that ran, in order
	// Dependencies are all that the test and its processes read, ran or found missing.
	Dependencies []Dependency `json:"-"`
	// Verdicts count how often a test that was run several times had each.
	Verdicts map[Status]int `json:",omitempty"`
	// Views say how much the tools saw of the test and of its check files.
	Views []View `json:",omitempty"`
	// Complete says that every command ran, and that nothing failed but checks.
	Complete bool `json:",omitempty"`
	// Blocker, in a run that went on past a failing check, is the later failure of another kind that ended it.
	Blocker *Failure `json:",omitempty"`
	// Partial says that a tool may have read the saved text of a file that the run replaced.
	Partial bool `json:",omitempty"`
	// Temp is the folder of the test's temporary files, if they were kept.
	Temp string `json:",omitempty"`
}

// Cause is the kind of thing that stopped a test.
type Cause string

// The causes.
const (
	CheckFailed         Cause = "check"
	CommandFailed       Cause = "command"
	Crashed             Cause = "crash"
	TimedOut            Cause = "timeout"
	MissingTool         Cause = "missing-tool"
	UnknownSubstitution Cause = "unknown-substitution"
	BadScript           Cause = "script" // lit would refuse the test
	GaveUp              Cause = "limit"  // the built-in FileCheck reached no verdict
	Features            Cause = "features"
)

// Failure says what stopped a test, or kept it from starting.
type Failure struct {
	Cause   Cause
	Message string
	Name    string `json:",omitempty"` // of the missing tool or the unknown substitution
	Advises bool   `json:",omitempty"` // the message says what it depends on, and how to settle that
	Tool    string `json:",omitempty"` // the path at which the program at fault was found, unless the command spells it
	Line    int    `json:",omitempty"`
	Command string `json:",omitempty"` // the RUN line, expanded
	Output  string `json:",omitempty"` // the standard error of the program at fault, or else its output; a flood loses its middle
	Stdout  string `json:",omitempty"` // its standard output, if it wrote to both
	Call    int    `json:",omitempty"` // for CheckFailed, the index in Calls
}

// A Call is one FileCheck call as it ran, with enough to make it again without any tool.
type Call struct {
	Line    int      // where its RUN line starts
	Args    []string // after the program's name, with response files written out
	Options string   `json:",omitempty"` // FILECHECK_OPTS
	Passed  bool
	Negated bool `json:",omitempty"` // the test expects it to fail

	// File is the check file's path in the corpus, and Part the split-file part of
	// it, if only that was read. For any other check file, Checks has the text.
	File         string `json:",omitempty"`
	Part         string `json:",omitempty"`
	LeadingLines bool   `json:",omitempty"` // the part's lines count from the top of the file

	Input   []byte `json:"-"` // the tool output that it read
	Checks  []byte `json:"-"`
	Dropped bool   `json:",omitempty"` // Input and Checks were too large to keep
}

// ErrDropped says that a call's input is not there to match against.
var ErrDropped = errors.New("the tool's output was too large to keep")

// MaxInput is the most that a built-in program, such as FileCheck, holds of one input.
const MaxInput = 128 << 20
