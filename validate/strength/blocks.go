package strength

import (
	"bytes"
	"slices"

	"litscope/corpus/ir"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A block is some directives of a call, and the lines of output that they answer for.
type block struct {
	Block
	label       int // in the file's Directives, or -1
	from, to    int // the directives after the label
	first, last int // lines of the output
}

// A match is where a directive matched in the output. It is zero for a -NOT.
type match struct {
	*filecheck.Step
	source.Span
	first, last int // lines
}

func (m match) found() bool { return m.first > 0 }

func (j *judge) findMatches() {
	for _, step := range j.result.Last() {
		m := match{Step: step}
		if step != nil && step.Outcome == filecheck.Matched {
			m.Span = j.result.Input.Original(step.Match)
			if len(step.Earlier) > 0 {
				m.Span.Start = j.result.Input.OriginalOffset(step.Earlier[0].Start)
			}
			m.first, m.last = j.output.lineOf(m.Start), j.output.lineOf(max(m.End-1, m.Start))
		}
		j.matches = append(j.matches, m)
	}
}

func (j *judge) cutIntoBlocks() {
	directives := j.File.Directives
	add := func(label int) {
		b := &block{Block: Block{Path: j.Path, RunLine: j.RunLine, Passes: j.Passes}, label: label, from: label + 1, to: len(directives)}
		b.Line = j.fileLine(max(label, 0))
		if label >= 0 {
			b.Label = string(directives[label].Pattern.In(j.File.Text))
		}
		if len(j.blocks) > 0 {
			previous := j.blocks[len(j.blocks)-1]
			previous.to, previous.EndLine = label, b.Line
		}
		j.blocks = append(j.blocks, b)
	}
	for i := range directives {
		if directives[i].Kind == syntax.Label {
			add(i)
		}
	}
	if len(j.blocks) == 0 && len(directives) > 0 {
		add(-1)
	}
	for _, b := range j.blocks {
		b.Checks = b.to - b.from
		j.findOwnLines(b)
		f := j.output.functionAt(b.first)
		b.function, b.partial = f.name, f != j.output.rest && b.first > f.first
		b.purpose, b.generated = j.readPurpose(b), j.generated
		b.onlyForbids = !slices.ContainsFunc(directives[b.from:b.to], func(d syntax.Directive) bool { return d.Kind != syntax.Not })
	}
}

// fileLine is a directive's line in the whole file, of which a call may read only a part.
func (j *judge) fileLine(directive int) int {
	if j.checkLines == nil {
		j.checkLines = source.NewLines(j.File.Text)
	}
	return j.checkLines.Position(j.File.Directives[directive].Prefix.Start).Line
}

// findOwnLines takes the function that the label names, and those after it that the checks reach into.
func (j *judge) findOwnLines(b *block) {
	r := j.output
	firstMatch, lastMatch := r.lines.Count(), 0
	for _, m := range j.matches[max(b.label, 0):b.to] {
		if m.found() {
			firstMatch = min(firstMatch, m.first)
			if r.language == ir.None || aliasDefinedBy(r.text(m.last)) == nil { // that of the next section
				lastMatch = max(lastMatch, m.last)
			}
		}
	}
	forbids := slices.ContainsFunc(j.File.Directives[b.from:b.to], func(d syntax.Directive) bool { return d.Kind == syntax.Not })
	if b.label < 0 && j.before != nil && (forbids || r.functionAt(lastMatch) == r.rest) {
		b.first, b.last = 1, r.lines.Count()
		return
	}
	b.first, b.last = firstMatch, max(r.extentFrom(firstMatch), lastMatch, r.functionAt(lastMatch).last)
	if b.label < 0 && r.functionAt(firstMatch) != r.rest {
		b.first = r.functionAt(firstMatch).first
	}
	if b.to < len(j.matches) {
		b.last = min(b.last, j.matches[b.to].first-1)
	}
}

// extentFrom returns the last line of the function or the op that a label's line names.
func (r *reading) extentFrom(number int) int {
	if r.language == ir.None {
		return r.assemblyEnd(number)
	}
	l := r.line(number)
	switch {
	case r.functionAt(number) != r.rest:
		return r.functionAt(number).last
	case l.opens:
		return r.lineOf(r.Ops[l.op].Span.End - 1)
	case number < r.lines.Count(): // a comment may name the function below it
		return max(number, r.functionAt(number+1).last)
	}
	return number
}

// assemblyEnd returns the last line of the function that starts at a line, or that line if it is no label of assembly.
func (r *reading) assemblyEnd(number int) int {
	isLabel := func(l *line) bool { return l.indent == 0 && len(l.words) == 2 && r.spelt(l.words[1].Span) == ":" }
	if !isLabel(r.line(number)) {
		return number
	}
	for end := number + 1; end <= r.lines.Count(); end++ {
		text := r.text(end)
		if slices.ContainsFunc([]string{"func_end", ".cfi_endproc", "-- End function"}, func(mark string) bool { return bytes.Contains(text, []byte(mark)) }) {
			return end
		}
		if bytes.Contains(text, []byte("-- Begin function")) || r.line(end).name == ".globl" {
			break
		}
	}
	return number
}

// nearestCheck returns the line of the block's last directive that matches on a line of output or before it.
func (j *judge) nearestCheck(b *block, number int) (checkLine int, looked bool) {
	nearest := max(b.label, 0)
	for i := nearest; i < b.to; i++ {
		m, best := j.matches[i], j.matches[nearest]
		if m.found() && m.first <= number && (m.first >= best.first || best.first > number) {
			nearest = i
		}
	}
	m := j.matches[nearest]
	return j.fileLine(nearest), m.first <= number && number <= m.last
}
