package ere

import "bytes"

func hasNewline(text []byte) bool { return bytes.IndexByte(text, '\n') >= 0 }

func (p *Pattern) hasPrefix(text, literal []byte) bool {
	if !p.fold || len(text) < len(literal) {
		return bytes.HasPrefix(text, literal)
	}
	for i, c := range literal {
		if lower(c) != lower(text[i]) {
			return false
		}
	}
	return true
}

// index returns the first offset from at on where the text has literal, or -1.
func (p *Pattern) index(at int, literal []byte) int {
	if !p.fold {
		if i := p.whole.index(p.base+at, p.base+len(p.text), literal); i >= 0 {
			return i - p.base
		}
		return -1
	}
	for first := lower(literal[0]); at+len(literal) <= len(p.text); at++ {
		if lower(p.text[at]) == first && p.hasPrefix(p.text[at:], literal) {
			return at
		}
	}
	return -1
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
