package symbol

import (
	"bytes"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// scanPattern emits a directive's captures, and the IR around them.
func (s *Scanner) scanPattern(d *syntax.Directive, language ir.Language, place corpus.Place) {
	const longest = 1 << 20 // parsing takes many times a pattern's size in memory, so a longer one is read in pieces
	piece := *d
	for piece.Pattern.Len() > longest {
		cut := bytes.Index(s.test.Text[piece.Pattern.Start+longest:d.Pattern.End], []byte("]] "))
		if cut < 0 {
			break
		}
		piece.Pattern.End = piece.Pattern.Start + longest + cut + len("]]")
		s.scanPiece(&piece, language, place)
		piece.Pattern = source.Span{Start: piece.Pattern.End, End: d.Pattern.End}
	}
	s.scanPiece(&piece, language, place)
}

func (s *Scanner) scanPiece(d *syntax.Directive, language ir.Language, place corpus.Place) {
	text := s.test.Text
	pattern := d.Pattern.In(text)
	if !d.Kind.Valid() {
		return
	}
	s.place, s.negated, s.continued = place, d.Kind == syntax.Not, d.Kind == syntax.Not || d.Kind == syntax.Same
	if doubled(pattern, '[') || language != ir.None && doubled(pattern, '{') {
		s.pattern.Parse(text, d)
		s.queueCaptures()
		if language != ir.None {
			pattern = s.mask(d.Pattern)
		}
	}
	if language != ir.None {
		s.output.Pattern(language, pattern, d.Pattern.Start)
	}
	if s.captures.next < len(s.captures.symbols) {
		s.flush(d.Pattern.End)
	}
}

// doubled reports whether text holds c twice in a row. Most patterns do not, and need no parsing.
func doubled(text []byte, c byte) bool {
	for {
		at := bytes.IndexByte(text, c) + 1
		if at == 0 || at == len(text) {
			return false
		}
		if text = text[at:]; text[0] == c {
			return true
		}
	}
}

// scanDead reads a comment that is shaped like a directive as if it were one.
func (s *Scanner) scanDead(comment source.Span, language corpus.Language) {
	text := comment.In(s.test.Text)
	prefix := max(bytes.IndexFunc(text, func(r rune) bool { return 'A' <= r && r <= 'Z' }), 0)
	length := bytes.IndexAny(text[prefix:], ": \t")
	if length < 0 {
		return
	}
	pattern := bytes.TrimLeft(text[prefix+length:], ": \t")
	d := syntax.Directive{
		Pattern: source.Span{Start: comment.End - len(pattern), End: comment.End},
		Literal: bytes.Contains(text[prefix:prefix+length], []byte("{LITERAL}")),
	}
	s.scanPattern(&d, s.outputOf(0, language), corpus.InDead)
}

func (s *Scanner) queueCaptures() {
	s.captures.clear()
	for i := range s.pattern.Parts {
		switch part := &s.pattern.Parts[i]; part.Kind {
		case syntax.Definition:
			s.queueCapture(part.Name, Definition, 0)
		case syntax.Use:
			s.queueCapture(part.Name, Use, 0)
		case syntax.Numeric:
			s.queueCapture(part.Name, Definition, numeric)
			for _, term := range part.Terms {
				if term.Kind == syntax.Variable {
					s.queueCapture(term.Span, Use, numeric)
				}
			}
		}
	}
}

func (s *Scanner) queueCapture(name source.Span, role Role, trait trait) {
	if 0 < name.Len() && name.Len() <= ir.MaxLength {
		s.captures.symbols = append(s.captures.symbols,
			Symbol{Kind: Capture, Role: role, Place: s.place, Negated: s.negated, trait: trait, Span: name, Name: name.In(s.test.Text)})
	}
}

// mask returns a copy of the parsed pattern in which only what it spells is left.
func (s *Scanner) mask(pattern source.Span) []byte {
	text := s.test.Text
	s.masked = append(s.masked[:0], pattern.In(text)...)
	for i := range s.pattern.Parts {
		part := &s.pattern.Parts[i]
		if part.Kind == syntax.Text {
			continue
		}
		block, filler := s.masked[part.Span.Start-pattern.Start:][:part.Span.Len()], byte(ir.Hole)
		if part.Kind == syntax.Regex {
			regex := part.Body.In(text)
			if onlyEscapes(regex) {
				copy(block, "  ")
				copy(block[len(block)-2:], "  ")
				for at := 2; at < len(block)-2; at += 2 {
					block[at] = ' '
				}
				continue
			}
			if !mayContinueName(regex) {
				filler = ir.Gap
			}
		}
		for at := range block {
			block[at] = filler
		}
	}
	return s.masked
}

// onlyEscapes recognises {{\[\[}} and its like, which are there to spell brackets.
func onlyEscapes(regex []byte) bool {
	for len(regex) >= 2 && regex[0] == '\\' && bytes.IndexByte([]byte("[]{}()"), regex[1]) >= 0 {
		regex = regex[2:]
	}
	return len(regex) == 0
}

// mayContinueName tells {{[if]}} and {{32|64}} from {{.*}}, {{$}} and {{(tail )?}}.
func mayContinueName(regex []byte) bool {
	c := regex[0]
	starts := c == '[' || c == '(' || c == '_' || c == '%' || c == '|' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	return starts && bytes.IndexByte(regex, ' ') < 0 && !bytes.Contains(regex, []byte(":space:"))
}
