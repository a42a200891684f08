package audit

import (
	"slices"
	"strings"

	"litscope/internal/source"
	"litscope/validate/trial"
)

var disabledCheckHolds = Rule{
	Name: "disabled-check-holds", Severity: Warning, Optional: true,
	Summary: "Under --verify: a check that was turned off would hold now",
	Text: `A check was turned off until a bug was fixed, and the test now passes with it on.

    ; FIXME-CHECK-NEXT: ret i32 %n

The disabled checks of a block are tried together. A loose one may hold though its bug is still there, so the rule is off by default.`,
	check: needsRun,
}

// A disabledCheck is the first word of a comment, and the directive that it was.
type disabledCheck struct {
	word source.Span
	live string
}

func (p *pass) disabledChecks() (checks []disabledCheck) {
	prefixes := p.prefixes()
	p.unreadLines(func(line source.Span) {
		l, found := p.readHead(line)
		if !found || l.end != colon {
			return
		}
		word := source.Span{Start: l.head.Start, End: l.wordEnd}
		live := enabled(p.text(word), prefixes)
		if live != "" && (l.rest.Len() > 0 || strings.HasSuffix(live, "-EMPTY")) {
			checks = append(checks, disabledCheck{word, live})
		}
	})
	return checks
}

// enabled returns the directive that a word such as FIXME-CHECK-NEXT, CHECK-TODO or XCHECK stands for, or "".
func enabled(word string, prefixes []string) string {
	stem, suffix := cutSuffix(word)
	if !disabled(word, stem, prefixes) {
		return ""
	}
	for _, prefix := range prefixes {
		if defaced(stem, prefix) {
			return prefix + suffix
		}
	}
	for mark := range strings.FieldsSeq("FIXME TODO DISABLED DISABLE XFAIL BROKEN XXX") {
		for _, marked := range []string{mark + "-", mark + "_", "-" + mark, "_" + mark, mark} {
			live := strings.Replace(word, marked, "", 1)
			prefix, _ := cutSuffix(live)
			if live != word && slices.Contains(prefixes, prefix) {
				return live
			}
		}
	}
	return ""
}

func findHoldingChecks(p *ranPass) error {
	type stretch struct{ section, block int }
	groups := groupBy(p.disabledChecks(), func(c disabledCheck) stretch { return stretch{p.SectionAt(c.word.Start), p.BlockAt(c.word.Start)} })
	for _, group := range groups[:min(len(groups), maxFailing)] {
		fix := &Fix{Title: "turn it on"}
		var spans []source.Span
		var lines []int
		for _, check := range group {
			fix.Edits = append(fix.Edits, source.Edit{Span: check.word, Text: check.live})
			spans, lines = append(spans, check.word), append(lines, p.lineOf(check.word.Start))
		}
		result, err := p.trial.Try(p.ctx, source.Apply(p.Text, fix.Edits), lines)
		if err != nil {
			return err
		}
		if result.Verdict == trial.Holds {
			p.reportSpans(spans, "this check is turned off, and would hold now", fix)
		}
	}
	return nil
}
