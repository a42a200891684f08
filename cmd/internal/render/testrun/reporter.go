package testrun

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"litscope/cmd/internal/render"
	"litscope/store/results"
	"litscope/validate/explain"
	"litscope/validate/suite"
)

// Detail is how much a Reporter says of each test.
type Detail int

// The amounts.
const (
	Quiet   Detail = iota - 1 // the names of failures, and nothing if there is none
	Normal                    // failures with their accounts
	Verbose                   // every test
)

// The first few failures are told at once, and those up to many at the end. Past that, only their causes are.
const fewFailures, manyFailures = 3, 10

// earlyLines is how much of those may be printed before the rest wait too, so that the causes stay in view with them.
const earlyLines = 20

// A Reporter runs a plan and tells what comes of it, with the failures that the plan knows already.
type Reporter struct {
	Printer
	Plan   *suite.Plan
	Format string // render.JSON, or else text
	Detail Detail
	// KeepCases makes JUnit possible, at the cost of an account of every failure.
	KeepCases bool
	// Progress hears how many tests have run. It is told that all have before anything is printed.
	Progress func(done, total int64)
	// Review is the command that shows the kept failures again.
	Review string

	Ran, Failed int // Failed counts the known failures too
	statuses    map[results.Status]int
	groups      groups
	told        int          // how many failures were worth telling one by one
	printed     int          // lines of those
	held        bytes.Buffer // the accounts that wait for the end
	cases       []junitCase
}

// An Entry is a test's result as it is reported.
type Entry struct {
	Path    string
	Result  *results.Result
	Account *explain.Account // nil if nothing stopped it
	Known   *suite.Known     // nil if it has just run
	Section bool             // only some of its sections ran
}

// Run ends early if the output can't be written.
func (r *Reporter) Run(ctx context.Context, options suite.Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.statuses, r.groups = map[results.Status]int{}, groups{}
	defer r.clearProgress()
	add := func(known *suite.Known, record *results.Record) {
		text := r.Plan.Sections[record.Path]
		account := explain.NewAccount(record.Path, record.Result).WithChecks(ctx, r.Plan.Corpus, text)
		r.add(Entry{record.Path, record.Result, account, known, text != nil && known == nil})
		if r.Err != nil {
			stop()
		}
	}
	if !r.Plan.KeptOnly {
		err := r.Plan.Run(ctx, options, func(record *results.Record) { add(nil, record) })
		if err != nil {
			return err
		}
	}
	return r.Plan.Recall(ctx, func(known suite.Known, record *results.Record) { add(&known, record) })
}

func (r *Reporter) clearProgress() {
	total := int64(len(r.Plan.Tests))
	if r.Progress != nil {
		r.Progress(total, total)
	}
}

func (r *Reporter) add(e Entry) {
	if e.Known == nil {
		r.Ran++
		r.statuses[e.Result.Status]++
	}
	failed := e.Result.Status.Failed()
	if failed {
		r.Failed++
		r.groups.add(e.Account)
	}
	if r.KeepCases {
		r.cases = append(r.cases, r.newCase(e))
	}
	switch {
	case r.Format == render.JSON:
		r.clearProgress()
		r.write(r.AppendJSON(nil, r.Object(e)))
	case r.Detail == Verbose || e.Result.Temp != "" && e.Known == nil:
		r.clearProgress()
		r.entry(e, &amongFew)
	case failed && !lacks(e.Account):
		r.tellOrHold(e)
	}
	if r.Progress != nil {
		r.Progress(int64(r.Ran), int64(len(r.Plan.Tests)))
	}
}

func (r *Reporter) tellOrHold(e Entry) {
	r.told++
	if r.told > manyFailures {
		return
	}
	extent, mayBeMany := &amongFew, len(r.Plan.Tests)+len(r.Plan.Known) > manyFailures
	if mayBeMany {
		extent = &amongMany
	}
	if r.Detail == Quiet {
		extent = nil
	}
	var text bytes.Buffer
	(&Printer{Style: r.Style, Out: &text, Show: r.Show}).entry(e, extent)
	overview := e.Known != nil && len(r.Plan.Known) > manyFailures && r.Plan.Group == ""
	if mayBeMany && (r.told > fewFailures || r.printed >= earlyLines || overview) {
		r.held.Write(text.Bytes())
		return
	}
	r.clearProgress()
	r.printed += bytes.Count(text.Bytes(), []byte{'\n'})
	r.write(text.Bytes())
}

