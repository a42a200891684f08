// Package repair works out the edits by which hand-written CHECK lines come to
// match a changed output. It runs no tool and writes no file.
package repair

import (
	"context"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
)

// A Subject is a check file and all the FileCheck calls that read it, failing or not.
type Subject struct {
	Corpus   *corpus.Corpus
	File     *corpus.Test // with the calls that other tests make on it
	Readings []Reading
	Force    bool // repair even what looks like a bug in the tool
}

// A Reading is a FileCheck call with the output that it reads now.
type Reading struct {
	Test *corpus.Test // that makes the call
	Call *results.Call
	// Previous is the output with which it last passed, or nil.
	Previous []byte
	// Untransformed returns what the same tool prints with the passes taken out, or nil.
	// It is called only for a block whose ops have changed, and may itself be nil.
	Untransformed func() []byte
}

// Repaired has either the edits with which every call holds, or a refusal. It has neither if the calls already hold.
type Repaired struct {
	Edits   []source.Edit // of whole lines of File.Text, in order and apart
	Refusal *Refusal
}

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
	NotMatches   Reason = "not-matches"   // a -NOT now matches
	FunctionGone Reason = "function-gone" // a labelled function is gone
	PassIdle     Reason = "pass-idle"     // the pass has stopped changing a function
	Unlike       Reason = "unlike"        // the output is nothing like what the checks describe
	NeedsPrefix  Reason = "needs-prefix"  // calls that no prefix tells apart now differ
	Invalid      Reason = "invalid"       // FileCheck rejects the file or the output
	Unsolved     Reason = "unsolved"      // no edit that keeps the checks' worth makes them hold
)

// Forceable reports whether Subject.Force overrides the reason.
func (r Reason) Forceable() bool { return r == NotMatches || r == FunctionGone || r == PassIdle }

// Repair repairs a check file. Its only error is the context's.
func Repair(ctx context.Context, subject Subject) (Repaired, error) {
	return Repaired{Refusal: &Refusal{Reason: Unsolved, Message: "no edit was found"}}, ctx.Err()
}
