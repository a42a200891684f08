package syntax

import "strings"

func (p *parser) term(field string) Node {
	term := &Term{Field: field, Offset: p.at}
	rest := p.rest()
	switch {
	case rest == "" || strings.ContainsAny(rest[:1], blanks+")"):
		return p.fail(p.at, needsValue, field)
	case rest[0] == '"':
		term.Form, term.Text = Phrase, unescape(p.delimited("quote"), "")
	case rest[0] == '/' && (field != "path" || endsRegex(rest)):
		term.Form, term.Text = Regex, p.delimited("regex")
	case rest[0] == '(':
		term.Text = rest[:affineMapLength(rest)]
		p.at += len(term.Text)
		return term
	default:
		return p.word(term)
	}
	switch after := p.rest(); {
	case term.Text == "":
		return p.fail(term.Offset, `this is empty; to find such text put it in quotes, like "//"`)
	case strings.HasPrefix(after, "~"):
		return p.fail(p.at, NoProximity)
	case strings.HasPrefix(after, "^"):
		return p.fail(p.at, noBoosts)
	case after != "" && !strings.ContainsAny(after[:1], blanks+")"):
		return p.fail(p.at, "a blank is missing here")
	}
	return term
}

// NoProximity is the message for a phrase with ~ after it. A page has its own way to say the scope.
const NoProximity = "proximity is not supported; use --scope=line for words on one line"

const needsValue = `%s: needs something right after it; put the text in quotes if it is no field`

const noBoosts = `boosts are not supported, as results are sorted by path; write \^ for the character`

// closing returns the offset of the unescaped character that closes the one at the start of text, or -1.
func closing(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == text[0] {
			return i
		}
	}
	return -1
}

// endsRegex tells "/a.*b/" from "/mlir/test", a path as OpenGrok writes it.
func endsRegex(text string) bool {
	end := closing(text)
	return end > 0 && (end+1 == len(text) || strings.ContainsAny(text[end+1:end+2], blanks+")"))
}

func (p *parser) delimited(what string) string {
	rest := p.rest()
	end := closing(rest)
	if end < 0 {
		p.fail(p.at, `this %s is never closed; write \%c for the character`, what, rest[0])
		return ""
	}
	p.at += end + 1
	return rest[1:end]
}

// word reads up to a blank. Brackets that close keep their blanks, as in attr:strides=[1, 1].
func (p *parser) word(term *Term) Node {
	rest := p.rest()
	end, suffix := 0, -1
	var spelt strings.Builder // rest[:copied], with the marks of unknown sizes escaped
	copied := 0
	for ; end < len(rest) && !strings.ContainsAny(rest[end:end+1], blanks+")"); end++ {
		switch rest[end] {
		case '\\':
			end++
		case '*', '?':
			term.Form = Wildcard
		case '~', '^':
			suffix = end
		case '(', '[', '{', '<':
			if length := bracketed(rest[end:]); length > 0 {
				inner, wild := escapeSizes(rest[end : end+length])
				if wild {
					term.Form = Wildcard
				}
				spelt.WriteString(rest[copied:end] + inner)
				copied = end + length
				end += length - 1
			}
		}
	}
	if end > len(rest) {
		return p.fail(len(p.query)-1, `this backslash escapes nothing; write \\ for the character`)
	}
	p.at += end
	text := spelt.String() + rest[copied:end]
	if strings.ContainsAny(text[:1], "[{") && strings.Contains(text, " TO ") {
		return p.fail(term.Offset, "ranges are not supported; use a wildcard or a /regex/")
	}
	if suffix > 0 && strings.Trim(rest[suffix+1:end], "0123456789.") == "" {
		edits := map[string]int{"~": 2, "~0": 0, "~1": 1, "~2": 2}
		var known bool
		if term.Edits, known = edits[rest[suffix:end]]; rest[suffix] == '^' {
			return p.fail(term.Offset+suffix, noBoosts)
		} else if !known || term.Form == Wildcard {
			return p.fail(term.Offset+suffix, "~ takes 0, 1 or 2 edits, after a word with no wildcard")
		}
		term.Form, text = Fuzzy, strings.TrimSuffix(text, rest[suffix:end])
	}
	if term.Text = unescape(text, ""); term.Form == Wildcard {
		term.Text = unescape(text, `*?\`)
	}
	return term
}

// escapeSizes makes MLIR's unknown sizes in bracketed text stand for themselves: each ?,
// and the * of an unranked shape, as in memref<*xf32>. It reports whether a wildcard is left.
func escapeSizes(text string) (escaped string, wild bool) {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			out.WriteByte(c)
			i++ // the closing bracket is still to come
		case c == '?' || c == '*' && text[i-1] == '<' && strings.HasPrefix(strings.TrimLeft(text[i+1:], blanks), "x"):
			out.WriteByte('\\')
		case c == '*':
			wild = true
		}
		out.WriteByte(text[i])
	}
	return out.String(), wild
}

// unescape drops each backslash, unless it stands before one of kept.
func unescape(text, kept string) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			if i++; strings.IndexByte(kept, text[i]) >= 0 {
				plain.WriteByte('\\')
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// bracketed returns the length of the text up to the bracket that closes its first, or 0.
func bracketed(text string) int {
	const openers, closers = "([{<", ")]}>"
	closer := closers[strings.IndexByte(openers, text[0])]
	for depth, i := 0, 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' || strings.HasPrefix(text[i:], "->"):
			i++
		case text[i] == text[0]:
			depth++
		case text[i] == closer:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// affineMapLength returns the length of the "(i, j)[s] -> (j, i)" that starts text, or 0.
func affineMapLength(text string) int {
	rest := text
	skip := func(opener string) bool {
		rest = strings.TrimLeft(rest, blanks)
		if !strings.HasPrefix(rest, opener) {
			return false
		}
		length := len(opener)
		if opener != "->" {
			length = bracketed(rest)
		}
		rest = rest[length:]
		return length > 0
	}
	if !skip("(") {
		return 0
	}
	if skip("["); !skip("->") || !skip("(") {
		return 0
	}
	return len(text) - len(rest)
}
