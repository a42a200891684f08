package strength

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"litscope/corpus/ir"
	"litscope/internal/source"
	"litscope/validate/compose"
)

// Past these sizes, more checks would be a dump of the output and no longer a test that someone wrote.
const (
	mostPinnedLines = 100
	mostTightLines  = 40
)

// A pinner tightens one block: it chooses the lines of output to check, and then writes their checks.
type pinner struct {
	*judge
	block  *block
	style  *compose.Style
	prefix string
	tight  bool

	firstTouched int
	touched      map[int]bool        // the lines on which a directive matches
	held         map[int]bool        // the refs whose values a capture holds
	wanted       map[int]source.Span // for each line to check, the part of the output that its check must cover
	needed       map[int]bool        // the refs of the definitions to capture
	forbid       map[int][]string    // what must not stand before a line
}

func newPinner(j *judge, b *block, style *compose.Style, prefix string, tight bool) *pinner {
	return &pinner{
		judge: j, block: b, style: style, prefix: prefix, tight: tight,
		touched: map[int]bool{}, held: map[int]bool{}, wanted: map[int]source.Span{}, needed: map[int]bool{}, forbid: map[int][]string{},
	}
}

// edits returns nil if the block is best left as it is.
func (p *pinner) edits() []source.Edit {
	p.readMatches()
	if p.firstTouched == 0 && len(p.output.functions) > 0 { // its checks name no function, so the first is theirs
		p.firstTouched = max(p.block.first, p.output.functions[0].first)
	}
	for _, fault := range p.block.Missed {
		p.catch(fault)
	}
	if p.block.Blind {
		p.seeChanges()
	}
	if p.tight && !p.wantAll() {
		return nil
	}
	p.anchorForbidden()
	p.wantLookalikes()
	if len(p.wanted) > mostPinnedLines {
		return nil
	}
	return newWriter(p).write()
}

func (p *pinner) readMatches() {
	for _, m := range p.matches[max(p.block.label, 0):p.block.to] {
		if !m.found() {
			continue
		}
		if p.output.functionAt(m.first) != p.output.rest {
			p.firstTouched = cmp.Or(p.firstTouched, m.first)
		}
		for number := m.first; number <= m.last; number++ {
			p.touched[number] = true
		}
		for _, capture := range m.Captures {
			first, end := p.output.RefsIn(p.result.Input.Original(capture.Matched))
			if end == first+1 && p.output.Refs[first].Role != ir.Operand {
				p.held[first] = true
			}
		}
	}
}

// want does nothing for a line outside the block, or one that may differ from run to run.
func (p *pinner) want(l *line, span source.Span) {
	text := l.In(p.Output)
	quotesValue := p.output.language == ir.MLIR && bytes.Contains(text, []byte(`"%`))
	unsteady := quotesValue || bytes.Contains(text, []byte(`"/`)) || bytes.Contains(text, []byte(" loc(")) || len(text) > maxLineBytes/4
	if l.number < p.block.first || l.number > p.block.last || len(l.words) == 0 || unsteady || p.varying[string(text)] || !p.inReach(l.number) {
		return
	}
	if before, found := p.wanted[l.number]; found {
		span = source.Span{Start: min(span.Start, before.Start), End: max(span.End, before.End)}
	}
	p.wanted[l.number] = span
}

// inReach reports whether a new check of a line would stand beside the checks of its own function, and not under those of another.
func (p *pinner) inReach(number int) bool {
	f := p.output.functionAt(number)
	if p.touched[number] || f != p.output.rest && f == p.output.functionAt(p.firstTouched) {
		return true
	}
	if f == p.output.rest {
		return p.block.label >= 0 && number <= p.output.extentFrom(p.block.first)
	}
	for above := number; above >= f.first; above-- {
		if p.touched[above] {
			return true
		}
	}
	return false
}

// wantOp asks for no more of a line than tells which op it is.
func (p *pinner) wantOp(l *line) {
	if l.opens {
		p.want(l, p.output.Ops[l.op].NameSpan)
	} else if len(l.words) > 0 {
		p.want(l, l.words[0].Span)
	}
}

func (p *pinner) catch(fault Fault) {
	l := p.output.line(fault.Line)
	switch fault.Kind {
	case Restore:
		p.forbidBefore(fault.Line, fault.brings)
	case Repeat:
		p.forbidBefore(fault.Line+1, fault.brings)
		if !p.touched[l.number] {
			p.wantOp(l)
		}
	default:
		span := source.Span{Start: l.Start + fault.Words.Start, End: l.Start + fault.Words.End}
		p.want(l, span)
		if fault.Kind == Operand || fault.Kind == Swap {
			p.wantOperands(l, span)
		}
	}
}

