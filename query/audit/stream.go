package audit

import (
	"bytes"
	"context"
	"errors"
	"slices"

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

	// Baseline drops the findings that it records, and Since those that a git commit had already.
	Baseline *Baseline
	Since    string
	// Verify, if set, runs tests to give each finding a Verdict.
	Verify *Verifier
	// Repair makes the fixes that are certain, and under Verify hold, in memory. Report.Save writes them.
	Repair bool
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

// Stream audits a selection that was made with indexer.Options.Symbols, on all
// processors. It yields the files that have findings in order, never concurrently,
// until yield returns an error; query.Stop ends it quietly. Reports stay valid.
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
		report, err := (*Report)(nil), file.Err
		if err == nil {
			report, err = auditors[file.Target.View.Corpus].audit(ctx, file)
		}
		if err != nil && ctx.Err() == nil {
			b.problems = append(b.problems, corpus.NewProblem(file.Shown, err))
		} else if report != nil {
			b.reports = append(b.reports, report)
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

// An auditor carries out a request in one corpus.
type auditor struct {
	*Request
	corpus  *corpus.Corpus
	options Options
	history *history
}

func newAuditor(ctx context.Context, c *corpus.Corpus, request *Request) (a *auditor, err error) {
	a = &auditor{Request: request, corpus: c, options: Options{Select: request.Select, Ignore: request.Ignore}}
	if err = CheckSettings(c); err == nil && request.Since != "" {
		a.history, err = openHistory(ctx, c, request.Since)
	}
	return a, err
}

// audit returns nil for a file with nothing to report.
func (a *auditor) audit(ctx context.Context, file *query.File) (*Report, error) {
	test := file.Test
	if a.history != nil {
		if _, changed := a.history.before[test.Path]; !changed {
			return nil, nil
		}
	}
	findings := Test(a.corpus, test, a.options)
	if len(findings) == 0 {
		return nil, nil
	}
	// The stream lends its text, and stops it where a file looks binary.
	text, err := a.corpus.Read(test.Path)
	if err != nil {
		return nil, err
	} else if !bytes.Equal(text, test.Text) {
		test = withText(a.corpus, test, text)
		findings = Test(a.corpus, test, a.options)
	}
	known, err := a.known(ctx, test)
	if err != nil {
		return nil, err
	}
	report := &Report{Corpus: a.corpus, Path: file.Path, Shown: file.Shown, Text: text, Saved: text}
	for {
		for _, accepted := range known {
			findings = accepted.subtract(test.Text, findings)
		}
		edits, fixed, err := a.choose(ctx, test, findings)
		if err != nil || len(findings)+len(report.Fixed) == 0 {
			return nil, err
		} else if report.Findings = findings; len(edits) == 0 {
			return report, nil
		}
		// A repair can show that its neighbour is a directive too, and a second --fix must find nothing to do.
		report.Text, report.Fixed = Apply(test.Text, edits), append(report.Fixed, fixed...)
		test = withText(a.corpus, test, report.Text)
		findings = Test(a.corpus, test, a.options)
	}
}

// known returns the marks of the findings that are no news.
func (a *auditor) known(ctx context.Context, test *corpus.Test) (known []marks, err error) {
	if a.Baseline != nil {
		known = append(known, a.Baseline.Files[a.Baseline.key(a.corpus.Abs(test.Path))])
	}
	if a.history != nil {
		var text []byte
		text, err = a.history.text(ctx, test.Path)
		known = append(known, marksOf(text, Test(a.corpus, withText(a.corpus, test, text), a.options)))
	}
	return known, err
}

// choose verifies findings if that is asked for, and returns the fixes to make.
func (a *auditor) choose(ctx context.Context, test *corpus.Test, findings []Finding) (edits []Edit, fixed []Finding, err error) {
	var certain []*Finding
	for i := range findings {
		if fix := findings[i].Fix; a.Repair && fix != nil && fix.Certain {
			certain = append(certain, &findings[i])
		}
	}
	if a.Verify != nil && len(findings) > 0 {
		certain, err = a.Verify.verify(ctx, a.corpus, test, findings, certain)
	}
	edits, certain = Merge(certain)
	for _, finding := range certain {
		fixed = append(fixed, *finding)
	}
	return edits, fixed, err
}

// withText returns a test as it would be with another text, still read by the same other tests.
func withText(c *corpus.Corpus, test *corpus.Test, text []byte) *corpus.Test {
	foreign := slices.DeleteFunc(slices.Clone(test.Calls), func(call corpus.Call) bool { return call.Test == test.Path })
	return c.NewTest(test.Path, text, foreign)
}
