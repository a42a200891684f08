package changes

import (
	"fmt"
	"io"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/validate/update"
)

// A Decision is a proposal, and whether it was saved.
type Decision struct {
	*update.Proposal
	Saved bool
	// Unsaved says why changes that were proved are not saved: the user declined them, or the file can't be written.
	Unsaved string
}

// Left reports whether a test still needs work.
func (d *Decision) Left() bool {
	return d.Status == update.Refused || d.Status == update.Updated && !d.Saved
}

// A Printer writes the account of an update.
type Printer struct {
	Out io.Writer
	render.Style
	Show func(path string) string // from the working folder
	Err  error                    // the first in writing
}

func (p *Printer) line(text string) {
	_, err := io.WriteString(p.Out, text+"\n")
	if p.Err == nil {
		p.Err = err
	}
}

func (p *Printer) place(path string, line int) string {
	if line == 0 {
		return p.Paint(render.Magenta, p.Show(path))
	}
	return p.Paint(render.Magenta, fmt.Sprintf("%s:%d", p.Show(path), line))
}

// Group prints a group's title and size.
func (p *Printer) Group(group update.Group) {
	p.line(fmt.Sprintf("%s: %s in %s", p.Paint(render.Bold, group.Title), render.Count(len(group.Edits), "line"), render.Count(group.Files, "file")))
}

// Edits prints lines as they were and are. Those that follow each other share a heading.
func (p *Printer) Edits(edits []*update.Edit) {
	for i, edit := range edits {
		if i == 0 || edits[i-1].Path != edit.Path || edit.Line > edits[i-1].Line+1 {
			p.line(p.place(edit.Path, edit.Line))
		}
		if edit.Old != "" {
			p.line("  " + p.Paint(render.Red, "- "+edit.Old))
		}
		if edit.New != "" {
			p.line("  " + p.Paint(render.Green, "+ "+edit.New))
		}
	}
}

// Summary prints the groups of like edits, the unusual edits unless a diff has shown them, the tests that are left, and the totals.
func (p *Printer) Summary(decisions []*Decision, diffOnly bool) {
	review := update.NewReview(taken(decisions))
	var unusual []*update.Edit
	for _, d := range decisions {
		for _, edit := range review.Edits[d.Proposal] {
			if edit.Unusual && !diffOnly {
				unusual = append(unusual, edit)
			}
		}
	}
	for _, group := range review.Groups {
		p.Group(group)
	}
	printed := len(review.Groups) > 0
	section := func(heading string) {
		if printed {
			p.line("")
		}
		p.line(heading)
		printed = true
	}
	if len(unusual) > 0 {
		section("Unusual edits:")
		p.Edits(unusual)
	}
	left := p.leftLines(decisions)
	if len(left) > 0 {
		section("Not updated:")
		p.line(strings.Join(left, "\n"))
	}
	section(totalsOf(decisions).sentence(diffOnly))
}

// taken returns the proposals whose changes are made, or would be but for --diff.
func taken(decisions []*Decision) (proposals []*update.Proposal) {
	for _, d := range decisions {
		if d.Status == update.Updated && d.Unsaved == "" {
			proposals = append(proposals, d.Proposal)
		}
	}
	return proposals
}

func (p *Printer) leftLines(decisions []*Decision) (lines []string) {
	for _, d := range decisions {
		refusal := d.Refusal
		switch {
		case d.Unsaved != "":
			lines = append(lines, p.place(d.Tests[0], 0)+": "+p.Text(d.Unsaved))
		case refusal == nil:
		case refusal.Forceable():
			lines = append(lines, p.place(refusal.Path, refusal.Line)+": "+p.Text(refusal.Message)+p.Paint(render.Faint, " (--force accepts this)"))
		default:
			lines = append(lines, p.place(refusal.Path, refusal.Line)+": "+p.Text(refusal.Message))
		}
	}
	return lines
}

// totals count tests.
type totals struct {
	Updated   int `json:"updated"`
	Left      int `json:"left"`
	Unchanged int `json:"unchanged"`
	Skipped   int `json:"skipped"`
}

func totalsOf(decisions []*Decision) (t totals) {
	for _, d := range decisions {
		switch {
		case d.Status == update.Refused || d.Unsaved != "":
			t.Left += len(d.Tests)
		case d.Status == update.Updated:
			t.Updated += len(d.Tests)
		case d.Status == update.Skipped:
			t.Skipped += len(d.Tests)
		default:
			t.Unchanged += len(d.Tests)
		}
	}
	return t
}

func (t totals) sentence(diffOnly bool) string {
	text := render.Count(t.Updated, "test") + " updated"
	if diffOnly {
		text = render.Count(t.Updated, "test") + " would be updated"
	}
	for _, part := range []struct {
		count int
		words string
	}{{t.Left, "not updated"}, {t.Unchanged, "already passing"}, {t.Skipped, "skipped"}} {
		if part.count > 0 {
			text += fmt.Sprintf(", %d %s", part.count, part.words)
		}
	}
	return text
}
