package ere

import (
	"bytes"
	"cmp"
	"slices"

	"litscope/internal/source"
)

// search is the state of one Find. It tries each step's ends from the longest
// down, so the first way that it finds to an end of the match is the way that
// POSIX prefers. No step is tried twice at one place once that has proved costly,
// which keeps the time linear in the text.
type search struct {
	whole       *Text
	base        int // of text in whole
	text        []byte
	end         int   // of the best match at the current start, or -1
	marks, best []int // the bounds of each group: on the current way, and in the best match
	work        int
	visited     []visited // for each step, or nil
	threads     threads
}

// Find returns the leftmost and longest match in a region of text, whose ends
// count as ends of lines. Its errors are ErrTooCostly and ErrTooManySteps.
func (p *Pattern) Find(text *Text, region source.Span) (match source.Span, found bool, err error) {
	p.whole, p.base, p.text = text, region.Start, region.In(text.Bytes)
	match, found, err = p.find()
	if text.steps += stepsPerFind + len(p.steps) + p.literalBytes/bytesPerStep; text.exhausted() {
		return source.Span{}, false, ErrTooManySteps
	}
	return p.span(match.Start, match.End), found, err
}

// stepsPerFind is what it costs to begin a search, and stepsPerStart to try a place.
const stepsPerFind, stepsPerStart = 32, 4

func (p *Pattern) find() (match source.Span, found bool, err error) {
	if len(p.steps) == 1 && p.required == 1 {
		start := p.index(0, p.steps[0].text)
		return source.Span{Start: start, End: start + len(p.steps[0].text)}, start >= 0, nil
	}
	if p.whole.wantsIndex(len(p.text)) {
		p.requireRarest()
	}
	if p.marks = slices.Grow(p.marks[:0], 2*p.groups+2)[:2*p.groups+2]; p.hasBackref {
		return p.findWithBackrefs()
	}
	p.forget()
	match, found = p.scanFrom(0)
	return match, found, nil
}

// span turns offsets in the region into a span of the whole text.
func (p *Pattern) span(start, end int) source.Span {
	return source.Span{Start: p.base + start, End: p.base + end}
}

// forget drops what an earlier search has learnt.
func (p *Pattern) forget() {
	p.end, p.work, p.visited = -1, 0, nil
	for i := range p.steps {
		p.steps[i].tried = source.Span{}
	}
}

// scanFrom tries each start that the literals allow. A back-reference matches any run of its group's bytes.
func (p *Pattern) scanFrom(start int) (source.Span, bool) {
	lead := 0
	for lead < len(p.steps) && p.steps[lead].op == opOpen {
		lead++
	}
	required := -1 // where the required literal next occurs
	for start <= len(p.text) && !p.whole.exhausted() {
		p.whole.steps += stepsPerStart
		if p.required > 0 && required < start {
			if required = p.index(start, p.steps[p.required-1].text); required < 0 {
				break
			}
			if p.required-1 == lead {
				start = required
			} else if !p.crossesLines {
				start += bytes.LastIndexByte(p.text[start:required], '\n') + 1
			}
		}
		if lead < len(p.steps) && lead != p.required-1 {
			if start = p.nextStart(&p.steps[lead], start); start < 0 || start > len(p.text) {
				break
			}
			if p.required > 0 && required < start {
				continue
			}
		}
		if p.walk(0, start) {
			return source.Span{Start: start, End: p.end}, true
		}
		start++
	}
	return source.Span{}, false
}

// nextStart returns the first offset from at on where the leading step may match, or one outside the text.
func (p *Pattern) nextStart(lead *step, at int) int {
	var first *set
	switch {
	case lead.op == opLiteral:
		return p.index(at, lead.text)
	case lead.op == opLineStart && !holds(opLineStart, p.text, at):
		skipped := notNewline.span(p.text[at:])
		p.whole.steps += skipped / bytesPerStep
		return at + skipped + 1
	case lead.op == opSet:
		if at = max(at, lead.tried.End-lead.min); lead.min > 0 {
			first = lead.set
		}
	case lead.machine != nil:
		first = lead.machine.first
	}
	if first == nil {
		return at
	}
	for i, c := range p.text[min(at, len(p.text)):] {
		if first.has(c) {
			p.whole.steps += i
			return at + i
		}
	}
	p.whole.steps += len(p.text) - at
	return -1
}

