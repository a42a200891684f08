package harness

import "fmt"

// A Doubt is something about a test that cannot be read from its text. It makes only its own part unknown.
type Doubt struct {
	Cause Cause
	Word  string // what is unknown, as the test has it
	Line  int    // 0 if it is no one line
}

// A Cause is a kind of doubt.
type Cause string

// The causes, as JSON has them.
const (
	UnknownPrefix Cause = "unknown-prefix" // --check-prefix=CHECK-%os
	UnknownFlags  Cause = "unknown-flags"  // FileCheck %s %flags
	HiddenCall    Cause = "hidden-call"    // a script or a substitution may call FileCheck
	MadeCheckFile Cause = "made-check-file"
)

// Reason says what the cause is, in words that follow "where".
func (c Cause) Reason() string {
	switch c {
	case UnknownPrefix:
		return "a prefix is not known"
	case UnknownFlags:
		return "FileCheck's flags are not all known"
	case HiddenCall:
		return "a script or a substitution may call FileCheck"
	}
	return "the check file is made while the test runs"
}

// AboutPrefixes reports whether the doubt matters only to lines under prefixes that no call names.
func (c Cause) AboutPrefixes() bool { return c == UnknownPrefix || c == HiddenCall }

func (d Doubt) String() string {
	text := d.Cause.Reason()
	if d.Word != "" {
		text += ": " + d.Word
	}
	if d.Line > 0 {
		text += fmt.Sprintf(" (line %d)", d.Line)
	}
	return text
}
