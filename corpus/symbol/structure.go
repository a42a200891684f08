package symbol

import (
	"slices"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
)

// structures builds the structure of a test's input and of its live patterns while it is scanned.
type structures struct {
	input, checks ir.Builder
	building      *ir.Builder // the one for the text at hand, if any
	wanted        bool
	previous      *corpus.Directive
}

// ScanStructure is Scan, and also returns the ops of the input and those that the patterns
// show. They are valid until the next scan. Each op symbol that is in them has its index as Op.
func (s *Scanner) ScanStructure(test *corpus.Test, emit func(*Symbol)) (input, checks *ir.Structure) {
	s.begin(test, emit)
	s.structures.wanted = true
	s.structures.input.Begin(test.Text, false)
	s.structures.checks.Begin(test.Text, true)
	s.scanText()
	return &s.structures.input.Structure, &s.structures.checks.Structure
}

// turnTo picks the structure for the text that follows.
func (s *structures) turnTo(builder *ir.Builder) {
	s.building = nil
	if s.wanted {
		s.building = builder
	}
}

// startPattern tells the structure of the checks how a directive follows the one before.
func (s *Scanner) startPattern(d *corpus.Directive, language ir.Language) {
	st := &s.structures
	st.turnTo(&st.checks)
	if st.building == nil || language == ir.None {
		st.building = nil
		return
	}
	step := ir.OtherLine
	switch before := st.previous; {
	case d.Kind == syntax.Label:
		step = ir.NewLabel
	case d.Kind == syntax.Not:
		step = ir.Denial
	case before == nil || before.Kind == syntax.Not:
	case before.Readers != d.Readers && !shareCall(s.test.Readers(before), s.test.Readers(d)):
		step = ir.OtherCalls
	case d.Kind == syntax.Same:
		step = ir.SameLine
	case d.Kind == syntax.Plain:
		step = ir.Onward
	}
	st.previous = d
	indent := ir.Indent{Column: indentation(s.test.Text, d.Prefix.Start) + d.Pattern.Start - d.Prefix.Start, Blanks: indentation(s.test.Text, d.Pattern.Start)}
	st.checks.NextPattern(step, indent, s.output.End())
}

func shareCall(a, b []int) bool {
	return slices.ContainsFunc(a, func(call int) bool {
		_, found := slices.BinarySearch(b, call)
		return found
	})
}

// indentation counts the blanks before an offset.
func indentation(text []byte, at int) (count int) {
	for count < at && (text[at-count-1] == ' ' || text[at-count-1] == '\t') {
		count++
	}
	return count
}

func (s *Scanner) endSection() {
	if st := &s.structures; st.wanted {
		st.input.EndSection(s.input.End())
		st.checks.EndSection(s.output.End())
	}
}
