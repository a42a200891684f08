// Package filecheck matches CHECK lines against an input, with the verdicts and
// the messages of LLVM's FileCheck. Match returns what happened as data, and
// Command is the whole program, for use in process.
package filecheck

import (
	"math/big"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// Result is the story of one match of a check file against an input.
type Result struct {
	File   *syntax.File
	Input  *Input // spans of the input count in Input.Text
	Passed bool
	// Steps are the searches in the order they ran. A -LABEL has two, a -COUNT that
	// of its last repetition, and a directive that a failure cut off has none.
	Steps []Step
}

// Last returns, for each of File.Directives, its last step, or nil if it never ran.
func (r *Result) Last() []*Step {
	last := make([]*Step, len(r.File.Directives))
	for i := range r.Steps {
		step := &r.Steps[i]
		if step.Index >= 0 {
			last[step.Index] = step
		}
	}
	return last
}

// StepOutcome is how one search for a directive ended.
type StepOutcome uint8

// The outcomes. Those from Missing on fail the check.
const (
	Matched   StepOutcome = iota
	Absent                // a -NOT found nothing
	Discarded             // a -DAG matched text that another had taken, and searched on; the first is kept if it then failed
	Missing               // nothing matched
	Forbidden             // a -NOT matched
	WrongLine             // a -NEXT, -SAME or -EMPTY matched, but on another line
	Unusable              // the pattern has Faults, such as an undefined variable
)

// Failed reports whether the outcome fails the check.
func (o StepOutcome) Failed() bool { return o >= Missing }

// Found reports whether the search matched some text, rightly or not.
func (o StepOutcome) Found() bool { return o != Absent && o != Missing && o != Unusable }

func (o StepOutcome) String() string {
	return [...]string{"matched", "absent", "discarded", "missing", "forbidden", "wrong line", "unusable"}[o]
}

// Origin names a directive.
type Origin struct {
	// Directive has spans in File.Text or, if Implicit, in that ImplicitNot's Text.
	// It is nil for a -D flag, and for the end of the input, which closes a last run of -DAG and -NOT.
	Directive *syntax.Directive
	Index     int // in File.Directives, or -1
	Implicit  int // 1 + the place in File.ImplicitNots, or 0
}

// Step is one search for a directive's pattern.
type Step struct {
	Origin
	Outcome    StepOutcome
	Repetition int           // of a -COUNT, from 1
	Searched   source.Span   // of the input
	Match      source.Span   // of the input, if Outcome.Found
	Overlapped source.Span   // the earlier match for which this one was Discarded
	Earlier    []source.Span // the matches of a -COUNT before this repetition
	Captures   []*Capture    // in the order of the pattern
	Uses       []Use
	Faults     []syntax.Diagnostic // in the directive's text
	// Substitutions, of a step that failed, are the blocks that stood for a known text. As in
	// FileCheck's notes, a variable that the match itself redefined shows its new value.
	Substitutions []Substitution

	intended int // the offset in the input of FileCheck's "possible intended match", or 0
}

// Substitution is the text that a [[NAME]], [[#N+1]] or [[@LINE]] stood for.
type Substitution struct {
	Part    source.Span // the block with its brackets, in the directive's text
	Written string      // the name or the expression
	Value   []byte
}

// Capture is a value that a variable took.
type Capture struct {
	Origin
	Name    string
	Place   source.Span // of the name, in the directive's text
	Value   []byte      // as matched, or as given to -D
	Matched source.Span // of the input

	number *big.Int // nil for a string
}

// Use is a mention of a variable, alone or in a numeric expression.
type Use struct {
	Place source.Span // of the name, in the directive's text
	From  *Capture    // nil if the variable had no value, or takes it from this pattern and nothing matched
}

// Text returns the text in which the spans of a directive count.
func (o Origin) Text(file *syntax.File) []byte {
	if o.Implicit > 0 {
		return file.ImplicitNots[o.Implicit-1].Text
	}
	return file.Text
}

// kind is Plain for the end of the input.
func (o Origin) kind() syntax.Kind {
	if o.Directive == nil {
		return syntax.Plain
	}
	return o.Directive.Kind
}

// Numeric reports whether the value is that of a numeric variable.
func (c *Capture) Numeric() bool { return c.number != nil }
