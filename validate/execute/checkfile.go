package execute

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"sync"

	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/store/results"
)

// A CheckFile is a text of the File of some calls, which need not be the one that ran.
// They share the work of reading it. It is safe for concurrent use.
type CheckFile struct {
	*syntax.Shared
	parts func() map[string]source.Span
}

// NewCheckFile takes a text that must not change.
func NewCheckFile(text []byte) *CheckFile {
	return &CheckFile{syntax.NewShared(text), sync.OnceValue(func() map[string]source.Span {
		parts := map[string]source.Span{}
		for _, part := range slices.Backward(lit.Parts(text)) {
			parts[part.Name] = part.Body
		}
		return parts
	})}
}

// Parse reads a call's directives. Spans count in the whole text, even for a part.
func (f *CheckFile) Parse(call *results.Call) (*syntax.File, error) {
	options, err := syntax.ParseOptions(call.Options, call.Args)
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

// DirectiveLines yields the lines of the whole text on which a call has a directive.
func (f *CheckFile) DirectiveLines(call *results.Call) iter.Seq[int] {
	return func(yield func(int) bool) {
		options, err := syntax.ParseOptions(call.Options, call.Args)
		if err != nil {
			return
		}
		scope := source.Span{End: len(f.Text)}
		if call.Part != "" {
			scope = f.parts()[call.Part]
		}
		linesBefore := bytes.Count(f.Text[:scope.Start], []byte{'\n'})
		for directive := range options.Finder().All(scope.In(f.Text)) {
			if !yield(linesBefore + directive.Line) {
				return
			}
		}
	}
}
