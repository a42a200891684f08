package diff

import "fmt"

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
	hunks := Hunks(before, after)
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

// lineRange names the line before an empty range, as diff does.
func lineRange(start, end int) string {
	return fmt.Sprintf("%d,%d", min(start+1, end), end-start)
}
