package browse

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/validate/audit"
	"litscope/validate/suite"
)

// A Summary is the counts of a file or folder, or of a rule.
type Summary struct {
	Path, Name           string
	IsFolder             bool
	Size                 int64
	Files, Tests         int
	Errors, Warnings     int
	Pass, Fail, Outdated int
	Reason               *Reason // see AddReasons
}

// Findings is the number of errors and warnings.
func (s Summary) Findings() int { return s.Errors + s.Warnings }

// Verdicts is the number of tests that have one.
func (s Summary) Verdicts() int { return s.Pass + s.Fail + s.Outdated }

// A Folder is a summary and those of its entries.
type Folder struct {
	Summary
	// Entries has folders first. One that holds only another is named down to that, as "llvm/test".
	Entries []Summary
	// Audited is false while the tests and findings are not counted.
	Audited bool
	Rules   []Summary // those with findings, most first
	Found   []Finding
	Unread  []corpus.Problem // the files that the audit could not read
	// RuleOff says that the settings turn the rule that was asked for on for no file here.
	RuleOff bool

	notable []Summary // the files with findings or a verdict
}

// Folder sums up a listing, with the findings of one rule or, given "", of all.
// Unless patient, it leaves out what would take long.
func (v *Visit) Folder(ctx context.Context, listing *Listing, rule string, patient bool) (*Folder, error) {
	if listing.IsFile() {
		return nil, Refusal(listing.Path + " is a file; name a folder")
	} else if rule != "" && audit.RuleNamed(rule) == nil {
		return nil, Refusal("the audit has no rule " + rule)
	}
	audits, err := v.audits(ctx, listing, patient)
	if err != nil {
		return nil, err
	}
	states, err := suite.States(v.Corpus, listing.Path)
	if err != nil {
		return nil, err
	}
	folder := &Folder{Summary: Summary{Path: listing.Path, IsFolder: true}, Audited: audits != nil}
	var child string
	for i, file := range listing.Files {
		if child == "" || !corpus.Within(file.Path, child) {
			child = childOf(listing.Path, file.Path)
			folder.Entries = append(folder.Entries, Summary{Path: file.Path, IsFolder: child != file.Path})
		}
		entry := &folder.Entries[len(folder.Entries)-1]
		if entry.IsFolder {
			entry.Path = commonFolder(entry.Path, corpus.Parent(file.Path))
		}
		var holds audited
		if folder.Audited {
			holds = *audits[i]
		}
		if holds.problem != "" {
			folder.Unread = append(folder.Unread, corpus.Problem{Path: file.Path, Cause: holds.problem})
		}
		own := summaryOf(file, holds.isTest, states[file.Path])
		for _, finding := range holds.findings {
			folder.rule(finding.Rule).addFinding(finding)
			if rule == "" || finding.Rule == rule {
				own.addFinding(finding)
				folder.Found = append(folder.Found, finding)
			}
		}
		entry.add(own)
		folder.add(own)
		if own.Findings()+own.Verdicts() > 0 {
			folder.notable = append(folder.notable, own)
		}
	}
	if rule != "" && len(folder.Found) == 0 {
		inForce := func(file corpus.File) bool { return audit.RuleNamed(rule).InForce(v.Corpus, file.Path) }
		folder.RuleOff = !slices.ContainsFunc(listing.Files, inForce)
	}
	for i := range folder.Entries {
		folder.Entries[i].Name = below(listing.Path, folder.Entries[i].Path)
	}
	folder.Entries = append(folder.Folders(), slices.DeleteFunc(folder.Entries, func(s Summary) bool { return s.IsFolder })...)
	folder.Rules = Most(folder.Rules, Summary.Findings, len(folder.Rules))
	return folder, nil
}

// Folders returns the entries that are folders.
func (f *Folder) Folders() []Summary {
	return slices.DeleteFunc(slices.Clone(f.Entries), func(s Summary) bool { return !s.IsFolder })
}

// A Chart has a bar for each of the parts of a folder.
type Chart struct {
	Layout
	Bars []Summary
}

// Chart returns the largest parts by some measure, at the first level where there is more than one.
func (f *Folder) Chart(measure func(Summary) int, limit int) Chart {
	files := Most(f.notable, measure, len(f.notable))
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	layout, parts := layoutOf(f.Path, paths), map[string]Summary{}
	for _, file := range files {
		path := layout.partOf(file.Path)
		part := parts[path]
		part.Path, part.Name, part.IsFolder = path, below(layout.top, path), path != file.Path
		part.add(file)
		parts[path] = part
	}
	return Chart{layout, Most(slices.Collect(maps.Values(parts)), measure, limit)}
}

// Most returns up to limit of the summaries that have some of a measure, largest first.
func Most(summaries []Summary, measure func(Summary) int, limit int) []Summary {
	summaries = slices.DeleteFunc(slices.Clone(summaries), func(s Summary) bool { return measure(s) == 0 })
	slices.SortFunc(summaries, func(a, b Summary) int { return cmp.Or(measure(b)-measure(a), strings.Compare(a.Name, b.Name)) })
	return summaries[:min(limit, len(summaries))]
}

func (f *Folder) rule(name string) *Summary {
	at := slices.IndexFunc(f.Rules, func(s Summary) bool { return s.Name == name })
	if at < 0 {
		at, f.Rules = len(f.Rules), append(f.Rules, Summary{Name: name})
	}
	return &f.Rules[at]
}

func (s *Summary) add(other Summary) {
	s.Size, s.Files, s.Tests = s.Size+other.Size, s.Files+other.Files, s.Tests+other.Tests
	s.Errors, s.Warnings = s.Errors+other.Errors, s.Warnings+other.Warnings
	s.Pass, s.Fail, s.Outdated = s.Pass+other.Pass, s.Fail+other.Fail, s.Outdated+other.Outdated
}

func summaryOf(file corpus.File, isTest bool, state suite.State) Summary {
	s := Summary{Path: file.Path, Files: 1, Size: file.Size}
	if isTest {
		s.Tests++
	}
	switch state {
	case suite.Pass:
		s.Pass++
	case suite.Fail:
		s.Fail++
	case suite.Outdated:
		s.Outdated++
	}
	return s
}

func (s *Summary) addFinding(finding Finding) {
	if finding.Severity == audit.Error {
		s.Errors++
	} else {
		s.Warnings++
	}
}
