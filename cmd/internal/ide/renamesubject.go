package ide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/validate/rename"
)

// RenamableSubject returns the op, attribute or pass at an offset, whose renaming spans the corpus.
func (d *Document) RenamableSubject(offset int) (subject Subject, span source.Span, found bool) {
	subject, found = d.SubjectAt(offset)
	if !found || subject.Kind == symbol.Func {
		return subject, span, false
	}
	i, _ := d.symbolAt(offset)
	return subject, d.symbols().Symbol(i).Span, true
}

// RenameSubject renames a subject in all of a document's corpus. The text of the open documents stands in for their files.
func (w *Workspace) RenameSubject(ctx context.Context, from *Document, subject Subject, name string, open []*Document) ([]*rename.File, error) {
	names, err := rename.New(subject.Kind, subject.Name, name)
	if err != nil {
		return nil, err
	}
	root := from.around.Corpus.Root
	open = slices.DeleteFunc(slices.Clone(open), func(d *Document) bool {
		return root == "" || d.around.Corpus.Root != root || d.File() == from.File()
	})
	var files []*rename.File
	seen := map[string]bool{}
	for _, d := range append(open, from) {
		files = append(files, names.In(d.around.Corpus, d.Test))
		seen[d.Test.Path] = true
	}
	if root == "" {
		return files, nil
	}
	options := w.Options
	options.Symbols, options.NoUpdate = true, true
	selection, err := indexer.Select(ctx, root, nil, options)
	if err != nil {
		return nil, err
	}
	defer selection.Close()
	for file, err := range names.Files(ctx, selection) {
		if err != nil {
			return nil, err
		}
		if !seen[file.Path] {
			files = append(files, file)
		}
	}
	if len(selection.Problems) > 0 {
		return nil, fmt.Errorf("%s may have the name too, and cannot be read: %s", selection.Problems[0].Path, selection.Problems[0].Cause)
	}
	return files, nil
}

// DescribeDoubts names the first places that a renaming left undecided, or is empty.
func DescribeDoubts(files []*rename.File) string {
	const named = 5
	var places []string
	total := 0
	for _, file := range files {
		total += len(file.Doubts)
		for _, doubt := range file.Doubts[:min(len(file.Doubts), named-len(places))] {
			places = append(places, fmt.Sprintf("%s:%d", file.Path, source.NewLines(file.Text).Position(doubt.Start).Line))
		}
	}
	if total == 0 {
		return ""
	}
	message := "These may mean the old name too, and are unchanged: " + strings.Join(places, ", ")
	if total > named {
		message += fmt.Sprintf(" and %d more, which 'litscope rename --diff' lists", total-named)
	}
	return message
}
