package changes

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"litscope/validate/update"
)

// Ask goes through the groups of like edits and then the blocks that have others. A test is saved only
// if it passes, so to decline one edit is to leave its test as it is. Ask sets Unsaved for those.
func (p *Printer) Ask(in io.Reader, decisions []*Decision) {
	q := questioner{Printer: p, answers: bufio.NewScanner(in), owners: map[*update.Edit]*Decision{}, accepted: map[string]bool{}}
	review := update.NewReview(taken(decisions))
	for _, d := range decisions {
		for _, edit := range review.Edits[d.Proposal] {
			q.owners[edit] = d
		}
	}
	for _, group := range review.Groups {
		q.askGroup(group)
	}
	for _, d := range decisions {
		for _, block := range blocksOf(review.Edits[d.Proposal]) {
			if d.Unsaved == "" && !q.settled(block) {
				q.askBlock(block)
			}
		}
	}
}

type questioner struct {
	*Printer
	answers  *bufio.Scanner
	owners   map[*update.Edit]*Decision
	accepted map[string]bool // titles
	quit     bool
}

func (q *questioner) askGroup(group update.Group) {
	const examples = 3
	open := slices.DeleteFunc(slices.Clone(group.Edits), func(edit *update.Edit) bool { return q.owners[edit].Unsaved != "" })
	if len(open) == 0 {
		return
	}
	if !q.quit {
		q.Group(group)
		q.Edits(open[:min(len(open), examples)])
	}
	switch q.answer("Make these edits? [y]es, [n]o, ask for [e]ach block, [q]uit: ", "yneq") {
	case 'y':
		q.accepted[group.Title] = true
	case 'n', 'q':
		q.decline(open)
	}
}

func (q *questioner) askBlock(block []*update.Edit) {
	if !q.quit {
		q.Edits(block)
	}
	if q.answer("Make these edits? [y]es, [n]o, [q]uit: ", "ynq") != 'y' {
		q.decline(block)
	}
}

// settled reports whether the answers on groups cover all of a block.
func (q *questioner) settled(block []*update.Edit) bool {
	return !slices.ContainsFunc(block, func(edit *update.Edit) bool {
		return edit.Unusual || slices.ContainsFunc(edit.Titles, func(title string) bool { return !q.accepted[title] })
	})
}

func (q *questioner) decline(edits []*update.Edit) {
	for _, edit := range edits {
		q.owners[edit].Unsaved = "an edit was declined"
	}
}

// answer asks until it gets one of some letters. The end of the input is "q", as is every answer after that.
func (q *questioner) answer(question, letters string) byte {
	for !q.quit {
		_, _ = io.WriteString(q.Out, question) // the line below notes a failure
		q.quit = !q.answers.Scan()
		q.line("")
		word := strings.ToLower(strings.TrimSpace(q.answers.Text()))
		if word != "" && strings.Contains(letters, word[:1]) {
			q.quit = word[0] == 'q'
			return word[0]
		}
	}
	return 'q'
}

func blocksOf(edits []*update.Edit) (blocks [][]*update.Edit) {
	for i, edit := range edits {
		if i == 0 || edits[i-1].Path != edit.Path || edits[i-1].Block != edit.Block {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], edit)
	}
	return blocks
}
