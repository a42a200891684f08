package findings

import (
	"fmt"
	"slices"
	"strings"

	"litscope/cmd/internal/render"
)

// Patch prints the unified diff of a file before and after its fixes. They keep each line
// in its place, so this needs no diff library, whose cost grows with the square of the changes.
func (p *Printer) Patch(path string, before, after []byte) {
	const context = 3
	old, now := slices.Collect(strings.Lines(string(before))), slices.Collect(strings.Lines(string(after)))
	if strings.Contains(path, " ") {
		path += "\t" // so that patch knows where it ends
	}
	fmt.Fprintf(p.Out, "%s\n%s\n", p.Paint(render.Red, "--- a/"+path), p.Paint(render.Green, "+++ b/"+path))
	for first := 0; first < len(old); first++ {
		if old[first] == now[first] {
			continue
		}
		last := first
		for i := first; i < min(last+2*context+2, len(old)); i++ {
			if old[i] != now[i] {
				last = i
			}
		}
		start, end := max(first-context, 0), min(last+1+context, len(old))
		fmt.Fprintln(p.Out, p.Paint(render.Cyan, fmt.Sprintf("@@ -%d,%d +%[1]d,%[2]d @@", start+1, end-start)))
		for i := start; i < end; i++ {
			if old[i] == now[i] {
				p.patchLine(p.Style.Text(" "+strings.TrimSuffix(old[i], "\n")), old[i])
			} else {
				p.patchLine(p.Paint(render.Red, "-"+strings.TrimSuffix(old[i], "\n")), old[i])
				p.patchLine(p.Paint(render.Green, "+"+strings.TrimSuffix(now[i], "\n")), now[i])
			}
		}
		first = last
	}
}

func (p *Printer) patchLine(shown, line string) {
	if fmt.Fprintln(p.Out, shown); !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(p.Out, `\ No newline at end of file`)
	}
}
