package testrun

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"litscope/cmd/internal/render"
	"litscope/store/results"
	"litscope/validate/suite"
)

// List prints the paths of a plan's tests, sorted.
func (p *Printer) List(plan *suite.Plan) {
	for _, test := range slices.SortedFunc(slices.Values(plan.Tests), func(a, b suite.Planned) int { return strings.Compare(a.Path, b.Path) }) {
		p.line("%s", p.Show(test.Path))
	}
}

// Status prints a test's status and path.
func (p *Printer) Status(path string, result *results.Result) {
	note := ""
	if result.Status == results.Pass && result.Attempts > 1 {
		note = fmt.Sprintf("(at attempt %d)", result.Attempts)
	}
	p.line("%s %s %s", p.status(result.Status), p.Show(path), note)
	if result.Temp != "" {
		p.line("  its temporary files are in %s", result.Temp)
	}
}

// A Tally sums up a run.
type Tally struct {
	Ran, Failed int
	statuses    map[results.Status]int
	lacking     map[lack][]string // the tests that each kept from running
	cases       []junitCase
}

// A lack is a missing tool or an unknown substitution.
type lack struct {
	cause results.Cause
	name  string
}

// Lacks reports whether a test stopped for want of set-up, which Lacking tells once for all tests.
func Lacks(failure *results.Failure) bool {
	return failure != nil && (failure.Cause == results.MissingTool || failure.Cause == results.UnknownSubstitution)
}

// Add counts a test. Details are what a JUnit report says of its failure.
func (t *Tally) Add(shown string, result *results.Result, details string) {
	if t.Ran++; t.statuses == nil {
		t.statuses, t.lacking = map[results.Status]int{}, map[lack][]string{}
	}
	if t.statuses[result.Status]++; result.Status.Failed() {
		t.Failed++
	}
	if Lacks(result.Failure) {
		key := lack{result.Failure.Cause, result.Failure.Name}
		t.lacking[key] = append(t.lacking[key], shown)
	}
	t.cases = append(t.cases, newCase(shown, result, details))
}

// Lacking has a message for each missing tool and unknown substitution.
func (t *Tally) Lacking() (messages []string) {
	for _, key := range slices.SortedFunc(maps.Keys(t.lacking), func(a, b lack) int { return strings.Compare(a.name, b.name) }) {
		tests := t.lacking[key]
		who := slices.Min(tests)
		if len(tests) > 1 {
			who += " and " + render.Count(len(tests)-1, "other test")
		}
		messages = append(messages, key.message(" (for "+who+")"))
	}
	return messages
}

func (l lack) message(where string) string {
	if l.cause == results.MissingTool && strings.ContainsAny(l.name, `/\`) {
		return fmt.Sprintf("the tool %s is missing%s; build it", l.name, where)
	} else if l.cause == results.MissingTool {
		return fmt.Sprintf("the tool %s is missing%s; name its folder with --bin DIR", l.name, where)
	}
	return fmt.Sprintf("the substitution %s is unknown%s; define it with --subst '%[1]s=VALUE', or in the configuration that --build loads", l.name, where)
}

// Summary prints the counts of a run.
func (p *Printer) Summary(t *Tally, plan *suite.Plan, took time.Duration) {
	planned := len(plan.Tests)
	var counts []string
	for _, status := range []results.Status{results.Pass, results.XFail, results.Unsupported, results.Fail, results.XPass, results.Timeout, results.Unresolved} {
		if n := t.statuses[status]; n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", p.status(status)))
		}
	}
	if planned > t.Ran {
		counts = append(counts, fmt.Sprint(planned-t.Ran, " not run"))
	}
	if planned == 0 {
		counts = []string{"nothing to run, as " + whyIdle(plan)}
	}
	p.line("%s in %.2f s: %s", render.Count(planned, "test"), took.Seconds(), painted(strings.Join(counts, ", ")))
	if plan.StillFailing > 0 {
		p.line("Of the %d left out as unchanged, %d failed last time; add --failed to run those too.", plan.Skipped, plan.StillFailing)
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
