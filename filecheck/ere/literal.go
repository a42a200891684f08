package ere

import (
	"bytes"
	"math"
)

func hasNewline(text []byte) bool { return bytes.IndexByte(text, '\n') >= 0 }

func (p *Pattern) hasPrefix(text, literal []byte) bool {
	if !p.fold || len(text) < len(literal) {
		return bytes.HasPrefix(text, literal)
	}
	for i, c := range literal {
		if c != lower(text[i]) {
			return false
		}
	}
	return true
}

// lowered returns a copy of text with its ASCII letters in lower case.
func lowered(text []byte) []byte {
	out := make([]byte, len(text))
	for i, c := range text {
		out[i] = lower(c)
	}
	return out
}

// index returns the first offset from at on where the text has literal, or -1.
func (p *Pattern) index(at int, literal []byte) int {
	if i := p.whole.index(p.base+at, p.base+len(p.text), literal, p.fold); i >= 0 {
		return i - p.base
	}
	return -1
}

// requireRarest leads the search by the literal that an indexed text has least often, where the longest was a guess.
func (p *Pattern) requireRarest() {
	least := math.MaxInt
	for i := range p.steps {
		if s := &p.steps[i]; s.op == opLiteral {
			if count := len(p.whole.places(s.text, p.fold)); count < least {
				p.required, least = i+1, count
			}
		}
	}
}

// holds reports whether a step that takes no text is satisfied at an offset.
func holds(assertion op, text []byte, at int) bool {
	switch assertion {
	case opLineStart:
		return at == 0 || text[at-1] == '\n'
	case opLineEnd:
		return at == len(text) || text[at] == '\n'
	case opWordStart:
		return !inWord(text, at-1) && inWord(text, at)
	case opWordEnd:
		return inWord(text, at-1) && !inWord(text, at)
	}
	return true
}

func inWord(text []byte, at int) bool {
	return 0 <= at && at < len(text) && (lower(text[at])-'a' < 26 || text[at]-'0' < 10 || text[at] == '_')
}
