package audit

import (
	"bytes"
	"context"

	"litscope/corpus"
	"litscope/corpus/git"
	"litscope/corpus/harness"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
)

// An auditor carries out a request in one corpus.
type auditor struct {
	*Request
	corpus  *corpus.Corpus
	options Options
	history *git.History
	memory  *memory
	readers *indexer.Readers // set with memory
}

func newAuditor(ctx context.Context, c *corpus.Corpus, request *Request) (a *auditor, err error) {
	a = &auditor{Request: request, corpus: c, options: Options{Select: request.Select, Ignore: request.Ignore}}
	if err = CheckSettings(c); err == nil && request.Since != "" {
		a.history, err = git.Since(ctx, c, request.Since)
	}
	return a, err
}

// maxRounds stops possible fixes that undo each other.
const maxRounds = 100

// audit returns nil for a file with nothing to report.
func (a *auditor) audit(ctx context.Context, file *query.File) (*Report, error) {
	test := file.Test
	if test == nil {
		return a.recall(ctx, file)
	}
	if !file.Target.IsFile && test.Role().Document && len(test.ForeignCalls()) == 0 {
		a.memory.learn(file.Path, nil, nil)
		return nil, nil
	}
	doubts := test.Doubts()
	a.tell(file, doubts)
	options, err := a.optionsFor(ctx, test)
	if err != nil {
		return nil, err
	}
	selfContained := true
	options.OnFact = func() { selfContained = false }
	findings := Test(a.corpus, test, options)
	learn := func() {
		if selfContained {
			a.memory.learn(file.Path, findings, doubts)
		}
	}
	_, afterRun := a.wantsRun(test)
	if len(findings)+len(afterRun) == 0 {
		learn()
		return nil, nil
	}
	// The stream lends its text, and stops it where a file looks binary.
	text, err := a.corpus.Read(test.Path)
	if err != nil {
		return nil, err
	} else if !bytes.Equal(text, test.Text) {
		test = a.corpus.WithText(test, text)
		findings = Test(a.corpus, test, options)
	}
	learn()
	known := a.known(options.Before, test, findings)
	report := &Report{Corpus: a.corpus, Path: file.Path, Shown: file.Shown, Text: text, Saved: text}
	for round := 0; ; round++ {
		findings, err = a.withRun(ctx, test, findings)
		if err != nil {
			return nil, err
		}
		for _, accepted := range known {
			findings = accepted.subtract(test.Text, findings)
		}
		edits, fixed, err := a.choose(ctx, test, findings)
		if err != nil || len(findings)+len(report.Fixed) == 0 {
			return nil, err
		} else if report.Findings = findings; len(edits) == 0 || round == maxRounds {
			return report, nil
		}
		// A repair can make another certain, as for a -NEXT under it, and a second --fix must find nothing to do.
		report.Text, report.Fixed = source.Apply(test.Text, edits), append(report.Fixed, fixed...)
		test = a.corpus.WithText(test, report.Text)
		findings = Test(a.corpus, test, options)
	}
}

// recall reports a file from memory, unless it has changed this very moment.
func (a *auditor) recall(ctx context.Context, file *query.File) (*Report, error) {
	findings, doubts := a.memory.recall(file.Path)
	if len(findings) == 0 {
		a.tell(file, doubts)
		return nil, nil
	}
	text, err := a.corpus.Read(file.Path)
	if corpus.Gone(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if !a.memory.stillHolds(file.Path, a.readers) {
		file.Test = a.corpus.NewTest(file.Path, text, a.readers.Calls(file.Path))
		return a.audit(ctx, file)
	}
	a.tell(file, doubts)
	for _, accepted := range a.known(nil, &corpus.Test{Path: file.Path}, findings) {
		findings = accepted.subtract(text, findings)
	}
	if len(findings) == 0 {
		return nil, nil
	}
	return &Report{Corpus: a.corpus, Path: file.Path, Shown: file.Shown, Text: text, Saved: text, Findings: findings}, nil
}

func (a *auditor) tell(file *query.File, doubts []harness.Doubt) {
	if len(doubts) > 0 && a.OnDoubts != nil {
		a.OnDoubts(file.Shown, doubts)
	}
}

// saveMemory saves it once.
func (a *auditor) saveMemory(whole bool) {
	a.memory.save(whole)
	a.memory = nil
}

// optionsFor adds, under Since, the test as it was unless it is new.
func (a *auditor) optionsFor(ctx context.Context, test *corpus.Test) (Options, error) {
	options := a.options
	if a.history == nil {
		return options, nil
	}
	text, err := a.history.Text(ctx, test.Path)
	if text != nil {
		options.Before = a.corpus.WithText(test, text)
	}
	return options, err
}

// known returns the marks of the findings that are no news.
func (a *auditor) known(before, test *corpus.Test, findings []Finding) (known []marks) {
	if a.Baseline != nil {
		known = append(known, a.Baseline.Files[a.Baseline.key(a.corpus.Abs(test.Path))])
	}
	if before != nil {
		known = append(known, inherited(before.Text, test.Text, Test(a.corpus, before, a.options), findings))
	}
	return known
}

// choose verifies findings if that is asked for, and returns the fixes to make.
func (a *auditor) choose(ctx context.Context, test *corpus.Test, findings []Finding) (edits []source.Edit, fixed []Finding, err error) {
	var wanted []*Finding
	for i := range findings {
		if fix := findings[i].Fix; a.Repair && fix != nil && (fix.Certain || a.Possible) {
			wanted = append(wanted, &findings[i])
		}
	}
	if a.Verify != nil && len(findings) > 0 {
		wanted, err = verify(ctx, a.Verify, a.corpus, test, findings, wanted)
	} else if len(wanted) > 0 {
		wanted, err = holdBack(ctx, a.corpus, test, wanted)
	}
	edits, wanted = Merge(wanted)
	for _, finding := range wanted {
		fixed = append(fixed, *finding)
	}
	return edits, fixed, err
}
