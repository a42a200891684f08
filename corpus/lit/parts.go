package lit

import (
	"bytes"

	"litscope/internal/source"
)

// A Part is one of the files that split-file makes from a text.
type Part struct {
	Name   string
	Marker source.Span // the line "//--- name", with its line end
	Body   source.Span
}

// Parts cuts a text at split-file's markers: "--- name" after "//" or any one byte.
func Parts(text []byte) (parts []Part) {
	for at := 0; ; {
		skip := bytes.Index(text[at:], []byte("--- "))
		if skip < 0 {
			return parts
		}
		at += skip
		line := source.LineAround(text, at)
		if lead := text[line.Start:at]; len(lead) == 1 || string(lead) == "//" {
			if len(parts) > 0 {
				parts[len(parts)-1].Body.End = line.Start
			}
			name := bytes.TrimSuffix(text[at+len("--- "):line.End], []byte("\r"))
			next := min(line.End+1, len(text))
			parts = append(parts, Part{string(name), source.Span{Start: line.Start, End: next}, source.Span{Start: next, End: len(text)}})
		}
		at = line.End
	}
}
