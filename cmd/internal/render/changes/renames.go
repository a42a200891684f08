package changes

import (
	"bufio"
	"fmt"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/internal/source"
	"litscope/validate/rename"
)

// Renames prints what a renaming did, and the places that it left for a person.
type Renames struct {
	render.Style
	Out     *bufio.Writer
	JSON    bool
	Preview bool // nothing was saved

	files, places, doubts int
	whole                 int // of the doubts
}

// File prints one file's doubts, and in JSON its edits too.
func (r *Renames) File(file *rename.File) {
	r.files += min(len(file.Edits), 1)
	r.places += len(file.Edits)
	r.doubts += len(file.Doubts)
	if r.JSON && len(file.Edits) > 0 {
		r.printEdits(file)
	}
	if len(file.Doubts) == 0 {
		return
	}
	lines := source.NewLines(file.Text)
	for _, doubt := range file.Doubts {
		r.printDoubt(file, lines, doubt)
		if doubt.Whole {
			r.whole++
		}
	}
}

func (r *Renames) printEdits(file *rename.File) {
	var patch strings.Builder
	if r.Preview {
		_ = Patch(&patch, render.Style{}, file.Shown, file.Change()) // a file that has changed meanwhile has none
	}
	r.Out.Write(r.AppendJSON(nil, struct {
		Type   string `json:"type"`
		Path   string `json:"path"`
		Places int    `json:"places"`
		Diff   string `json:"diff,omitempty"`
	}{"file", file.Shown, len(file.Edits), patch.String()}))
}

func (r *Renames) printDoubt(file *rename.File, lines *source.Lines, doubt rename.Doubt) {
	at := lines.Position(doubt.Start)
	line := lines.Span(at.Line)
	text := line.In(file.Text)
	if !r.Preview { // edits earlier in the line have moved it
		at.Column = source.MapOffset(file.Edits, doubt.Start) - source.MapOffset(file.Edits, line.Start) + 1
	}
	if r.JSON {
		r.Out.Write(r.AppendJSON(nil, struct {
			Type   string `json:"type"`
			Path   string `json:"path"`
			Line   int    `json:"line"`
			Column int    `json:"column"`
			Text   string `json:"text"`
			Reason string `json:"reason"`
		}{"undecided", file.Shown, at.Line, at.Column, string(doubt.In(file.Text)), doubt.Reason}))
		return
	}
	window := render.Window(text, source.Span{Start: doubt.Start - line.Start, End: doubt.End - line.Start}, render.PageWidth)
	place := r.Paint(render.Bold, fmt.Sprintf("%s:%d:%d:", file.Shown, at.Line, at.Column))
	fmt.Fprintf(r.Out, "%s undecided: %s\n    %s\n", place, doubt.Reason, r.Text(strings.TrimSpace(string(window.In(text)))))
}

// Summary ends the output, and reports whether anything had the old name or may have.
func (r *Renames) Summary(names rename.Renaming) (found bool, err error) {
	found = r.places+r.doubts > 0
	switch {
	case r.JSON:
		r.Out.Write(r.AppendJSON(nil, struct {
			Type      string `json:"type"`
			Files     int    `json:"files"`
			Places    int    `json:"places"`
			Undecided int    `json:"undecided"`
		}{"summary", r.files, r.places, r.doubts}))
	case found:
		verb := "Renamed"
		if r.Preview {
			verb = "Would rename"
		}
		fmt.Fprintf(r.Out, "%s %s to %s: %s in %s", verb, names.Old, names.New, render.Count(r.places, "place"), render.Count(r.files, "file"))
		if r.doubts > 0 {
			fmt.Fprintf(r.Out, "; %d undecided", r.doubts)
		}
		fmt.Fprintln(r.Out, ".")
		if r.whole > 0 {
			fmt.Fprintf(r.Out, "With --force, %d of those would be renamed too.\n", r.whole)
		}
	}
	return found, r.Out.Flush()
}
