package strength

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"litscope/corpus/ir"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A claim is what the checks of a blind block assert, beside what the passes did.
type claim struct {
	forbids  bool // a -NOT names something that neither version has
	keeps    bool // a check matches an op that both have
	returns  bool // a check looks at the value that is returned
	lost     bool // the passes took away some ops of a name that a check matches
	made     bool // a check matches a line that the passes made, and so another before them
	respelt  bool // a check matches an op whose words the passes changed
	mistaken string
}

// An opKind tells ops apart as a check would: calls by what they call.
type opKind struct {
	name   string
	callee uint64
}

// judgeIntent decides whether a blind block tests that something does not happen: that an op stays as it is, or that one is not made.
func (j *judge) judgeIntent(b *block) {
	lost, onlyTidied := map[opKind]bool{}, true
	for _, l := range j.changesIn(b) {
		for _, old := range l.removed {
			if old.opens && !old.moved && !isConstant(old) && !among(old.name, " br phi ") { // any change to the flow of control takes those
				lost[opKind{old.name, old.callee}] = true
			}
			onlyTidied = onlyTidied && isConstant(old)
		}
		onlyTidied = onlyTidied && (isConstant(l) || !l.differs())
	}
	c := j.readClaim(b, lost)
	switch {
	case c.mistaken != "":
		b.Hint = c.mistaken
	case b.purpose.survival || j.checksOnlySignature(b):
		b.Meant = true
	case b.purpose.refusal || onlyTidied:
		b.Meant = c.keeps || c.forbids
	case c.forbids:
		b.Meant = !c.made || j.output.language != ir.MLIR // in MLIR, a script for the pass may name the op too
	default:
		b.Meant = c.keeps && !c.lost && !c.made && !c.respelt
	}
	b.doubtful = c.keeps && !c.made && !c.lost
	b.bare = !c.forbids && !c.keeps && !c.returns && c.mistaken == ""
}

func (j *judge) readClaim(b *block, lost map[opKind]bool) (c claim) {
	for i := b.from; i < b.to; i++ {
		if j.File.Directives[i].Kind == syntax.Not {
			c.forbids, c.mistaken = true, cmp.Or(c.mistaken, j.mistakeIn(b, i, lost))
			continue
		}
		m := j.matches[i]
		if m.first < b.first || m.first > b.last {
			continue
		}
		l := j.output.line(m.first)
		c.keeps = c.keeps || j.keepsSignature(l, m)
		if isReturn(l) {
			c.returns = c.returns || slices.ContainsFunc(l.words, func(w word) bool { return w.kind == valueWord && m.Holds(w.Start) })
		}
		if j.isSubject(l) {
			c.keeps, c.lost, c.made = true, c.lost || lost[opKind{l.name, l.callee}], c.made || l.twin == nil && !j.output.endsBlock(l)
			c.respelt = c.respelt || j.isRespelt(l)
		}
	}
	return c
}

// isRespelt reports whether the passes changed the words of an op, other than its annotations.
func (j *judge) isRespelt(l *line) bool {
	return l.twin != nil && j.output.essence(l) != j.before.essence(l.twin)
}

// mistakeIn says why a -NOT fails to forbid what the passes remove, where it was plainly meant to.
func (j *judge) mistakeIn(b *block, directive int, lost map[opKind]bool) string {
	f := j.output.functionAt(b.first)
	if f.twin == nil || f == j.output.rest || b.partial || j.matches[directive].Step != nil && len(j.matches[directive].Uses) > 0 {
		return ""
	}
	pattern := strings.Trim(string(j.File.Directives[directive].Pattern.In(j.File.Text)), `"`)
	if j.matchesIn(directive, j.before.body(f.twin)) {
		fewer := j.output.language == ir.MLIR && lost[opKind{name: pattern}]
		if (!fewer || b.purpose.refusal) && j.matchesIn(directive, j.output.body(f)) { // it forbids one more, in a certain place
			return ""
		}
		return fmt.Sprintf("the -NOT on line %d does not cover the place where the input has what it forbids", j.fileLine(directive))
	}
	// An op's name with another dialect, or with quotes that the printer no longer puts, still ends as that name does.
	ending := pattern[strings.LastIndexAny(pattern, ".}")+1:]
	if j.output.language != ir.MLIR || strings.Contains(pattern, " ") || len(ending) < len("fold") || j.matchesIn(directive, j.Output) {
		return ""
	}
	for _, kind := range slices.SortedFunc(maps.Keys(lost), func(a, b opKind) int { return strings.Compare(a.name, b.name) }) {
		name := kind.name
		if stemOf(name) == ending || ending[0] == '_' && strings.HasSuffix(name, ending) {
			return fmt.Sprintf("the -NOT on line %d can't match %s, which the passes remove", j.fileLine(directive), name)
		}
	}
	return ""
}

// matchesIn runs a -NOT that uses no capture on a text.
func (j *judge) matchesIn(directive int, text []byte) bool {
	alone := *j.File
	alone.Directives, alone.ImplicitNots = alone.Directives[directive:directive+1], nil
	apart := filecheck.NewApart(j.ctx, &alone, text)
	return !apart.Holds(0, 1, source.Span{End: len(apart.Input.Text)})
}

func isReturn(l *line) bool { return strings.HasPrefix(strings.ToLower(stemOf(l.name)), "ret") }

// keepsSignature reports whether a match is of a type or an attribute that a converted function still has.
func (j *judge) keepsSignature(l *line, m match) bool {
	converted := j.output.functionAt(l.number).first == l.number && l.twin != nil && l.twin.name != l.name
	return converted && len(m.Captures) == 0 && !slices.ContainsFunc(l.words[1:], func(w word) bool { return w.changed && w.kind != stringWord && w.Start < m.End })
}

// checksOnlySignature reports whether all the checks after a label spell out a function's header that the passes left as it was.
func (j *judge) checksOnlySignature(b *block) bool {
	if b.label < 0 || b.Checks == 0 || b.function == "" || b.partial || j.output.line(b.first).differs() {
		return false
	}
	return !slices.ContainsFunc(j.matches[b.from:b.to], func(m match) bool { return m.last != b.first || len(m.Captures) > 0 })
}

// isSubject is false for the lines that any version of a function has.
func (j *judge) isSubject(l *line) bool {
	if j.output.language == ir.None {
		return true
	}
	frames := j.output.functionAt(l.number).first == l.number || stemOf(l.name) == "module"
	return l.opens && !frames && !isReturn(l) && !isConstant(l)
}

func (r *reading) body(f *function) []byte {
	return r.Text[r.lines.Span(f.first).End:r.lines.Span(f.last).End]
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
