package corpus

import (
	"bytes"
	"sort"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// sectionMarker ends a line at which --split-input-file cuts its input.
const sectionMarker = "// -----"

// A Section is text that the tools see on its own: it starts at a line
// "// -----", at a split-file marker, or at the top.
type Section struct {
	source.Span
	Part     string // the name of the split-file part that holds it, if any
	Language Language
}

// A Block is the text from one -LABEL directive to the next, within a section.
// Labels in a row that differ only in their prefix start one block, and the
// line that opens a function belongs to a label right below it.
type Block struct {
	source.Span
	Label int // the index in Directives of its first label
}

// SectionAt returns the index of the section that holds an offset.
func (t *Test) SectionAt(offset int) int {
	return sort.Search(len(t.Sections)-1, func(i int) bool { return t.Sections[i].End > offset })
}

// BlockAt returns the index of the block that holds an offset, or -1.
func (t *Test) BlockAt(offset int) int {
	i := sort.Search(len(t.Blocks), func(i int) bool { return t.Blocks[i].End > offset })
	if i == len(t.Blocks) || !t.Blocks[i].Holds(offset) {
		return -1
	}
	return i
}

func (t *Test) startSection(at int) {
	last := &t.Sections[len(t.Sections)-1]
	next := *last
	last.End, next.Start = at, at
	t.Sections = append(t.Sections, next)
}

func (t *Test) findBlocks() {
	line := 0 // of the last label; with lone carriage returns, all are on one
	for i := range t.Directives {
		d := &t.Directives[i]
		if d.Kind != syntax.Label || d.Line == line {
			continue
		}
		line = d.Line
		section := t.Sections[t.SectionAt(d.Prefix.Start)]
		start := max(t.blockStart(d), section.Start)
		if n := len(t.Blocks); n > 0 && t.Blocks[n-1].End > start {
			last := &t.Blocks[n-1]
			if first := &t.Directives[last.Label]; start <= last.Start ||
				first.Readers != d.Readers && bytes.Equal(first.Pattern.In(t.Text), d.Pattern.In(t.Text)) {
				continue
			}
			last.End = start
		}
		t.Blocks = append(t.Blocks, Block{source.Span{Start: start, End: section.End}, i})
	}
}

func (t *Test) blockStart(label *Directive) int {
	start := bytes.LastIndexByte(t.Text[:label.Prefix.Start], '\n') + 1
	above := bytes.TrimRight(t.Text[:max(start-1, 0)], " \t\r")
	if bytes.HasSuffix(above, []byte("{")) && t.PlaceAt(len(above)-1) == InInput {
		return bytes.LastIndexByte(above, '\n') + 1
	}
	return start
}
