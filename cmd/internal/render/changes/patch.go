// Package changes prints what a command changes in files: as a diff, and as a summary to review.
package changes

import (
	"fmt"
	"io"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/internal/diff"
)

// Patch prints a change as a unified diff that "patch -p1" and "git apply" take. Shown is the file's path
// from the working folder. It fails if the file could not be changed so, or the diff can't be written.
func Patch(out io.Writer, style render.Style, shown string, change corpus.Change) error {
	before, after, err := change.Bytes()
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, unified(style, shown, before, after))
	return err
}

func unified(style render.Style, shown string, before, after []byte) string {
	if strings.Contains(shown, " ") {
		shown += "\t" // so that patch knows where it ends
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", style.Paint(render.Red, "--- a/"+shown), style.Paint(render.Green, "+++ b/"+shown))
	for _, line := range diff.Unified(before, after) {
		text.WriteString(paint(style, line) + "\n")
		if !strings.HasSuffix(line.Text, "\n") {
			text.WriteString("\\ No newline at end of file\n")
		}
	}
	return text.String()
}

func paint(style render.Style, line diff.Line) string {
	text := strings.TrimSuffix(line.Text, "\n")
	if style.Safe { // a terminal would show the carriage return as a symbol
		text = strings.TrimSuffix(text, "\r")
	}
	switch line.Mark {
	case '@':
		return style.Paint(render.Cyan, text)
	case '-':
		return style.Paint(render.Red, "-"+text)
	case '+':
		return style.Paint(render.Green, "+"+text)
	}
	return style.Text(" " + text)
}
