package audit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

const weakenedTestName = "weakened-test"

var weakenedTest = Rule{
	Name: weakenedTestName, Severity: Warning,
	Summary: "A change makes a test demand less of the same input",
	Text: `The quickest way to make a failing test pass is to check less. Under --since, this rule compares each function, or else each section, with what it was, if its input is the same.

    - // CHECK-NEXT: return %[[SUM]]
    + // CHECK: return %{{.*}}

It reports deleted checks, a -NEXT, -SAME or -COUNT that becomes a plain check, and a use of a capture that becomes a wildcard. For the whole test it reports a new XFAIL, a condition that turns it off everywhere, and the loss of --implicit-check-not, --match-full-lines or --strict-whitespace.

It keeps quiet where the input changed or went with the check, and about what a script rewrites or deletes in a generated test. Where a change also rewrites input, checks or commands, it follows new output: only deleted -NOTs are then reported. It also passes over the deletion of a few checks among many, as for an op that a pass no longer makes, and of a RUN line with all the checks of its prefix.`,
	check: func(p *pass) {
		if p.options.Before == nil {
			return
		}
		p.reportConditions(p.options.Before)
		p.reportLostFlags(p.options.Before)
		if p.PrefixesKnown() {
			p.reportWeakerChecks(p.options.Before)
		}
	},
}

func (p *pass) reportConditions(before *corpus.Test) {
	isNew := func(condition lit.Condition, old []lit.Condition) bool {
		return !slices.ContainsFunc(old, func(other lit.Condition) bool { return other.Text == condition.Text || other.Text == "*" })
	}
	for _, condition := range p.Script.XFails {
		// A condition that takes the place of another is as a rule the same one in other words.
		if isNew(condition, before.Script.XFails) && (condition.Text == "*" || len(p.Script.XFails) > len(before.Script.XFails)) {
			p.report(condition.Span, "this change lets the test fail: XFAIL: "+condition.Text+" is new", nil)
		}
	}
	for _, condition := range p.Script.Unsupported {
		if isNew(condition, before.Script.Unsupported) && slices.Contains([]string{"*", "true", "target={{.*}}"}, condition.Text) {
			p.report(condition.Span, "this change turns the test off everywhere", nil)
		}
	}
	for _, condition := range p.Script.Requires {
		if isNew(condition, before.Script.Requires) && slices.Contains([]string{"false", "disabled", "never", "!true"}, strings.ToLower(condition.Text)) {
			p.report(condition.Span, "this change turns the test off everywhere", nil)
		}
	}
}

// strictFlags lists the flags with which a test's own calls demand more than their directives say.
func strictFlags(test *corpus.Test) (flags []string) {
	for i := range test.Calls {
		options := &test.Calls[i].Options
		for _, not := range options.ImplicitNots {
			flags = append(flags, "--implicit-check-not="+not.Value)
		}
		if options.MatchFullLines {
			flags = append(flags, "--match-full-lines")
		}
		if options.StrictWhitespace {
			flags = append(flags, "--strict-whitespace")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(flags)))
}

func (p *pass) reportLostFlags(before *corpus.Test) {
	then, now := strictFlags(before), strictFlags(p.Test)
	own := slices.IndexFunc(p.Calls, func(call corpus.Call) bool { return call.Test == p.Path && call.Line > 0 })
	if len(now) >= len(then) || own < 0 || !p.PrefixesKnown() || !holdsAll(inputLines(p.Test), inputLines(before)) {
		return
	}
	lost := slices.DeleteFunc(then, func(flag string) bool { return slices.Contains(now, flag) })
	p.report(source.NewLines(p.Text).Span(p.Calls[own].Line), "this change drops "+strings.Join(lost, " and ")+", and the input stays", nil)
}

func (p *pass) reportWeakerChecks(before *corpus.Test) {
	changes, gone := changesOfChecks(before, p.Test)
	// A change that rewrites input, checks or commands follows new output, and what it deletes may be gone from that.
	follows := !holdsAll(inputLines(p.Test), inputLines(before)) || slices.ContainsFunc(p.Commands, func(now lit.Command) bool {
		return !slices.ContainsFunc(before.Commands, func(old lit.Command) bool { return sameTools(old, now) })
	})
	for i := range changes {
		// Among checks that were rewritten, two may look alike by chance.
		rewritten := changes[i].rewritten()
		if rewritten && p.Generated {
			continue
		}
		p.reportReplaced(&changes[i], loosened, rewritten, "match further on")
		if !rewritten {
			p.reportReplaced(&changes[i], unpinned, false, "match any value")
		}
		follows = follows || len(changes[i].gained) > 0
	}
	if p.Generated { // its script deletes the checks of output that is gone
		return
	}
	for _, change := range changes {
		lost := slices.DeleteFunc(change.lost, func(c check) bool {
			gone[c.key()]--
			return gone[c.key()] < 0 || c.tight || !slices.Contains(p.prefixes(), c.prefix) || c.kind == syntax.Not && demands(change.checks, c)
		})
		onlyNots := !slices.ContainsFunc(lost, func(c check) bool { return c.kind != syntax.Not })
		if len(lost) > 0 && (onlyNots && len(change.gained) == 0 || !follows && p.leavesGap(lost, change.checks)) {
			p.report(change.place, fmt.Sprintf("this change deletes %s here, and the input stays: the first was %s", countOfChecks(len(lost)), lost[0].quoted()), nil)
		}
	}
}

