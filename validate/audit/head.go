package audit

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"litscope/internal/source"
)

// maxWord is longer than any prefix that people write.
const maxWord = 100

// readHead splits an unread line into a word, its ending and the rest.
func (p *pass) readHead(line source.Span) (l lookalike, found bool) {
	text := p.Text[:line.End]
	start := line.Start
	if bytes.HasPrefix(text[start:], []byte(p.Marker)) {
		start += len(p.Marker)
	}
	for start < len(text) && isCommentMark(text[start]) {
		start++
	}
	if start == len(text) {
		return l, false
	}
	_, size := utf8.DecodeRune(text[start:]) // a letter of another alphabet can look like ours
	end := wordEnd(text, start+size)
	if end-start < 2 || end-start > maxWord || size == 1 && !isLetter(text[start]) && !isDigit(text[start]) && !isSuffix(string(text[start:end])) {
		return l, false
	}
	return headEnding(text, source.Span{Start: start, End: end})
}

// headEnding reads what follows a word, up to the end of text.
func headEnding(text []byte, word source.Span) (l lookalike, found bool) {
	l.head, l.wordEnd = word, word.End
	next := skipBlanks(text, word.End)
	mark, size := utf8.DecodeRune(text[next:])
	switch doubled := bytes.HasPrefix(text[next:], []byte("::")); {
	case doubled && next == word.End:
		return l, false
	case mark == ':' && next == word.End:
		l.end, l.head.End = colon, next+1
	case mark == ':' && !doubled:
		l.end, l.head.End = blankAndColon, next+1
	case next > word.End || size == 0:
	case mark == ';': // the same key, without shift
		l.head.End++
	case mark == '}' && len(bytes.TrimSpace(text[next+size:])) == 0: // the pattern
	case size > 1 || next+size == len(text) || skipBlanks(text, next+size) > next+size:
		l.head.End, l.strayMark = next+size, true
	}
	l.rest = source.Span{Start: skipBlanks(text, l.head.End), End: len(bytes.TrimRight(text, " \t\r"))}
	l.rest.Start = min(l.rest.Start, l.rest.End)
	return l, true
}

// widened reads a head again as one that other characters break up, as in "CHECK NEXT:", "CHECK.NEXT:"
// and "CHECK(LITERAL):". It reaches to the next colon, or else over a suffix.
func widened(text []byte, l *lookalike) (wide lookalike, found bool) {
	const farthest = 30
	text = text[:max(l.rest.End, l.head.End)]
	from := l.wordEnd
	if l.end == colon {
		from++
	}
	tail := text[from:min(from+farthest, len(text))]
	more, _, hasColon := bytes.Cut(tail, []byte(":"))
	if hasColon && mayExtendHead(more) {
		end := from + len(bytes.TrimRight(more, " \t"))
		return headEnding(text, source.Span{Start: l.head.Start, End: end})
	}
	if len(tail) < len("-DAG") {
		return wide, false
	}
	second := from + 1
	if l.end == colon && tail[0] != '-' {
		second = from
	}
	end := wordEnd(text, second)
	if !isSuffix("-" + string(text[second:end])) {
		return wide, false
	}
	return headEnding(text, source.Span{Start: l.head.Start, End: end})
}

// mayExtendHead reports whether what lies between a word and a later colon can belong to
// the head. In "CHECK } : i32" and "CHECK %a: i32" it is the start of the pattern.
func mayExtendHead(more []byte) bool {
	if len(more) == 0 || len(bytes.Fields(more)) > 2 || bytes.ContainsAny(more[1:], "%@") {
		return false
	}
	isAttached := !bytes.ContainsAny(bytes.TrimRight(more, " \t"), " \t")
	return isAttached || len(bytes.Trim(more, " \t-0123456789")) == 0 || slices.ContainsFunc(more, isLetter)
}

// wordEnd goes past the bytes of a prefix and its suffix, {LITERAL} included.
func wordEnd(text []byte, at int) int {
	for at < len(text) {
		if c := text[at]; isLetter(c) || isDigit(c) || c == '-' || c == '_' {
			at++
		} else if c == '{' && len(text)-at >= len(literal) && bytes.EqualFold(text[at:at+len(literal)], []byte(literal)) {
			at += len(literal)
		} else {
			break
		}
	}
	return at
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isCommentMark(c byte) bool {
	return c == ' ' || c == '/' || c == ';' || c == '#' || c == '\t' || c == '!' || c == '@' || c == '*'
}

func skipBlanks(text []byte, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at
}
