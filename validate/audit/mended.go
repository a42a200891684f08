package audit

import (
	"bytes"

	"litscope/internal/source"
)

// checkMended applies a rule to the test as it would be with its slips fixed. A dead
// -LABEL or a dead definition then has one finding, and not one for each capture after it.
func (p *pass) checkMended() {
	mended := p.mendedPass()
	mended.rule = p.rule
	p.rule.check(mended)
	if mended == p {
		return
	}
	// A fix changes only the head of a line, so all after it keeps its distance from the line's end.
	back := func(span *source.Span) {
		line := mended.lineOf(span.Start)
		shift := p.lines.Span(line).End - mended.lines.Span(line).End
		span.Start, span.End = span.Start+shift, span.End+shift
	}
	for _, finding := range mended.findings {
		if p.mendedLines[finding.Line] {
			continue
		}
		back(&finding.Span)
		for i := 0; finding.Fix != nil && i < len(finding.Fix.Edits); i++ {
			back(&finding.Fix.Edits[i].Span)
		}
		p.findings = append(p.findings, finding)
	}
	mended.findings = nil
}

// mendedPass returns the pass over the test with its slips fixed, which for most tests is p.
func (p *pass) mendedPass() *pass {
	if p.mended != nil {
		return p.mended
	}
	p.mended = p
	if p.Generated || !bytes.Contains(p.Text, []byte("[[")) {
		return p
	}
	var edits []source.Edit
	p.mendedLines = map[int]bool{}
	for _, l := range p.lookalikes() {
		if l.meant {
			edits = append(edits, source.Edit{Span: l.head, Text: l.prefix + l.suffix + ":"})
			p.mendedLines[p.lineOf(l.head.Start)] = true
		}
	}
	if len(edits) > 0 {
		options := p.options
		options.Symbols = nil
		p.mended = &pass{Test: p.corpus.WithText(p.Test, source.Apply(p.Text, edits)), corpus: p.corpus, options: options, role: p.role}
	}
	return p.mended
}
