package audit

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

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

	mutex sync.Mutex
	whole *indexer.Selection // of the root
	scope store.Scope
	err   error
	meant map[string]string
	fresh []string
	sizes map[int64][]string
}

// NewFacts returns the facts of a corpus, and reads nothing yet. Close them after use.
func NewFacts(ctx context.Context, c *corpus.Corpus, options indexer.Options) *Facts {
	options.Symbols = true
	return &Facts{ctx: ctx, corpus: c, options: options, meant: map[string]string{}}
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
			f.scope, f.fresh = nil, nil // the index may be replaced
		}
		return err
	})
}

// slipFor returns the op that is meant by a name which tests have only to forbid it, or else "".
func (f *Facts) slipFor(name string) (meant string) {
	f.ask(func(view *indexer.View) (err error) {
		known := false
		if meant, known = f.meant[name]; !known {
			if meant, err = f.findSlip(view, name); err == nil {
				f.meant[name] = meant
			}
		}
		return err
	})
	return meant
}

// findSlip asks the cheap questions first.
func (f *Facts) findSlip(view *indexer.View, name string) (meant string, err error) {
	exists := false
	if err = f.inputOps(view, name, func(string) bool { exists = true; return false }); err != nil || exists {
		return "", err
	}
	best := 3
	err = f.inputOps(view, name[:strings.IndexByte(name, '.')+1], func(op string) bool {
		if distance := levenshtein.ComputeDistance(name, op); distance < best || distance == best && op < meant {
			meant, best = op, distance
		}
		return true
	})
	if err == nil && meant != "" {
		exists, err = f.occurs(name)
	}
	if err != nil || exists {
		return "", err
	}
	return meant, nil
}

// freshOps returns, sorted, the ops in the input of the MLIR files that the index lacks.
func (f *Facts) freshOps(view *indexer.View) []string {
	if f.fresh != nil {
		return f.fresh
	}
	ops := map[string]bool{}
	var scanner symbol.Scanner
	for _, file := range view.Files {
		if corpus.LanguageOf(file.Path) != corpus.MLIR {
			continue
		}
		text, _ := f.corpus.Read(file.Path) // to miss an op only costs a suggestion
		scanner.Scan(f.corpus.NewTest(file.Path, text, nil), func(s *symbol.Symbol) {
			if s.Kind == symbol.Op && s.Place == corpus.InInput && !ops[string(s.Name)] {
				ops[string(s.Name)] = true
			}
		})
	}
	f.fresh = slices.AppendSeq([]string{}, maps.Keys(ops))
	slices.Sort(f.fresh)
	return f.fresh
}

// inputOps yields the ops of the tests' input that start with a prefix, some of them twice.
func (f *Facts) inputOps(view *indexer.View, prefix string, yield func(string) bool) error {
	fresh := f.freshOps(view)
	for i, _ := slices.BinarySearch(fresh, prefix); i < len(fresh) && strings.HasPrefix(fresh[i], prefix); i++ {
		if !yield(fresh[i]) {
			return nil
		}
	}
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
