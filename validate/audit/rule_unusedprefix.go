package audit

import (
	"bytes"
	"path"
	"strings"

	"litscope/corpus"
	"litscope/filecheck/syntax"
)

var unusedPrefix = Rule{
	Name: "unused-prefix", Severity: Error,
	Summary: "A RUN line names a prefix that no directive has",
	Text: `Either the directives were lost or misspelt, or the name is left over. FileCheck rejects the file, unless the lit configuration allows unused prefixes.

    // RUN: opt %s | FileCheck %s --check-prefixes=CHECK,FAST
    // CHECK: ret

Calls with --allow-unused-prefixes or behind a wrapper are left alone, and so are folders whose lit.local.cfg or lit.cfg.py has that flag, and generated tests, whose scripts choose among the prefixes.`,
	check: func(p *pass) {
		if p.Generated || len(p.Calls) == 0 {
			return
		}
		used := map[string]bool{}
		for i := range p.Directives {
			if prefix := p.Directives[i].Prefix.In(p.Text); !used[string(prefix)] {
				used[string(prefix)] = true
			}
		}
		// A prefix whose lines are misspelt has its finding there.
		for _, l := range p.lookalikes() {
			used[l.prefix] = used[l.prefix] || l.meant
		}
		before := len(p.findings)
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
				if used[prefix.Value] || strings.ContainsAny(prefix.Value, "%$`") || !p.trusted(call) {
					continue
				}
				if len(p.findings) == before && p.configAllowsUnused() {
					return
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

// configAllowsUnused reads, and does not execute, the lit configuration above the test.
func (p *pass) configAllowsUnused() bool {
	const flag = "-allow-unused-prefixes"
	p.facts() // the answer depends on other files
	for folder := p.Path; folder != ""; {
		folder = corpus.Parent(folder)
		for _, name := range [...]string{"lit.local.cfg", "lit.cfg.py", "lit.cfg"} {
			text, _ := p.corpus.Read(path.Join(folder, name)) // most folders have none
			if _, after, found := bytes.Cut(text, []byte(flag)); found {
				return !bytes.HasPrefix(after, []byte("=false"))
			}
		}
	}
	return false
}
