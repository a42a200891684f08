package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/validate/audit"
	"litscope/validate/trial"
)

// A Tally counts findings.
type Tally struct {
	Findings, Files   int
	Fixed, FixedFiles int

	Verified bool // the tests were run to try the fixes

	certain  int
	untried  int // of the fixed
	rules    map[string]int
	verdicts map[trial.Verdict]int
}

// Add counts a report.
func (t *Tally) Add(report *audit.Report) {
	if t.rules == nil {
		t.rules, t.verdicts = map[string]int{}, map[trial.Verdict]int{}
	}
	t.Findings, t.Files = t.Findings+len(report.Findings), t.Files+min(len(report.Findings), 1)
	t.Fixed, t.FixedFiles = t.Fixed+len(report.Fixed), t.FixedFiles+min(len(report.Fixed), 1)
	for _, finding := range report.Fixed {
		if finding.Tried.Verdict != trial.Holds {
			t.untried++
		}
	}
	for _, finding := range report.Findings {
		t.rules[finding.Rule]++
		t.verdicts[finding.Tried.Verdict]++
		if finding.Fix != nil && finding.Fix.Certain && (finding.Tried.Verdict == "" || finding.Tried.Verdict == trial.Holds) {
			t.certain++
		}
	}
}

// Summary is the count by rule and the totals, as lines of text.
func (t *Tally) Summary() string {
	var out strings.Builder
	for _, rule := range slices.SortedFunc(maps.Keys(t.rules), func(a, b string) int { return cmp.Or(t.rules[b]-t.rules[a], cmp.Compare(a, b)) }) {
		fmt.Fprintf(&out, "%6d %s\n", t.rules[rule], rule)
	}
	if t.Fixed > 0 {
		fmt.Fprintf(&out, "Fixed %s in %s.\n", render.Count(t.Fixed, "finding"), render.Count(t.FixedFiles, "file"))
	}
	if t.untried > 0 {
		fmt.Fprintf(&out, "Not tried: %d of those, so their tests may now fail; --verify --fix makes only the fixes that hold.\n", t.untried)
	}
	if held := t.verdicts[trial.Fails]; held > 0 && !t.Verified {
		fmt.Fprintf(&out, "Held back: %d that would fail against the output of the last run.\n", held)
	}
	if t.Findings == 0 {
		return out.String() + "No findings.\n"
	}
	fmt.Fprintf(&out, "%s in %s", render.Count(t.Findings, "finding"), render.Count(t.Files, "file"))
	flags := "--fix"
	if t.Verified {
		fmt.Fprintf(&out, " (fails: %d, holds: %d, unverified: %d)", t.verdicts[trial.Fails], t.verdicts[trial.Holds], t.verdicts[trial.Unverified])
		flags = "--verify --fix"
	}
	if t.certain > 0 && t.Fixed == 0 {
		fmt.Fprintf(&out, "; %s repairs %d", flags, t.certain)
	}
	return out.String() + ".\n"
}
