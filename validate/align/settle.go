package align

import (
	"bytes"
	"maps"
	"slices"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// settle turns the places of a block's units into the fates of its checks. The blocks
// take their turns in order, so that each use is compared with the value that it will really have.
func (a *aligner) settle(block *Block) {
	if a.tryAsItIs(block) || !block.isWanted {
		return
	}
	if block.search == nil { // it held only with a value that an earlier block turns out to change
		block.units = a.unitsOf(block)
		block.search = a.newSearch(block.units, block.Region)
		a.place([]*search{block.search})
	}
	block.Holds = false
	block.search.settleBest()
	block.units, block.search = nil, nil
}

// settleUnits settles each unit in turn, once place has had its say.
func (s *search) settleUnits(place func(*unit)) {
	for _, u := range s.units {
		place(u)
		if u.placed == nil {
			s.forget(u.items)
			continue
		}
		s.settleUnit(u)
	}
	moved := s.moved()
	for _, u := range s.units {
		for _, check := range u.checks {
			check.Moved = moved[u] && check.Fate != Gone
		}
	}
}

// forget unsets the variables that some items define.
func (a *aligner) forget(items []item) {
	for _, it := range items {
		if it.kind == definition {
			delete(a.probe.Values, it.variable.name)
		}
	}
}

func (a *aligner) settleUnit(u *unit) {
	within := u.placed.within
	if u.kind() == syntax.Empty {
		u.checks[0].Fate, u.checks[0].Match = Holds, within
		return
	}
	a.learnValues(u)
	found := a.fitter.fit(u.items, a.Output.Text, within)
	steps := a.matchAll(u, within)
	if found == nil && steps == nil {
		a.tooLong = true
		return
	}
	for i, check := range u.checks {
		if found != nil {
			check.Pieces = a.piecesOf(u, found, i)
		}
		if steps != nil {
			a.adopt(check, steps[i])
			a.fillIn(check)
		}
	}
	if a.swapTargets(u) {
		a.settleAsDiffering(u.checks[0], within)
		return
	}
	if steps != nil {
		return
	}
	for i, check := range u.checks {
		a.settleCheck(u, i, within)
		if check.Placed() {
			within.Start = check.Match.End
		}
	}
}

// learnValues tells a unit's variables their values: a use the one that it has, and a definition the one that its uses want.
func (a *aligner) learnValues(u *unit) {
	u.vote(-1)
	defer u.vote(1)
	own := map[*variable]bool{}
	for _, slot := range u.slots {
		it := &u.items[slot]
		it.known, it.weight = nil, nameWeight
		capture, wanted := a.probe.Values[it.variable.name], it.variable.favourite()
		switch {
		case it.kind == definition:
			own[it.variable] = true
			if wanted != "" {
				it.known = []byte(wanted)
			}
		case capture == nil && !own[it.variable]:
			it.weight = 2 // its definition is gone, and most likely it is too
		case !own[it.variable] && it.part.Kind == syntax.Use:
			it.known = append([]byte{}, capture.Value...)
		}
		if it.known != nil {
			it.weight += knownWeight
		}
	}
}

// matchAll returns the real matches of a unit's directives on its line, or nil if one fails or captures amiss.
func (a *aligner) matchAll(u *unit, within source.Span) (steps []*filecheck.Step) {
	before := map[string]*filecheck.Capture{}
	defer func() { maps.Copy(a.probe.Values, before) }()
	for i, check := range u.checks {
		step := a.probe.Find(a.origin(check.Index), within)
		if step.Outcome.Failed() || a.capturesAmiss(u, i, step) {
			return nil
		}
		for _, capture := range step.Captures {
			_, saved := before[capture.Name]
			if !saved {
				before[capture.Name] = a.probe.Values[capture.Name]
			}
		}
		a.probe.Bind(step)
		steps, within.Start = append(steps, step), step.Match.End
	}
	return steps
}

// capturesAmiss reports whether a match gives a variable more text than any of its uses has.
func (a *aligner) capturesAmiss(u *unit, owner int, step *filecheck.Step) bool {
	for _, slot := range u.slots {
		it := &u.items[slot]
		if it.kind != definition || it.owner != owner || it.known == nil {
			continue
		}
		for _, capture := range step.Captures {
			has := func(user *unit) bool {
				return user != u && user.placed != nil && bytes.Contains(user.placed.within.In(a.Output.Text), capture.Value)
			}
			swallows := len(valueKey(capture.Value)) > len(it.known) && nameEnd(capture.Value, 0) < len(capture.Value)
			if capture.Place == it.part.Name && swallows && !slices.ContainsFunc(it.variable.users, has) {
				return true
			}
		}
	}
	return false
}

// settleCheck judges one directive of a unit that does not hold as a whole.
func (a *aligner) settleCheck(u *unit, i int, within source.Span) {
	check := u.checks[i]
	limit := within.End
	for _, later := range slices.Backward(u.checks[i+1:]) {
		if a.isFound(later) {
			limit = later.Pieces[0].Output.Start
		}
	}
	step := a.probe.Find(a.origin(check.Index), within)
	if !step.Outcome.Failed() && step.Match.End <= limit && !a.capturesAmiss(u, i, step) {
		a.adopt(check, step)
		a.fillIn(check)
		return
	}
	if !a.isFound(check) && check.Kind == syntax.Same {
		check.Fate, check.Pieces = Gone, nil
		a.forget(slices.DeleteFunc(slices.Clone(u.items), func(it item) bool { return it.owner != i }))
		return
	}
	a.settleAsDiffering(check, within)
}

func (a *aligner) settleAsDiffering(check *Check, within source.Span) {
	a.coverLine(check, within)
	check.Fate, check.Captures = Differs, nil
	check.Match = source.Span{Start: check.Pieces[0].Output.Start, End: check.Pieces[len(check.Pieces)-1].Output.End}
	for j := range check.Pieces {
		a.bindPiece(check, &check.Pieces[j])
	}
}

// fillIn gives the uses of a check that holds their values.
func (a *aligner) fillIn(check *Check) {
	for i, piece := range check.Pieces {
		if piece.Part != nil && piece.Part.Kind == syntax.Use && !piece.Differs {
			check.Pieces[i].Expected = piece.Output.In(a.Output.Text)
		}
	}
}

// isFound reports whether more than chance agrees in a check's pieces.
func (a *aligner) isFound(check *Check) bool {
	var agreeing, words int
	for _, piece := range check.Pieces {
		if piece.Part == nil || piece.Part.Kind == syntax.Text && !IsWordByte(a.File.Text[piece.Pattern.Start]) {
			continue
		}
		weight := 1
		if piece.Part.Defines() {
			weight = len(check.Pieces) // it is what such a line is there for
		}
		words += weight
		if piece.Output.Len() > 0 && (!piece.Differs || piece.Part.Kind != syntax.Text || len(check.Pieces) == 1) {
			agreeing += weight
		}
	}
	return 3*agreeing >= words && check.Pieces[len(check.Pieces)-1].Output.End > check.Pieces[0].Output.Start
}

// coverLine adds, under --match-full-lines, the ends of the line that the pattern lacks.
func (a *aligner) coverLine(check *Check, line source.Span) {
	if !a.File.Options.FullLine(check.Directive) {
		return
	}
	text := line.In(a.Output.Text)
	if !a.File.Options.StrictWhitespace {
		line = source.Span{Start: line.End - len(bytes.TrimLeft(text, " ")), End: line.Start + len(bytes.TrimRight(text, " "))}
	}
	first, last := check.Pieces[0], check.Pieces[len(check.Pieces)-1]
	if line.Start < first.Output.Start {
		check.Pieces = slices.Insert(check.Pieces, 0, insertion(first.Pattern.Start, line.Start, first.Output.Start))
	}
	if last.Output.End < line.End {
		check.Pieces = append(check.Pieces, insertion(last.Pattern.End, last.Output.End, line.End))
	}
}

func insertion(inPattern, start, end int) Piece {
	return Piece{Pattern: source.Span{Start: inPattern, End: inPattern}, Output: source.Span{Start: start, End: end}, Differs: true}
}

// bindPiece gives a definition its value, and compares a use or an expression with the text in its place.
func (a *aligner) bindPiece(check *Check, piece *Piece) {
	part := piece.Part
	if part == nil || part.Kind == syntax.Text || part.Kind == syntax.Regex {
		return
	}
	alone := *check.Directive
	alone.Kind = syntax.Plain
	step := a.probe.Try(alone, string(part.Span.In(a.File.Text)), piece.Output)
	matches := step.Outcome.Found() && step.Match == piece.Output
	if !part.Defines() {
		piece.Differs, piece.Expected = !matches, nil
		step = a.probe.Try(alone, string(part.Span.In(a.File.Text)), source.Span{}) // only a failure tells its values
		if len(step.Substitutions) > 0 {
			piece.Expected = step.Substitutions[0].Value
		}
		return
	}
	name := string(part.Name.In(a.File.Text))
	if piece.Output.Len() == 0 && piece.Differs {
		delete(a.probe.Values, name)
		return
	}
	piece.Differs = !matches
	a.probe.Values[name] = &filecheck.Capture{Name: name, Value: piece.Output.In(a.Output.Text), Matched: piece.Output}
	if matches {
		a.probe.Bind(step)
	}
	check.Captures = append(check.Captures, Capture{name, part.Kind == syntax.Numeric, piece.Output})
}

// piecesOf returns the pieces of one directive of a unit.
func (a *aligner) piecesOf(u *unit, found *fit, owner int) (pieces []Piece) {
	pieces = make([]Piece, 0, len(u.items)/len(u.checks)+2)
	for i := range u.items {
		it := &u.items[i]
		if it.owner != owner || it.kind == junction {
			continue
		}
		span := found.spans[i]
		if len(pieces) > 0 && found.spans[i-1].End < span.Start {
			pieces = append(pieces, insertion(it.span.Start, found.spans[i-1].End, span.Start))
		}
		// What ends a line with [[TYPE:.*]] takes all the rest, where the fit has taken one name.
		if i+1 == len(u.items) && it.kind == definition && it.regex == nil && span.Start > 0 && !isSigil(a.Output.Text[span.Start-1]) && !found.differs[i] {
			span.End = a.Output.Lines[a.Output.LineAt(span.Start)].End
		}
		pieces = append(pieces, Piece{Part: it.part, Pattern: it.span, Output: span, Differs: found.differs[i]})
		if it.kind <= mark && it.part.Kind == syntax.Use {
			pieces[len(pieces)-1].Expected = it.text
		}
	}
	return pieces
}
