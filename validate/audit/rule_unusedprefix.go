package audit

import (
	"litscope/filecheck/syntax"
)

var unusedPrefix = Rule{
	Name: "unused-prefix", Severity: Error,
	Summary: "A RUN line names a prefix that no directive has",
	Text: `Either the directives were lost or misspelt, or the name is left over. FileCheck rejects the file, unless the lit configuration allows unused prefixes.

    // RUN: opt %s | FileCheck %s --check-prefixes=CHECK,FAST
    // CHECK: ret

Calls behind a wrapper or with --allow-unused-prefixes, also from lit's configuration, are left alone, and so are generated tests, whose scripts choose among the prefixes.`,
	check: func(p *pass) {
		if p.Generated || len(p.Calls) == 0 {
			return
		}
		used := map[string]bool{}
		// A prefix whose lines are misspelt has its finding there.
		for _, l := range p.lookalikes() {
			used[l.prefix] = used[l.prefix] || l.meant
		}
		for i := range p.Calls {
			call := &p.Calls[i]
			if call.Test != p.Path || call.Options.AllowUnusedPrefixes || call.Wrapped {
				continue
			}
			prefixes := call.Options.Prefixes
			if len(prefixes) == 0 && len(call.Options.ImplicitNots) == 0 {
				prefixes = []syntax.Argument{{Value: "CHECK", Index: -1}}
			}
			for _, prefix := range prefixes {
				if used[prefix.Value] || p.hasDirective(prefix.Value) || isUnknownPrefix(prefix.Value) || !p.trusted(call) {
					continue
				}
				word, written := call.Word(prefix)
				if !written {
					word = call.Program
				}
				used[prefix.Value] = true
				p.report(word.Span, "no directive has the prefix "+prefix.Value, nil)
			}
		}
	},
}
