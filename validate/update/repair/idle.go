package repair

import (
	"bytes"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// idlePass finds a function whose checks ask for other ops than it has, and that the passes now leave as it came.
func (p *plan) idlePass(force bool) *Refusal {
	if force || p.call.Untransformed == nil {
		return nil
	}
	var untransformed []byte
	for _, b := range p.failing() {
		i := slices.IndexFunc(b.entries, p.asksForOtherOps)
		if i < 0 {
			continue
		}
		if untransformed == nil {
			untransformed = syntax.AppendCanonical([]byte{}, p.call.Untransformed(), p.File.Options.StrictWhitespace)
		}
		function, found := p.functionAt(b, i)
		if found && bytes.Contains(untransformed, function.In(p.Output.Text)) {
			header := bytes.TrimSpace(p.Output.Line(p.Output.LineAt(function.Start)))
			return p.refusal(PassIdle, b.entries[i].check, "the passes no longer change %.80q, and this line expects them to", header)
		}
	}
	return nil
}

// asksForOtherOps reports whether a check's op is gone, replaced or moved, or has others in its way. A new spelling is none of those.
func (p *plan) asksForOtherOps(e *entry) bool {
	switch {
	case e.kind == syntax.Not || e.kind == syntax.Same || e.kind == syntax.Label:
		return false
	case e.removed || e.floating:
		return !p.isAlias(e.check)
	case isNext(e.kind) && e.block.isTied(e.line) && len(p.onLine[e.line-1]) == 0:
		return p.hasInstruction(e.line-1, e.line)
	}
	line := p.Output.Lines[e.line]
	op := align.Op(line.In(p.Output.Text))
	return e.check.Fate == align.Differs && !p.isAlias(e.check) && slices.ContainsFunc(e.check.Pieces, func(piece align.Piece) bool {
		return piece.Differs && piece.Part != nil && overlap(piece.Output, source.Span{Start: line.Start + op.Start, End: line.Start + op.End})
	})
}

func (p *plan) isAlias(check *align.Check) bool {
	pattern := check.Pattern.In(p.File.Text)
	return len(pattern) == 0 || pattern[0] == '#' || pattern[0] == '!' || bytes.Contains(pattern, []byte("= affine_"))
}

func (p *plan) isFunctionHeader(line int) bool {
	op := p.opOf(line)
	return (string(op) == "define" || bytes.HasSuffix(op, []byte("func"))) && bytes.HasSuffix(p.Output.Line(line), []byte("{"))
}

// functionAt returns the function that a block's i-th entry is about. Where the checks before and
// after it are in two functions, that is the one which the check file has named last.
func (p *plan) functionAt(b *block, i int) (function source.Span, found bool) {
	above, below := p.Output.LineAt(b.Region.Start), -1
	for j, e := range b.entries {
		if e.isPlaced() && !e.floating && j <= i {
			above = max(above, e.line)
		} else if e.isPlaced() && !e.floating && below < 0 {
			below = e.line
		}
	}
	lastNamed := -1
	for _, line := range []int{above, below} {
		around, isInside := p.functionAround(line)
		_, symbol, _ := bytes.Cut(around.In(p.Output.Text), []byte("@"))
		symbol, _, _ = bytes.Cut(symbol, []byte("("))
		named := bytes.LastIndex(p.File.Text[:b.entries[i].check.Prefix.Start], append([]byte("@"), symbol...))
		if isInside && (!found || named > lastNamed) {
			function, found, lastNamed = around, true, named
		}
	}
	return function, found
}

func (p *plan) functionAround(line int) (function source.Span, found bool) {
	header := line
	for header >= 0 && !p.isFunctionHeader(header) {
		header--
	}
	for end := header + 1; header >= 0 && end < len(p.Output.Lines); end++ {
		if p.values.indent(end) == p.values.indent(header) && bytes.HasPrefix(bytes.TrimSpace(p.Output.Line(end)), []byte("}")) {
			return source.Span{Start: p.Output.Lines[header].Start, End: p.Output.Lines[end].End}, end >= line
		}
	}
	return function, false
}
