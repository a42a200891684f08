package run

import (
	"sync"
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
	// Dependencies are the test, and the tools and files that its commands named.
	Dependencies []Dependency `json:"-"`
	// Shape stands for all in the test but its checks and comments; see ShapeOf.
	Shape uint64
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
	Tool    string `json:",omitempty"` // the path at which the program at fault was found, unless the command spells it
	Line    int    `json:",omitempty"`
	Command string `json:",omitempty"` // the RUN line, expanded
	Output  string `json:",omitempty"` // what the program at fault printed; the middle of a flood is left out
	Call    int    `json:",omitempty"` // for CheckFailed, the index in Calls
}

// excerptSize is how much an excerpt keeps of each end of its text.
const excerptSize = 16 << 10

// An excerpt takes any amount of output, and keeps its start and its end.
type excerpt struct {
	mu         sync.Mutex
	head, tail []byte
	cut        bool
}

func (e *excerpt) Write(text []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	room := min(excerptSize-len(e.head), len(text))
	e.head, e.tail = append(e.head, text[:room]...), append(e.tail, text[max(room, len(text)-excerptSize-1):]...)
	if over := len(e.tail) - excerptSize; over > 0 {
		e.tail, e.cut = append(e.tail[:0], e.tail[over:]...), true
	}
	return len(text), nil
}

func (e *excerpt) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.cut {
		return string(e.head) + "\n[...]\n" + string(e.tail)
	}
	return string(e.head) + string(e.tail)
}
