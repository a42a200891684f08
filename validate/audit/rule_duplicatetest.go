package audit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"litscope/corpus/lit"
)

var duplicateTest = Rule{
	Name: "duplicate-test", Severity: Warning, Optional: true,
	Summary: "A test is a copy of another",
	Text: `Two files with the same bytes cost time twice, and one was often meant to differ.

The later path is reported. Copies in different folders are left alone if they name their folder with %S or %p. A folder's lit configuration can also make a copy useful, so the rule is off by default. It needs the index.`,
	check: func(p *pass) {
		if !p.role.Runs {
			return
		}
		local := slices.ContainsFunc(p.Commands, func(c lit.Command) bool { return strings.Contains(c.Text, "%S") })
		for _, other := range p.facts().filesOfSize(int64(len(p.Text))) {
			if other >= p.Path {
				return
			} else if local && path.Dir(other) != path.Dir(p.Path) {
				continue
			}
			if text, err := p.corpus.Read(other); err == nil && bytes.Equal(text, p.Text) {
				p.report(p.Script.Lines[0].Span, "this test is a copy of "+other, nil)
				return
			}
		}
	},
}
