package findings

import (
	"fmt"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/validate/audit"
)

// Rule returns a rule's text, for --explain and for its section of the manual.
func Rule(rule *audit.Rule) string {
	state := "on"
	if rule.Optional {
		state = "off"
	}
	return fmt.Sprintf("## %s\n\n%s. Severity: %s; %s by default.\n\n%s\n", rule.Name, rule.Summary, rule.Severity, state, wrap(rule.Text))
}

// Rules returns the page of all rules.
func Rules() string {
	page := "# Audit rules\n\n`litscope audit --explain all` prints this page, and `--explain RULE` one section of it.\n"
	for _, rule := range audit.Rules() {
		page += "\n" + Rule(rule)
	}
	return page
}

// RulesJSON returns an object a line for some rules.
func RulesJSON(rules []*audit.Rule) string {
	type object struct {
		Rule     string         `json:"rule"`
		Severity audit.Severity `json:"severity"`
		Default  bool           `json:"default"`
		Summary  string         `json:"summary"`
		Text     string         `json:"text"`
	}
	var out []byte
	for _, rule := range rules {
		out = render.Style{}.AppendJSON(out, object{rule.Name, rule.Severity, !rule.Optional, rule.Summary, rule.Text})
	}
	return string(out)
}

// wrap breaks the paragraphs of a text, and leaves its indented examples as they are.
func wrap(text string) string {
	const width = 100
	var out []string
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > width && line[0] != ' ' {
			cut := strings.LastIndexByte(line[:width+1], ' ')
			out, line = append(out, line[:cut]), line[cut+1:]
		}
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}
