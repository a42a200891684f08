package audit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A flagged line is one that a finding covers.
type flagged struct {
	fault string // the rule and the message, less the numbers that move with the lines
	rule  string
	line  int
	mark  string
}

func flaggedLines(text []byte, findings []Finding) (all []flagged) {
	markOf := marker(text)
	for _, finding := range findings {
		fault := finding.Rule + " " + strings.Join(strings.FieldsFunc(finding.Message, unicode.IsDigit), "")
		for _, line := range finding.Lines {
			all = append(all, flagged{fault, finding.Rule, line, markOf(line)})
		}
	}
	slices.SortStableFunc(all, func(a, b flagged) int { return a.line - b.line })
	return all
}

// unmatched returns the lines of some for which others has none with the same rule and text.
func unmatched(some, others []flagged) []flagged {
	left := map[[2]string]int{}
	for _, f := range others {
		left[[2]string{f.rule, f.mark}]++
	}
	return slices.DeleteFunc(slices.Clone(some), func(f flagged) bool {
		left[[2]string{f.rule, f.mark}]--
		return left[[2]string{f.rule, f.mark}] >= 0
	})
}

// inherited returns the marks that excuse the findings which an earlier text had already. A line
// that was edited where it stands, as when an op is renamed, keeps its excuse if it keeps its fault.
func inherited(oldText, text []byte, oldFindings, findings []Finding) marks {
	known := marksOf(oldText, oldFindings)
	then, now := flaggedLines(oldText, oldFindings), flaggedLines(text, findings)
	gone, come := unmatched(then, now), unmatched(now, then)
	if len(gone) == 0 || len(come) == 0 {
		return known
	}
	oldLines, lines := strings.Split(string(oldText), "\n"), strings.Split(string(text), "\n")
	for _, hunk := range lcs.DiffLines(oldLines, lines) {
		successors := slices.Clone(between(come, hunk.ReplStart, hunk.ReplEnd))
		for _, old := range between(gone, hunk.Start, hunk.End) {
			i := slices.IndexFunc(successors[:min(len(successors), reach)], func(f flagged) bool {
				return f.fault == old.fault && likeness(wordsOf(oldLines[old.line-1]), wordsOf(lines[f.line-1])) >= 0.5
			})
			if i >= 0 {
				known[old.rule] = append(known[old.rule], successors[i].mark)
				successors[i] = successors[0]
				successors = successors[1:]
			}
		}
	}
	return known
}

// between returns the flagged lines in a range that counts from 0.
func between(all []flagged, start, end int) []flagged {
	first := func(index int) int {
		i, _ := slices.BinarySearchFunc(all, index+1, func(f flagged, line int) int { return f.line - line })
		return i
	}
	return all[first(start):first(end)]
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' })
}

// likeness is the share of their words that two lists have in common, from 0 to 1.
func likeness(a, b []string) float64 {
	counts, shared := map[string]int{}, 0
	for _, word := range a {
		counts[word]++
	}
	for _, word := range b {
		if counts[word] > 0 {
			counts[word]--
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(a)+len(b), 1))
}