// walk matches the steps from the i-th on at an offset, and reports whether it found a match.
func (p *Pattern) walk(i, at int) bool {
	for ; i < len(p.steps); i++ {
		switch s := &p.steps[i]; s.op {
		case opLiteral:
			if !p.hasPrefix(p.text[at:], s.text) {
				return false
			}
			at += len(s.text)
		case opOpen:
			p.marks[2*s.group] = at
		case opClose:
			p.marks[2*s.group+1] = at
		case opSet:
			if s.min > len(p.text)-at || s.set.span(p.text[at:at+s.min]) < s.min {
				return false
			}
			if at += s.min; s.min < s.max {
				return p.walkRun(i, at, s.set, s.max-s.min)
			}
		case opBackref:
			return p.walkRun(i, at, cmp.Or(s.set, p.anyMatched()), unbounded)
		case opChoice, opRepeat:
			return p.walkMachine(i, at)
		default:
			if !holds(s.op, p.text, at) {
				return false
			}
		}
	}
	if at > p.end {
		p.end, p.best = at, append(p.best[:0], p.marks...)
	}
	return true
}

// anyMatched holds every byte that the pattern can match.
func (p *Pattern) anyMatched() *set {
	if p.crossesLines {
		return &anyByte
	}
	return &notNewline
}

// walkRun lets the i-th step take up to most more bytes of a set.
func (p *Pattern) walkRun(i, at int, of *set, most int) (found bool) {
	var end int
	if most > maxCount {
		end = p.untriedEnd(i, at, of)
	} else {
		end = at + of.span(p.text[at:min(at+most, len(p.text))])
	}
	if !p.spend(end-at+1, end) {
		return false
	}
	next := p.literalAfter(i)
	for ; end >= at; end-- {
		if next != nil {
			if end = at + bytes.LastIndexByte(p.text[at:min(end+1, len(p.text))], next[0]); end < at {
				break
			}
		}
		if most <= maxCount && p.revisits(i, end) || !p.walk(i+1, end) {
			continue
		}
		// Among literals and runs, a longer run never makes the match shorter.
		if found = true; i >= p.lastMachine || p.unbeatable() {
			break
		}
	}
	return found
}

// untriedEnd returns the last end of an unbounded run that is still to try, or less than at.
func (p *Pattern) untriedEnd(i, at int, of *set) int {
	tried := &p.steps[i].tried
	if tried.Holds(at) {
		return at - 1
	}
	if p.visited != nil {
		for ; !p.revisits(i, at); at++ {
			if at == len(p.text) || !of.has(p.text[at]) {
				return at
			}
		}
		return at - 1
	}
	limit := len(p.text)
	if at < tried.Start {
		limit = tried.Start
	}
	end := at + of.span(p.text[at:limit])
	if end == tried.Start && at < end {
		tried.Start = at
		return end - 1
	}
	*tried = source.Span{Start: at, End: end + 1}
	return end
}

// literalAfter returns the text that must follow the i-th step, if its case matters.
func (p *Pattern) literalAfter(i int) []byte {
	for i++; i < len(p.steps) && !p.fold; i++ {
		if s := &p.steps[i]; s.op != opOpen && s.op != opClose {
			return s.text
		}
	}
	return nil
}

// spend counts work done up to an offset, and starts to remember places once it outgrows the text.
// It reports whether the search may go on.
func (p *Pattern) spend(work, upTo int) bool {
	if p.work += work + 1; p.work > eagerWork*(256+upTo) && p.visited == nil {
		p.visited = make([]visited, len(p.steps))
	}
	p.whole.steps += work + 1
	return !p.whole.exhausted()
}

// eagerWork is how many steps a search may spend on each byte without remembering them.
const eagerWork = 16

// revisits reports whether the i-th step has been at a place, since the search began to remember.
func (p *Pattern) revisits(i, place int) bool {
	if p.visited == nil {
		return false
	}
	const stepsPerVisit, stepsPerPage = 8, 256 // the second lets the limit on steps bound memory too
	pages := len(p.visited[i].pages)
	met := p.visited[i].add(0, place)
	p.whole.steps += stepsPerVisit + stepsPerPage*(len(p.visited[i].pages)-pages)
	return met
}

// unbeatable reports whether no longer match can start where the best one does.
func (p *Pattern) unbeatable() bool {
	return p.end == len(p.text) || p.end >= 0 && !p.crossesLines && p.text[p.end] == '\n'
}
