package explain

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/cause"
	"litscope/validate/execute"
)

// An Account is why a test stopped. The terminal, JSON, JUnit, the editor and the pages all tell this one value.
type Account struct {
	Test string
	// Stop has the RUN line, its command and what the program at fault printed.
	Stop  *results.Failure
	Cause cause.Cause

	// Generator is the script that wrote the test's checks, if one did and they failed. WithChecks sets it.
	Generator string

	ran   *results.Call // the call whose check failed
	check func() *FailedCheck
}

// A FailedCheck is the first directive that failed in a call.
type FailedCheck struct {
	Call      *Call
	Directive *Directive
}

// NewAccount returns nil for a test that nothing stopped, unless it was to fail.
func NewAccount(test string, result *results.Result) *Account {
	a := &Account{Test: test, Stop: result.Failure}
	switch {
	case result.Status == results.XPass:
		a.Stop = &results.Failure{Message: "the test passes, though its XFAIL line expects it to fail"}
	case a.Stop == nil:
		return nil
	case a.Stop.Cause == results.CheckFailed && a.Stop.Call < len(result.Calls):
		a.ran = &result.Calls[a.Stop.Call]
	}
	a.Cause = cause.Cause{At: -1}
	if result.Status != results.Unsupported {
		a.Cause = cause.Of(test, result)
	}
	return a
}

// ToolAccount returns the account of the program whose failure ended a run, or nil
// if only checks failed. In a run that went on past a failed check, that is not the first failure.
func ToolAccount(test string, result *results.Result) *Account {
	if result.Blocker != nil {
		return &Account{Test: test, Stop: result.Blocker, Cause: cause.OfStop(result.Blocker)}
	}
	if result.Failure != nil && result.Failure.Cause == results.CheckFailed {
		return nil
	}
	return NewAccount(test, result)
}

// WithChecks lets Check match the failed call against the saved check file, or against text if that stood in for the test.
func (a *Account) WithChecks(ctx context.Context, c *corpus.Corpus, text []byte) *Account {
	if a == nil || a.ran == nil {
		return a
	}
	saved, _ := c.Read(a.Test) // a test that is gone names no script
	a.Generator = corpus.GeneratorOf(saved)
	a.check = sync.OnceValue(func() *FailedCheck {
		var call *Call
		var err error
		if text != nil && a.ran.File == a.Test {
			call, err = Match(ctx, a.ran, execute.NewCheckFile(text))
		} else {
			call, err = Saved(ctx, c, a.ran)
		}
		if err != nil {
			return nil
		}
		for d := range call.Failed {
			return &FailedCheck{call, d}
		}
		return nil
	})
	return a
}

// Check returns nil if no check failed, or if its texts are gone or have changed. The first call matches them again.
func (a *Account) Check() *FailedCheck {
	if a.check == nil {
		return nil
	}
	return a.check()
}

// Message says in one line what happened, less the tool's own words, which Cause.Error has.
func (a *Account) Message() string {
	if check := a.Check(); check != nil {
		return check.Call.Summary(check.Directive)
	}
	return a.Stop.Message
}

// Headline is Message with the tool's words.
func (a *Account) Headline() string {
	return strings.TrimSuffix(a.Message()+": "+a.Cause.Error, ": ")
}

// Excerpt returns up to so many lines of what the program printed, starting near the one
// that tells, and how many come before and after them. With none that tells, it is the last lines.
func (a *Account) Excerpt(most int) (lines []string, before, after int) {
	const lead = 3 // a reason may stand just above its error
	all := cause.Lines(a.Stop.Output)
	before = max(len(all)-most, 0)
	if a.Cause.At >= 0 {
		before = min(before, a.Cause.At)
	}
	if before <= lead {
		before = 0
	}
	end := min(before+most+lead, len(all))
	if end < len(all) {
		end = min(max(before, a.Cause.At)+most, end)
	}
	return all[before:end], before, len(all) - end
}

// Printed is Excerpt as one text.
func (a *Account) Printed(most int) string {
	lines, _, after := a.Excerpt(most)
	if after > 0 {
		lines = append(slices.Clip(lines), fmt.Sprintf("[%d more]", after))
	}
	return strings.Join(lines, "\n")
}

// CutOff reports whether a call read the output of a program that failed. Its directives are not to blame for what they miss there.
func CutOff(result *results.Result, call *results.Call) bool {
	for _, stop := range []*results.Failure{result.Failure, result.Blocker} {
		if stop == nil || stop.Line != call.Line || call.Passed {
			continue
		}
		program, _, _ := strings.Cut(stop.Message, " ")
		if stop.Cause != results.CheckFailed && !corpus.IsFileCheck(program) {
			return true
		}
	}
	return false
}

// SoundCalls returns the calls of a run that are not CutOff.
func SoundCalls(result *results.Result) []results.Call {
	return slices.DeleteFunc(slices.Clone(result.Calls), func(call results.Call) bool { return CutOff(result, &call) })
}

// Verdicts says how the repeated runs of a test came out, as in "2 FAIL, 8 PASS". It is empty unless they differ.
func Verdicts(result *results.Result) string {
	if len(result.Verdicts) < 2 {
		return ""
	}
	var counts []string
	for _, status := range slices.Sorted(maps.Keys(result.Verdicts)) {
		counts = append(counts, fmt.Sprint(result.Verdicts[status], " ", status))
	}
	return strings.Join(counts, ", ")
}
