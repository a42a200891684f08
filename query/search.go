package query

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"slices"

	"litscope/indexer"
)

// Search yields, in order, each file of a selection that matches a request or cannot
// be read. The files are the caller's to keep. An error ends the search.
func Search(ctx context.Context, selection *indexer.Selection, request Request) iter.Seq2[*File, error] {
	return func(yield func(*File, error) bool) {
		plan, err := NewPlan(ctx, selection, request)
		if err != nil {
			yield(nil, err)
			return
		}
		Collect(ctx, plan, func(file *File) (*File, bool) { return file.clone(), true })(yield)
	}
}

// NewPlan compiles a request and plans it.
func NewPlan(ctx context.Context, selection *indexer.Selection, request Request) (*Plan, error) {
	q, err := Compile(request)
	if err != nil {
		return nil, err
	}
	return q.Plan(ctx, selection)
}

// Collect is Search for a caller with work to do on each file. It calls take on all
// processors, with a file that is valid only during that call, and yields in order the values that take wants.
func Collect[T any](ctx context.Context, plan *Plan, take func(*File) (value T, wanted bool)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		add := func(batch *[]T, file *File) {
			value, wanted := take(file)
			if wanted {
				*batch = append(*batch, value)
			}
		}
		err := Stream(ctx, plan, add, func(batch *[]T) error {
			for _, value := range *batch {
				if !yield(value, nil) {
					stop() // the other workers need not finish their batches
					return errEnough
				}
			}
			*batch = nil
			return nil
		})
		if err != nil && err != errEnough {
			var none T
			yield(none, err)
		}
	}
}

var errEnough = errors.New("the caller wants no more")

// Text reads all of a file that is lent, even past a NUL. The text is lent too, and the file's Lines are then no longer valid.
func (f *File) Text() ([]byte, error) {
	defer f.document.reader.CloseFile()
	err := f.document.open(f.candidate)
	if err != nil {
		return nil, err
	}
	text, _, err := f.document.reader.Text(true)
	return text, err
}

func (f *File) clone() *File {
	owned := *f
	owned.document, owned.candidate = nil, nil
	owned.Lines = CloneLines(f.Lines)
	if f.Test != nil {
		owned.Test = f.Test.Clone()
	}
	return &owned
}

// CloneLines copies lines out of a file that is only lent.
func CloneLines(lines []Line) []Line {
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i].Text, lines[i].Hits = bytes.Clone(lines[i].Text), slices.Clone(lines[i].Hits)
	}
	return lines
}
