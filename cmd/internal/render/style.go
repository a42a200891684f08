// Package render turns results into text for terminals, pipes and programs.
package render

import (
	"fmt"
	"io"
	"os"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Color is an SGR escape sequence.
type Color string

// The colours.
const (
	Bold    Color = "\x1b[1m"
	Faint   Color = "\x1b[2m"
	Red     Color = "\x1b[1;31m"
	Green   Color = "\x1b[32m"
	Yellow  Color = "\x1b[33m"
	Magenta Color = "\x1b[35m"
	Cyan    Color = "\x1b[36m"
	reset         = "\x1b[0m"
)

// Style says what an output stream can take.
type Style struct {
	Color bool
	// Safe says that a terminal will see the output, so that text from files must not steer it.
	Safe bool
}

// Relayed is a stream of another process, for which this one writes.
type Relayed struct {
	io.Writer
	Terminal, NoColor bool
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream io.Writer) bool {
	switch stream := stream.(type) {
	case Relayed:
		return stream.Terminal
	case *os.File:
		return term.IsTerminal(int(stream.Fd()))
	}
	return false
}

func refusesColor(stream io.Writer) bool {
	relayed, isRelayed := stream.(Relayed)
	if isRelayed {
		return relayed.NoColor
	}
	return os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb"
}

// NewStyle returns the style for a stream and a value of --color.
func NewStyle(stream io.Writer, color string) (Style, error) {
	terminal := IsTerminal(stream)
	switch color {
	case "always":
		return Style{Color: true, Safe: true}, nil
	case "never":
		return Style{Safe: terminal}, nil
	case "auto":
		return Style{Color: terminal && !refusesColor(stream), Safe: terminal}, nil
	}
	return Style{}, fmt.Errorf("--color takes auto, always or never, not %q", color)
}

// Append adds text from a corpus or a user to out.
func (s Style) Append(out, text []byte) []byte {
	if !s.Safe {
		return append(out, text...)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r < ' ' && r != '\t':
			r += '␀' // its picture, which is as wide as it was counted
		case r >= 0x7F && unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			r = utf8.RuneError
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return out
}

// AppendIn adds text as Append does, in a colour.
func (s Style) AppendIn(out []byte, color Color, text []byte) []byte {
	if !s.Color || len(text) == 0 {
		return s.Append(out, text)
	}
	return append(s.Append(append(out, color...), text), reset...)
}

// Text returns one line of text as Append would add it.
func (s Style) Text(text string) string { return string(s.Append(nil, []byte(text))) }

// Paint returns one line of text as AppendIn would add it.
func (s Style) Paint(color Color, text string) string {
	return string(s.AppendIn(nil, color, []byte(text)))
}

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
