package audit

import (
	"fmt"
	"slices"

	"litscope/corpus"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

var shadowedDirective = Rule{
	Name: "shadowed-directive", Severity: Error,
	Summary: "A longer prefix of the same call hides a directive",
	Text: `At each place FileCheck tries only the longest prefix that fits. Here that is CHECK-NO, which "T:" cannot follow, so the call skips the line.

    // RUN: opt %s | FileCheck %s --check-prefixes=CHECK,CHECK-NO
    // CHECK-NOT: call

Likewise CHECK-L hides CHECK-LABEL, and CHECK-D hides CHECK-DAG. All that one prefix hides is one finding. Rename that prefix.`,
	check: func(p *pass) {
		shadowing, stems := p.shadowingPrefixes()
		if len(stems) == 0 {
			return
		}
		type hidden struct {
			head source.Span
			by   string
		}
		var all []hidden
		for d := range syntax.NewFinder(stems, new(syntax.Options).CommentNames()).All(p.Text) {
			for end := d.Suffix.Start + 1; end < d.Suffix.End && d.Kind.Valid(); end++ {
				prefix := p.Text[d.Prefix.Start:end]
				if call := shadowing[string(prefix)]; call != nil && p.Scope(call).Holds(end) {
					all = append(all, hidden{source.Span{Start: d.Prefix.Start, End: d.Suffix.End}, string(prefix)})
					break
				}
			}
		}
		for _, lines := range groupBy(all, func(h hidden) string { return h.by }) {
			var heads []source.Span
			for _, line := range lines {
				heads = append(heads, line.head)
			}
			message := fmt.Sprintf("in a call with the prefix %s, %s is no directive", lines[0].by, p.text(heads[0]))
			p.reportSpans(heads, message+ignored(len(heads)), nil)
		}
	},
}

// shadowingPrefixes returns a call for each prefix that may hide directives from it, and the prefixes of those directives.
func (p *pass) shadowingPrefixes() (calls map[string]*corpus.Call, stems []string) {
	calls = map[string]*corpus.Call{}
	for i := range p.Calls {
		call := &p.Calls[i]
		var named []string
		for _, prefix := range call.Options.Prefixes {
			stem, found := corpus.Shadowed(prefix.Value)
			if !found || calls[prefix.Value] != nil || !p.trusted(call) {
				continue
			} else if named == nil {
				named = slices.Sorted(slices.Values(call.Options.PrefixNames()))
			}
			if _, both := slices.BinarySearch(named, stem); both {
				calls[prefix.Value], stems = call, append(stems, stem)
			}
		}
	}
	slices.Sort(stems)
	return calls, slices.Compact(stems)
}
