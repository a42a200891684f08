// Package rank serves the field text:. It ranks tests by their comments, function names and paths.
package rank

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query"
	"litscope/store/prose"
)

// Tests is a query.Ranker.
func Tests(ctx context.Context, selection *indexer.Selection, text string, limit int) (query.Ranking, error) {
	return WithProgress(func(int64, int64) {})(ctx, selection, text, limit)
}

// WithProgress returns Tests with a progress that follows the reading of new and changed tests.
func WithProgress(progress indexer.Progress) query.Ranker {
	return func(ctx context.Context, selection *indexer.Selection, text string, limit int) (query.Ranking, error) {
		return rank(ctx, selection, text, limit, progress)
	}
}

func rank(ctx context.Context, selection *indexer.Selection, text string, limit int, progress indexer.Progress) (ranking query.Ranking, err error) {
	if len(selection.Targets) == 0 {
		return ranking, nil
	}
	text = string(appendWords(nil, []byte(text)))
	ranking.Words = bestWords(prose.Stems(text))
	ranking.Paths, err = prose.Search(ctx, selection.Targets[0].View.Corpus.Root, documentsOf(ctx, selection, progress), text, limit)
	if err == nil {
		err = addUnreadable(ctx, selection)
	}
	return ranking, err
}

// addUnreadable adds to the selection's Problems the files that cannot be read, and so are in no ranking.
func addUnreadable(ctx context.Context, selection *indexer.Selection) (err error) {
	known := map[*indexer.View][]corpus.Problem{}
	for _, target := range selection.Targets {
		view := target.View
		if _, asked := known[view]; !asked {
			if known[view], err = view.Unreadable(ctx); err != nil {
				return err
			}
		}
		for _, problem := range known[view] {
			if path, _ := view.Corpus.Rel(problem.Path); corpus.Within(path, target.Path) {
				selection.Problems = append(selection.Problems, corpus.Problem{Path: target.Show(path), Cause: problem.Cause})
			}
		}
	}
	return nil
}

// documentsOf makes a document of each selected file, with its absolute path as its id.
func documentsOf(ctx context.Context, selection *indexer.Selection, progress indexer.Progress) prose.Documents {
	var name, state strings.Builder
	settled := true
	for _, target := range selection.Targets {
		view := target.View
		fmt.Fprintf(&name, "%q %q %v\n", view.Corpus.Root, target.Path, view.Corpus.Settings.Tests)
		fmt.Fprint(&state, view.Index.ID(), view.Stale)
		for _, file := range view.Files {
			if corpus.Within(file.Path, target.Path) {
				now, _ := view.Corpus.Stat(file.Path)
				fmt.Fprintf(&state, "%q%d", file.Path, now.Stamp)
				settled = settled && now.Stamp != corpus.Unsettled
			}
		}
	}
	var plan *query.Plan
	documents := prose.Documents{
		Name: name.String(),
		Stamps: func() (map[string]corpus.Stamp, error) {
			all, err := query.Compile(query.Request{Tests: true})
			if err == nil {
				plan, err = all.Plan(ctx, selection)
			}
			if err != nil {
				return nil, err
			}
			stamps := make(map[string]corpus.Stamp, plan.Len())
			plan.Keep(func(target *indexer.Target, file corpus.File) bool {
				if file.Stamp == corpus.Unsettled { // the watcher gives none
					file, _ = target.View.Corpus.Stat(file.Path)
				}
				stamps[target.View.Corpus.Abs(file.Path)] = file.Stamp
				return true
			})
			return stamps, nil
		},
		Write: func(changed func(string) bool, index *prose.Index) error {
			plan.Keep(func(target *indexer.Target, file corpus.File) bool { return changed(target.View.Corpus.Abs(file.Path)) })
			return write(ctx, selection, plan, index, progress)
		},
	}
	if settled {
		documents.State = state.String()
	}
	return documents
}

func write(ctx context.Context, selection *indexer.Selection, plan *query.Plan, index *prose.Index, progress indexer.Progress) error {
	done, total := int64(0), int64(plan.Len())+1
	defer progress(total, total)
	type document struct {
		path, words string
		problem     *corpus.Problem
	}
	scanners := sync.Pool{New: func() any { return new(symbol.Scanner) }}
	read := func(file *query.File) (document, bool) {
		if file.Err != nil {
			return document{problem: new(corpus.NewProblem(file.Shown, file.Err))}, true
		}
		scanner := scanners.Get().(*symbol.Scanner)
		defer scanners.Put(scanner)
		return document{path: file.Target.View.Corpus.Abs(file.Path), words: wordsOf(file.Test, scanner)}, len(file.Test.Text) > 0
	}
	for d, err := range query.Collect(ctx, plan, read) {
		if d.problem != nil {
			selection.Problems = append(selection.Problems, *d.problem)
		} else if err == nil {
			err = index.Put(d.path, d.words)
		}
		if err != nil {
			return err
		}
		done++
		progress(done, total)
	}
	return nil
}
