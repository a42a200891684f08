package repair

import (
	"bytes"
	"slices"

	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// These bound a chain of new checks that only supply each other's values.
const (
	maxDepth       = 12
	maxSparseDepth = 1 // where few ops are checked, and not all their operands
)

// decimal is what a numeric capture with no format takes.
const decimal = "[0-9]+"

// supplyValues sees that each value which a new or changed pattern mentions is captured before it, where that can be.
func (p *plan) supplyValues() {
	var waiting []*entry
	for _, b := range p.failing() {
		for _, e := range slices.Concat(b.entries, b.added) {
			if e.isPlaced() && e.segments != nil {
				waiting = append(waiting, e)
			}
		}
	}
	for _, b := range p.blocks {
		for _, e := range b.entries {
			for _, capture := range e.check.Captures {
				m, found := p.heldBy(e, capture)
				if found {
					p.holders[p.values.idOf(m)] = append(p.holders[p.values.idOf(m)], e)
				}
			}
		}
	}
	for len(waiting) > 0 {
		e := waiting[0]
		waiting = waiting[1:]
		for _, s := range slices.Clone(e.segments) {
			if s.kept != nil {
				continue
			}
			for _, m := range p.values.within(s.output) {
				p.mentioned[p.values.idOf(m)] = p.mentioned[p.values.idOf(m)] || !m.Defines
				if p.needsCapture(e, &s, m) {
					waiting = append(waiting, p.supply(e, &s, m)...)
				}
			}
		}
	}
}

// heldBy returns the value that a capture holds, if a changed block could want it.
func (p *plan) heldBy(e *entry, capture align.Capture) (mention, bool) {
	isLocal := capture.Span.Start > 0 && bytes.IndexByte(p.Output.Text[capture.Span.Start-1:min(capture.Span.Start+1, len(p.Output.Text))], '%') >= 0
	if e.block.Holds && isLocal && p.style.Scoped && capture.Name[0] != '$' {
		return mention{}, false
	}
	return p.values.around(capture.Span)
}

// needsCapture reports whether a mention in new text should be a use, and no check before it has the value yet.
func (p *plan) needsCapture(e *entry, s *segment, m mention) bool {
	wasUse := p.hadUse(s, m)
	switch {
	case e.kind == syntax.Label || m.Defines && !m.isWord():
		return false
	case m.isWord() && (!wasUse || p.regexFor(s, m) == ""):
		return false
	case !wasUse && (p.hadPrintedName(s) || s.had(syntax.Regex) != nil || e.block.habits.verbatim || e.block.habits.loose):
		return false
	case !wasUse && p.values.reader.Language == ir.LLVM && !isNumbered(m) && !e.block.habits.linked:
		return false // the name comes from the input, or from the pass
	}
	return !slices.ContainsFunc(p.holders[p.values.idOf(m)], func(holder *entry) bool {
		reaches := holder.block == e.block || !m.isWord() && (m.Global() || !p.style.Scoped)
		return reaches && (holder.match.Start <= m.at.Start || holder.kind == syntax.DAG && e.kind == syntax.DAG)
	})
}

// supply has a value captured where it is defined. It returns any check that it adds for that.
func (p *plan) supply(e *entry, s *segment, m mention) []*entry {
	id, wasUse := p.values.idOf(m), p.hadUse(s, m)
	definition, found := p.definitionFor(s, m)
	outside := definition.at.Start < e.block.Region.Start
	if !found || outside && (m.isWord() || !m.Global()) {
		return nil
	}
	want := func(holder *entry) {
		if holder.wanted == nil {
			holder.wanted = map[valueID]request{}
		}
		wanted := request{regex: p.regexFor(s, m), numeric: s.had(syntax.Use) == nil, at: definition.at}
		if m.isNumber() {
			wanted.from = string(s.replaces[0].Expected)
		}
		if definition.Result || m.isWord() {
			wanted.name = p.adoptName(e, s)
		}
		holder.wanted[id] = wanted
		p.holders[id] = append(p.holders[id], holder)
	}
	checks := p.onLine[definition.line]
	for _, holder := range checks {
		mayEdit := holder.check == nil || !holder.block.Holds && holder.kind != syntax.Label && (wasUse || e.block.habits.linked)
		if mayEdit && p.expose(holder, definition) {
			want(holder)
			return nil
		}
	}
	if len(checks) > 0 && !definition.Result && (wasUse || e.block.habits.linked) {
		holder := p.addParameter(e.block, definition)
		if holder != nil {
			want(holder)
		}
		return nil
	}
	isDeep := e.depth >= maxDepth || e.depth >= maxSparseDepth && !e.block.habits.dense && !e.block.habits.linked
	isTooFar := !wasUse && !m.Global() && (isDeep || !definition.Result)
	if len(checks) > 0 || isTooFar || p.isFunctionHeader(definition.line) {
		return nil
	}
	holder := p.add(definition.line, e.depth+1)
	holder.extendTo(definition.at)
	want(holder)
	return []*entry{holder}
}

// definitionFor returns where to capture a value of a segment. No line is known to
// define a number, but a new op between a value and its use names both the old and the new.
func (p *plan) definitionFor(s *segment, m mention) (mention, bool) {
	if m.isNumber() && len(s.replaces) == 1 {
		return p.values.derivation(m, s.replaces[0].Expected)
	}
	return p.values.definition(m)
}

// addParameter makes a -SAME for a parameter that the checks of its line pass over. It starts at the first such, so that it can match no other.
func (p *plan) addParameter(b *block, parameter mention) *entry {
	const mostPassed = 3
	if p.values.reader.Language != ir.MLIR || !bytes.HasPrefix(p.Output.Text[parameter.at.End:], []byte(": ")) {
		return nil
	}
	free := source.Span{End: p.content(parameter.line).End}
	for _, other := range p.onLine[parameter.line] {
		if other.match.Start < parameter.at.End {
			free.Start = max(free.Start, other.match.End)
		} else {
			free.End = min(free.End, other.match.Start)
		}
		if other.kind == syntax.DAG {
			return nil
		}
	}
	if free.Start == 0 || free.Start > parameter.at.Start {
		return nil
	}
	passed := p.values.within(source.Span{Start: free.Start, End: parameter.at.End})
	end := parameter.at.End + 2
	for depth := 0; end < free.End; end++ {
		depth += align.Nesting(p.Output.Text, end)
		if depth < 0 || depth == 0 && p.Output.Text[end] == ',' {
			break
		}
	}
	if len(passed) > mostPassed+1 {
		return nil
	}
	e := &entry{block: b, kind: syntax.Same, line: parameter.line, floating: true, match: source.Span{Start: passed[0].at.Start, End: end}}
	e.segments = []segment{{output: e.match}}
	b.added, p.onLine[e.line] = append(b.added, e), append(p.onLine[e.line], e)
	return e
}

// A request is a capture that a later check needs.
type request struct {
	name    string // if a capture that is gone has left it one
	regex   string // for a register
	numeric bool   // for a number, in place of the regex
	from    string // the number that its line makes it of
	at      source.Span
}

// derivesFrom reports whether an entry captures a number that its line makes of this one.
func (e *entry) derivesFrom(m mention) bool {
	for _, wanted := range e.wanted {
		if wanted.from == m.Name {
			return true
		}
	}
	return false
}

// isOrphaned reports whether a segment has one value, and used a variable for it that no check defines any more.
func (p *plan) isOrphaned(e *entry, s *segment) bool {
	i := slices.IndexFunc(s.replaces, func(piece align.Piece) bool { return piece.Part != nil && piece.Part.Kind == syntax.Use })
	return i >= 0 && s.replaces[i].Expected == nil && len(p.values.within(s.output)) == 1 && !bytes.Contains(bytes.TrimLeft(s.output.In(p.Output.Text), "# "), []byte("#")) &&
		!slices.Contains(e.block.adopted, string(s.had(syntax.Use).Name.In(p.File.Text)))
}

// adoptName returns the name of such a variable, for the value in its place, or else "".
func (p *plan) adoptName(e *entry, s *segment) string {
	if !p.isOrphaned(e, s) {
		return ""
	}
	name := string(s.had(syntax.Use).Name.In(p.File.Text))
	e.block.adopted = append(e.block.adopted, name)
	return name
}

// expose prepares a check to capture a value of its line, and reports whether it can.
func (p *plan) expose(e *entry, m mention) bool {
	if e.check != nil && e.check.Kind == syntax.Count || !contains(p.room(e), m.at) {
		return false
	}
	was, wasMatch := e.segments, e.match
	if !p.open(e) {
		return false
	}
	if m.Result && m.at.End <= e.match.Start || e.check == nil {
		e.extendTo(m.at)
		return true
	}
	first := slices.IndexFunc(e.segments, func(s segment) bool { return s.output.End > m.at.Start })
	end := first
	for first >= 0 && end < len(e.segments) && e.segments[end].output.Start < m.at.End {
		end++
	}
	if first >= 0 && end > first && p.isWildcard(e.segments[first:end], m) {
		whole := source.Span{Start: min(e.segments[first].output.Start, m.at.Start), End: max(e.segments[end-1].output.End, m.at.End)}
		e.segments = slices.Replace(e.segments, first, end, segment{output: whole})
		e.match = source.Span{Start: min(e.match.Start, whole.Start), End: max(e.match.End, whole.End)}
		return true
	}
	e.segments, e.match = was, wasMatch
	return false
}

// isWildcard reports whether some segments leave a value's name open, and say little else.
func (p *plan) isWildcard(segments []segment, m mention) bool {
	const slack = 16 // bytes beside the value that a {{.*}} may have taken
	for _, s := range segments {
		switch {
		case s.kept == nil:
		case s.kept.Part.Kind == syntax.Regex && s.output.Len() <= m.at.Len()+slack:
		case s.kept.Part.Kind == syntax.Text && !align.IsWordByte(p.File.Text[s.kept.Pattern.Start]):
		default:
			return false
		}
	}
	return true
}

// regexFor returns the regex of the variable that a segment used, if a register that stands there now fits it.
func (p *plan) regexFor(s *segment, m mention) string {
	use, numeric := s.had(syntax.Use), s.had(syntax.Numeric)
	if use == nil && numeric != nil && len(numeric.Terms) == 1 && numeric.Terms[0].Kind == syntax.Variable && accepts(decimal, m.Name) {
		return decimal
	}
	if use == nil || !m.isWord() || !accepts(p.regexOf(use), m.Name) {
		return ""
	}
	return p.regexOf(use)
}

// regexOf returns the regex with which a variable was last defined before a use, or "".
func (p *plan) regexOf(use *syntax.Part) string {
	opening := "[[" + string(use.Name.In(p.File.Text)) + ":"
	start := bytes.LastIndex(p.File.Text[:use.Span.Start], []byte(opening))
	if start < 0 {
		return ""
	}
	var pattern syntax.Pattern
	pattern.Parse(p.File.Text, &syntax.Directive{Pattern: source.Span{Start: start, End: source.LineAround(p.File.Text, start).End}})
	if pattern.Parts[0].Kind != syntax.Definition {
		return ""
	}
	return string(pattern.Parts[0].Body.In(p.File.Text))
}
