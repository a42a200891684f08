package filecheck

import (
	"slices"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// example returns the text with which FileCheck compares the input to guess what
// a failed pattern meant: plain text as it is, else the pattern spelt as one regex.
func (s *searcher) example() []byte {
	d := s.step.Directive
	switch {
	case d.Kind == syntax.Empty:
		return []byte("(\n$)")
	case d.Literal || !s.fullLine() && !slices.ContainsFunc(s.parsed.Parts, isBlock):
		return s.canonical(d.Pattern)
	}
	var regex []byte
	groups, definitions := map[*variable]int{}, s.definitions
	for i := range s.parsed.Parts {
		part := &s.parsed.Parts[i]
		var piece []byte
		switch part.Kind {
		case syntax.Text:
			piece = escape(s.canonical(part.Body))
		case syntax.Regex, syntax.Definition:
			piece = s.canonical(part.Body)
		case syntax.Use:
			if group := groups[s.variable(part.Name)]; group > 0 {
				piece = []byte{'\\', byte('0' + group)}
			}
		case syntax.Numeric:
			if len(part.Terms) == 0 {
				piece = []byte(s.file.Format(s.text, part).Regex())
			}
		}
		if part.Defines() {
			groups[definitions[0].variable], definitions = definitions[0].group, definitions[1:]
		}
		if part.Defines() || part.Grouped {
			piece = slices.Concat([]byte("("), piece, []byte(")"))
		}
		regex = append(regex, piece...)
	}
	if !s.fullLine() {
		return regex
	}
	padding := " *"
	if s.file.Options.StrictWhitespace {
		padding = ""
	}
	return []byte("^" + padding + string(regex) + padding + "$")
}

func isBlock(part syntax.Part) bool { return part.Kind != syntax.Text }

func escape(text []byte) (escaped []byte) {
	for _, c := range text {
		if strings.IndexByte("()^$|*+?.[]\\{}\x00", c) >= 0 {
			escaped = append(escaped, '\\')
		}
		escaped = append(escaped, c)
	}
	return escaped
}

// The bounds of FileCheck's guess.
const (
	guessWindow   = 4096 // bytes of input
	guessWork     = guessWindow * 2048
	guessDistance = 50 // edits; a line further down costs a hundredth of one
)

// nearest returns the offset at which text most resembles example, or -1.
func nearest(example, text []byte) int {
	window := min(len(text), guessWindow)
	if window*len(example) > guessWork {
		return -1
	}
	distance := newRuler(example)
	best, least, lines, lineEnd := -1, float64(guessDistance), 0, -1
	hopeless := 0 // no start before it can do better
	for at, c := range text[:window] {
		if c == '\n' {
			lines++
		}
		if c == ' ' || c == '\t' || at < hopeless {
			continue
		}
		if lineEnd < at {
			lineEnd = at + source.LineAround(text[at:min(len(text), window+len(example))], 0).End
		}
		candidate, penalty := text[at:min(lineEnd, at+len(example))], float64(lines)/100
		if float64(len(example)-len(candidate))+penalty >= least {
			continue
		}
		edits := distance.to(candidate)
		if cost := float64(edits) + penalty; cost < least {
			best, least = at, cost
		}
		// Each step along a line saves two edits at most.
		hopeless = min(at+(edits-int(least))/2, lineEnd)
	}
	return best
}

// A ruler measures edit distances in bytes from one text, 64 rows of the table at
// a time (Myers, 1999). The libraries count runes, and fill the table cell by cell.
type ruler struct {
	length  int
	blocks  [][256]uint64 // for each 64 bytes of the text, where each byte value occurs
	carries []int8
}

func newRuler(text []byte) *ruler {
	r := &ruler{len(text), make([][256]uint64, (len(text)+63)/64), make([]int8, len(text))}
	for i, c := range text {
		r.blocks[i/64][c] |= 1 << (i % 64)
	}
	return r
}

// to returns the distance to a text that is no longer than the ruler's.
func (r *ruler) to(text []byte) int {
	carries := r.carries[:len(text)] // the differences along the last row done
	for i := range carries {
		carries[i] = 1
	}
	for b := range r.blocks {
		lastRow := min(r.length-64*b, 64) - 1
		up, down := ^uint64(0), uint64(0)
		for i, c := range text {
			gain, loss := uint64(carries[i]+1)>>1, uint64(1-carries[i])>>1
			equal := r.blocks[b][c]
			vertical, horizontal := equal|down, ((equal|loss)&up+up)^up|equal|loss
			more, less := down|^(horizontal|up), up&horizontal
			carries[i] = int8(more>>lastRow&1) - int8(less>>lastRow&1)
			more, less = more<<1|gain, less<<1|loss
			up, down = less|^(vertical|more), more&vertical
		}
	}
	distance := r.length
	for _, carry := range carries {
		distance += int(carry)
	}
	return distance
}
