package findings

import (
	"net/url"
	"slices"

	"litscope/internal/source"
	"litscope/validate/audit"
)

// SARIF is written without the library for it, which compiles regexes at start-up that every command would pay for.
type (
	sarifResult struct {
		RuleID     string           `json:"ruleId"`
		RuleIndex  int              `json:"ruleIndex"`
		Level      audit.Severity   `json:"level"`
		Message    sarifText        `json:"message"`
		Locations  [1]sarifLocation `json:"locations"`
		Fixes      []sarifFix       `json:"fixes,omitempty"`
		Properties struct {
			Lines []int `json:"lines"`
		} `json:"properties"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifFile struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifLocation struct {
		Physical struct {
			File   sarifFile   `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifFix struct {
		Description sarifText `json:"description"`
		Changes     [1]struct {
			File         sarifFile          `json:"artifactLocation"`
			Replacements []sarifReplacement `json:"replacements"`
		} `json:"artifactChanges"`
		Properties struct {
			Certain bool `json:"certain"`
		} `json:"properties"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent"`
	}
	node = map[string]any // for what a log has only once
)

func sarifLog(version string, results []sarifResult) node {
	var rules []node
	for _, rule := range audit.Rules() {
		rules = append(rules, node{
			"id":                   rule.Name,
			"shortDescription":     node{"text": rule.Summary},
			"help":                 node{"text": rule.Text, "markdown": rule.Text},
			"defaultConfiguration": node{"level": rule.Severity, "enabled": !rule.Optional},
		})
	}
	return node{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []node{{
			"tool":       node{"driver": node{"name": "litscope", "version": version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    append([]sarifResult{}, results...),
		}},
	}
}

func (p *Printer) sarifResult(f *audit.Finding) sarifResult {
	file := sarifFile{(&url.URL{Path: p.report.Shown}).String()}
	result := sarifResult{RuleID: f.Rule, RuleIndex: slices.Index(audit.Rules(), audit.RuleNamed(f.Rule)), Level: f.Severity, Message: sarifText{message(f)}}
	place := &result.Locations[0].Physical
	place.File, place.Region, result.Properties.Lines = file, p.region(f.Span), f.Lines
	if f.Fix != nil {
		fix := sarifFix{Description: sarifText{f.Fix.Title}}
		change := &fix.Changes[0]
		change.File, fix.Properties.Certain = file, f.Fix.Certain
		for _, edit := range f.Fix.Edits {
			change.Replacements = append(change.Replacements, sarifReplacement{p.region(edit.Span), sarifText{edit.Text}})
		}
		result.Fixes = []sarifFix{fix}
	}
	return result
}

func (p *Printer) region(span source.Span) (r sarifRegion) {
	r.StartLine, r.StartColumn = p.place(span.Start)
	r.EndLine, r.EndColumn = p.place(span.End)
	return r
}
