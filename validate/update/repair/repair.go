// Package repair works out the edits by which hand-written CHECK lines come to
// match a changed output. It runs no tool and writes no file.
package repair

import (
	"context"

	"litscope/corpus/ir"
	"litscope/internal/source"
	"litscope/store/results"
)

// A Request is a check file and all the FileCheck calls that read it, failing or not.
type Request struct {
	Text     []byte
	Language ir.Language // of the test's own text
	Calls    []Call
	Force    bool // repair even what looks like a bug in the tool
}

// A Call is a FileCheck call with the output that it reads now.
type Call struct {
	*results.Call
	// Old is the output with which it last passed, or nil.
	Old []byte
	// Untransformed returns what the same tool prints with the passes taken out, or nil.
	// It is called only for a block that has lost checks, and may itself be nil.
	Untransformed func() []byte
}

// A Repair has either changes, with which every call holds, or refusals. It has neither if the calls already hold.
type Repair struct {
	Changes  []Change // in the order of the file
	Refusals []Refusal
}

// Edits returns the edits of all the changes, ready for source.Apply.
func (r *Repair) Edits() []source.Edit {
	edits := make([]source.Edit, len(r.Changes))
	for i, change := range r.Changes {
		edits[i] = change.Edit
	}
	return edits
}

// A Change is the edit of one directive. Those of one Block belong together.
type Change struct {
	source.Edit
	Kind  Kind
	Line  int // in the old text; for a new directive, the line that it is put before
	Block int // the line of the -LABEL above it, or 0
	// Words are what differs, with values and capture names left out, so that like edits compare equal.
	// A directive that is added, removed or moved has one, which names its op.
	Words []Replacement
}

// A Replacement is some words and those that took their place. Either may be empty.
type Replacement struct{ From, To string }

// Kind is what became of a directive.
type Kind string

// The kinds of change.
const (
	Reworded Kind = "reworded"
	Added    Kind = "added"
	Removed  Kind = "removed"
	Moved    Kind = "moved"
	Split    Kind = "split" // by prefix
)

// A Refusal says why the file must be left as it is.
type Refusal struct {
	Reason  Reason
	Line    int // in the check file, or 0
	Message string
}

// Reason is a kind of refusal.
type Reason string

// The reasons. Force overrides the first three.
const (
	Forbidden     Reason = "not-matches"   // a -NOT now matches
	LabelGone     Reason = "label-gone"    // a labelled function is gone
	Untransformed Reason = "untransformed" // the pass has stopped changing a function
	Unlike        Reason = "unlike"        // the output is nothing like what the checks describe
	NeedsPrefix   Reason = "needs-prefix"  // calls that share all their prefixes now differ
	Invalid       Reason = "invalid"       // FileCheck rejects the file or the output
	Unsolved      Reason = "unsolved"      // no edit that keeps the checks' worth makes them hold
)

// Forcible reports whether Request.Force overrides the reason.
func (r Reason) Forcible() bool { return r == Forbidden || r == LabelGone || r == Untransformed }

// Checks repairs a check file. Its only error is the context's.
func Checks(ctx context.Context, request Request) (*Repair, error) {
	return &Repair{Refusals: []Refusal{{Reason: Unsolved, Message: "no edit was found"}}}, ctx.Err()
}
