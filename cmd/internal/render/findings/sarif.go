package findings

import (
	"net/url"
	"slices"

	"litscope/corpus/source"
	"litscope/query/audit"
)

// SARIF is written with plain maps: the library for it compiles regexes at start-up, which every command would pay for.
type sarifResult = map[string]any

type node = map[string]any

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
	file := node{"uri": (&url.URL{Path: p.report.Shown}).String()}
	result := sarifResult{
		"ruleId":     f.Rule,
		"ruleIndex":  slices.Index(audit.Rules(), audit.RuleNamed(f.Rule)),
		"level":      f.Severity,
		"message":    node{"text": message(f)},
		"locations":  []node{{"physicalLocation": node{"artifactLocation": file, "region": p.region(f.Span)}}},
		"properties": node{"lines": f.Lines},
	}
	if f.Fix != nil {
		var replacements []node
		for _, edit := range f.Fix.Edits {
			replacements = append(replacements, node{"deletedRegion": p.region(edit.Span), "insertedContent": node{"text": edit.Text}})
		}
		result["fixes"] = []node{{
			"description":     node{"text": f.Fix.Title},
			"artifactChanges": []node{{"artifactLocation": file, "replacements": replacements}},
			"properties":      node{"certain": f.Fix.Certain},
		}}
	}
	return result
}

func (p *Printer) region(span source.Span) node {
	line, start := p.place(span.Start)
	last, end := p.place(span.End)
	return node{"startLine": line, "startColumn": start, "endLine": last, "endColumn": end}
}
