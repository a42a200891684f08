package ide

import (
	"fmt"
	"slices"
	"strings"

	"litscope/internal/source"
	"litscope/validate/audit"
)

// An Action is one thing to do about a finding.
type Action struct {
	audit.Fix
	Finding *audit.Finding
}

// Actions returns the fixes of the findings on the lines that a span touches, then
// one that makes every certain fix in the file, then a way to suppress each finding.
func (d *Document) Actions(span source.Span) (actions []Action) {
	first, last := d.lineOf(span.Start), d.lineOf(span.End)
	findings := d.findings()
	var certain []*audit.Finding
	var suppressions []Action
	for i := range findings {
		finding := &findings[i]
		if finding.Fix != nil && finding.Fix.Certain {
			certain = append(certain, finding)
		}
		if at, _ := slices.BinarySearch(finding.Lines, first); at == len(finding.Lines) || finding.Lines[at] > last || len(suppressions) == maxListed {
			continue
		}
		if finding.Fix != nil {
			fix := *finding.Fix
			fix.Title = clip(strings.ToUpper(fix.Title[:1])+fix.Title[1:], maxQuoted)
			actions = append(actions, Action{fix, finding})
		}
		edits := []source.Edit{audit.Suppress(d.Test, finding, "TODO say why")}
		suppressions = append(suppressions, Action{audit.Fix{Title: "Suppress " + finding.Rule + " here", Edits: edits}, finding})
	}
	if len(actions) > 0 && actions[0].Certain && len(certain) > 1 {
		edits, taken := audit.Merge(certain)
		actions = append(actions, Action{audit.Fix{Title: fmt.Sprintf("Make all %d certain fixes in this file", len(taken)), Edits: edits}, actions[0].Finding})
	}
	return append(actions, suppressions...)
}