// entry prints a test's status and path, and its account unless extent is nil.
func (p *Printer) entry(e Entry, extent *Extent) {
	p.line("%s %s %s", p.status(e.Result.Status), p.Show(e.Path), e.remark())
	if e.Result.Temp != "" && e.Known == nil {
		p.line("  its temporary files are in %s", e.Result.Temp)
	}
	if extent != nil && e.Account != nil && e.Result.Status != results.XFail {
		p.Account(e.Account, *extent)
	}
}

func (e Entry) remark() string {
	var remarks []string
	if e.Result.Status == results.Pass && e.Result.Attempts > 1 {
		remarks = append(remarks, fmt.Sprint("at attempt ", e.Result.Attempts))
	}
	verdicts := explain.Verdicts(e.Result)
	if verdicts != "" {
		remarks = append(remarks, "the verdict varies: "+verdicts)
	}
	switch {
	case e.Section:
		remarks = append(remarks, "only the section named")
	case e.Known != nil && e.Known.Outdated:
		remarks = append(remarks, "kept result, outdated")
	case e.Known != nil:
		remarks = append(remarks, "kept result")
	}
	if remarks == nil {
		return ""
	}
	return "(" + strings.Join(remarks, "; ") + ")"
}

// Lacking has a message for each missing tool and unknown substitution.
func (r *Reporter) Lacking() (messages []string) {
	for _, g := range r.groups.sorted() {
		if !lacks(g.example) {
			continue
		}
		who := r.Show(g.example.Test)
		if g.tests > 1 {
			who += " and " + render.Count(g.tests-1, "other test")
		}
		messages = append(messages, lackMessage(g.example.Stop, " (for "+who+")"))
	}
	return messages
}

// Finish ends a text with the causes and the counts.
func (r *Reporter) Finish(took time.Duration) {
	if r.Format == render.JSON || r.Detail == Quiet && r.Failed == 0 {
		return
	}
	if r.told <= manyFailures {
		r.write(r.held.Bytes())
	}
	if r.Failed > 1 {
		r.line("")
		r.line("%s by cause:", render.Count(r.Failed, "failure"))
		r.causes(r.groups, r.Detail == Verbose || r.Plan.Group != "")
	}
	if r.told > manyFailures {
		r.line("To list the tests of a cause: %s --list --group 'CAUSE' (-v in place of --list explains each)", r.Review)
	}
	if r.Plan.KeptOnly {
		r.keptSummary()
	} else {
		r.summary(took)
	}
}

func (r *Reporter) keptSummary() {
	outdated := 0
	for _, known := range r.Plan.Known {
		if known.Outdated {
			outdated++
		}
	}
	text := render.Count(r.Plan.Found, "kept result") + ": " + render.Count(r.Failed, "failure")
	if outdated > 0 {
		text += fmt.Sprintf(", %d of them outdated", outdated)
	}
	r.line("%s. Nothing was run.", text)
}

func (r *Reporter) summary(took time.Duration) {
	planned := len(r.Plan.Tests)
	var counts []string
	for _, status := range []results.Status{results.Pass, results.XFail, results.Unsupported, results.Fail, results.XPass, results.Timeout, results.Unresolved} {
		n := r.statuses[status]
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", r.status(status)))
		}
	}
	if planned > r.Ran {
		counts = append(counts, fmt.Sprint(planned-r.Ran, " not run"))
	}
	if planned == 0 {
		counts = []string{"nothing to run, as " + whyIdle(r.Plan)}
	}
	r.line("%s in %.2f s: %s", render.Count(planned, "test"), took.Seconds(), painted(strings.Join(counts, ", ")))
	known := len(r.Plan.Known)
	if known > 0 {
		r.line("Of the %d left out as unchanged, %d failed last time; add --failed to run those too.", r.Plan.Skipped, known)
	}
}

func whyIdle(plan *suite.Plan) string {
	switch {
	case plan.Found == 0:
		return "the query finds no test"
	case plan.Skipped == 0:
		return "the shard is empty"
	case !plan.Changed:
		return "no test failed last time"
	case plan.Failed:
		return "every result is current, and none is a failure"
	}
	return "every result is current"
}

// List prints the paths of the tests that a plan would run, or else review, sorted.
func (p *Printer) List(plan *suite.Plan, format string) {
	var paths []string
	for _, test := range plan.Tests {
		paths = append(paths, test.Path)
	}
	for i := 0; plan.KeptOnly && i < len(plan.Known); i++ {
		paths = append(paths, plan.Known[i].Path)
	}
	slices.Sort(paths)
	for _, path := range paths {
		if format == render.JSON {
			p.write(p.AppendJSON(nil, map[string]string{"path": p.Show(path)}))
		} else {
			p.line("%s", p.Show(path))
		}
	}
}
