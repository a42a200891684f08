// Package strength finds the live checks that would miss a bug, and tightens them.
//
// Judge takes one FileCheck call with its output, and with the output of the same tool less its
// passes. It finds the part that the passes changed, asks whether each block of checks also holds
// without that change, and tries small faults in it. Survey does so for a plan of tests.
package strength

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"math/rand/v2"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/untouched"
)

// A Block is the verdict on the checks from one -LABEL to the next, or on a call that has no label.
type Block struct {
	Path    string  `json:"path"` // of the check file
	Line    int     `json:"line"` // of its label, or else of its first directive
	RunLine int     `json:"run_line"`
	Blind   bool    `json:"blind"` // the passes change its function, and it holds on the function as it was
	Meant   bool    `json:"meant"` // it is blind because it tests that something does not happen
	Faults  int     `json:"faults"`
	Caught  int     `json:"caught"`
	Missed  []Fault `json:"missed"` // the most telling first

	Label   string   `json:"-"` // its pattern
	EndLine int      `json:"-"` // where the next block starts, or 0
	Passes  []string `json:"-"`
	Checks  int      `json:"-"` // how many directives follow the label
	Sees    bool     `json:"-"` // it fails on the untouched text
	Hint    string   `json:"-"` // why it is blind, where one directive is to blame
	// Stopped are the faults that it caught, with Options.KeepCaught.
	Stopped []Fault `json:"-"`
	// Variant says that another RUN line checks its function better, so that this one likely checks only what differs.
	Variant bool `json:"-"`

	function    string // the name of the one that it answers for
	doubtful    bool   // it is blind, but checks an op that is still there, so it may well be meant
	bare        bool   // it is blind, and checks no op and no value
	onlyForbids bool
	partial     bool // its label stands inside a function, so other blocks tell the rest
	purpose     purpose
	generated   bool
}

// A Fault is one plausible miscompile: a line of the output, and what takes its place.
type Fault struct {
	Kind   Kind   `json:"kind"`
	Line   int    `json:"output_line"`
	Before string `json:"before"`
	After  string `json:"after"` // empty to drop the line; it may hold several

	// Words is the part of Before that the fault changes. It is empty for a fault that only adds lines.
	Words source.Span `json:"-"`
	// CheckLine is the line of a directive that matches on the line of a missed fault, or else of the last before it.
	CheckLine int  `json:"-"`
	Looked    bool `json:"-"` // that directive does match on the line

	// aimed says that it changes what a line computes, and that a check is there for what the passes did to that line.
	aimed  bool
	brings string // the op that it adds, as a -NOT would spell it
}

// Kind is a kind of fault.
type Kind string

// The kinds of fault.
const (
	Swap      Kind = "swap"
	Operand   Kind = "operand"
	Constant  Kind = "constant"
	Predicate Kind = "predicate"
	Flag      Kind = "flag"
	Attribute Kind = "attribute"
	Map       Kind = "map"
	Type      Kind = "type"
	Sibling   Kind = "sibling"
	Drop      Kind = "drop"
	Repeat    Kind = "repeat"
	Restore   Kind = "restore"
)

// DefaultFaults is the most faults that one block is given.
const DefaultFaults = 50

// Options say which faults to try.
type Options struct {
	Seed       uint64
	Faults     int // the most for one block; 0 for DefaultFaults, and negative for none
	KeepCaught bool
}

// A Call is a FileCheck call that passes.
type Call struct {
	Path      string // of the check file
	RunLine   int
	File      *syntax.File
	Output    []byte
	Untouched []byte // nil where there is no such text
	untouched.Command
	// Since, if set, leaves out the blocks that are as they were in an earlier text.
	Since *Earlier

	generated bool            // a script writes its checks
	varying   map[string]bool // the lines of Output that a second run did not print
}

// ErrFails says that a call's checks do not hold on its output.
var ErrFails = errors.New("its checks do not hold")

// Judge returns the blocks of a call, in order. It starts no tool.
func Judge(ctx context.Context, call Call, options Options) ([]Block, error) {
	j, err := newJudge(ctx, call, options)
	if err != nil {
		return nil, err
	}
	var blocks []Block
	for _, b := range j.blocks {
		if j.isOld(b) {
			continue
		}
		err := j.tryFaults(b)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, b.Block)
	}
	return blocks, nil
}

// A judge holds all that is known of one call.
type judge struct {
	Call
	ctx     context.Context
	options Options

	result     *filecheck.Result
	matches    []match       // for each directive
	canonical  *source.Lines // of the output as the patterns see it
	checkLines *source.Lines // see fileLine
	rematcher  *filecheck.Rematcher

	output, before *reading // before is nil without Untouched
	blocks         []*block
}

// newJudge finds the blocks, and which of them are blind.
func newJudge(ctx context.Context, call Call, options Options) (*judge, error) {
	result, err := filecheck.Match(ctx, call.File, call.Output)
	if err != nil {
		return nil, err
	}
	if !result.Passed {
		return nil, ErrFails
	}
	j := &judge{Call: call, ctx: ctx, options: options, result: result, canonical: source.NewLines(result.Input.Text)}
	j.output = read(call.Output)
	if bytes.IndexByte(call.Output, 0) >= 0 { // bitcode has no lines in which a fault could be put
		j.RoundTrip = true
	}
	if call.Untouched != nil {
		j.before = readAs(j.output.language, call.Untouched)
		pairFunctions(j.output, j.before)
	}
	j.findMatches()
	j.cutIntoBlocks()
	return j, j.findBlind()
}

func (j *judge) tryFaults(b *block) (err error) {
	b.Missed = []Fault{}
	digest := fnv.New64a() // no line number takes part, so that an edit elsewhere in the file leaves a block's faults as they are
	_, _ = digest.Write([]byte(b.Label))
	random := rand.New(rand.NewPCG(j.options.Seed, digest.Sum64()))
	for _, fault := range j.makeFaults(b, random, cmp.Or(j.options.Faults, DefaultFaults)) {
		missed, err := j.misses(fault)
		if err != nil {
			return err
		}
		b.Faults++
		if missed {
			fault.CheckLine, fault.Looked = j.nearestCheck(b, fault.Line)
			fault.aimed = j.isAimedAt(b, fault)
			b.Missed = append(b.Missed, fault)
			continue
		}
		b.Caught++
		if j.options.KeepCaught {
			b.Stopped = append(b.Stopped, fault)
		}
	}
	b.sortByInterest()
	return nil
}

// misses reports whether the whole call still passes with a fault.
func (j *judge) misses(fault Fault) (missed bool, err error) {
	if j.rematcher == nil {
		j.rematcher, err = filecheck.NewRematcher(j.ctx, j.File, j.result.Input)
		if err != nil {
			return false, err
		}
	}
	line := j.canonical.Span(fault.Line)
	after := fault.After
	if fault.Line < j.canonical.Count() {
		line.End = j.canonical.Span(fault.Line + 1).Start
		if after != "" {
			after += "\n"
		}
	}
	return j.rematcher.Passes(line, []byte(after))
}
