package audit

import (
	"bytes"
	"context"
	"errors"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/store"
)

// A Request says how to audit a selection.
type Request struct {
	Select, Ignore []string // see Options
	Globs          corpus.Globs
	// Index says how to reach the index for corpus-wide facts.
	Index indexer.Options
}

// A Report is the findings in one file.
type Report struct {
	Corpus   *corpus.Corpus
	Path     string // in the corpus
	Shown    string // from the working folder
	Text     []byte // in which the spans count
	Findings []Finding
}

// Stream audits a selection that was made with indexer.Options.Symbols, on all
// processors. It yields the files that have findings in order, never concurrently,
// until yield returns an error; query.Stop ends it quietly. Reports stay valid.
// Files that cannot be read are added to the selection's Problems.
func Stream(ctx context.Context, selection *indexer.Selection, request Request, yield func(*Report) error) (err error) {
	if err := errors.Join(CheckNames(request.Select...), CheckNames(request.Ignore...)); err != nil {
		return err
	}
	facts := map[*corpus.Corpus]*Facts{}
	for _, target := range selection.Targets {
		c := target.View.Corpus
		if err := CheckSettings(c); err != nil {
			return err
		}
		// Naming one file must not set off the indexing of all that happens to lie around it.
		if facts[c] == nil && store.Indexed(c.Root) {
			facts[c] = NewFacts(ctx, c, request.Index)
			defer func() { err = errors.Join(err, facts[c].Close()) }()
		}
	}
	everything, err := query.Compile(query.Request{Tests: true, Globs: request.Globs})
	if err != nil {
		return err
	}
	plan, err := everything.Plan(ctx, selection)
	if err != nil {
		return err
	}
	type batch struct {
		reports  []*Report
		problems []corpus.Problem
	}
	return query.Stream(ctx, plan, func(b *batch, file *query.File) {
		if file.Err != nil {
			b.problems = append(b.problems, corpus.NewProblem(file.Shown, file.Err))
			return
		}
		c := file.Target.View.Corpus
		if findings := Test(c, file.Test, Options{Select: request.Select, Ignore: request.Ignore, Facts: facts[c]}); len(findings) > 0 {
			b.reports = append(b.reports, &Report{c, file.Path, file.Shown, bytes.Clone(file.Test.Text), findings})
		}
	}, func(b *batch) error {
		reports := b.reports
		selection.Problems, *b = append(selection.Problems, b.problems...), batch{}
		for _, report := range reports {
			if err := yield(report); err != nil {
				return err
			}
		}
		return nil
	})
}
