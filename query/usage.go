package query

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/store"
)

// Usage is how much one symbol occurs.
type Usage struct {
	Kind  symbol.Kind
	Name  string
	Place corpus.Place // with UsageRequest.ByPlace
	Count int
	// Files numbers the files that have it, in order. The numbers hold within one call of Usages.
	Files []int
}

// UsageRequest picks symbols. An empty field picks all.
type UsageRequest struct {
	Kinds  []symbol.Kind
	Places []corpus.Place
	Prefix string
	// ByPlace counts a name in each place apart.
	ByPlace bool
}

type usageKey struct {
	kind  symbol.Kind
	place corpus.Place
	name  string
}

type tally map[usageKey]*Usage

func (t tally) of(kind symbol.Kind, place corpus.Place, name []byte) *Usage {
	usage := t[usageKey{kind, place, string(name)}]
	if usage == nil {
		usage = &Usage{Kind: kind, Place: place, Name: string(name)}
		t[usageKey{kind, place, usage.Name}] = usage
	}
	return usage
}

func (u *Usage) add(file int) {
	if u.Count++; len(u.Files) == 0 || u.Files[len(u.Files)-1] != file {
		u.Files = append(u.Files, file)
	}
}

// absorb empties another tally into this one.
func (t tally) absorb(other tally) {
	for key, usage := range other {
		if known := t[key]; known == nil {
			t[key] = usage
		} else {
			known.Count, known.Files = known.Count+usage.Count, append(known.Files, usage.Files...)
		}
	}
	clear(other)
}

// Usages counts symbols, most frequent first, in a selection made with
// indexer.Options.Symbols. It adds unreadable files to the selection's Problems.
func Usages(ctx context.Context, selection *indexer.Selection, request UsageRequest) ([]Usage, error) {
	c := counter{prefix: []byte(request.Prefix), byPlace: request.ByPlace}
	for kind := range symbol.KindCount {
		c.kinds[kind] = len(request.Kinds) == 0 || slices.Contains(request.Kinds, kind)
	}
	for _, place := range request.Places {
		c.places |= sitesIn(place)
	}
	c.places = cmp.Or(c.places, fileSites)
	all := tally{}
	for i, group := range groupByView(selection) {
		found, err := c.count(ctx, selection, group, i<<32)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			all = found
		} else {
			all.absorb(found)
		}
	}
	usages := make([]Usage, 0, len(all))
	for _, usage := range all {
		slices.Sort(usage.Files)
		usage.Files = slices.Compact(usage.Files)
		usages = append(usages, *usage)
	}
	slices.SortFunc(usages, func(a, b Usage) int {
		if a.Count != b.Count {
			return b.Count - a.Count
		}
		return cmp.Or(strings.Compare(a.Name, b.Name), int(a.Kind)-int(b.Kind), int(a.Place)-int(b.Place))
	})
	return usages, nil
}

type counter struct {
	kinds   [symbol.KindCount]bool
	places  siteSet
	prefix  []byte
	byPlace bool
}

// counts leaves out what is only named, since a string may look like a name by chance. A diagnostic has nothing else.
func (c *counter) counts(role symbol.Role, place corpus.Place) bool {
	return c.places.has(place, false, role) && (role != symbol.Named || place == corpus.InDiagnostic && c.places != fileSites)
}

// countedAs returns the place under which a symbol is counted.
func (c *counter) countedAs(place corpus.Place) corpus.Place {
	if c.byPlace {
		return place
	}
	return 0
}

// count takes what it can from the index, and parses the group's other files. It numbers files from first.
func (c *counter) count(ctx context.Context, selection *indexer.Selection, g viewGroup, first int) (found tally, err error) {
	const unindexed = 1 << 31 // files past any that an index numbers
	for _, t := range g.targets {
		if t.readers, err = t.Readers(ctx); err != nil {
			return nil, err
		}
	}
	plan := &Plan{Query: &Query{Request: Request{Tests: true}}}
	err = g.Use(ctx, func() error {
		found = tally{}
		l, scopes, err := g.lookup(ctx)
		if err != nil {
			return err
		}
		unusable := make([]store.Scope, len(scopes))
		for i, t := range g.targets {
			if unusable[i], err = t.Unusable(scopes[i], t.readers); err != nil {
				return err
			}
			l.scope.Subtract(unusable[i])
		}
		if err := c.countIndexed(found, l, first); err != nil {
			return err
		} else if l.gaveUp() {
			found, unusable = tally{}, scopes
		}
		plan.candidates, err = g.toRead(unusable)
		return err
	})
	if err != nil {
		return nil, err
	}
	numbers := make(map[string]int, plan.Len())
	for i := range plan.candidates {
		numbers[plan.candidates[i].Path] = first + unindexed + i
	}
	type batch struct {
		tally    tally
		scanner  symbol.Scanner
		problems []corpus.Problem
	}
	return found, Stream(ctx, plan, func(b *batch, file *File) {
		if file.Err != nil {
			b.problems = append(b.problems, corpus.NewProblem(file.Shown, file.Err))
			return
		} else if b.tally == nil {
			b.tally = tally{}
		}
		number := numbers[file.Path]
		b.scanner.Scan(file.Test, func(s *symbol.Symbol) {
			if c.kinds[s.Kind] && c.counts(s.Role, s.Place) && bytes.HasPrefix(s.Name, c.prefix) {
				b.tally.of(s.Kind, c.countedAs(s.Place), s.Name).add(number)
			}
		})
	}, func(b *batch) error {
		found.absorb(b.tally)
		selection.Problems, b.problems = append(selection.Problems, b.problems...), nil
		return nil
	})
}

func (c *counter) countIndexed(found tally, l *lookup, first int) (err error) {
	l.begin(parseCost)
	names := namePattern{prefix: string(c.prefix), match: func(term []byte) bool { return bytes.HasPrefix(term, c.prefix) }}
	for kind := symbol.Kind(0); kind < symbol.KindCount && err == nil; kind++ {
		if !c.kinds[kind] {
			continue
		}
		err = l.terms(indexer.TermKind(kind), names, func(term *store.Term) bool {
			if !l.affords(term) {
				return false
			}
			name, _ := indexer.SplitTerm(term.Name)
			var usages [corpus.PlaceCount]*Usage
			for posting := range term.Postings(l.trimmed) {
				facts := indexer.Unpack(posting.Detail, kind, name)
				if !c.counts(facts.Role, facts.Place) {
					continue
				}
				place := c.countedAs(facts.Place)
				if usages[place] == nil {
					usages[place] = found.of(kind, place, name)
				}
				usages[place].add(first + int(posting.File))
			}
			return true
		})
	}
	return err
}
