package repair

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// idlePass finds a function that the passes now leave as it came, though its checks ask for their work.
func (p *plan) idlePass(force bool) *Refusal {
	if force || p.call.Untransformed == nil {
		return nil
	}
	untransformed := sync.OnceValue(func() []byte {
		return unnumbered(syntax.AppendCanonical(nil, p.call.Untransformed(), p.File.Options.StrictWhitespace))
	})
	input := sync.OnceValue(func() *ir.Structure { return ir.Parse(p.values.reader.Language, p.File.Text) })
	for _, b := range p.failing() {
		var function source.Span // the last that was judged
		isIdle, reached := false, b.Region.Start
		for i, e := range b.entries {
			if e.isPlaced() && !e.floating {
				reached = e.match.Start
			}
			asksForWork, lost := p.asksForOtherOps(e) || p.hasLostOperand(e), p.lostWords(e)
			if !asksForWork && len(lost) == 0 {
				continue
			}
			if reached >= function.End {
				var found bool
				function, found = p.functionAt(b, i)
				isIdle = found && bytes.Contains(untransformed(), unnumbered(function.In(p.Output.Text)))
			}
			if isIdle && (asksForWork || p.cameFromPass(lost, function, input())) {
				return p.refusal(PassIdle, e.check, "the passes no longer change %s, and this line expects them to", p.symbolOf(function))
			}
		}
	}
	return nil
}

var aliasNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([#!][A-Za-z_]*)[0-9]+`) })

// unnumbered takes the numbers off aliases and metadata, since they depend on the other functions.
func unnumbered(text []byte) []byte { return aliasNumber().ReplaceAll(text, []byte("$1")) }

// hasLostOperand reports whether a check uses a value more often than its line now does.
func (p *plan) hasLostOperand(e *entry) bool {
	if !e.isPlaced() || e.check.Fate != align.Differs {
		return false
	}
	surplus := map[string]int{}
	for _, piece := range e.check.Pieces {
		if piece.Part == nil || piece.Part.Kind != syntax.Use || len(piece.Expected) == 0 {
			continue
		}
		if piece.Expected[0] == '%' || p.File.Text[piece.Pattern.Start-1] == '%' {
			surplus[strings.TrimPrefix(string(piece.Expected), "%")]++
		}
	}
	for _, m := range p.values.on(e.line) {
		surplus[strings.TrimPrefix(m.Name, "%")]--
	}
	for name, count := range surplus {
		if count > 0 && !strings.ContainsAny(name, " ,:#") {
			return true
		}
	}
	return false
}

// lostWords returns the words of a check that its line no longer has, but for the names of values.
func (p *plan) lostWords(e *entry) (lost []string) {
	if !e.isPlaced() || e.check.Fate != align.Differs {
		return nil
	}
	there := wordsIn(p.Output.Line(e.line))
	for _, piece := range e.check.Pieces {
		if !piece.Differs || piece.Part == nil || piece.Part.Kind != syntax.Text {
			continue
		}
		word, before := piece.Pattern.In(p.File.Text), p.File.Text[piece.Pattern.Start-1]
		if align.IsWordByte(word[0]) && !isSigil(before) && before != '.' && !slices.Contains(there, string(word)) {
			lost = append(lost, string(word))
		}
	}
	return lost
}

// cameFromPass reports whether the test's own text of a function lacks one of some words.
// One that it has, such as nocapture, is only printed in a new way.
func (p *plan) cameFromPass(words []string, function source.Span, input *ir.Structure) bool {
	var written []string
	for _, op := range input.Functions() {
		if !bytes.Equal(input.Ops[op].Symbol.In(input.Text), p.symbolOf(function)[1:]) {
			continue
		}
		for line := range bytes.Lines(input.Ops[op].Span.In(input.Text)) {
			code, _, _ := bytes.Cut(line, []byte(";"))
			code, _, _ = bytes.Cut(code, []byte("//"))
			written = append(written, wordsIn(code)...)
		}
	}
	return written != nil && slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(written, word) })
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
		named := bytes.LastIndex(p.File.Text[:b.entries[i].check.Prefix.Start], p.symbolOf(around))
		if isInside && (!found || named > lastNamed) {
			function, found, lastNamed = around, true, named
		}
	}
	return function, found
}

// symbolOf returns a function's name, with its "@".
func (p *plan) symbolOf(function source.Span) []byte {
	header, _, _ := bytes.Cut(function.In(p.Output.Text), []byte("\n"))
	_, name, _ := bytes.Cut(header, []byte("@"))
	name, _, _ = bytes.Cut(name, []byte("("))
	return append([]byte("@"), name...)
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
