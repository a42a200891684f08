package align

import (
	"bytes"
	"slices"
)

// swapTargets exchanges the two captures of a branch whose targets have changed places, and reports whether it did.
// The pattern still matches, but each name would come to mean the other block.
func (a *aligner) swapTargets(u *unit) bool {
	if len(u.checks) > 1 || a.File.Options.FullLine(u.checks[0].Directive) { // there the line's ends may add pieces
		return false
	}
	check := u.checks[0]
	var targets []int
	for i := range check.Pieces {
		piece := &check.Pieces[i]
		if piece.Part != nil && piece.Part.Defines() && a.isTarget(piece) {
			targets = append(targets, i)
		}
	}
	if len(targets) != 2 {
		return false
	}
	wants := func(piece, other *Piece) bool {
		return slices.ContainsFunc(u.items, func(it item) bool {
			return it.span == piece.Pattern && string(it.known) == valueKey(other.Output.In(a.Output.Text))
		})
	}
	first, second := &check.Pieces[targets[0]], &check.Pieces[targets[1]]
	if !wants(first, second) || !wants(second, first) || wants(first, first) {
		return false
	}
	swapPatterns(first, second)
	check.swapped = targets
	return true
}

func swapPatterns(first, second *Piece) {
	first.Part, second.Part = second.Part, first.Part
	first.Pattern, second.Pattern = second.Pattern, first.Pattern
}

// PiecesAsWritten are the Pieces in the order of the pattern, which a branch's may have left.
func (c *Check) PiecesAsWritten() []Piece {
	if c.swapped == nil {
		return c.Pieces
	}
	pieces := slices.Clone(c.Pieces)
	first, second := &pieces[c.swapped[0]], &pieces[c.swapped[1]]
	swapPatterns(first, second)
	first.Differs, second.Differs = true, true
	return pieces
}

// isTarget reports whether a piece stands for the name of a basic block, with its sigil or without.
func (a *aligner) isTarget(piece *Piece) bool {
	if piece.Output.Len() == 0 {
		return false
	}
	return slices.ContainsFunc([]int{piece.Output.Start, piece.Output.Start + 1}, func(name int) bool {
		before := a.Output.Text[:name]
		return bytes.HasSuffix(before, []byte("label %")) || bytes.HasSuffix(before, []byte("^"))
	})
}
