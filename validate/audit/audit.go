// Package audit finds the checks that check nothing.
//
// Test audits one file that is in memory, and Stream a whole selection. Neither
// runs anything, unless Stream is given a Verifier. Each rule is a value in a file
// named rule_*.go. The rules share two readings of a test: a screen of its live
// patterns, and the lookalikes among its comments.
package audit

import (
	"slices"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// Options say how to audit a test. The zero value follows the corpus's settings.
type Options struct {
	// Select, if not empty, replaces the rules that the settings select. Ignore adds to those that they ignore.
	Select, Ignore []string
	// Symbols are those of the test, if the caller has them. Few tests need them.
	Symbols *symbol.File
	// Facts may be nil. The rules that need them then keep quiet.
	Facts *Facts
	// Before, if set, is the test as it was, for the rule that judges a change.
	Before *corpus.Test
	// OnFact, if set, hears each time that the findings come to depend on other files.
	OnFact func()
}

// inForce returns the test of whether a rule applies to a file.
func (o *Options) inForce(c *corpus.Corpus, path string) func(*Rule) bool {
	settings := c.Settings.For(path)
	selected := o.Select
	if len(selected) == 0 {
		selected = settings.Select
	}
	if len(selected) == 0 {
		selected = []string{Default}
	}
	return func(rule *Rule) bool {
		return rule.among(selected) && !rule.among(o.Ignore) && !rule.among(settings.Ignore)
	}
}

// Test returns the findings in a test, in order, less those that its comments suppress.
// It is safe for concurrent use.
func Test(c *corpus.Corpus, test *corpus.Test, options Options) []Finding {
	p := &pass{Test: test, corpus: c, options: options, named: RuleNamed, role: test.Role()}
	p.suppressions = findSuppressions(test)
	inForce := options.inForce(c, test.Path)
	for _, p.rule = range rules {
		switch {
		case !inForce(p.rule):
		case p.rule.afterSlips:
			p.checkMended()
		default:
			p.rule.check(p)
		}
	}
	if p.mended != nil && p.mended != p {
		p.mended.live.release()
	}
	p.live.release()
	p.dropSuppressed()
	slices.SortStableFunc(p.findings, func(a, b Finding) int { return a.Span.Start - b.Span.Start })
	return p.findings
}

// A pass is one test under audit. What its rules share is computed when the first of them asks.
type pass struct {
	*corpus.Test
	corpus       *corpus.Corpus
	options      Options
	role         corpus.Role
	named        func(string) *Rule // RuleNamed, which a rule's own value cannot refer to
	rule         *Rule              // the one at work
	findings     []Finding
	suppressions []suppression

	lines               *source.Lines
	prefixNames         []string         // see prefixes
	firsts              []int            // see firstMatches
	anchors             map[prefixIn]int // see anchored
	dead                []lookalike      // see lookalikes
	doubtful            []string         // see noteDoubtful
	unread              []family         // see families
	headers             []int32          // see headerAbove
	mended              *pass            // see mendedPass
	mendedLines         map[int]bool
	doubtfulDefinitions map[string]bool // see definedInDoubt
	forbidden           int             // how many names cannotAppear has sought
	flows               map[flow]bool   // see feedsInInput
	flowsIn             source.Span
	used                map[string]bool  // see hasDirective
	openers             map[string]bool  // see readsAsOutput
	missed              map[string]bool  // see missesDirectives
	deadDefinitions     map[string][]int // see deadAbove
	live                *screen
}

func (p *pass) symbols() *symbol.File {
	if p.options.Symbols == nil {
		p.options.Symbols = symbol.Resolve(p.Test)
	}
	return p.options.Symbols
}

func (p *pass) facts() *Facts {
	if p.options.OnFact != nil {
		p.options.OnFact()
	}
	return p.options.Facts
}

func (p *pass) lineOf(offset int) int {
	if p.lines == nil {
		p.lines = source.NewLines(p.Text)
	}
	return p.lines.Position(offset).Line
}

// lineAt returns the line that holds an offset, without its line end. Its cost does not grow with the line.
func (p *pass) lineAt(offset int) source.Span {
	line := p.lineOf(offset)
	return p.lines.Span(line)
}

func (p *pass) text(span source.Span) string { return string(span.In(p.Text)) }

// report adds a finding of the current rule.
func (p *pass) report(span source.Span, message string, fix *Fix) {
	p.reportSpans([]source.Span{span}, message, fix)
}

// reportSpans adds one finding that covers several spans, and stands at the first in the text.
func (p *pass) reportSpans(spans []source.Span, message string, fix *Fix) {
	first := slices.MinFunc(spans, func(a, b source.Span) int { return a.Start - b.Start })
	lines := make([]int, len(spans))
	for i, span := range spans {
		lines[i] = p.lineOf(span.Start)
	}
	slices.Sort(lines)
	first.End = max(min(first.End, p.lineAt(first.Start).End), first.Start)
	p.findings = append(p.findings, Finding{
		Rule: p.rule.Name, Severity: p.rule.Severity, Span: first, Line: lines[0], Lines: slices.Compact(lines), Message: message, Fix: fix,
	})
}

// groupBy gathers the items that share a key, in the order in which the keys first come.
func groupBy[Item any, Key comparable](items []Item, key func(Item) Key) (groups [][]Item) {
	numbers := map[Key]int{}
	for _, item := range items {
		k := key(item)
		if _, found := numbers[k]; !found {
			numbers[k], groups = len(groups), append(groups, nil)
		}
		groups[numbers[k]] = append(groups[numbers[k]], item)
	}
	return groups
}
