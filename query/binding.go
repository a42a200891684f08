package query

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
)

// ReadTest reads the file that a target names as a test, with the calls of the other
// tests that read it. The target must have been selected with indexer.Options.Symbols.
func ReadTest(ctx context.Context, target *indexer.Target) (*corpus.Test, error) {
	if !target.IsFile {
		return nil, &os.PathError{Op: "read", Path: target.Shown, Err: errors.New("this is a folder; name a file")}
	}
	text, err := target.View.Corpus.Read(target.Path)
	if err != nil {
		return nil, err
	}
	readers, err := target.Readers(ctx)
	if err != nil {
		return nil, err
	}
	return target.View.Corpus.NewTest(target.Path, text, readers.Calls(target.Path)), nil
}

// Binding returns the occurrences, or only the definitions, of the symbol at a place in a
// test, and not those of its namesakes. With column 0, name picks among the line's symbols;
// without either, the line's captures are meant, or else what it defines, or else all on it.
func Binding(test *corpus.Test, at source.Position, name string, definitions bool) (names []string, hits []Hit, err error) {
	lines := source.NewLines(test.Text)
	if last := lines.Position(max(len(test.Text)-1, 0)).Line; at.Line > last {
		return nil, nil, fmt.Errorf("the file ends at line %d", last)
	}
	file := symbol.Resolve(test)
	picked := pick(file, lines.Span(at.Line), at.Column, name)
	if len(picked) == 0 {
		return nil, nil, errors.New("there is no such symbol here; 'litscope refs NAME' finds any word")
	}
	var found []int
	named, followed := map[string]bool{}, map[int]bool{}
	for _, i := range picked {
		if spelt := string(file.Symbol(i).Span.In(test.Text)); !named[spelt] {
			names, named[spelt] = append(names, spelt), true
		}
		if definitions {
			found = append(found, file.Definitions(i)...)
		} else if binding := file.Binding(i); !followed[binding] {
			found, followed[binding] = append(found, file.Occurrences(i)...), true
		}
	}
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		s := file.Symbol(i)
		hits = append(hits, symbolHit(&s))
	}
	return names, hits, nil
}

func pick(file *symbol.File, line source.Span, column int, name string) []int {
	if column > 0 {
		if i, found := file.At(line.Start + column - 1); found && column <= line.Len()+1 {
			return []int{i}
		}
		return nil
	}
	choices := []func(s symbol.Symbol) bool{
		func(s symbol.Symbol) bool { return s.Kind == symbol.Capture },
		func(s symbol.Symbol) bool { return s.Role == symbol.Definition },
		func(s symbol.Symbol) bool {
			return s.Kind == symbol.Value || s.Kind == symbol.Map || s.Kind == symbol.Func
		},
		func(s symbol.Symbol) bool { return s.Kind != symbol.Prefix },
		func(symbol.Symbol) bool { return true },
	}
	if name != "" {
		choices = []func(s symbol.Symbol) bool{func(s symbol.Symbol) bool { return string(s.Name) == strings.Trim(name, "%#@[]") }}
	}
	first, end := file.Within(line)
	for _, wanted := range choices {
		var picked []int
		for i := first; i < end; i++ {
			if wanted(file.Symbol(i)) {
				picked = append(picked, i)
			}
		}
		if len(picked) > 0 {
			return picked
		}
	}
	return nil
}
