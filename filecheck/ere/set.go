package ere

import (
	"bytes"
	"slices"
	"strings"
)

// A set holds one bit for each byte value.
type set [4]uint64

const allBits = ^uint64(0)

var (
	anyByte    = set{allBits, allBits, allBits, allBits}
	notNewline = set{allBits &^ (1 << '\n'), allBits, allBits, allBits}
)

func (s *set) has(c byte) bool { return s[c>>6]>>(c&63)&1 != 0 }
func (s *set) add(c byte)      { s[c>>6] |= 1 << (c & 63) }

func (s *set) addAll(other *set) {
	for i := range s {
		s[i] |= other[i]
	}
}

// addRange counts bytes as signed, as the C library behind FileCheck does.
func (s *set) addRange(first, last byte) {
	for c := int(int8(first)); c <= int(int8(last)); c++ {
		s.add(byte(c))
	}
}

func (s *set) addOtherCases() {
	const letters = 1<<26 - 1
	either := (s[1]>>('A'-64) | s[1]>>('a'-64)) & letters
	s[1] |= either<<('A'-64) | either<<('a'-64)
}

func setOf(c byte, fold bool) *set {
	s := new(set)
	s.add(c)
	if fold {
		s.addOtherCases()
	}
	return s
}

// span returns how many bytes at the start of text are in the set.
func (s *set) span(text []byte) int {
	if s == &notNewline {
		if i := bytes.IndexByte(text, '\n'); i >= 0 {
			return i
		}
		return len(text)
	}
	for i, c := range text {
		if !s.has(c) {
			return i
		}
	}
	return len(text)
}

// bracket reads what follows a "[".
func (p *parser) bracket() *node {
	switch {
	case p.eat("[:<:]]"):
		return &node{op: opWordStart}
	case p.eat("[:>:]]"):
		return &node{op: opWordEnd}
	}
	s := new(set)
	negated := p.eat("^")
	if p.sees("]") || p.sees("-") {
		s.add(p.next(errBrackets))
	}
	for len(p.src) > 0 && !p.sees("]") && !p.sees("-]") {
		p.member(s)
	}
	if p.eat("-") {
		s.add('-')
	}
	p.next(errBrackets)
	if p.fold {
		s.addOtherCases()
	}
	if negated {
		for i := range s {
			s[i] = notNewline[i] &^ s[i]
		}
	}
	return &node{op: opSet, set: s, min: 1, max: 1}
}

func (p *parser) member(s *set) {
	switch {
	case p.sees("-"):
		p.fail(errRange)
	case p.eat("[:"):
		p.class(s)
	case p.eat("[="):
		if p.sees("-") || p.sees("]") {
			p.fail(errCollate)
		}
		s.add(p.namedByte("=]"))
	default:
		first := p.rangeEnd()
		last := first
		if len(p.src) > 1 && !p.sees("-]") && p.eat("-") {
			last = p.rangeEnd()
		}
		if int8(first) > int8(last) {
			p.fail(errRange)
		}
		s.addRange(first, last)
	}
}

func (p *parser) rangeEnd() byte {
	if p.eat("[.") {
		return p.namedByte(".]")
	}
	return p.next(errBrackets)
}

func (p *parser) class(s *set) {
	length := 0
	for length < len(p.src) && lower(p.src[length])-'a' < 26 {
		length++
	}
	ranges := classRanges(string(p.src[:length]))
	if ranges == "" && len(p.src) > 0 {
		p.fail(errClass)
		return
	}
	for i := 0; i < len(ranges); i += 2 {
		s.addRange(ranges[i], ranges[i+1])
	}
	if p.src = p.src[length:]; len(p.src) > 0 && !p.eat(":]") {
		p.fail(errClass)
	}
}

// classRanges returns the first and last byte of each range of a class.
func classRanges(name string) string {
	switch name {
	case "alnum":
		return "09AZaz"
	case "alpha":
		return "AZaz"
	case "blank":
		return "  \t\t"
	case "cntrl":
		return "\x01\x1f\x7f\x7f"
	case "digit":
		return "09"
	case "graph":
		return "!~"
	case "lower":
		return "az"
	case "print":
		return " ~"
	case "punct":
		return "!/:@[`{~"
	case "space":
		return "  \t\r"
	case "upper":
		return "AZ"
	case "xdigit":
		return "09AFaf"
	}
	return ""
}

// byteNames are POSIX's names for the bytes from 0 to 127, in order. Letters have none.
const byteNames = "NUL SOH STX ETX EOT ENQ ACK BEL,alert BS,backspace HT,tab LF,newline VT,vertical-tab " +
	"FF,form-feed CR,carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4,FS IS3,GS IS2,RS IS1,US " +
	"space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe " +
	"left-parenthesis right-parenthesis asterisk plus-sign comma hyphen,hyphen-minus period,full-stop slash,solidus " +
	"zero one two three four five six seven eight nine colon semicolon less-than-sign equals-sign greater-than-sign " +
	"question-mark commercial-at A B C D E F G H I J K L M N O P Q R S T U V W X Y Z left-square-bracket " +
	"backslash,reverse-solidus right-square-bracket circumflex,circumflex-accent underscore,low-line grave-accent " +
	"a b c d e f g h i j k l m n o p q r s t u v w x y z left-brace,left-curly-bracket vertical-line " +
	"right-brace,right-curly-bracket tilde DEL"

// namedByte reads the inside of "[.x.]" or "[=x=]".
func (p *parser) namedByte(closer string) byte {
	name, rest, found := bytes.Cut(p.src, []byte(closer))
	if !found {
		p.fail(errBrackets)
		return 0
	}
	if p.src = rest; len(name) == 1 {
		return name[0]
	}
	for c, names := range strings.Fields(byteNames) {
		if slices.Contains(strings.Split(names, ","), string(name)) {
			return byte(c)
		}
	}
	p.fail(errCollate)
	return 0
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}
