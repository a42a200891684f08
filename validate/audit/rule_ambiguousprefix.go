package audit

var ambiguousPrefix = Rule{
	Name: "ambiguous-prefix", Severity: Warning,
	Summary: "A prefix is another prefix plus a suffix",
	Text: `With the prefixes CHECK and CHECK-NOT, the line "CHECK-NOT: x" demands x in one call and forbids it in the other.

    // RUN: opt %s | FileCheck %s
    // RUN: opt -O0 %s | FileCheck %s --check-prefix=CHECK-NOT

A prefix that only ends like a suffix is left alone while no call names the rest of it. Rename the longer prefix.`,
	check: func(p *pass) {
		reported := map[string]bool{}
		for i := range p.Calls {
			call := &p.Calls[i]
			for _, prefix := range call.Options.Prefixes {
				stem, suffix := cutSuffix(prefix.Value)
				if suffix == "" || call.Test != p.Path || !p.trusted(call) || reported[prefix.Value] || !p.names(stem) {
					continue
				}
				if word, written := call.Word(prefix); written {
					reported[prefix.Value] = true
					p.report(word.Span, "the prefix "+prefix.Value+" is also the prefix "+stem+" with the suffix "+suffix, nil)
				}
			}
		}
	},
}
