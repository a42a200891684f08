package strength

import (
	"slices"
	"strconv"
	"strings"

	"litscope/corpus/ir"
	"litscope/internal/source"
)

// changeWords changes the constants, predicates, flags, attributes and maps that the passes put in a line.
func (m *mutator) changeWords(l *line) {
	const mostNumbers = 4 // a table of data must not crowd out the rest
	numbers, compares := 0, strings.Contains(strings.ToLower(l.name), "cmp")
	signature := m.partEnd(l, 0, ":")
	var open []int // the brackets around the word
	for i := range l.words {
		w := &l.words[i]
		if m.nesting(w) > 0 {
			open = append(open, i)
		} else if m.nesting(w) < 0 && len(open) > 0 {
			open = open[:len(open)-1]
		}
		if m.is(l, i, "loc") && m.is(l, i+1, "(") {
			return // a location only describes
		}
		if !w.changed || w.kind == markWord || w.kind == valueWord || m.language == ir.MLIR && i > signature && l.twin == nil {
			continue
		}
		if m.language == ir.MIR && i > signature && m.is(l, i-1, ":") && m.is(l, i-2, ":") {
			return // a memory operand only describes
		}
		text, kind := m.spelt(w.Span), Constant
		if m.language == ir.MLIR && len(open) > 0 && m.is(l, open[0], "{", "<") && !isConstant(l) || m.annotates(l, i) {
			kind = Attribute
		}
		switch {
		case w.kind == aliasWord || text == "affine_map":
			m.changeMap(l, i)
		case w.kind == numberWord && numbers < mostNumbers && m.isQuantity(l, i):
			numbers++
			m.replace(kind, l, w.Span, m.pick(otherNumbers(text)))
		case compares && len(otherPredicates(strings.Trim(text, `"`))) > 0:
			bare := strings.Trim(text, `"`)
			m.replace(Predicate, l, w.Span, strings.Replace(text, bare, m.pick(otherPredicates(bare)), 1))
		case opposite(text) != "":
			m.replace(kind, l, w.Span, opposite(text))
		case isFlag(text) && m.language != ir.MLIR:
			m.dropWords(Flag, l, i, i+1)
		case (text == "fastmath" || text == "overflow") && m.is(l, i+1, "<"):
			m.dropWords(Flag, l, i, m.partEnd(l, i+2)+1)
		case isLLVMAttribute(text) && m.language == ir.LLVM:
			m.dropWords(Attribute, l, i, i+1)
		case kind == Attribute && m.language == ir.MLIR && l.twin != nil && m.is(l, open[len(open)-1], "{") && m.is(l, i-1, "{", ",") && m.is(l, i+1, "=", ",", "}"):
			m.dropEntry(l, i)
		}
	}
}

// isQuantity is false for a number that counts results, sizes a vector or only aligns.
func (r *reading) isQuantity(l *line, at int) bool {
	countsResults := r.is(l, at-1, ":") && at >= 2 && l.words[at-2].kind == valueWord
	aligns := r.is(l, at-1, "align") || r.is(l, at-2, "alignment", "addrspace")
	return !countsResults && !aligns && !r.is(l, at+1, "x") && !r.is(l, at-1, "x")
}

// dropWords takes out some words with the blank before them.
func (m *mutator) dropWords(kind Kind, l *line, first, end int) {
	if first > 0 && end <= len(l.words) {
		m.edit(kind, l, source.Edit{Span: source.Span{Start: l.words[first-1].End, End: l.words[end-1].End}})
	}
}

// dropEntry takes an attribute out of its dictionary.
func (m *mutator) dropEntry(l *line, first int) {
	end := m.partEnd(l, first, ",")
	switch {
	case m.is(l, first-1, ","):
		m.dropWords(Attribute, l, first-1, end)
	case m.is(l, end, ",") && end+1 < len(l.words):
		m.edit(Attribute, l, source.Edit{Span: source.Span{Start: l.words[first].Start, End: l.words[end+1].Start}})
	case m.is(l, first-2, "attributes"):
		m.dropWords(Attribute, l, first-2, end+1)
	default:
		m.dropWords(Attribute, l, first-1, end+1)
	}
}

