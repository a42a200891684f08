package audit

import (
	"slices"

	"litscope/corpus"
)

// InForce reports whether the settings turn a rule on for a file.
func (r *Rule) InForce(c *corpus.Corpus, path string) bool { return new(Options).inForce(c, path)(r) }

// Needs returns the flag of the audit without which a rule finds nothing, or "".
func (r *Rule) Needs() string {
	switch {
	case r.Name == weakenedTestName:
		return "--since"
	case slices.ContainsFunc(runRules(), func(rule runRule) bool { return rule.Rule == r }):
		return "--verify"
	}
	return ""
}
