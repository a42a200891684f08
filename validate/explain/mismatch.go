package explain

import (
	"bytes"
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// A Mismatch is one way in which a block's directives and its output differ.
type Mismatch struct {
	Kind MismatchKind
	Line int // in the check file; 0 for Extra
	// The comparison has no output for Gone, and no pattern for Extra.
	Comparison
}

// MismatchKind is what became of the output that a directive describes.
type MismatchKind string

// The kinds of mismatch.
const (
	Changed MismatchKind = "changed"
	Moved   MismatchKind = "moved" // it may have changed too
	Gone    MismatchKind = "gone"
	Extra   MismatchKind = "extra" // a line of output inside a run of -NEXT
)

// mismatches lists all that keeps an aligned block from holding, in the order of its directives.
func (c *Call) mismatches(output *align.Output, block *align.Block) (mismatches []Mismatch) {
	checked := map[int]bool{}
	for _, check := range block.Checks {
		if check.Placed() {
			checked[output.LineAt(check.Match.Start)] = true
		}
	}
	above := -1 // the output line of the last check in this run of -NEXT that is in order
	for _, check := range block.Checks {
		isTied := check.Kind == syntax.Next || check.Kind == syntax.Empty
		if !isTied && check.Kind != syntax.Same && check.Kind != syntax.Not {
			above = -1
		}
		if check.Placed() && !check.Moved {
			line := output.LineAt(check.Match.Start)
			for extra := above + 1; isTied && above >= 0 && extra < line; extra++ {
				if !checked[extra] {
					text := newMarked(output.Line(extra))
					mismatches = append(mismatches, Mismatch{Kind: Extra, Comparison: Comparison{Line: extra + 1, Output: text.fragments()}})
				}
			}
			above = output.LineAt(check.Match.End)
		}
		if check.Fate != align.Holds || check.Moved {
			mismatches = append(mismatches, c.mismatch(check))
		}
	}
	// The repetitions of a -COUNT are often gone together.
	return slices.CompactFunc(mismatches, func(a, b Mismatch) bool { return a.Kind == Gone && b.Kind == Gone && a.Line == b.Line })
}

func (c *Call) mismatch(check *align.Check) Mismatch {
	m := Mismatch{Kind: Gone, Line: c.lineAt(check.Prefix.Start)}
	if check.Fate == align.Gone {
		m.Pattern = newMarked(bytes.TrimSpace(check.Pattern.In(c.result.File.Text))).fragments()
		return m
	}
	m.Kind, m.Comparison = Changed, *c.compareCheck(check)
	if check.Moved {
		m.Kind = Moved
	}
	return m
}

func (c *Call) compareCheck(check *align.Check) *Comparison {
	return c.comparePieces(check.PiecesAsWritten(), source.LineAround(c.result.Input.Text, check.Match.Start))
}
