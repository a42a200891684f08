package syntax

import (
	"bytes"

	"litscope/internal/source"
)

// PartKind is the syntax of one part of a pattern.
type PartKind uint8

// The kinds of part.
const (
	Text       PartKind = iota // plain text
	Regex                      // {{Body}}
	Definition                 // [[Name:Body]]
	Use                        // [[Name]]
	Numeric                    // [[#Format,Name:Terms]], each optional, and [[@LINE+1]]
	Invalid                    // a block that has a diagnostic
)

// Part is a run of text, or one block with its brackets.
type Part struct {
	Kind    PartKind
	Grouped bool        // a Regex that counts as a group, because a "|" follows somewhere in the pattern
	Format  Format      // as written
	Span    source.Span // the whole part
	Name    source.Span // the variable defined, or the string variable used; "$" included
	Body    source.Span // the text, the regex, or all between "[[#" and "]]"
	Terms   []Term      // the expression of a Numeric part, operands before their operator
}

// Defines reports whether the part defines the variable Name.
func (p *Part) Defines() bool { return p.Kind == Definition || p.Kind == Numeric && p.Name.Len() > 0 }

// Diagnostic is a fault for which FileCheck rejects a check file.
type Diagnostic struct {
	Span    source.Span // FileCheck points at its start
	Message string      // FileCheck's words
	Manner  Manner
}

// Manner is how FileCheck goes on after it prints a diagnostic.
type Manner uint8

// The manners.
const (
	Terse  Manner = iota // it exits with status 2, unless the fault is in an --implicit-check-not
	Spaced               // likewise, after an empty line
	Joined               // it prints an empty line, and the next diagnostic too
	Abrupt               // it exits with status 1
)

// Pattern is a parsed pattern. Parsing into it again reuses its memory.
type Pattern struct {
	Parts       []Part
	Diagnostics []Diagnostic // faults of syntax, at most one to a part; regexes are not checked

	text  []byte
	terms []Term
	bar   int // the next "|" from the last regex on
}

// Parse replaces the content of p by the pattern of a directive found in text.
func (p *Pattern) Parse(text []byte, d *Directive) {
	p.Parts, p.Diagnostics, p.terms, p.text = p.Parts[:0], p.Diagnostics[:0], p.terms[:0], text[:d.Pattern.End]
	text, p.bar = p.text, 0
	for at := d.Pattern.Start; at < len(text); {
		p.Parts = append(p.Parts, Part{Span: span(at, len(text))})
		part := &p.Parts[len(p.Parts)-1]
		switch {
		case d.Literal:
			part.Body = part.Span
		case hasAt(text, at, "{{"):
			p.regex(part)
		case opensBlock(text, at) && (!d.Loose || opensName(text[at+2:])):
			p.block(part)
		default:
			part.Span.End = textEnd(text, at+1)
			part.Body = part.Span
		}
		at = part.Span.End
	}
}

// opensBlock takes the last two of a run of "[" for the opening ones.
func opensBlock(text []byte, at int) bool { return hasAt(text, at, "[[") && !hasAt(text, at+2, "[") }

func opensName(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("$"))
	return len(text) > 0 && (text[0] == '#' || isNameStart(text[0]))
}

func textEnd(text []byte, at int) int {
	for ; at+1 < len(text); at++ {
		// "[" and "{" differ in one bit.
		if c := text[at]; c|0x20 == '{' && text[at+1] == c && (c == '{' || opensBlock(text, at)) {
			return at
		}
	}
	return len(text)
}

func (p *Pattern) fail(part *Part, at source.Span, message string) {
	p.failAs(Spaced, part, at, message)
}

func (p *Pattern) failAs(manner Manner, part *Part, at source.Span, message string) {
	if part.Kind != Invalid {
		part.Kind = Invalid
		p.Diagnostics = append(p.Diagnostics, Diagnostic{at, message, manner})
	}
}

func (p *Pattern) regex(part *Part) {
	start := part.Span.Start + 2
	length := bytes.Index(p.text[start:], []byte("}}"))
	if length < 0 {
		p.failAs(Terse, part, part.Span, "found start of regex string with no end '}}'")
		return
	}
	part.Kind, part.Body, part.Span.End = Regex, span(start, start+length), start+length+2
	if p.bar < start {
		p.bar = find(p.text, span(start, len(p.text)), '|')
	}
	part.Grouped = p.bar < len(p.text)
}

func (p *Pattern) block(part *Part) {
	start, depth := part.Span.Start+2, 0
	for at := start; at < len(p.text); at++ {
		switch p.text[at] {
		case '\\':
			at++
		case '[':
			depth++
		case ']':
			if depth--; depth >= 0 {
				continue
			}
			if !hasAt(p.text, at, "]]") {
				part.Span.End = at + 1
				p.failAs(Abrupt, part, span(at, at+1), `missing closing "]" for regex variable`)
			} else if part.Span.End = at + 2; p.text[start] == '#' {
				p.numeric(part, span(start+1, at), false)
			} else {
				p.variable(part, span(start, at))
			}
			return
		}
	}
	p.failAs(Terse, part, part.Span, "Invalid substitution block, no ]] found")
}

func (p *Pattern) variable(part *Part, inside source.Span) {
	name, fault := readName(p.text, inside)
	colon := name.End
	if fault != "" || colon < inside.End && p.text[colon] != ':' {
		colon = find(p.text, inside, ':')
		if blank := bytes.IndexAny(p.text[inside.Start:colon], " \t"); blank >= 0 {
			p.failAs(Terse, part, span(inside.Start+blank, inside.Start+blank+1), "unexpected whitespace")
			return
		}
	}
	switch defines := colon < inside.End; {
	case fault != "":
		p.fail(part, name, fault)
	case defines && (name.End < colon || p.text[name.Start] == '@'):
		p.failAs(Terse, part, span(name.Start, colon), "invalid name in string variable definition")
	case defines:
		part.Kind, part.Name, part.Body = Definition, name, span(colon+1, inside.End)
	case p.text[name.Start] == '@':
		p.numeric(part, inside, true)
	case name.End < inside.End:
		p.failAs(Terse, part, inside, "invalid name in string variable use")
	default:
		part.Kind, part.Name = Use, name
	}
}

// readName returns the variable name that starts s, or a fault and its place.
func readName(text []byte, s source.Span) (name source.Span, fault string) {
	at := s.Start
	if at < s.End && (text[at] == '$' || text[at] == '@') {
		at++
	}
	switch {
	case s.Len() == 0:
		return s, "empty variable name"
	case at == s.End && text[s.Start] == '$':
		return span(at, at), "empty global variable name"
	case at == s.End:
		return span(at, at), "empty pseudo variable name"
	case !isNameStart(text[at]):
		return s, "invalid variable name"
	}
	for at < s.End && isNameByte(text[at]) {
		at++
	}
	return span(s.Start, at), ""
}
