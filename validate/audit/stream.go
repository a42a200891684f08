package audit

import (
	"context"
	"errors"
	"slices"

	"litscope/corpus"
	"litscope/corpus/harness"
	"litscope/indexer"
	"litscope/query"
	"litscope/store"
	"litscope/validate/trial"
)

// A Request says how to audit a selection.
type Request struct {
	Select, Ignore []string // see Options
	// Index says how to reach the index for corpus-wide facts.
	Index indexer.Options

	// Baseline drops the findings that it records, and Since those that a git commit had already.
	Baseline *Baseline
	Since    string
	// Verify, if set, runs tests to give each finding a verdict.
	Verify *trial.Tools
	// Repair makes the fixes that are certain, and under Verify hold, in memory. Report.Change saves them.
	Repair bool
	// Possible lets Repair make the fixes that are not certain too.
	Possible bool
	// OnDoubts, if set, hears of each test that can be judged only in part, on any processor.
	OnDoubts func(shown string, doubts []harness.Doubt)

	onChosen func(c *corpus.Corpus, path string) // hears of each file to audit, before the first report
}

// A Report is the findings in one file.
type Report struct {
	Corpus   *corpus.Corpus
	Path     string // in the corpus
	Shown    string // from the working folder
	Text     []byte // in which the findings' spans count
	Findings []Finding

	// Under Request.Repair, Text is the repaired text, and these are the text as saved and the findings that went.
	Saved []byte
	Fixed []Finding
}

// Change is the repair, ready to be saved.
func (r *Report) Change() corpus.Change {
	return corpus.Change{Corpus: r.Corpus, Path: r.Path, Old: r.Saved, New: r.Text}
}

// Select opens the paths to audit, which are absolute or start at the absolute folder dir.
func Select(ctx context.Context, dir string, paths []string, options indexer.Options) (*indexer.Selection, error) {
	options.Symbols = true
	return indexer.SelectToJudge(ctx, dir, paths, options)
}

// Stream audits a selection that Select made, on all
// processors. It yields the files that have findings in order, never concurrently,
// until yield returns an error. Reports stay valid.
// Files that cannot be read are added to the selection's Problems.
func Stream(ctx context.Context, selection *indexer.Selection, request Request, yield func(*Report) error) (err error) {
	if err := CheckNames(slices.Concat(request.Select, request.Ignore)...); err != nil {
		return err
	}
	auditors := map[*corpus.Corpus]*auditor{}
	for i := range selection.Targets {
		target := &selection.Targets[i]
		c := target.View.Corpus
		if auditors[c] == nil {
			if auditors[c], err = newAuditor(ctx, c, &request); err != nil {
				return err
			}
		}
		if options := &auditors[c].options; options.Facts == nil {
			if options.Facts = factsAround(ctx, target, request.Index); options.Facts != nil {
				defer func() { err = errors.Join(err, options.Facts.Close()) }()
			}
		}
	}
	plan, err := query.NewPlan(ctx, selection, query.Request{Tests: true, WholeTests: true})
	if err != nil {
		return err
	}
	plan.Keep(func(target *indexer.Target, file corpus.File) bool {
		if request.onChosen != nil {
			request.onChosen(target.View.Corpus, file.Path)
		}
		return auditors[target.View.Corpus].history.Changed(file.Path)
	})
	err = spareRemembered(ctx, selection, plan, auditors)
	if err != nil {
		return err
	}
	type audited struct {
		report  *Report
		problem corpus.Problem
	}
	audit := func(file *query.File) (audited, bool) {
		report, err := (*Report)(nil), file.Err
		if err == nil {
			report, err = auditors[file.Target.View.Corpus].audit(ctx, file)
		}
		if err != nil && ctx.Err() == nil {
			return audited{problem: corpus.NewProblem(file.Shown, err)}, true
		}
		return audited{report: report}, report != nil
	}
	for file, err := range query.Collect(ctx, plan, audit) {
		if file.report != nil {
			err = yield(file.report)
		} else if err == nil {
			selection.Problems = append(selection.Problems, file.problem)
		}
		if err != nil {
			return err
		}
	}
	for _, target := range selection.Targets {
		auditors[target.View.Corpus].saveMemory(target.Path == "")
	}
	return nil
}

// spareRemembered leaves unread the files whose findings are known from the last audit.
func spareRemembered(ctx context.Context, selection *indexer.Selection, plan *query.Plan, auditors map[*corpus.Corpus]*auditor) (err error) {
	const worthRemembering = 500 // files
	if plan.Len() < worthRemembering {
		return nil
	}
	for i := range selection.Targets {
		target := &selection.Targets[i]
		a := auditors[target.View.Corpus]
		if a.memory != nil || target.View.Index.ID() == 0 || a.Repair || a.Verify != nil || a.history != nil {
			continue
		}
		a.readers, err = target.Readers(ctx)
		if err != nil {
			return err
		}
		a.memory = openMemory(a.corpus, a.options)
	}
	plan.Spare(func(target *indexer.Target, file corpus.File) bool {
		a := auditors[target.View.Corpus]
		return !target.IsFile && a.memory.knows(file, a.readers)
	})
	return nil
}

func factsAround(ctx context.Context, target *indexer.Target, options indexer.Options) *Facts {
	// Naming one file must not set off the indexing of all that happens to lie around it.
	if target.IsFile && !store.Indexed(target.View.Corpus.Root) {
		return nil
	}
	facts := NewFacts(ctx, target.View.Corpus, options)
	if target.View.Index.ID() != 0 { // the view then covers the corpus, which saves a second sweep
		facts.whole = &indexer.Selection{Targets: []indexer.Target{{View: target.View}}}
	}
	return facts
}
