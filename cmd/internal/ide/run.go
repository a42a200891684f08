package ide

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/explain"
	"litscope/validate/suite"
)

// A Lens is an offer to run the test.
type Lens struct {
	Span  source.Span // the first RUN line
	Title string
}

// Lens returns the offer, if the document is a file that has a RUN line.
func (d *Document) Lens() (lens Lens, found bool) {
	first := slices.IndexFunc(d.Test.Script.Lines, func(line lit.Line) bool { return line.Keyword == lit.Run })
	if first < 0 || d.around.Corpus.Root == "" {
		return lens, false
	}
	lens = Lens{d.Test.Script.Lines[first].Span, "Run test"}
	if kept := d.around.Kept; kept != nil && d.keptOutputStands() {
		lens.Title += fmt.Sprintf(" (last run: %s)", kept.Result.Status)
	} else if kept != nil {
		lens.Title += " (changed since the last run)"
	}
	return lens, true
}

// TouchesScript reports whether a span starts on a line that lit reads.
func (d *Document) TouchesScript(span source.Span) bool {
	return d.Test.PlaceAt(d.lineAround(span.Start).End-1) == corpus.InRun
}

// Run executes the test as it is saved, keeps the result and describes it. With
// a nil setup, the test runs the way it last did.
func (d *Document) Run(ctx context.Context, setup *results.Setup, timeout time.Duration) (report string, failed bool, err error) {
	c, path := d.around.Corpus, d.Test.Path
	if c.Root == "" {
		return "", false, errors.New("save the test to a file first")
	}
	saved, err := c.Read(path)
	if err != nil {
		return "", false, fmt.Errorf("save the test first: %w", err)
	}
	if setup == nil {
		if setup = new(results.Setup); d.around.Kept != nil {
			setup = &d.around.Kept.Setup
		}
	}
	kept, err := suite.Rerun(ctx, c, path, *setup, timeout)
	if err != nil {
		return "", false, err
	}
	result := kept.Result
	report = fmt.Sprintf("%s: %s in %v", result.Status, clip(path, maxQuoted), result.Duration.Round(time.Millisecond))
	if !bytes.Equal(bytes.TrimSpace(saved), bytes.TrimSpace(d.Test.Text)) {
		report += ", as it is saved and without your edits"
	}
	if account := explain.NewAccount(path, result).WithChecks(ctx, c, nil); account != nil {
		report += ": " + describeStop(account)
		if account.Cause.Error != "" {
			report += ": " + clip(account.Cause.Error, maxShown)
		}
	}
	return report, result.Status.Failed(), nil
}

// describeStop says what stopped a run and, if it was the set-up, how to mend that from an editor.
func describeStop(account *explain.Account) string {
	return clip(account.Message(), maxQuoted) + map[results.Cause]string{
		results.MissingTool:         "; start 'litscope lsp' with --bin DIR or --build DIR (in VS Code, set litscope.bin or litscope.build)",
		results.UnknownSubstitution: "; define it in " + corpus.SettingsFile + ", or start 'litscope lsp' with --build DIR (in VS Code, set litscope.build)",
	}[account.Stop.Cause]
}
