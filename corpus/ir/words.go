package ir

import "bytes"

// Classes of bytes.
const (
	letter = 1 << iota
	digit
	dot // and '$'
	dash
	blank
	hole
	mark // starts something in a line of LLVM IR or MIR

	bareName  = letter | digit | dot
	sigilName = bareName | dash
)

// classes is a literal so that it costs nothing at start-up.
var classes = [256]uint8{
	Hole: hole, Gap: blank, ' ': blank, '\t': blank, '\r': blank, '.': dot, '$': dot, '-': dash,
	'%': mark, '@': mark, '"': mark, '<': mark, ';': mark, '!': mark,
	'0': digit, '1': digit, '2': digit, '3': digit, '4': digit,
	'5': digit, '6': digit, '7': digit, '8': digit, '9': digit,
	'a': letter, 'b': letter, 'c': letter, 'd': letter, 'e': letter, 'f': letter, 'g': letter, 'h': letter, 'i': letter,
	'j': letter, 'k': letter, 'l': letter, 'm': letter, 'n': letter, 'o': letter, 'p': letter, 'q': letter, 'r': letter,
	's': letter, 't': letter, 'u': letter, 'v': letter, 'w': letter, 'x': letter, 'y': letter, 'z': letter, 'A': letter,
	'B': letter, 'C': letter, 'D': letter, 'E': letter, 'F': letter, 'G': letter, 'H': letter, 'I': letter, 'J': letter,
	'K': letter, 'L': letter, 'M': letter, 'N': letter, 'O': letter, 'P': letter, 'Q': letter, 'R': letter, 'S': letter,
	'T': letter, 'U': letter, 'V': letter, 'W': letter, 'X': letter, 'Y': letter, 'Z': letter, '_': letter,
}

// peek returns the byte at an offset, or 0 outside the text.
func peek(text []byte, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

func is(text []byte, at int, class uint8) bool { return classes[peek(text, at)]&class != 0 }

// skip returns the first offset from at whose byte is of none of the classes.
func skip(text []byte, at int, class uint8) int {
	for uint(at) < uint(len(text)) && classes[text[at]]&class != 0 {
		at++
	}
	return at
}

// skipSpace passes blanks, line ends and MLIR's comments.
func skipSpace(text []byte, at int) int {
	for {
		switch at = skip(text, at, blank); {
		case peek(text, at) == '\n':
			at++
		case has(text, at, "//"):
			at = lineEnd(text, at)
		default:
			return at
		}
	}
}

func has(text []byte, at int, prefix string) bool {
	return at+len(prefix) <= len(text) && string(text[at:at+len(prefix)]) == prefix
}

// assigns reports whether a lone '=' comes next on the line.
func assigns(text []byte, at int) bool {
	at = skip(text, at, blank)
	return peek(text, at) == '=' && peek(text, at+1) != '='
}

// word is a name as it stands in a text.
type word struct {
	start, end int  // of the name
	next       int  // past its closing quote, if any
	known      bool // it is not empty, and no hole hides a part of it
}

func (w word) in(text []byte) []byte { return text[w.start:w.end] }

// readWord reads a run of bytes of a class.
func readWord(text []byte, at int, class uint8) word {
	end := skip(text, at, class)
	if peek(text, end)-Hole > Gap-Hole { // neither of them, as nearly always
		return word{at, end, end, end > at}
	}
	if end > at && text[end] == Gap && text[end-1] != '_' && text[end-1] != '.' {
		return word{at, end, end, true}
	}
	for peek(text, end) == Gap {
		end++
	}
	end = skip(text, end, class|hole)
	return word{at, end, end, false}
}

// readString reads the string that opens at an offset. One left open ends with its line.
func readString(text []byte, at int) word {
	known := true
	end := at + 1
	for ; end < len(text) && text[end] != '\n'; end++ {
		switch text[end] {
		case '"':
			return word{at + 1, end, end + 1, known && end > at+1}
		case '\\':
			if next := peek(text, end+1); next == '"' || next == '\\' {
				end++
			}
		case Hole, Gap:
			known = false
		}
	}
	return word{at + 1, end, end, false}
}

// readName reads what follows a sigil: a word or a string.
func readName(text []byte, at int) word {
	if peek(text, at) == '"' {
		return readString(text, at)
	}
	return readWord(text, at, sigilName)
}

// dotted reports whether a name is like "dialect.op", and unlike "v1.0" and "end.".
func dotted(name []byte) bool {
	first := bytes.IndexByte(name, '.')
	return first > 0 && skip(name, first, digit|dot) < len(name) && name[len(name)-1] != '.'
}

// sized reports whether name is prefix and then a number, as i32 is.
func sized(name []byte, prefix string) bool {
	return len(name) > len(prefix) && has(name, 0, prefix) && skip(name, len(prefix), digit) == len(name)
}
