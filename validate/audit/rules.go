package audit

import (
	"fmt"
	"path/filepath"
	"slices"

	"litscope/corpus"
)

// A Rule is one kind of fault. Its file holds its text, its check and its
// fix, and testdata/NAME.txtar shows what it finds and what it leaves alone.
type Rule struct {
	Name     string
	Severity Severity
	Optional bool   // it is off unless selected
	Summary  string // one line
	Text     string // Markdown that reads well as plain text

	check      func(*pass)
	afterSlips bool // it judges the test as if its slips were fixed
}

var rules = []*Rule{
	&missingColon, &blankBeforeColon, &wrongCase, &unknownSuffix, &misspeltPrefix, &missingPrefix, &unnamedPrefix, &noFileCheck, &unpipedFileCheck, &idleFileCheck, &misspeltRun, &uncollectedTest, &unknownFeature, &strayPercent,
	&unverifiedDiagnostic, &invalidDirective, &nothingBefore, &unusedPrefix, &ambiguousPrefix, &shadowedDirective,
	&undefinedCapture, &reboundCapture, &staleCapture, &regexEscape, &garbledNot, &unknownOp,
	&impossibleNot, &freshOperand, &uncheckedFunction, &matchesOwnPath, &pathSensitiveNot,
	&blindBlock, &otherSection, &disabledCheckHolds,
	&badSuppression, &unusedCapture, &onlyNot, &duplicateTest, &weakenedTest, &pastLimit,
}

// The names that stand for groups of rules.
const (
	Default = "default"
	All     = "all"
)

// Rules lists every rule. Do not change them.
func Rules() []*Rule { return rules }

// RuleNamed returns the rule with a name, or nil.
func RuleNamed(name string) *Rule {
	if i := slices.IndexFunc(rules, func(rule *Rule) bool { return rule.Name == name }); i >= 0 {
		return rules[i]
	}
	return nil
}

func (r *Rule) among(names []string) bool {
	return slices.Contains(names, r.Name) || slices.Contains(names, All) || !r.Optional && slices.Contains(names, Default)
}

// CheckNames returns an error for the first name that is neither a rule's nor a group's.
func CheckNames(names ...string) error {
	for _, name := range names {
		if name != Default && name != All && RuleNamed(name) == nil {
			return fmt.Errorf("there is no rule %q; 'litscope audit --explain all' lists them", name)
		}
	}
	return nil
}

// CheckSettings returns an error if a corpus's settings name a rule that does not exist.
func CheckSettings(c *corpus.Corpus) error {
	for _, table := range c.Settings.Tests {
		if err := CheckNames(slices.Concat(table.Select, table.Ignore)...); err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(c.Root, corpus.SettingsFile), err)
		}
	}
	return nil
}
