package ide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/validate/audit"
	"litscope/validate/strength"
	"litscope/validate/suite"
)

// Advice is the severity of a finding that is no fault in itself, and that an editor shows quietly.
const Advice audit.Severity = "advice"

// A Gap is what the checks leave unchecked at one directive: in the line that it matches, and up to the next directive's.
type Gap struct {
	Line   int
	Blind  string // why its block is blind, if it is that block's label
	Output []UncheckedLine
}

// An UncheckedLine is a line of output, and the words of it that could be wrong without a check failing.
type UncheckedLine struct {
	Number int
	Text   string
	Words  []source.Span // in order and apart
	Fault  strength.Fault
}

// GapsOf returns the gaps of a test in order, once 'strength' has kept what that needs. It starts no tool.
func GapsOf(ctx context.Context, c *corpus.Corpus, test *corpus.Test, kept *suite.Kept) (gaps []Gap) {
	blocks := strength.FromKept(ctx, c, test, kept)
	strength.Rank(blocks)
	at, judged := map[int]int{}, map[int]bool{}
	gapAt := func(line int) *Gap {
		if _, found := at[line]; !found {
			at[line], gaps = len(gaps), append(gaps, Gap{Line: line})
		}
		return &gaps[at[line]]
	}
	for _, block := range blocks {
		if !block.Weak() || judged[block.Line] { // of several RUN lines, the weakest speaks
			continue
		}
		judged[block.Line] = true
		if block.Blind {
			gapAt(block.Line).Blind = strings.TrimSuffix("these checks also hold without "+block.PassNames()+"; "+block.Hint, "; ")
		}
		for _, fault := range block.Missed {
			gapAt(fault.CheckLine).add(fault)
		}
	}
	slices.SortFunc(gaps, func(a, b Gap) int { return a.Line - b.Line })
	for _, gap := range gaps {
		slices.SortFunc(gap.Output, func(a, b UncheckedLine) int { return a.Number - b.Number })
	}
	return gaps
}

func (g *Gap) add(fault strength.Fault) {
	i := slices.IndexFunc(g.Output, func(l UncheckedLine) bool { return l.Number == fault.Line })
	if i < 0 {
		i, g.Output = len(g.Output), append(g.Output, UncheckedLine{Number: fault.Line, Text: fault.Before, Fault: fault})
	}
	line := &g.Output[i]
	overlaps := func(s source.Span) bool { return s.Start < fault.Words.End && fault.Words.Start < s.End }
	if fault.Words.Len() > 0 && !slices.ContainsFunc(line.Words, overlaps) {
		line.Words = append(line.Words, fault.Words)
		slices.SortFunc(line.Words, func(a, b source.Span) int { return a.Start - b.Start })
	}
}

// A Fragment is a stretch of a line of output.
type Fragment struct {
	Text    string
	Differs bool // a fault there is missed
}

// Fragments cuts the line, less its indentation, at its unchecked words.
func (l UncheckedLine) Fragments() (fragments []Fragment) {
	done := len(l.Text) - len(strings.TrimLeft(l.Text, " \t"))
	for _, word := range l.Words {
		fragments = append(fragments, Fragment{l.Text[min(done, word.Start):word.Start], false}, Fragment{l.Text[word.Start:word.End], true})
		done = word.End
	}
	return append(fragments, Fragment{Text: l.Text[done:]})
}

// Gaps returns the document's gaps as findings.
func (d *Document) Gaps(ctx context.Context) (findings []audit.Finding) {
	const mostLines = 5
	for _, gap := range GapsOf(ctx, d.around.Corpus, d.Test, d.around.Kept) {
		finding := audit.Finding{Rule: "unchecked", Severity: Advice, Span: d.lines().Span(gap.Line), Line: gap.Line, Lines: []int{gap.Line}}
		if directives := d.directivesIn(finding.Span); len(directives) > 0 {
			finding.Span = directives[0].Span()
		}
		var message []string
		if gap.Blind != "" {
			finding.Rule, finding.Severity, message = "blind-block", audit.Warning, []string{gap.Blind}
		}
		for _, line := range gap.Output[:min(len(gap.Output), mostLines)] {
			var marked strings.Builder
			for _, fragment := range line.Fragments() {
				if fragment.Differs {
					fragment.Text = "«" + fragment.Text + "»"
				}
				marked.WriteString(fragment.Text)
			}
			fault, quoted := line.Fault.Kind.Describe(), clip(marked.String(), maxQuoted)
			message = append(message, fmt.Sprintf("still passes if %s, at output line %d: %s", fault, line.Number, quoted))
		}
		if len(gap.Output) > mostLines {
			message = append(message, fmt.Sprintf("and %d more lines; 'litscope strength --fix' checks them", len(gap.Output)-mostLines))
		}
		finding.Message = strings.Join(message, "\n")
		findings = append(findings, finding)
	}
	return findings
}
