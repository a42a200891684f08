package audit

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"litscope/internal/source"
)

// marks stand for the lines that findings cover, by rule. They do not depend on where a line is.
type marks map[string][]string

func marksOf(text []byte, findings []Finding) marks {
	all, markOf := marks{}, marker(text)
	for _, finding := range findings {
		for _, line := range finding.Lines {
			all[finding.Rule] = append(all[finding.Rule], markOf(line))
		}
	}
	for _, list := range all {
		slices.Sort(list)
	}
	return all
}

// marker returns the function that gives the mark of a line. It reads a line once, however many findings that has.
func marker(text []byte) func(line int) string {
	lines, known := source.NewLines(text), map[int]string{}
	return func(line int) string {
		if known[line] == "" {
			words := bytes.FieldsFunc(lines.Span(line).In(text), func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
			known[line] = fmt.Sprintf("%016x", xxhash.Sum64(bytes.Join(words, []byte(" "))))
		}
		return known[line]
	}
}

// faultOf gives one name to the rules that say why a line is not read. A line that was
// accepted as unread stays accepted when another of them comes to name the reason.
func faultOf(rule string) string {
	switch rule {
	case missingColon.Name, blankBeforeColon.Name, wrongCase.Name, unknownSuffix.Name, misspeltPrefix.Name,
		unnamedPrefix.Name, noFileCheck.Name, unpipedFileCheck.Name, misspeltRun.Name:
		return "unread"
	}
	return rule
}

// subtract drops the findings all of whose lines are marked. Each mark excuses one line.
func (m marks) subtract(text []byte, findings []Finding) []Finding {
	if len(m) == 0 {
		return findings
	}
	left, markOf := map[[2]string]int{}, marker(text)
	for rule, list := range m {
		for _, mark := range list {
			left[[2]string{faultOf(rule), mark}]++
		}
	}
	return slices.DeleteFunc(findings, func(finding Finding) bool {
		known := true
		for _, line := range finding.Lines {
			key := [2]string{faultOf(finding.Rule), markOf(line)}
			left[key]--
			known = known && left[key] >= 0
		}
		return known
	})
}
