package trial

import (
	"context"
	"slices"
	"sync"

	"litscope/corpus"
	"litscope/indexer"
)

// Readers finds the other tests that an edit to a file of one corpus must hold for. It is safe for concurrent use.
type Readers struct {
	folders sync.Map // from a folder to a func() *indexer.Readers

	once sync.Once
	all  *indexer.Readers
	err  error
}

// CallsTo returns the calls of other tests on a file, which is one of some tests or a check file of theirs.
// Only for a check file does it look through the whole corpus, which costs more than the edit of a test.
func (r *Readers) CallsTo(ctx context.Context, c *corpus.Corpus, file string, tests []string) ([]corpus.Call, error) {
	near := r.near(c, file, tests)
	if slices.Contains(tests, file) {
		return near, nil
	}
	r.once.Do(func() { r.all, r.err = allReaders(ctx, c, file) })
	if r.err != nil {
		return nil, r.err
	}
	far := slices.DeleteFunc(r.all.Calls(file), func(call corpus.Call) bool {
		return slices.ContainsFunc(near, func(other corpus.Call) bool { return other.Test == call.Test })
	})
	return append(near, far...), nil
}

// near looks in the file's folder, in those of some tests, and in the folders between them.
func (r *Readers) near(c *corpus.Corpus, file string, tests []string) (calls []corpus.Call) {
	var folders []string
	for _, test := range tests {
		folders = append(folders, corpus.FoldersBetween(corpus.Parent(test), corpus.Parent(file))...)
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		find, _ := r.folders.LoadOrStore(folder, sync.OnceValue(func() *indexer.Readers { return indexer.ReadersIn(c, folder) }))
		readers := find.(func() *indexer.Readers)()
		calls = append(calls, readers.Calls(file)...)
	}
	return calls
}

func allReaders(ctx context.Context, c *corpus.Corpus, file string) (*indexer.Readers, error) {
	selection, err := indexer.Select(ctx, c.Root, []string{file}, indexer.Options{Symbols: true, AllReaders: true, NoUpdate: true, NoWatcher: true})
	if err != nil {
		return nil, err
	}
	defer selection.Close()
	if len(selection.Targets) == 0 || selection.Targets[0].View.Corpus.Root != c.Root { // its paths would start elsewhere
		return new(indexer.Readers), nil
	}
	return selection.Targets[0].Readers(ctx)
}
