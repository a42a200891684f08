package diff

import (
	"fmt"
	"slices"

	"litscope/internal/source"
)

// A Line is a line of a unified diff.
type Line struct {
	Mark byte   // ' ', '-' or '+'; '@' for the line that opens a hunk
	Text string // with its line end, if it has one
}

// Unified returns the lines of a unified diff of two texts, less the two that name the file.
func Unified(old, now []byte) (lines []Line) {
	const context = 3
	before, after := Lines(old), Lines(now)
	add := func(mark byte, texts []string) {
		for _, text := range texts {
			lines = append(lines, Line{mark, text})
		}
	}
	hunks, found := inPlace(before, after)
	if !found {
		hunks = Hunks(before, after)
	}
	for len(hunks) > 0 {
		count := 1
		for count < len(hunks) && hunks[count].Old.Start-hunks[count-1].Old.End <= 2*context {
			count++
		}
		first, last := hunks[0], hunks[count-1]
		above, below := min(context, first.Old.Start), min(context, len(before)-last.Old.End)
		header := fmt.Sprintf("@@ -%s +%s @@\n", lineRange(first.Old.Start-above, last.Old.End+below), lineRange(first.New.Start-above, last.New.End+below))
		lines = append(lines, Line{'@', header})
		done := first.Old.Start - above
		for _, h := range hunks[:count] {
			add(' ', before[done:h.Old.Start])
			add('-', before[h.Old.Start:h.Old.End])
			add('+', after[h.New.Start:h.New.End])
			done = h.Old.End
		}
		add(' ', before[done:done+below])
		hunks = hunks[count:]
	}
	return lines
}

// inPlace pairs the lines by their numbers, as after a renaming. No diff is shorter if no line that went has come elsewhere.
func inPlace(old, now []string) (hunks []Hunk, found bool) {
	if len(old) != len(now) {
		return nil, false
	}
	gone := map[string]bool{}
	for i := range old {
		if old[i] == now[i] {
			continue
		}
		gone[old[i]] = true
		if len(hunks) == 0 || hunks[len(hunks)-1].Old.End < i {
			hunks = append(hunks, Hunk{Old: source.Span{Start: i}})
		}
		last := &hunks[len(hunks)-1]
		last.Old.End = i + 1
		last.New = last.Old
	}
	for _, h := range hunks {
		if slices.ContainsFunc(now[h.New.Start:h.New.End], func(line string) bool { return gone[line] }) {
			return nil, false
		}
	}
	return hunks, true
}

// lineRange names the line before an empty range, as diff does.
func lineRange(start, end int) string {
	return fmt.Sprintf("%d,%d", min(start+1, end), end-start)
}