// changeMap shifts the last result of an affine map, in the line or where its alias is defined.
func (m *mutator) changeMap(l *line, at int) {
	if l.words[at].kind == aliasWord {
		l, at = m.line(m.aliasLine(l.words[at].In(m.Text), l.number)), 2
	}
	if !m.is(l, at, "affine_map") {
		return
	}
	closer := m.partEnd(l, at+2) - 1
	if m.is(l, closer, ")") && !m.is(l, closer-1, "(") {
		m.replace(Map, l, l.words[closer].Span, m.pick([]string{" + 1)", " - 1)"}))
	}
}

// changeType changes a type that the passes chose: one that they changed, or that of a new op's result where no operand decides it.
func (m *mutator) changeType(l *line) {
	first := 0
	if l.twin == nil {
		first = m.partEnd(l, 0, "to")
		if !slices.ContainsFunc(l.words[1:], func(w word) bool { return w.kind == valueWord }) && !isConstant(l) && m.hasResults(l) {
			first = 0
		}
		if m.hasRegion(l) {
			return
		}
	}
	for i := first; i < len(l.words); i++ {
		w := &l.words[i]
		other := ""
		if w.changed && w.kind == nameWord {
			other = otherType(m.spelt(w.Span))
		}
		if other != "" {
			m.replace(Type, l, w.Span, other)
			return
		}
	}
}

// mutateText makes the faults of output that is no IR, such as assembly.
func (m *mutator) mutateText(l *line) {
	isLabel := len(l.words) == 2 && m.is(l, 1, ":")
	if l.name[0] == '.' || isLabel || !l.differs() {
		return
	}
	if l.twin == nil {
		m.drop(l)
		m.replace(Sibling, l, l.words[0].Span, m.pick(siblingsOf(l.name)))
	}
	var registers []*word
	for i := 1; i < len(l.words); i++ {
		w := &l.words[i]
		text := m.spelt(w.Span)
		digits := strings.TrimLeft(text, "#$")
		switch {
		case !w.changed:
		case w.kind == numberWord || digits != text && strings.Trim(digits, "0123456789") == "" && digits != "":
			other := m.pick(otherNumbers(digits))
			if other != "" {
				m.replace(Constant, l, w.Span, text[:len(text)-len(digits)]+other)
			}
		case l.indent > 0 && registerClass(text) != "":
			registers = append(registers, w)
			m.replace(Operand, l, w.Span, m.pick(m.registersLike(text)))
		case opposite(text) != "":
			m.replace(Constant, l, w.Span, opposite(text))
		}
	}
	if len(registers) >= 2 && !mayCommute(l.name) && !strings.Contains(l.name, "cmp") && !strings.HasPrefix(l.name, "test") {
		a, b := registers[len(registers)-2], registers[len(registers)-1]
		if registerClass(m.spelt(a.Span)) == registerClass(m.spelt(b.Span)) {
			m.edit(Swap, l, source.Edit{Span: a.Span, Text: m.spelt(b.Span)}, source.Edit{Span: b.Span, Text: m.spelt(a.Span)})
		}
	}
}

// registerClass is the same for "w8" and "w12", and for "%eax" and "%edi". It is empty for a word that is no register.
func registerClass(text string) string {
	class := strings.TrimRight(text, "0123456789")
	switch {
	case class != text && class != "" && len(class) <= 4 && class[0] != '.':
		return class
	case text[0] == '%' && len(text) == 4:
		return text[:2] + "?"
	}
	return ""
}

func (m *mutator) registersLike(register string) (others []string) {
	const enough, reach = 4, 200
	for _, l := range m.lines[:min(len(m.lines), reach)] {
		for _, w := range l.words[1:] {
			text := m.spelt(w.Span)
			if len(others) < enough && text != register && registerClass(text) == registerClass(register) && !slices.Contains(others, text) {
				others = append(others, text)
			}
		}
	}
	return others
}

func otherNumbers(text string) []string {
	whole, err := strconv.ParseInt(text, 10, 62)
	if err == nil {
		others := []string{strconv.FormatInt(whole+1, 10)}
		if whole > 1 || whole < 0 {
			others = append(others, strconv.FormatInt(whole-1, 10), strconv.FormatInt(whole*2, 10))
		}
		return others
	}
	at := strings.IndexAny(text, "0123456789")
	if strings.HasPrefix(text, "0x") {
		at = min(len(text)-1, 4)
	}
	if at < 0 || text == "0x" {
		return nil
	}
	other := "1"
	if text[at] == '1' {
		other = "2"
	}
	return []string{text[:at] + other + text[at+1:]}
}
