package align

import (
	"bytes"
	"slices"

	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A unit is what must match on one line: a directive and each -SAME after it.
type unit struct {
	checks []*Check
	items  []item
	slots  []int  // the items that define or use a variable
	worth  int32  // the score of a perfect fit
	op     []byte // if the pattern shows it
	opItem int    // the op's name
	group  int    // shared by a run of -DAG, else 0

	candidates []*candidate
	placed     *candidate
	pinned     bool // its one candidate is its place
}

func (u *unit) kind() syntax.Kind { return u.checks[0].Kind }

// An item is a token of a pattern's text, or one of its blocks.
type item struct {
	kind     itemKind
	owner    int // in the unit's checks
	part     *syntax.Part
	span     source.Span // in the check file
	text     []byte
	regex    *ere.Regexp // nil if anything will do
	variable *variable
	known    []byte // the text that a variable should have
	weight   int32
	// A block that follows a sigil, as in %[[X]], or whose regex starts with one, stands only for a name with that sigil.
	sigilBefore, sigilInside byte
	// A word may start or end inside a word of the line, where a block or an end of the pattern touches it.
	openLeft, openRight bool
	isNoValue           bool // so it is not the "add" of %add
	startsName          bool // so it is not the "ind" of %vec.ind either
}

type itemKind uint8

const (
	word itemKind = iota
	mark          // any other byte
	regex
	definition
	use
	junction // between two directives, where any text may stand
)

// hole stands for a block in the outline of a pattern.
const hole = 1

// What a token earns where it is found. Words that agree count for more than marks, which agree by chance.
const (
	blankWeight   = 1
	markWeight    = 6
	closerWeight  = 12 // so that what is new inside brackets is found there
	numberedValue = 6  // such as %4, whose number is an accident
	wordWeight    = 20
	letterWeight  = 3 // for each of the first eight
	regexWeight   = 8
	nameWeight    = 14
	knownWeight   = 16 // more, if the variable has the value that it should
)

// unitsOf gives a block checks that are all Gone, and returns them as units.
func (a *aligner) unitsOf(block *Block) (units []*unit) {
	lines := a.Output.LineAt(block.Region.End) - a.Output.LineAt(block.Region.Start) + 1
	group := 0
	block.Checks = nil
	for i := block.first; i < block.end; i++ {
		d := &a.File.Directives[i]
		if d.Kind != syntax.DAG {
			group = 0
		} else if group == 0 {
			group = i + 1
		}
		for range min(int(d.Times), lines) {
			check := &Check{Directive: d, Index: i}
			if i == block.first && block.Label != nil {
				check = block.Label
			}
			block.Checks = append(block.Checks, check)
			if d.Kind == syntax.Not {
				check.Fate = Holds
				continue
			}
			if d.Kind != syntax.Same || len(units) == 0 {
				units = append(units, &unit{group: group, pinned: check == block.Label})
			}
			a.extend(units[len(units)-1], check)
		}
	}
	return units
}

// extend adds the pattern of a check to a unit.
func (a *aligner) extend(u *unit, check *Check) {
	owner, first := len(u.checks), len(u.items)
	if owner > 0 {
		u.items = append(u.items, item{kind: junction, owner: owner})
		first++
	}
	u.checks = append(u.checks, check)
	var pattern syntax.Pattern
	pattern.Parse(a.File.Text, check.Directive)
	for i := range pattern.Parts {
		part := &pattern.Parts[i]
		if part.Kind == syntax.Text {
			u.items = a.appendTokens(u.items, part, owner)
		} else {
			u.items = append(u.items, a.blockItem(part, owner))
		}
	}
	if owner == 0 {
		u.weighOp()
	}
	for i := first; i < len(u.items); i++ {
		u.worth += u.items[i].weight
		if u.items[i].variable != nil {
			u.slots = append(u.slots, i)
		}
	}
}

func (a *aligner) appendTokens(items []item, part *syntax.Part, owner int) []item {
	text := a.File.Text[:part.Span.End]
	for at := part.Span.Start; at < len(text); {
		end := tokenEnd(text, at)
		token := newToken(text[at:end])
		if isBlank(text[at]) && !a.File.Options.StrictWhitespace {
			token.text, end = []byte{' '}, len(text)-len(bytes.TrimLeft(text[at:], " \t"))
		}
		if isDigit(text[at]) && text[at-1] == '%' {
			token.weight = numberedValue
		}
		token.isNoValue = at > part.Span.Start && text[at-1] != '%'
		token.startsName = token.isNoValue && !isNameByte(text[at-1])
		token.owner, token.part, token.span = owner, part, source.Span{Start: at, End: end}
		token.openLeft, token.openRight = at == part.Span.Start, end == len(text)
		items, at = append(items, token), end
	}
	return items
}

func newToken(text []byte) item {
	switch {
	case IsWordByte(text[0]):
		return item{kind: word, text: text, weight: wordWeight + letterWeight*int32(min(len(text), 8))}
	case isBlank(text[0]):
		return item{kind: mark, text: text, weight: blankWeight}
	case bytes.ContainsAny(text, ")]}>:="):
		return item{kind: mark, text: text, weight: closerWeight}
	}
	return item{kind: mark, text: text, weight: markWeight}
}

func (a *aligner) blockItem(part *syntax.Part, owner int) item {
	text := a.File.Text
	it := item{kind: regex, owner: owner, part: part, span: part.Span, weight: regexWeight}
	expression := part.Body.In(text)
	if part.Kind == syntax.Numeric {
		expression = []byte(a.File.Format(text, part).Regex())
	}
	if part.Kind != syntax.Use && len(expression) > 0 {
		it.regex, _ = a.patterns.Regexp(expression, !a.File.Options.StrictWhitespace) // the file is valid
	}
	if it.regex != nil && it.regex.TakesAnything() {
		it.regex, it.weight = nil, blankWeight
	}
	if isSigil(text[part.Span.Start-1]) {
		it.sigilBefore = text[part.Span.Start-1]
	}
	if it.sigilBefore != 0 {
		it.weight = regexWeight
	}
	if part.Kind != syntax.Use {
		it.sigilInside = leadingSigil(expression)
	}
	switch {
	case part.Defines():
		it.kind, it.weight, it.variable = definition, nameWeight, &variable{name: string(part.Name.In(text)), regex: it.regex, sigil: it.sigilInside}
		a.variables[it.variable.name] = it.variable
	case part.Kind == syntax.Use:
		it.kind, it.weight, it.variable = use, nameWeight, a.variable(string(part.Name.In(text)))
		it.regex, it.known, it.sigilInside = it.variable.regex, it.variable.fixed, it.variable.sigil
	case len(part.Terms) == 1 && part.Terms[0].Kind == syntax.Variable:
		it.kind, it.weight, it.variable = use, nameWeight, a.variable(string(part.Terms[0].Span.In(text)))
	}
	if it.known != nil {
		it.weight += knownWeight
	}
	return it
}

// leadingSigil returns the sigil with which every match of a regex starts, or 0.
func leadingSigil(regex []byte) byte {
	if len(regex) < 2 || !bytes.ContainsAny(regex[:1], "%@#!") || bytes.ContainsAny(regex[1:2], "?*") || bytes.Contains(regex, []byte("|")) {
		return 0
	}
	return regex[0]
}

// nameOfOp returns the telling word of a dotted op: the last without a digit, as in arith.addi and ld.v2.f32.
func nameOfOp(op []byte) (name source.Span) {
	start := 0
	for word := range bytes.SplitSeq(op, []byte(".")) {
		if start == 0 || len(word) > 0 && !bytes.ContainsAny(word, "0123456789") {
			name = source.Span{Start: start, End: start + len(word)}
		}
		start += len(word) + 1
	}
	return name
}

// weighOp doubles the weight of the op's name, which says most about which line is meant.
func (u *unit) weighOp() {
	var outline []byte
	ends := make([]int, len(u.items))
	for i, it := range u.items {
		if it.kind > mark {
			outline = append(outline, hole)
		}
		outline = append(outline, it.text...)
		ends[i] = len(outline)
	}
	op := Op(outline)
	name := nameOfOp(op.In(outline))
	last, found := slices.BinarySearch(ends, op.Start+name.End)
	if found && name.Len() > 0 {
		u.op, u.opItem = op.In(outline), last
		u.items[last].weight *= 2
	}
}
