package python

import (
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	end tokenKind = iota
	newline
	word
	number
	text
	format // an f-string
	placeholder
	operator
)

type token struct {
	kind   tokenKind
	text   string
	line   int
	indent int // of the logical line that it is in
}

type lexer struct {
	rest                string
	line, indent, depth int
	tokens              []token
}

// lex ends each logical line with a newline token, and drops blank lines and comments.
func lex(source string, line int) []token {
	l := lexer{rest: source, line: line, tokens: make([]token, 0, len(source)/8)}
	l.startLine()
	for l.rest != "" {
		l.next()
	}
	l.endLine()
	return append(l.tokens, token{kind: end, line: l.line, indent: -1})
}

func (l *lexer) emit(kind tokenKind, length int) {
	l.tokens = append(l.tokens, token{kind, l.rest[:length], l.line, l.indent})
	l.rest = l.rest[length:]
}

func (l *lexer) startLine() {
	for l.indent = 0; l.rest != "" && (l.rest[0] == ' ' || l.rest[0] == '\t'); l.rest = l.rest[1:] {
		if l.rest[0] == '\t' {
			l.indent |= 7
		}
		l.indent++
	}
}

func (l *lexer) endLine() {
	if len(l.tokens) > 0 && l.tokens[len(l.tokens)-1].kind != newline {
		l.emit(newline, 0)
	}
}

func (l *lexer) next() {
	c, length := l.rest[0], wordLength(l.rest)
	switch {
	case c == '\n':
		l.rest = l.rest[1:]
		if l.depth == 0 {
			l.endLine()
			l.startLine()
		}
		l.line++
	case c == ' ' || c == '\t' || c == '\f':
		l.rest = l.rest[1:]
	case c == '#':
		comment, _, _ := strings.Cut(l.rest, "\n")
		l.rest = l.rest[len(comment):]
	case strings.HasPrefix(l.rest, "\\\n"):
		l.rest = l.rest[2:]
		l.line++
	case '0' <= c && c <= '9':
		if strings.HasPrefix(l.rest[length:], ".") {
			length += 1 + wordLength(l.rest[length+1:])
		}
		l.emit(number, length)
	case length <= 2 && length < len(l.rest) && strings.IndexByte(`'"`, l.rest[length]) >= 0 && strings.Trim(l.rest[:length], "rRbBuUfF") == "":
		l.quoted(length)
	case length > 0:
		l.emit(word, length)
	case PlaceholderLength(l.rest) > 0:
		l.emit(placeholder, PlaceholderLength(l.rest))
	default:
		l.operator()
	}
}

// PlaceholderLength measures the @NAME@ that a text starts with, if it does.
func PlaceholderLength(text string) int {
	if !strings.HasPrefix(text, "@") {
		return 0
	}
	length := 1 + wordLength(text[1:])
	if length == 1 || !strings.HasPrefix(text[length:], "@") {
		return 0
	}
	return length + 1
}

func wordLength(text string) (length int) {
	for ; length < len(text); length++ {
		c := text[length]
		if c != '_' && c < 0x80 && (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') {
			break
		}
	}
	return length
}

func (l *lexer) operator() {
	c, length := l.rest[0], 1
	switch c {
	case '(', '[', '{':
		l.depth++
	case ')', ']', '}':
		l.depth = max(0, l.depth-1)
	case '*', '/', '<', '>':
		if len(l.rest) > 1 && l.rest[1] == c {
			length++
		}
	}
	if strings.IndexByte("+-*/%&|^<>=!:", c) >= 0 && strings.HasPrefix(l.rest[length:], "=") || strings.HasPrefix(l.rest, "->") {
		length++
	}
	l.emit(operator, length)
}

func (l *lexer) quoted(prefixLength int) {
	prefix, rest := strings.ToLower(l.rest[:prefixLength]), l.rest[prefixLength:]
	quote := rest[:1]
	if len(rest) >= 3 && rest[1] == rest[0] && rest[2] == rest[0] {
		quote = rest[:3]
	}
	rest = rest[len(quote):]
	length := 0
	for length < len(rest) && !strings.HasPrefix(rest[length:], quote) && (len(quote) == 3 || rest[length] != '\n') {
		if rest[length] == '\\' {
			length++
		}
		length = min(length+1, len(rest))
	}
	t := token{text, rest[:length], l.line, l.indent}
	l.line += strings.Count(t.text, "\n")
	if !strings.Contains(prefix, "r") {
		t.text = unescape(t.text)
	}
	if strings.Contains(prefix, "f") {
		t.kind = format
	}
	var closed bool
	l.rest, closed = strings.CutPrefix(rest[length:], quote)
	if !closed {
		t.kind, t.text = operator, quote // which no statement accepts
	}
	l.tokens = append(l.tokens, t)
}

// unescape keeps a backslash that starts no escape, as Python does.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(text, `\`)
		out.WriteString(plain)
		if !found || rest == "" {
			return out.String()
		}
		octal := min(3, len(rest)-len(strings.TrimLeft(rest, "01234567")))
		char, _, after, err := strconv.UnquoteChar(text[len(plain):], rest[0])
		switch {
		case rest[0] == '\n':
			text = rest[1:]
		case octal > 0:
			code, _ := strconv.ParseInt(rest[:octal], 8, 32)
			out.WriteRune(rune(code))
			text = rest[octal:]
		case err == nil:
			out.WriteRune(char)
			text = after
		default:
			out.WriteByte('\\')
			text = rest
		}
	}
}
