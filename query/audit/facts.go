package audit

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
	"litscope/store"
)

// Facts answer what one file cannot show. They open the index when a rule first
// asks, and keep their answers, so make new ones when the corpus has changed.
// They are safe for concurrent use.
type Facts struct {
	ctx     context.Context
	corpus  *corpus.Corpus
	options indexer.Options

	mutex  sync.Mutex
	whole  *indexer.Selection // of the root
	scope  store.Scope
	err    error
	exists map[string]bool
	ops    map[string][]string // by dialect
	sizes  map[int64][]string
}

// NewFacts returns the facts of a corpus, and reads nothing yet. Close them after use.
func NewFacts(ctx context.Context, c *corpus.Corpus, options indexer.Options) *Facts {
	options.Symbols = true
	return &Facts{ctx: ctx, corpus: c, options: options, exists: map[string]bool{}, ops: map[string][]string{}}
}

// Close releases the index. It returns the error, if any, for which rules had to keep quiet.
func (f *Facts) Close() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.whole != nil {
		f.whole.Close()
		f.whole = nil
	}
	return f.err
}

// ask calls read with a view of the whole corpus, unless there is none to be had.
func (f *Facts) ask(read func(*indexer.View) error) {
	if f == nil {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.whole == nil && f.err == nil {
		f.whole, f.err = indexer.Select(f.ctx, f.corpus.Root, nil, f.options)
	}
	if f.err != nil || len(f.whole.Targets) == 0 {
		return
	}
	view := f.whole.Targets[0].View
	f.err = view.Use(f.ctx, func() (err error) {
		if f.scope == nil {
			f.scope, err = view.Scope("")
		}
		if err == nil {
			err = read(view)
		}
		if err != nil {
			f.scope = nil // the index may be replaced
		}
		return err
	})
}

// lacks reports whether it is known that no test has a text, but to forbid it with a -NOT.
func (f *Facts) lacks(name string) (lacks bool) {
	f.ask(func(view *indexer.View) error {
		exists, known := f.exists[name]
		if !known {
			err := f.inputOps(view, name, func(string) bool { exists = true; return false })
			if err == nil && !exists {
				exists, err = f.occurs(name)
			}
			if err != nil {
				return err
			}
		}
		f.exists[name], lacks = exists, !exists
		return nil
	})
	return lacks
}

// inputOps yields the ops of the indexed tests' input that start with a prefix.
func (f *Facts) inputOps(view *indexer.View, prefix string, yield func(string) bool) error {
	return view.Index.Terms(store.Names{Kind: indexer.TermKind(symbol.Op), Prefix: prefix}, func(term *store.Term) bool {
		name, _ := indexer.SplitTerm(term.Name)
		for posting := range term.Postings(f.scope) {
			if _, _, place := indexer.Unpack(posting.Detail, name); place == corpus.InInput {
				return !bytes.HasPrefix(name, []byte(prefix)) || yield(string(name))
			}
		}
		return true
	})
}

// occurs searches the files themselves, so it knows of attributes, of intrinsics, and of what is not indexed yet.
func (f *Facts) occurs(name string) (found bool, err error) {
	node, err := syntax.Parse("refs:" + syntax.Escape(name) + "*")
	if err != nil {
		return false, err
	}
	search, err := query.Compile(query.Request{Query: node})
	if err != nil {
		return false, err
	}
	plan, err := search.Plan(f.ctx, f.whole)
	if err != nil {
		return false, err
	}
	err = query.Stream(f.ctx, plan, func(seen *bool, file *query.File) {
		*seen = *seen || slices.ContainsFunc(file.Lines, func(line query.Line) bool { return !bytes.Contains(line.Text, []byte("-NOT")) })
	}, func(seen *bool) error {
		if found = *seen; found {
			return query.Stop
		}
		return nil
	})
	return found, err
}

// opsBeside returns, sorted, the ops in the dialect of a name.
func (f *Facts) opsBeside(name string) (ops []string) {
	dialect := name[:strings.IndexByte(name, '.')+1]
	f.ask(func(view *indexer.View) error {
		known := false
		if ops, known = f.ops[dialect]; known {
			return nil
		}
		err := f.inputOps(view, dialect, func(op string) bool { ops = append(ops, op); return true })
		if slices.Sort(ops); err == nil {
			ops = slices.Compact(ops)
			f.ops[dialect] = ops
		}
		return err
	})
	return ops
}

// filesOfSize returns, sorted, the paths of the files with so many bytes.
func (f *Facts) filesOfSize(size int64) (paths []string) {
	f.ask(func(view *indexer.View) error {
		if f.sizes == nil {
			sizes := map[int64][]string{}
			if err := view.Index.Files(f.scope.IDs(), func(file store.File) { sizes[file.Size] = append(sizes[file.Size], file.Path) }); err != nil {
				return err
			}
			for _, file := range view.Files {
				sizes[file.Size] = append(sizes[file.Size], file.Path)
			}
			f.sizes = sizes
		}
		paths = slices.Sorted(slices.Values(f.sizes[size]))
		return nil
	})
	return paths
}
