package indexer

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"sync"

	"litscope/corpus"
	"litscope/store"
)

// Readers knows which tests name another file as their check file. It is safe
// for concurrent use, and outlives the view that it came from.
type Readers struct {
	Corpus *corpus.Corpus
	tests  map[string][]string // by check file
}

// Readers returns those of the target's corpus, which must have been selected
// with Options.Symbols. Until a large corpus has its first index, only the
// selected tests are known.
func (t *Target) Readers(ctx context.Context) (readers *Readers, err error) {
	view := t.View
	if t.around != nil {
		view = t.around
	}
	err = view.Use(ctx, func() (err error) {
		if view.readers == nil {
			view.readers, err = view.findReaders()
		}
		return err
	})
	return view.readers, err
}

func (v *View) findReaders() (*Readers, error) {
	scope, err := v.Scope("")
	if err != nil {
		return nil, err
	}
	named := map[store.FileID][]string{}
	err = v.Index.Terms(store.Names{Kind: store.Mark, Prefix: markReads}, func(term *store.Term) bool {
		for posting := range term.Postings(scope) {
			named[posting.File] = append(named[posting.File], string(term.Name[len(markReads):]))
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	r := &Readers{v.Corpus, map[string][]string{}}
	err = v.Index.Files(slices.Sorted(maps.Keys(named)), func(test store.File) { r.add(test.Path, named[test.ID]) })
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, file := range v.Files {
		changed = append(changed, file.Path)
	}
	r.addParsed(changed, func(text []byte) bool { return bytes.Contains(text, []byte("RUN:")) })
	r.sort()
	return r, nil
}

func (r *Readers) add(test string, checkFiles []string) {
	for _, path := range checkFiles {
		r.tests[path] = append(r.tests[path], test)
	}
}

// ReadersIn returns those among the tests of one folder. It needs no index, which would cost more than the edit of one test.
func ReadersIn(c *corpus.Corpus, folder string) *Readers {
	r := &Readers{c, map[string][]string{}}
	r.addParsed(c.FilesIn(folder), corpus.MayNameAFile)
	r.sort()
	return r
}

func (r *Readers) sort() {
	for _, tests := range r.tests {
		slices.Sort(tests)
	}
}

// addParsed reads some files, and parses those whose text passes a screen.
func (r *Readers) addParsed(paths []string, screen func(text []byte) bool) {
	var mutex sync.Mutex
	var workers sync.WaitGroup
	for some := range slices.Chunk(paths, len(paths)/maxWorkers+64) {
		workers.Go(func() {
			reader := corpus.Reader{Corpus: r.Corpus}
			defer reader.Close()
			var test corpus.Test
			for _, path := range some {
				_, err := reader.Open(path)
				if err != nil {
					continue // the query that reads it will say so
				}
				text, _, _ := reader.TestText()
				if !screen(text) {
					continue
				}
				test.Load(r.Corpus, path, text, nil)
				mutex.Lock()
				r.add(path, test.CheckFiles())
				mutex.Unlock()
			}
		})
	}
	workers.Wait()
}

// Of lists the other tests that read a file.
func (r *Readers) Of(path string) []string { return r.tests[path] }

// Calls returns the calls with which other tests read a file, for corpus.NewTest.
func (r *Readers) Calls(path string) (calls []corpus.Call) {
	for _, test := range r.tests[path] {
		text, err := r.Corpus.Read(test)
		if err == nil {
			calls = append(calls, r.Corpus.NewTest(test, text, nil).CallsTo(path)...)
		}
	}
	return calls
}

// Unusable returns the files of scope whose postings do not tell the whole truth: those
// that could not be indexed, and, given readers, those that other tests read.
func (t *Target) Unusable(scope store.Scope, readers *Readers) (store.Scope, error) {
	files, err := t.View.Marked(markUnread, scope)
	if err != nil || readers == nil {
		return files, err
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(readers.tests)), func(path string) bool { return !corpus.Within(path, t.Path) })
	for _, path := range paths {
		err := t.View.Index.Under(path, func(file store.Entry) {
			if string(file.Path) == path && scope.Has(file.ID) {
				files.Add(file.ID)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Unreadable returns what the index lacks because it could not be read, by absolute paths.
func (v *View) Unreadable(ctx context.Context) (problems []corpus.Problem, err error) {
	reader := corpus.Reader{Corpus: v.Corpus}
	defer reader.Close()
	err = v.Use(ctx, func() error {
		problems = slices.Clone(v.Problems)
		scope, err := v.Scope("")
		if err == nil {
			scope, err = (&Target{View: v}).Unusable(scope, nil)
		}
		if err != nil {
			return err
		}
		return v.Index.Files(scope.IDs(), func(file store.File) {
			_, err := reader.Open(file.Path)
			if err == nil {
				_, _, err = reader.Text(false)
			}
			if err != nil && !corpus.Gone(err) {
				problems = append(problems, corpus.NewProblem(file.Path, err))
			}
		})
	})
	for i := range problems {
		problems[i].Path = v.Corpus.Abs(problems[i].Path)
	}
	return problems, err
}
