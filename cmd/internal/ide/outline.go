package ide

import (
	"cmp"
	"fmt"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// A Heading is a section or a -LABEL block.
type Heading struct {
	Name      string // never empty
	Detail    string
	IsSection bool
	Span      source.Span // all that it covers
	Selection source.Span // within that, where to put the cursor
	Blocks    []Heading   // of a section
}

const maxHeading = 120

// Outline returns the sections with their blocks, or just the blocks of a test that has one section.
func (d *Document) Outline() (headings []Heading) {
	t := d.Test
	blocks := t.Blocks
	for _, section := range t.Sections {
		var inside []Heading
		for ; len(blocks) > 0 && blocks[0].Start < section.End; blocks = blocks[1:] {
			label := &t.Directives[blocks[0].Label]
			head := string(headOf(label).In(t.Text))
			name := cmp.Or(clip(label.Pattern.In(t.Text), maxHeading), head)
			inside = append(inside, Heading{Name: name, Detail: head, Span: blocks[0].Span, Selection: label.Span()})
		}
		if len(t.Sections) == 1 {
			return inside
		}
		if section.Len() > 0 {
			headings = append(headings, Heading{
				Name: cmp.Or(clip(section.Part, maxHeading), fmt.Sprint("Section ", len(headings)+1)), Detail: d.firstFunction(section.Span),
				IsSection: true, Span: section.Span, Selection: d.lineAround(section.Start), Blocks: inside,
			})
		}
	}
	return headings
}

func (d *Document) firstFunction(span source.Span) string {
	file := d.symbols()
	for i, end := file.Within(span); i < end; i++ {
		if s := file.Symbol(i); s.Kind == symbol.Func && s.Role == symbol.Definition && s.Place == corpus.InInput {
			return "@" + clip(s.Name, maxHeading)
		}
	}
	return ""
}
