package update

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/internal/diff"
	"litscope/internal/source"
)

// An Edit is what became of one line.
type Edit struct {
	Path     string
	Line     int    // in the new text; for a line that is gone, of the one that follows
	Block    int    // how many labels and section markers precede it
	Old, New string // either may be empty
	// Titles say what changed in words that like edits share, such as "undef → poison".
	Titles []string
	// Unusual says that no other line had one of these changes, or that a check is gone or rewritten.
	Unusual bool
}

// A Group is the edits that share a title.
type Group struct {
	Title string
	Edits []*Edit
	Files int
}

// A Review sorts the edits of some proposals for a reader.
type Review struct {
	Edits  map[*Proposal][]*Edit
	Groups []Group // those of several lines, the largest first
}

// NewReview reads the changes of some proposals.
func NewReview(proposals []*Proposal) *Review {
	r := &Review{Edits: map[*Proposal][]*Edit{}}
	byTitle := map[string][]*Edit{}
	for _, p := range proposals {
		for _, change := range p.Changes {
			r.Edits[p] = append(r.Edits[p], p.editsOf(change)...)
		}
		for _, edit := range r.Edits[p] {
			for _, title := range edit.Titles {
				byTitle[title] = append(byTitle[title], edit)
			}
		}
	}
	for _, title := range slices.Sorted(maps.Keys(byTitle)) {
		edits := byTitle[title]
		if len(edits) == 1 {
			edits[0].Unusual = true
			continue
		}
		files := map[string]bool{}
		for _, edit := range edits {
			files[edit.Path] = true
		}
		r.Groups = append(r.Groups, Group{title, edits, len(files)})
	}
	slices.SortStableFunc(r.Groups, func(a, b Group) int { return cmp.Compare(len(b.Edits), len(a.Edits)) })
	return r
}

func (p *Proposal) editsOf(change corpus.Change) (edits []*Edit) {
	old, now := diff.Lines(change.Old), diff.Lines(change.New)
	blocks := make([]int, len(now)+1) // by line
	for i, line := range now {
		blocks[i+1] = blocks[i]
		if strings.Contains(line, "-LABEL:") || strings.HasPrefix(line, "// -----") {
			blocks[i+1]++
		}
	}
	for _, h := range hunksOfComments(old, now) {
		line := h.New.Start + 1
		for _, edit := range pairLines(old[h.Old.Start:h.Old.End], now[h.New.Start:h.New.End]) {
			edit.Path, edit.Line, edit.Block = change.Path, line, blocks[min(line, len(now))]
			if edit.New != "" {
				line++
			}
			edit.Old, edit.New = strings.TrimSpace(edit.Old), strings.TrimSpace(edit.New)
			if edit.Old+edit.New != "" {
				edits = append(edits, edit)
			}
		}
	}
	if p.Script == "" {
		edits = joinMoves(edits)
	}
	for _, edit := range edits {
		switch {
		case p.Script != "":
			edit.Titles = []string{"written by " + p.Script[strings.LastIndexAny(p.Script, `/\`)+1:]}
		case p.Added && edit.Old == "":
			edit.Titles = []string{"new checks"}
		case edit.Titles == nil:
			edit.Titles, edit.Unusual = titlesOf(edit.Old, edit.New)
		}
	}
	return edits
}

// hunksOfComments compares the other lines first, so that a check which passes a line of input is what has moved.
func hunksOfComments(old, now []string) (hunks []diff.Hunk) {
	oldInput, oldPlaces := inputOf(old)
	newInput, newPlaces := inputOf(now)
	var from diff.Hunk // the starts of the lines that are still to compare
	compareUpTo := func(oldEnd, newEnd int) {
		for _, h := range diff.Hunks(old[from.Old.Start:oldEnd], now[from.New.Start:newEnd]) {
			h.Old = source.Span{Start: from.Old.Start + h.Old.Start, End: from.Old.Start + h.Old.End}
			h.New = source.Span{Start: from.New.Start + h.New.Start, End: from.New.Start + h.New.End}
			hunks = append(hunks, h)
		}
		from.Old.Start, from.New.Start = oldEnd+1, newEnd+1
	}
	if slices.Equal(oldInput, newInput) {
		for i := range oldPlaces {
			compareUpTo(oldPlaces[i], newPlaces[i])
		}
	}
	compareUpTo(len(old), len(now))
	return hunks
}

// inputOf returns the lines that are neither blank nor comments, and their places.
func inputOf(lines []string) (input []string, places []int) {
	for i, line := range lines {
		text := strings.TrimSpace(line)
		if text != "" && !strings.ContainsAny(text[:1], "/;#") {
			input, places = append(input, line), append(places, i)
		}
	}
	return input, places
}

// pairLines finds which new line each old one became, in order.
func pairLines(old, now []string) (edits []*Edit) {
	const reach = 8 // of the search for a line's match, which keeps the cost linear
	for len(old) > 0 && len(now) > 0 {
		bestOld, bestNew, best := 0, 0, 0.0
		for i := range min(len(old), reach) {
			for j := range min(len(now), reach) {
				if i > 0 && j > 0 {
					break
				}
				score := resemblance(old[i], now[j]) - 0.02*float64(i+j)
				if score > best {
					bestOld, bestNew, best = i, j, score
				}
			}
		}
		edit := &Edit{}
		if bestNew == 0 || len(old) == len(now) && best < 0.8 {
			edit.Old, old = old[0], old[1:]
		}
		if bestOld == 0 || edit.Old != "" && len(old) < len(now) && best < 0.8 {
			edit.New, now = now[0], now[1:]
		}
		edits = append(edits, edit)
	}
	for _, line := range old {
		edits = append(edits, &Edit{Old: line})
	}
	for _, line := range now {
		edits = append(edits, &Edit{New: line})
	}
	return edits
}

// joinMoves makes one edit of a check that is taken out and one with the same pattern that is put in.
func joinMoves(edits []*Edit) []*Edit {
	removed := map[string][]*Edit{}
	for _, edit := range edits {
		if edit.New == "" {
			key := readCheck(edit.Old).pattern
			removed[key] = append(removed[key], edit)
		}
	}
	for _, edit := range edits {
		check := readCheck(edit.New)
		from := removed[check.pattern]
		if edit.Old == "" && len(from) > 0 {
			edit.Old, edit.Titles = from[0].Old, []string{"moved " + check.subject()}
			from[0].Old, removed[check.pattern] = "", from[1:]
		}
	}
	return slices.DeleteFunc(edits, func(edit *Edit) bool { return edit.Old+edit.New == "" })
}