func (p *pinner) forbidBefore(number int, text string) {
	if p.inReach(number) && !slices.Contains(p.forbid[number], text) {
		p.forbid[number] = append(p.forbid[number], text)
	}
}

// wantOperands has the operands in a span captured where they are defined.
func (p *pinner) wantOperands(l *line, span source.Span) {
	for i := range l.words {
		w := &l.words[i]
		if !span.Holds(w.Start) || !p.output.isOperand(w) {
			continue
		}
		defining, value := p.output.definition(w.ref)
		if value != nil && !p.held[value.ref] && defining.number < l.number {
			p.needed[value.ref] = true
			p.want(defining, value.Span)
		}
	}
}

// seeChanges makes sure that a blind block checks a change, also where no fault was found to put in it.
func (p *pinner) seeChanges() {
	for _, l := range p.changesIn(p.block) {
		if len(p.wanted)+len(p.forbid) > 0 {
			return
		}
		for _, old := range l.removed {
			if old.opens && !old.moved {
				p.forbidBefore(l.number, p.before.spelling(old))
			}
		}
		if l.differs() {
			p.want(l, l.Span)
			p.wantOperands(l, l.Span)
		}
	}
}

// wantAll takes each line up to the last change, and reports whether they are few enough.
func (p *pinner) wantAll() bool {
	lines := p.changesIn(p.block)
	for len(lines) > 0 && !lines[len(lines)-1].touched() {
		lines = lines[:len(lines)-1]
	}
	for _, l := range lines {
		if l.differs() {
			p.want(l, l.Span)
			p.wantOperands(l, l.Span)
		} else if !p.touched[l.number] {
			p.wantOp(l)
		}
	}
	return len(lines) <= mostTightLines
}

func (p *pinner) isAnchor(number int) bool {
	_, wanted := p.wanted[number]
	return wanted || p.touched[number] || number < p.block.first
}

// anchorForbidden checks the lines that would trip a new -NOT, so that its range leaves them out.
func (p *pinner) anchorForbidden() {
	for _, number := range slices.Sorted(maps.Keys(p.forbid)) {
		for _, text := range p.forbid[number] {
			for above := number - 1; !p.isAnchor(above); above-- {
				if bytes.Contains(p.output.text(above), []byte(text)) {
					p.wantOp(p.output.line(above))
				}
			}
			for below := number; below <= p.regionEnd() && !p.isAnchor(below); below++ {
				if bytes.Contains(p.output.text(below), []byte(text)) {
					p.wantOp(p.output.line(number))
					break
				}
			}
		}
	}
}

// regionEnd is the last line before the next label.
func (p *pinner) regionEnd() int {
	if p.block.to < len(p.matches) {
		return p.matches[p.block.to].first - 1
	}
	return p.output.lines.Count()
}

// wantLookalikes also checks each earlier line that a new check would match in place of its own.
func (p *pinner) wantLookalikes() {
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(p.wanted))) {
		l := p.output.line(number)
		for above := number - 1; !p.isAnchor(above) && !p.touched[number]; above-- {
			other := p.output.line(above)
			if other.name == l.name && (p.headShape(other) == p.headShape(l) || !l.opens) {
				p.wantOp(other)
			}
		}
	}
}

// headShape stands for as much of a line as its check is sure to hold.
func (p *pinner) headShape(l *line) (shape uint64) {
	end := p.output.usefulEnd(l)
	for _, w := range l.words {
		if w.End <= end && w.kind != aliasWord {
			shape = mix(shape, w.key)
		}
	}
	return shape
}

// usefulEnd returns where a line's long types, alignment or metadata start, which a hand-written check leaves out.
func (r *reading) usefulEnd(l *line) int {
	const shortTypes = 24
	end := len(l.words)
	switch {
	case r.language == ir.MLIR && l.opens && !isConstant(l):
		colon := r.partEnd(l, 0, ":")
		if colon < end && r.is(l, colon, ":") && !r.is(l, colon+2, "=") && l.End-l.words[colon].Start > shortTypes {
			end = colon
		}
	case r.language != ir.MLIR:
		for i := end - 1; i > 0; i-- {
			describes := r.is(l, i, ",") && i+1 < len(l.words) && (r.is(l, i+1, "align") || r.Text[l.words[i+1].Start] == '!')
			if describes || r.is(l, i, ":") && r.is(l, i+1, ":") {
				end = i
			}
		}
	}
	return l.words[max(end, 1)-1].End
}
