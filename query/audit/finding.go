package audit

import (
	"slices"

	"litscope/corpus/source"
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
	Fix      *Fix    // nil if there is none to suggest
	Verdict  Verdict // the zero value, unless it was verified
}

// A Fix is a way to remove a finding.
type Fix struct {
	Title   string // such as "add the colon"
	Edits   []Edit // at least one; in order, apart, and none adds or removes a line
	Certain bool   // the author can have meant nothing else
}

// An Edit replaces a span of a test's text.
type Edit struct {
	Span source.Span
	Text string
}

// Apply returns a copy of text with the edits made. They must be in order and apart.
func Apply(text []byte, edits []Edit) []byte {
	out, done := make([]byte, 0, len(text)+len(edits)), 0
	for _, edit := range edits {
		out = append(append(out, text[done:edit.Span.Start]...), edit.Text...)
		done = edit.Span.End
	}
	return append(out, text[done:]...)
}

// Merge returns the edits of the findings' fixes in order, each once. It leaves
// out, whole, a fix that collides with an earlier one, and returns the findings that it took.
func Merge(findings []*Finding) (edits []Edit, taken []*Finding) {
	end := 0
	for _, finding := range findings {
		end = max(end, finding.Fix.Edits[len(finding.Fix.Edits)-1].Span.End)
	}
	claimed, made := make([]bool, end+1), map[Edit]bool{}
	// An insertion claims the byte after it.
	claim := func(edit Edit) []bool { return claimed[edit.Span.Start:max(edit.Span.End, edit.Span.Start+1)] }
	for _, finding := range findings {
		if slices.ContainsFunc(finding.Fix.Edits, func(edit Edit) bool { return slices.Contains(claim(edit), true) && !made[edit] }) {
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
	slices.SortFunc(edits, func(a, b Edit) int { return a.Span.Start - b.Span.Start })
	return edits, taken
}

func replace(title string, span source.Span, text string, certain bool) *Fix {
	return &Fix{Title: title, Edits: []Edit{{span, text}}, Certain: certain}
}

// rewrite returns the uncertain fix that puts one text in each of the spans.
func rewrite(title string, spans []source.Span, text string) *Fix {
	fix := &Fix{Title: title}
	for _, span := range spans {
		fix.Edits = append(fix.Edits, Edit{span, text})
	}
	return fix
}