// leavesGap tells a deletion that leaves output unchecked from one that goes with an op that a pass no longer makes.
// That takes a small part of the checks, and one that uses a value goes with the one that captured it.
func (p *pass) leavesGap(lost, left []check) bool {
	heading := func(c check) bool { return c.kind == syntax.Label || c.kind == syntax.Same || firstWord(c.shape) == "" }
	lost, left = slices.DeleteFunc(slices.Clone(lost), heading), slices.DeleteFunc(slices.Clone(left), heading)
	switch {
	case len(lost) == 0:
		return false
	case len(left) == 0 || p.commentsOut(lost[0]):
		return true
	case slices.ContainsFunc(lost, func(c check) bool { return c.captures }):
		return false
	}
	return len(lost) >= len(left) || slices.ContainsFunc(lost, func(c check) bool { return strings.Contains(c.shape, used) })
}

// commentsOut reports whether a check that nothing reads any more still stands in a comment.
func (p *pass) commentsOut(c check) bool {
	_, pattern, _ := strings.Cut(c.written, ":")
	return slices.ContainsFunc(p.Regions, func(region corpus.Region) bool {
		return region.Place != corpus.InCheck && bytes.HasSuffix(bytes.TrimSpace(region.In(p.Text)), []byte(":"+pattern))
	})
}

// sameTools reports whether two commands are the same up to their call of FileCheck.
func sameTools(a, b lit.Command) bool {
	tools := func(command lit.Command) []string {
		before, _, _ := strings.Cut(command.Quoted, "FileCheck")
		return strings.Fields(before)
	}
	return slices.Equal(tools(a), tools(b))
}

// demands reports whether some check now asks for the text that a -NOT forbade, so that the test has changed its mind.
func demands(checks []check, not check) bool {
	forbidden := strings.Trim(not.shape, wild+used+"=")
	return slices.ContainsFunc(checks, func(c check) bool { return c.fresh && c.kind != syntax.Not && strings.Contains(c.shape, forbidden) })
}

// reach is among how many new lines the successor of an old one is sought.
const reach = 200

// rewritten reports whether a change has a new check that is no weaker form of a lost one.
func (c *change) rewritten() bool {
	for i, now := range c.gained {
		near := c.lost[min(max(i-reach, 0), len(c.lost)):min(i+reach, len(c.lost))]
		if !slices.ContainsFunc(near, func(old check) bool { return loosened(old, now) || unpinned(old, now) }) {
			return true
		}
	}
	return false
}

// reportReplaced reports, and takes out of a change, the checks for which it has a weaker one. With inPlace, both must follow the same op.
func (p *pass) reportReplaced(change *change, weaker func(old, now check) bool, inPlace bool, effect string) {
	var spans []source.Span
	var first check
	change.lost = slices.DeleteFunc(change.lost, func(old check) bool {
		i := slices.IndexFunc(change.gained[:min(len(change.gained), reach)], func(now check) bool {
			return (!inPlace || now.after == old.after) && weaker(old, now)
		})
		if i < 0 {
			return false
		}
		if spans == nil {
			first = old
		}
		spans = append(spans, change.gained[i].span)
		copy(change.gained[1:], change.gained[:i])
		change.gained = change.gained[1:]
		return true
	})
	if spans != nil {
		p.reportSpans(spans, fmt.Sprintf("this change lets %s %s: it was %s", countOfChecks(len(spans)), effect, first.quoted()), nil)
	}
}

// loosened reports whether a check has lost the suffix that said where or how often it must match.
func loosened(old, now check) bool {
	strict := old.kind == syntax.Next || old.kind == syntax.Same || old.kind == syntax.Count
	return strict && now.kind == syntax.Plain && now.shape == old.shape && (now.after != "" || old.kind == syntax.Count) // the first has nothing of its own to follow
}

// unpinned reports whether a check has a wildcard or a fresh capture where it had the use of one.
func unpinned(old, now check) bool {
	if old.kind == syntax.Not || now.kind == syntax.Not || strings.Count(now.shape, used) >= strings.Count(old.shape, used) {
		return false
	}
	if firstWord(old.shape) != firstWord(now.shape) {
		return false
	}
	pieces := strings.Split(now.shape, wild)
	rest, fits := strings.CutPrefix(old.shape, pieces[0])
	for i := 1; fits && i < len(pieces)-1; i++ {
		_, rest, fits = strings.Cut(rest, pieces[i])
	}
	return fits && len(pieces) > 1 && strings.HasSuffix(rest, pieces[len(pieces)-1])
}

func firstWord(shape string) string {
	for word := range strings.FieldsFuncSeq(shape, func(r rune) bool { return !unicode.IsLetter(r) && r != '.' && r != '_' }) {
		return word
	}
	return ""
}

func countOfChecks(n int) string {
	if n == 1 {
		return "a check"
	}
	return fmt.Sprint(n, " checks")
}
