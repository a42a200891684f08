package changes

import (
	"fmt"
	"io"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/validate/update"
)

// An Outcome is what became of a proposal.
type Outcome struct {
	*update.Proposal
	Saved bool
	// Unsaved says why changes that were proved are not saved: the user declined them, or the file can't be written.
	Unsaved string
}

// Left reports whether a test still needs work.
func (o *Outcome) Left() bool {
	return o.Status == update.Refused || o.Status == update.Updated && !o.Saved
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
func (p *Printer) Summary(outcomes []*Outcome, diffOnly bool) {
	review := update.NewReview(taken(outcomes))
	var unusual []*update.Edit
	for _, o := range outcomes {
		for _, edit := range review.Edits[o.Proposal] {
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
	left := p.leftLines(outcomes)
	if len(left) > 0 {
		section("Not updated:")
		p.line(strings.Join(left, "\n"))
	}
	section(totalsOf(outcomes).sentence(diffOnly))
}

// taken returns the proposals whose changes are made, or would be but for --diff.
func taken(outcomes []*Outcome) (proposals []*update.Proposal) {
	for _, o := range outcomes {
		if o.Status == update.Updated && o.Unsaved == "" {
			proposals = append(proposals, o.Proposal)
		}
	}
	return proposals
}

func (p *Printer) leftLines(outcomes []*Outcome) (lines []string) {
	for _, o := range outcomes {
		refusal := o.Refusal
		switch {
		case o.Unsaved != "":
			lines = append(lines, p.place(o.Tests[0], 0)+": "+p.Text(o.Unsaved))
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

func totalsOf(outcomes []*Outcome) (t totals) {
	for _, o := range outcomes {
		switch {
		case o.Status == update.Refused || o.Unsaved != "":
			t.Left += len(o.Tests)
		case o.Status == update.Updated:
			t.Updated += len(o.Tests)
		case o.Status == update.Skipped:
			t.Skipped += len(o.Tests)
		default:
			t.Unchanged += len(o.Tests)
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
