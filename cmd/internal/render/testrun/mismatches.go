package testrun

import (
	"fmt"
	"slices"

	"litscope/cmd/internal/render"
	"litscope/validate/explain"
)

// mismatches prints, as a diff from the checks to the output, all else that is wrong in a failed directive's block.
func (p *Printer) mismatches(test string, call *explain.Call, d *explain.Directive, why explain.Failure) {
	isShown := func(m explain.Mismatch) bool {
		if why.Blame != nil && why.Blame.Reason == explain.Swallowed && m.Line == why.Blame.Line {
			return true
		}
		return m.Line == d.Line && (m.Kind == explain.Gone && why.Nearest == nil || m.Kind != explain.Moved && why.Nearest != nil && why.Nearest.Line == m.Comparison.Line)
	}
	others := slices.DeleteFunc(slices.Clone(why.Mismatches), isShown)
	if len(others) == 0 {
		return
	}
	width := 0
	for _, m := range others {
		width = max(width, len(fmt.Sprint(max(m.Line, m.Comparison.Line))))
	}
	p.line("%s %s the block also differs here", p.checkPlace(test, call, d.Line), p.paint(render.Cyan, "note:"))
	for i := range p.ends(len(others), 20, 5, "  ", "difference") {
		m := others[i]
		if m.Kind != explain.Extra {
			p.fragments(fmt.Sprintf("  - %-6s %*d | ", "line", width, m.Line), m.Pattern)
		}
		side := "output"
		if m.Kind == explain.Moved {
			side = "now at"
		}
		if m.Kind != explain.Gone {
			p.fragments(fmt.Sprintf("  + %s %*d | ", side, width, m.Comparison.Line), m.Output)
		}
	}
}

type mismatchObject struct {
	Kind       explain.MismatchKind `json:"kind"`
	Line       int                  `json:"line,omitempty"`
	Pattern    string               `json:"pattern,omitempty"`
	OutputLine int                  `json:"output_line,omitempty"`
	Output     string               `json:"output,omitempty"`
}

func mismatchObjects(mismatches []explain.Mismatch) (objects []mismatchObject) {
	join := func(fragments []explain.Fragment) (text string) {
		for _, fragment := range fragments {
			text += fragment.Text
		}
		return text
	}
	for _, m := range mismatches {
		objects = append(objects, mismatchObject{m.Kind, m.Line, join(m.Pattern), m.Comparison.Line, join(m.Output)})
	}
	return objects
}
