package execute

import (
	"cmp"
	"fmt"
	"math/bits"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
	"litscope/internal/source"
	"litscope/store/results"
)

// Doubts are what is not known of a configuration that was read and not executed.
type Doubts struct {
	Folder        *results.Failure // why no test of the folder has a verdict, if none has
	Features      litconfig.Set    // as they were read
	Absent        []string         // features that the user says are not available
	Substitutions []results.Failure

	root string
}

func (d *Doubts) explain(what string, fact litconfig.Fact, advice string) string {
	where := ""
	if file, err := filepath.Rel(d.root, fact.File); err == nil && fact.Line > 0 {
		where = fmt.Sprintf(" (%s:%d)", filepath.ToSlash(file), fact.Line)
	}
	return fmt.Sprintf("can't tell %s: that depends on %s%s; %s", what, fact.Needs, where, advice)
}

func (d *Doubts) doubtFolder(what string, fact litconfig.Fact, advice string) {
	d.Folder = &results.Failure{Cause: results.Features, Name: fact.Needs, Advises: true, Message: d.explain(what, fact, advice)}
}

// doubtMark, with a number after it, stands for a substitution whose value is not known.
const doubtMark = "\uF8F2"

func (d *Doubts) mark(s litconfig.Substitution, value litconfig.Text) string {
	s.Needs = cmp.Or(s.Needs, value.Needs())
	advice := fmt.Sprintf("give --build, or --subst '%s=VALUE'", s.Name)
	if !strings.HasPrefix(s.Name, "%") { // most often a tool, for which the configuration has a stand-in
		advice += fmt.Sprintf(" ('%s=%[1]s' leaves it as it is)", s.Name)
	}
	message := d.explain("what "+s.Name+" stands for", s.Fact, advice)
	d.Substitutions = append(d.Substitutions, results.Failure{Cause: results.UnknownSubstitution, Name: s.Name, Advises: true, Message: message})
	return doubtMark + strconv.Itoa(len(d.Substitutions)-1) + doubtMark
}

// has tells whether a feature is available, or one that matches a name with {{regexes}} in it.
func (c *Config) has(feature lit.Word) litconfig.Fact {
	if holds, _ := (lit.Condition{Word: feature}).Holds(c.Features); holds { // a malformed regex is reported with the test's other problems
		return litconfig.Fact{Truth: litconfig.Yes}
	}
	read := &c.Doubts.Features
	fact := read.Matches(feature)
	if fact.Truth == litconfig.Yes || slices.Contains(c.Doubts.Absent, feature.Text) || fact == read.Rest && c.decidedByHost(feature.Text) {
		return litconfig.Fact{}
	}
	return fact
}

// decidedByHost reports whether lit's helpers are the source of a feature, so that a file which was not read is not.
func (c *Config) decidedByHost(feature string) bool {
	some := func(is func(string, string) bool, affix string) bool {
		return is(feature, affix) && slices.ContainsFunc(c.Features, func(other string) bool { return is(other, affix) })
	}
	return some(strings.HasPrefix, "system-") || some(strings.HasPrefix, "target=") || some(strings.HasPrefix, "host=") ||
		some(strings.HasPrefix, "host-byteorder-") || some(strings.HasSuffix, "-registered-target") ||
		slices.Contains(c.Doubts.Features.Denied, feature)
}

// maxDoubts bounds the unknown features of one condition for which every combination is tried.
const maxDoubts = 8

// decide tells whether a condition holds, whatever its unknown features are. If not, it returns the first of those.
func (c *Config) decide(condition lit.Condition) (answer litconfig.Truth, cause lit.Word) {
	known, unknown := map[string]bool{}, []lit.Word(nil)
	for _, feature := range condition.Features {
		fact := c.has(feature)
		if _, seen := known[feature.Text]; !seen && fact.Truth == litconfig.Unknown {
			unknown = append(unknown, feature)
		}
		known[feature.Text] = fact.Truth == litconfig.Yes
	}
	if len(unknown) > maxDoubts {
		return litconfig.Unknown, unknown[0]
	}
	without := condition.HoldsWith(known)
	for choice := 1; choice < 1<<len(unknown); choice++ {
		for i, feature := range unknown {
			known[feature.Text] = choice>>i&1 == 1
		}
		if condition.HoldsWith(known) != without {
			return litconfig.Unknown, unknown[bits.Len(uint(choice))-1]
		}
	}
	if without {
		return litconfig.Yes, cause
	}
	return litconfig.No, cause
}

// undecided says what is lacking for lit's verdict on a test. It is nil if nothing is, as for a test that is unsupported for sure.
func (c *Config) undecided(test *corpus.Test) *results.Failure {
	if c.Doubts == nil {
		return nil
	}
	var open []lit.Word
	rulesOut := func(conditions []lit.Condition, by litconfig.Truth) (out bool) {
		for _, condition := range conditions {
			answer, cause := c.decide(condition)
			if answer == litconfig.Unknown {
				open = append(open, cause)
			}
			out = out || answer == by
		}
		return out
	}
	if rulesOut(test.Script.Requires, litconfig.No) || rulesOut(test.Script.Unsupported, litconfig.Yes) {
		return nil
	}
	before := open
	if rulesOut(test.Script.XFails, litconfig.Yes) { // then its other conditions do not matter
		open = before
	}
	for _, command := range test.Commands {
		rulesOut(command.Conditions, litconfig.Unknown)
	}
	switch {
	case c.Doubts.Folder != nil:
		return c.Doubts.Folder
	case len(open) == 0:
		return c.unknownValue(test)
	}
	name := open[0].Text
	message := c.Doubts.explain("whether "+name+" is available", c.has(open[0]), fmt.Sprintf("give --build, --feature '%s' or --feature '!%[1]s'", name))
	return &results.Failure{Cause: results.Features, Name: name, Advises: true, Message: message, Line: source.NewLines(test.Text).Position(open[0].Span.Start).Line}
}

// unknownValue finds the first substitution in a test's commands whose value is not known.
func (c *Config) unknownValue(test *corpus.Test) *results.Failure {
	if len(c.Doubts.Substitutions) == 0 {
		return nil
	}
	anywhere := &lit.Paths{Source: "s", Folder: "S", Temp: "t", Real: filepath.Clean}
	commands, _ := test.Script.Expand(lit.Env{Paths: anywhere, Features: c.Features, Substitutions: c.Substitutions, Recursion: c.Recursion})
	for _, command := range commands {
		_, marked, _ := strings.Cut(command.Text, doubtMark)
		digits, _, _ := strings.Cut(marked, doubtMark)
		if number, err := strconv.Atoi(digits); err == nil && uint(number) < uint(len(c.Doubts.Substitutions)) {
			failure := c.Doubts.Substitutions[number]
			failure.Line = command.Line
			return &failure
		}
	}
	return nil
}
