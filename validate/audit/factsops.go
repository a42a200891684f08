package audit

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
	"litscope/store"
)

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
	ops, err := f.opsOf(view, name[:strings.IndexByte(name, '.')+1])
	if i, _ := slices.BinarySearch(ops, name); err != nil || i < len(ops) && strings.HasPrefix(ops[i], name) {
		return "", err
	}
	best := 3
	for _, op := range ops {
		if len(op) > len(name)-best && len(op) < len(name)+best {
			if distance := levenshtein.ComputeDistance(name, op); distance < best {
				meant, best = op, distance
			}
		}
	}
	if meant == "" {
		return "", nil
	} else if exists, err := f.occurs(name); err != nil || exists {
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
			if s.Kind == symbol.Op && s.Role == symbol.Use && s.Place == corpus.InInput && !ops[string(s.Name)] {
				ops[string(s.Name)] = true
			}
		})
	}
	f.fresh = slices.AppendSeq([]string{}, maps.Keys(ops))
	slices.Sort(f.fresh)
	return f.fresh
}

// opsOf returns, sorted, the ops in the tests' input that start with a dialect's name and its dot.
func (f *Facts) opsOf(view *indexer.View, dialect string) (ops []string, err error) {
	if ops, known := f.dialects[dialect]; known {
		return ops, nil
	}
	fresh := f.freshOps(view)
	for i, _ := slices.BinarySearch(fresh, dialect); i < len(fresh) && strings.HasPrefix(fresh[i], dialect); i++ {
		ops = append(ops, fresh[i])
	}
	err = view.Index.Terms(store.Names{Kind: indexer.TermKind(symbol.Op), Prefix: dialect}, func(term *store.Term) bool {
		name, _ := indexer.SplitTerm(term.Name)
		for posting := range term.Postings(f.scope) {
			facts := indexer.Unpack(posting.Detail, symbol.Op, name)
			if facts.Place == corpus.InInput && facts.Role == symbol.Use && bytes.HasPrefix(name, []byte(dialect)) {
				ops = append(ops, string(name))
				break
			}
		}
		return true
	})
	if slices.Sort(ops); err == nil {
		f.dialects[dialect] = ops
	}
	return ops, err
}

// occurs searches the files themselves, so it knows of attributes, of intrinsics, and of what is not indexed yet.
func (f *Facts) occurs(name string) (found bool, err error) {
	node, err := syntax.Parse("refs:" + syntax.Escape(name) + "*")
	if err != nil {
		return false, err
	}
	for file, err := range query.Search(f.ctx, f.whole, query.Request{Query: node}) {
		if err != nil || slices.ContainsFunc(file.Lines, func(line query.Line) bool { return !bytes.Contains(line.Text, []byte("-NOT")) }) {
			return err == nil, err
		}
	}
	return false, nil
}

// lacksOp reports whether it is known that no op has a name, or for a name that
// goes on with a regex, that none fits it. A slip for an op does not count.
func (f *Facts) lacksOp(start string, hasRegex bool, fits func([]byte) bool) (lacks bool) {
	if !hasRegex && f.slipFor(start) != "" {
		return false
	}
	f.ask(func(view *indexer.View) error {
		ops, err := f.opsOf(view, start[:strings.IndexByte(start, '.')+1])
		if err != nil || slices.ContainsFunc(ops, func(op string) bool { return strings.HasPrefix(op, start) && fits([]byte(op)) }) {
			return err
		}
		if hasRegex {
			lacks = len(ops) > 0
			return nil
		}
		exists, err := f.occurs(start)
		lacks = err == nil && !exists
		return err
	})
	return lacks
}
