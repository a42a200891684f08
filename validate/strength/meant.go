package strength

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"litscope/corpus/ir"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// isMeant reports whether a blind block tests that something does not happen: that an op stays as it
// is, or that one which the passes can make is not made. Otherwise it may name the directive at fault.
func (j *judge) isMeant(b *block) (meant bool, hint string) {
	lines := j.changesIn(b)
	refuses := namesARefusal(b.Label) || b.label < 0 && namesARefusal(j.Path[strings.LastIndexByte(j.Path, '/')+1:])
	lost := map[string]bool{} // the ops of which the passes took some away
	onlyTidied := true
	for _, l := range lines {
		for _, old := range l.removed {
			lost[old.name] = lost[old.name] || old.opens && !isConstant(old)
			onlyTidied = onlyTidied && isConstant(old)
		}
		onlyTidied = onlyTidied && (isConstant(l) || !l.differs())
	}
	asserts, contradicted, respelt := false, false, false
	for i := b.from; i < b.to; i++ {
		if j.File.Directives[i].Kind == syntax.Not {
			wasThere, canBe := j.forbids(b, i)
			if wasThere {
				return false, fmt.Sprintf("the -NOT on line %d does not cover the place where the input has what it forbids", j.fileLine(i))
			}
			if !canBe && !refuses {
				hint = fmt.Sprintf("the -NOT on line %d matches nothing in this test's input or output", j.fileLine(i))
			}
			asserts = asserts || canBe || refuses
			continue
		}
		m := j.matches[i]
		if m.first < b.first || m.first > b.last {
			continue
		}
		l := j.output.line(m.first)
		if j.keepsSignature(l, m) {
			asserts = true
		}
		if j.isSubject(l) {
			asserts = true
			contradicted = contradicted || lost[l.name] || l.twin == nil
			respelt = respelt || l.twin != nil && l.twin.shape != l.shape
		}
	}
	if asserts && (refuses || onlyTidied || !contradicted && !respelt && hint == "") {
		return true, ""
	}
	b.doubtful = respelt && !contradicted
	return false, hint
}

// keepsSignature reports whether a match is of a type or an attribute that a converted function still has.
func (j *judge) keepsSignature(l *line, m match) bool {
	converted := j.output.functionAt(l.number).first == l.number && l.twin != nil && l.twin.name != l.name
	return converted && len(m.Captures) == 0 && !slices.ContainsFunc(l.words[1:], func(w word) bool { return w.changed && w.kind != stringWord && w.Start < m.End })
}

// isSubject is false for the lines that any version of a function has.
func (j *judge) isSubject(l *line) bool {
	if j.output.language == ir.None {
		return true
	}
	frames := j.output.functionAt(l.number).first == l.number || stemOf(l.name) == "module"
	returns := strings.HasPrefix(strings.ToLower(stemOf(l.name)), "ret")
	return l.opens && !frames && !returns && !isConstant(l)
}

// forbids reports whether a -NOT matches in the block's function as it was, and whether it matches anywhere at all.
func (j *judge) forbids(b *block, directive int) (wasThere, canBe bool) {
	matches := func(text []byte) bool {
		alone := *j.File
		alone.Directives = slices.Clone(alone.Directives[directive : directive+1])
		alone.ImplicitNots = nil
		apart := filecheck.NewApart(j.ctx, &alone, text)
		return !apart.Holds(0, 1, source.Span{End: len(apart.Input.Text)})
	}
	if j.matches[directive].Step != nil && len(j.matches[directive].Uses) > 0 { // it can't be run alone
		return false, true
	}
	f := j.output.functionAt(b.first)
	if f.twin != nil && f != j.output.rest {
		wasThere = matches(j.before.body(f.twin)) && !matches(j.output.body(f))
	}
	return wasThere, wasThere || matches(j.Output) || matches(j.Untouched)
}

func (r *reading) body(f *function) []byte {
	return r.Text[r.lines.Span(f.first).End:r.lines.Span(f.last).End]
}

// namesARefusal knows names such as @do_not_fold, @transpose_nofold and @negativeTest.
func namesARefusal(name string) bool {
	var spaced strings.Builder
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	const refusals = " no not non dont donot doesnt cant cannot never neg negative unsupported invalid illegal unsafe fail fails failure " +
		"keep keeps preserve preserves preserved retain skip bail unchanged mismatch mismatched nofold nofuse noopt "
	for word := range strings.FieldsFuncSeq(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) }) {
		if strings.Contains(refusals, " "+word+" ") {
			return true
		}
	}
	return false
}

// markVariants compares the blocks of a test's calls. One that only forbids what another RUN line goes on to check is meant to be blind.
func markVariants(blocks []Block) {
	best := map[string]*Block{}
	for i := range blocks {
		b := &blocks[i]
		if b.Blind || b.function == "" {
			continue
		}
		if other := best[b.function]; other == nil || b.Sum().Strength() > other.Sum().Strength() && b.Faults > 0 {
			best[b.function] = b
		}
	}
	for i := range blocks {
		b, other := &blocks[i], best[blocks[i].function]
		b.Variant = other != nil && other.RunLine != b.RunLine && (other.Sees && b.Blind || other.Faults > 0 && other.Sum().Strength() > b.Sum().Strength())
		if b.Variant && b.Blind && b.onlyForbids && b.Checks > 0 {
			b.Meant, b.Hint = true, ""
		}
	}
}
