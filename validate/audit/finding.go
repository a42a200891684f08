package audit

import (
	"slices"

	"litscope/internal/source"
	"litscope/validate/trial"
)

// Severity is how sure a rule is that a test is at fault.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // a check is never made, or FileCheck refuses the test
	Warning Severity = "warning" // a check is made, but is likely weaker than was meant
)

// A Finding is one cause of trouble in a test. It holds none of the test's memory.
type Finding struct {
	Rule     string
	Severity Severity
	Span     source.Span // what to underline, within Line
	Line     int
	Lines    []int // every line that it covers, in order, Line among them
	Message  string
	Fix      *Fix         // nil if there is none to suggest
	Tried    trial.Result // the zero value, unless it was verified
}

// A Fix is a way to remove a finding.
type Fix struct {
	Title   string        // such as "add the colon"
	Edits   []source.Edit // at least one; in order and apart
	Certain bool          // the author can have meant nothing else
	// ForTools says that it changes what the tools do, and no check, so that running the test tries it.
	ForTools bool
}

// Merge returns the edits of the findings' fixes in order, each once. It leaves
// out, whole, a fix that collides with an earlier one, and returns the findings that it took.
func Merge(findings []*Finding) (edits []source.Edit, taken []*Finding) {
	end := 0
	for _, finding := range findings {
		end = max(end, finding.Fix.Edits[len(finding.Fix.Edits)-1].Span.End)
	}
	claimed, made := make([]bool, end+1), map[source.Edit]bool{}
	// An insertion claims the byte after it.
	claim := func(edit source.Edit) []bool { return claimed[edit.Span.Start:max(edit.Span.End, edit.Span.Start+1)] }
	for _, finding := range findings {
		if slices.ContainsFunc(finding.Fix.Edits, func(edit source.Edit) bool { return slices.Contains(claim(edit), true) && !made[edit] }) {
			continue
		}
		for _, edit := range finding.Fix.Edits {
			if !made[edit] {
				made[edit], edits = true, append(edits, edit)
			}
			for i := range claim(edit) {
				claimed[edit.Span.Start+i] = true
			}
		}
		taken = append(taken, finding)
	}
	slices.SortFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	return edits, taken
}

func replace(title string, span source.Span, text string, certain bool) *Fix {
	return &Fix{Title: title, Edits: []source.Edit{{Span: span, Text: text}}, Certain: certain}
}

// rewrite returns the uncertain fix that puts one text in each of the spans.
func rewrite(title string, spans []source.Span, text string) *Fix {
	fix := &Fix{Title: title}
	for _, span := range spans {
		fix.Edits = append(fix.Edits, source.Edit{Span: span, Text: text})
	}
	return fix
}
