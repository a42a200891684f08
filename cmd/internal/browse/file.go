package browse

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"litscope/cmd/internal/ide"
	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
	"litscope/query"
	"litscope/validate/audit"
)

// These are the limits of a file that is shown line by line.
const (
	MaxFileSize = 16 << 20
	MaxLines    = 1_000_000
)

// RawOnly says why a file cannot be shown line by line.
type RawOnly string

func (r RawOnly) Error() string { return string(r) }

// A File is one version of a file, with all that is known of it.
type File struct {
	*ide.Document
	// Version tells this text from every other.
	Version string
	Readers []string // the other tests whose check file this is
	Found   []audit.Finding
	Gaps    []ide.Gap
	Run     *Run  // nil if the test has had none
	Marked  []int // the lines on which Mark found hits

	marks []source.Span
}

// File reads the file of a listing.
func (v *Visit) File(ctx context.Context, listing *Listing) (*File, error) {
	if !listing.IsFile() {
		return nil, ErrNotFound
	} else if size := listing.Files[0].Size; size > MaxFileSize {
		return nil, RawOnly(fmt.Sprintf("%d MB is over the limit of %d MB for a page", (size+1<<20-1)>>20, MaxFileSize>>20))
	}
	target := v.narrowed(listing.Path).Targets[0]
	target.IsFile = true
	test, err := query.ReadTest(ctx, &target)
	if err != nil {
		return nil, unreadable(listing.Path, err)
	} else if bytes.IndexByte(test.Text, 0) >= 0 && !test.Role().Runs {
		return nil, RawOnly("this is a binary file")
	} else if lines := bytes.Count(test.Text, []byte{'\n'}); lines > MaxLines {
		return nil, RawOnly(fmt.Sprintf("%d lines are over the limit of %d for a page", lines, MaxLines))
	}
	readers, err := target.Readers(ctx)
	if err != nil {
		return nil, err
	}
	onOffer := slices.DeleteFunc(slices.Clone(readers.Of(test.Path)), func(path string) bool { return !corpus.Within(path, v.Top) })
	return &File{Document: ide.NewDocument(test), Version: strconv.FormatUint(xxhash.Sum64(test.Text), 36), Readers: onOffer}, nil
}

// Annotate adds to a file its findings, and its last run.
func (v *Visit) Annotate(ctx context.Context, f *File, choice RunChoice) (err error) {
	facts := audit.NewFacts(ctx, v.Corpus, v.site.Options)
	f.Found = audit.Test(v.Corpus, f.Test, audit.Options{Symbols: f.Symbols(), Facts: facts})
	if err := facts.Close(); err != nil {
		return err
	}
	f.Run, err = v.loadRun(ctx, f, choice)
	if f.Run != nil && f.Run.Path == f.Test.Path {
		f.Gaps = ide.GapsOf(ctx, v.Corpus, f.Test, f.Run.Kept)
	}
	return err
}

// Mark has a file's lines show the hits of a search.
func (v *Visit) Mark(ctx context.Context, f *File, search Search) error {
	search.File = f.Test.Path
	_, err := v.Matches(ctx, search, Page{Files: 1, Lines: math.MaxInt}, func(match *Match) error {
		for _, line := range match.Lines {
			// The search read the file anew, and it may have changed since.
			if line.Number > f.LineCount() || !bytes.Equal(line.Text, f.Text(line.Number, line.Number)) {
				continue
			}
			f.Marked = append(f.Marked, line.Number)
			start := f.LineTable().Span(line.Number).Start
			for _, hit := range line.Hits {
				f.marks = append(f.marks, source.Span{Start: start + hit.Start, End: start + hit.End})
			}
		}
		return nil
	})
	return err
}

// LineCount leaves out the empty line after a last newline.
func (f *File) LineCount() int { return f.LineOf(max(0, len(f.Test.Text)-1)) }

// LineOf returns the number of the line that holds an offset.
func (f *File) LineOf(offset int) int { return f.LineTable().Position(offset).Line }

// Text returns the lines from first to last, without the last one's end.
func (f *File) Text(first, last int) []byte { return f.span(first, last).In(f.Test.Text) }

func (f *File) span(first, last int) source.Span {
	return source.Span{Start: f.LineTable().Span(first).Start, End: f.LineTable().Span(last).End}
}

// A Binding is one name in a file, apart from its namesakes.
type Binding struct {
	Kind, Name        string
	Definitions, Uses []int // lines
	Query             string
}

// Binding returns the one that a Piece numbers.
func (f *File) Binding(number int) (*Binding, error) {
	symbols := f.Symbols()
	if number >= symbols.Len() {
		return nil, Refusal("the file has no such symbol")
	}
	first := symbols.Symbol(number)
	b := &Binding{Kind: first.Kind.String(), Name: string(first.Name), Query: queryFor(&first)}
	for _, i := range symbols.Occurrences(number) {
		if s := symbols.Symbol(i); s.Role == symbol.Definition {
			b.Definitions = append(b.Definitions, f.LineOf(s.Span.Start))
		} else {
			b.Uses = append(b.Uses, f.LineOf(s.Span.Start))
		}
	}
	b.Definitions, b.Uses = slices.Compact(b.Definitions), slices.Compact(b.Uses)
	return b, nil
}
