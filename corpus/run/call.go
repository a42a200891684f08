package run

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"litscope/corpus/check"
	"litscope/corpus/lit"
	"litscope/corpus/source"
)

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

// A CheckFile is a text of the File of some calls, which need not be the one that ran.
// They share the work of reading it. It is safe for concurrent use.
type CheckFile struct {
	*check.Shared
	parts func() map[string]source.Span
}

// NewCheckFile takes a text that must not change.
func NewCheckFile(text []byte) *CheckFile {
	return &CheckFile{check.NewShared(text), sync.OnceValue(func() map[string]source.Span {
		parts := map[string]source.Span{}
		for _, part := range slices.Backward(lit.Parts(text)) {
			parts[part.Name] = part.Body
		}
		return parts
	})}
}

// Parse reads a call's directives. Spans count in the whole text, even for a part.
func (f *CheckFile) Parse(call *Call) (*check.File, error) {
	options, err := check.ParseOptions(call.Options, call.Args)
	if err != nil {
		return nil, err
	} else if call.Part == "" {
		return f.Shared.Parse(&options), nil
	}
	part, found := f.parts()[call.Part]
	if !found {
		return nil, fmt.Errorf("%s has no part %s", call.File, call.Part)
	}
	firstLine := 1
	if call.LeadingLines {
		firstLine = f.Lines().Position(part.Start).Line
	}
	return f.ParsePart(&options, part, firstLine), nil
}
