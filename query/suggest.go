package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query/syntax"
	"litscope/store"
)

// countWords returns the selection's words that some patterns pick, which differ only in where they look
// in the index. It serves hints: the counts are rough, and it reads only so much of what is not indexed.
func countWords(ctx context.Context, selection *indexer.Selection, patterns ...namePattern) (map[string]int, error) {
	counts, budget := map[string]int{}, 4<<20
	for _, g := range groupByView(selection) {
		var unindexed []candidate
		err := g.Use(ctx, func() error {
			l, scopes, err := g.lookup(ctx)
			if err != nil {
				return err
			}
			l.begin(parseCost)
			for _, pattern := range patterns {
				err = cmp.Or(err, l.terms(store.Word, pattern, func(term *store.Term) bool {
					for range term.Postings(l.trimmed) {
						counts[string(term.Name)] += term.Files
						break
					}
					return true
				}))
			}
			if err != nil {
				return err
			} else if !l.gaveUp() {
				clear(scopes)
			}
			unindexed, err = g.toRead(scopes)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, file := range unindexed {
			if budget -= int(store.Weight(file.File.File)); budget < 0 {
				break
			}
			text, _ := g.Corpus.Read(file.Path) // the search has reported any failure
			for start, end := range indexer.Words(text) {
				if patterns[0].match(text[start:end]) {
					counts[string(text[start:end])]++
				}
			}
		}
	}
	return counts, nil
}

// suggest returns a few names near one that has no match in a field. Each of them has one.
// The selection must suit that field.
func suggest(ctx context.Context, selection *indexer.Selection, field, name string, globs corpus.Globs) (names []string, err error) {
	const wanted, mostTries, mostWords = 3, 10, 4
	type guess struct {
		name             string
		distance, weight int
	}
	var guesses []guess
	words := 0
	for start, end := range indexer.Words([]byte(name)) {
		if words++; words > mostWords {
			break
		}
		word := name[start:end]
		counts, err := countWords(ctx, selection, nearWords(word)...)
		if err != nil {
			return nil, err
		}
		for other, count := range counts {
			if field == syntax.DefaultField && word == strings.ToLower(word) {
				other = strings.ToLower(other) // case does not count there, so keep to that which was typed
			}
			if other != word {
				// A word that exists is less likely to be the mistyped one.
				guesses = append(guesses, guess{name[:start] + other + name[end:], 2*distance(word, other) + min(counts[word], 1), count})
			}
		}
	}
	slices.SortFunc(guesses, func(a, b guess) int {
		return cmp.Or(a.distance-b.distance, b.weight-a.weight, strings.Compare(a.name, b.name))
	})
	for _, g := range guesses[:min(len(guesses), mostTries)] {
		if field == syntax.DefaultField && slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, g.name) }) {
			continue // it would find the same
		}
		found, err := exists(ctx, selection, Request{Query: &syntax.Term{Field: field, Text: g.name}, Globs: globs, PathsOnly: true})
		if found {
			names = append(names, g.name)
		}
		if err != nil || len(names) == wanted {
			return names, err
		}
	}
	return names, nil
}

// nearWords looks through all the words with the same first letter, and tries the slips at that letter one by one.
func nearWords(word string) []namePattern {
	edits := min(len(word)/3+1, 2)
	near := func(other []byte) bool { return withinEdits(word, other, edits, true) }
	patterns := []namePattern{{prefix: word[:1], match: near}}
	if len(word) > 2 {
		slips := []string{word[1:], word[1:2] + word[:1] + word[2:]}
		for _, first := range "abcdefghijklmnopqrstuvwxyz_" {
			slips = append(slips, string(first)+word[1:], string(first)+word)
		}
		for _, slip := range slips {
			if !strings.EqualFold(slip[:1], word[:1]) {
				patterns = append(patterns, namePattern{prefix: slip, whole: true, match: near})
			}
		}
	}
	return patterns
}

// distance counts edits, with case free and two swapped letters as one.
func distance(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return edits
}

func exists(ctx context.Context, selection *indexer.Selection, request Request) (bool, error) {
	for file, err := range Search(ctx, selection, request) {
		if err != nil || file.Err == nil {
			return err == nil, err
		}
	}
	return false, nil
}
