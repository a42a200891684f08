// Package testrun renders the results of tests and their explanations. It is
// apart from render so that refs does not link the runner.
package testrun

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/internal/source"
	"litscope/store/results"
)

// A Printer writes to a stream until that fails.
type Printer struct {
	render.Style
	Out  io.Writer
	Show func(path string) string // from a path in the corpus to the one that the user sees
	Err  error                    // the first from Out
}

// painted is text that is already safe and coloured.
type painted string

func (p *Printer) paint(color render.Color, text string) painted {
	return painted(p.Paint(color, text))
}

// line prints one line. Each argument that is a plain string is made safe.
func (p *Printer) line(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = p.Text(text)
		}
	}
	p.write([]byte(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n"))
}

func (p *Printer) write(text []byte) {
	if p.Err == nil {
		_, p.Err = p.Out.Write(text)
	}
}

// place is where an editor can jump to.
func (p *Printer) place(path string, line int) painted {
	text := p.Show(path)
	if line > 0 {
		text += fmt.Sprint(":", line)
	}
	return p.paint(render.Bold, text+":")
}

func (p *Printer) status(status results.Status) painted {
	switch {
	case status.Failed():
		return p.paint(render.Red, string(status))
	case status == results.Pass:
		return p.paint(render.Green, string(status))
	}
	return p.paint(render.Yellow, string(status))
}

// maxWidth is how many characters of a line of output or of a command are shown.
const maxWidth = 400

// window cuts a long text to the part around a span, and moves the span with it.
func window(text string, around source.Span, width int) (string, source.Span) {
	shown := render.Window([]byte(text), source.Span{Start: around.Start, End: around.Start}, width)
	cut, shift := text[shown.Start:shown.End], -shown.Start
	if shown.Start > 0 {
		cut, shift = render.Ellipsis+cut, shift+len(render.Ellipsis)
	}
	around = source.Span{Start: min(around.Start+shift, len(cut)), End: min(around.End+shift, len(cut))}
	if shown.End < len(text) {
		cut += render.Ellipsis
	}
	return cut, around
}

func shorten(text string) string {
	text, _ = window(text, source.Span{}, maxWidth)
	return text
}

// leftOut says how many of something are not shown, if any.
func (p *Printer) leftOut(indent string, count int, noun string) {
	if count > 0 {
		p.line("%s%s", indent, p.paint(render.Faint, "["+render.Count(count, noun)+" left out]"))
	}
}

// ends yields the indexes of the head and the tail of a list, and between them prints how many it leaves out.
func (p *Printer) ends(length, head, tail int, indent, noun string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < length; i++ {
			if hidden := length - head - tail; i == head && hidden > 1 {
				p.leftOut(indent, hidden, noun)
				i += hidden
			}
			if !yield(i) {
				return
			}
		}
	}
}
