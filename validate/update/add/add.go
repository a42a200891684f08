// Package add writes checks for a test, or for those of its functions, that have none. It starts no tool.
package add

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"litscope/corpus"
	"litscope/filecheck"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/compose"
	"litscope/validate/execute"
)

// A Request is a check file, whose checks hold so far, and the calls that read it.
type Request struct {
	File  *corpus.Test
	Calls []*results.Call
	// Only, if set, is the one function to write checks for.
	Only *Function
	// Neighbour, if set, is a file whose habits to follow where File shows none.
	Neighbour *corpus.Test
	// Paths are those that differ between machines or runs, such as the test's own folder.
	Paths []string
}

// ErrChecked says that the function that was asked for has checks.
var ErrChecked = errors.New("it has checks already")

// A manner is one way to write the checks. Each after the first is less readable, and holds in more cases.
type manner struct {
	exact    bool // captures match nothing but a name, and aliases are checked in order
	noLabels bool
	loose    bool // no check is a -NEXT
}

// Checks returns the edits that add the checks, or none if nothing lacks them. Every call holds with them.
func Checks(ctx context.Context, r Request) ([]source.Edit, error) {
	var readings []*reading
	checks := execute.NewCheckFile(r.File.Text)
	input := readInput(r.File)
	for _, call := range r.Calls {
		if call.Negated {
			continue
		}
		read, err := newReading(ctx, input, checks, call)
		if err != nil {
			return nil, err
		}
		readings = append(readings, read)
	}
	err := choose(readings, r.Only)
	if err != nil {
		return nil, err
	}
	var first error
	for _, how := range []manner{{}, {exact: true}, {exact: true, noLabels: true}, {exact: true, noLabels: true, loose: true}} {
		edits := r.write(input, readings, how)
		err := verify(ctx, r.File.Text, edits, readings)
		if err == nil || ctx.Err() != nil {
			return edits, ctx.Err()
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

func (r *Request) write(input *input, readings []*reading, how manner) (edits []source.Edit) {
	style := compose.Of(r.File)
	place := input.habit()
	if r.Neighbour != nil {
		style.Follow(compose.Of(r.Neighbour))
		place = cmp.Or(place, readInput(r.Neighbour).habit())
	}
	place = cmp.Or(place, input.custom())
	if r.Neighbour == nil && len(r.File.Directives) == 0 {
		style.Alignment = compose.AlignPatterns
	}
	byPart := map[string][]*reading{}
	for _, read := range readings {
		style.ReadBy(read.options)
		byPart[read.call.Part] = append(byPart[read.call.Part], read)
	}
	if how.exact {
		style.Regex = "[-a-zA-Z0-9_.$]+"
	}
	for _, together := range byPart {
		pieces := make([][]piece, len(together))
		for i, read := range together {
			w := writer{reading: read, style: style, manner: how, scrub: newScrubber(r.Paths)}
			pieces[i] = w.pieces(place)
		}
		edits = append(edits, render(style, r.File.Text, merge(together, pieces))...)
	}
	slices.SortStableFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	return edits
}

func verify(ctx context.Context, text []byte, edits []source.Edit, readings []*reading) error {
	checks := execute.NewCheckFile(source.Apply(text, edits))
	for _, read := range readings {
		file, err := checks.Parse(read.call)
		if err != nil {
			return err
		}
		if len(read.call.Input) == 0 && !file.Valid() {
			return fmt.Errorf("the RUN line at line %d prints nothing to check", read.call.Line)
		}
		if len(file.Unused) > 0 {
			return fmt.Errorf("nothing is left for the prefix %s to check; RUN lines whose outputs differ each need a prefix of their own", file.Unused[0])
		}
		if !file.Valid() {
			return fmt.Errorf("FileCheck would reject the new checks of the RUN line at line %d", read.call.Line)
		}
		result, err := filecheck.Match(ctx, file, read.call.Input)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(result.Steps, func(step filecheck.Step) bool { return step.Outcome.Failed() && step.Directive != nil })
		if at >= 0 {
			step := result.Steps[at]
			return fmt.Errorf("with the new checks, the RUN line at line %d fails at %q", read.call.Line, step.Directive.Span().In(step.Text(file)))
		}
	}
	return nil
}
