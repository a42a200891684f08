package explain

import (
	"bytes"
	"fmt"
	"sort"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A Stray is a directive that matches in the output of another section than the one that it is written in.
type Stray struct {
	Span    source.Span // in the check file
	Line    int
	Section int // the line at which that other section starts
}

// Message says what is wrong.
func (s Stray) Message() string {
	return fmt.Sprintf("this check matches the output of the section at line %d, not that of its own", s.Section)
}

// Strays returns the first check of each section to leave its output, after an earlier one has matched there.
func (c *Call) Strays() (strays []Stray) {
	if c.result == nil || c.Part != "" || c.Negated {
		return nil
	}
	output := c.result.Input.Text
	cuts, ownCuts := sectionCuts(output), sectionCuts(c.checks.Text)
	if len(cuts) != len(ownCuts) {
		return nil
	}
	atHome := -1 // the section that the checks are describing
	for i, step := range c.last {
		if step == nil || !step.Outcome.Found() || step.Outcome.Failed() {
			continue
		}
		d := &c.result.File.Directives[i]
		written, matched := sort.SearchInts(ownCuts, d.Prefix.Start), sort.SearchInts(cuts, step.Match.Start)
		line := bytes.TrimSpace(source.LineAround(output, step.Match.Start).In(output))
		switch {
		case written == matched:
			atHome = written
		case written != atHome || matched < written:
		case d.Kind == syntax.Label || opensSection(line):
			atHome = -1 // the author has gone on to the next section's output on purpose
		default:
			atHome = -1
			strays = append(strays, Stray{d.Span(), c.lineAt(d.Prefix.Start), c.lineAt(ownCuts[matched-1])})
		}
	}
	return strays
}

func sectionCuts(text []byte) (offsets []int) {
	at := 0
	for line := range bytes.Lines(text) {
		if bytes.HasSuffix(bytes.TrimSpace(line), []byte("// -----")) {
			offsets = append(offsets, at)
		}
		at += len(line)
	}
	return offsets
}

// opensSection knows the marker, an alias, a module and a function's header.
func opensSection(line []byte) bool {
	if len(line) == 0 || line[0] == '#' || line[0] == '!' || line[0] == '/' {
		return true
	}
	op, rest, _ := bytes.Cut(line, []byte(" "))
	return bytes.HasSuffix(op, []byte("module")) || bytes.HasSuffix(op, []byte("func")) || bytes.HasPrefix(rest, []byte("@")) && bytes.HasSuffix(rest, []byte("{"))
}
