package tablegen

import "strings"

// tokens is TableGen source cut into names, strings with their opening quote, and punctuation.
type tokens []string

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// lex drops comments, blocks of code and the preprocessor's lines, so both branches of an #ifdef count.
func lex(text string) (all tokens) {
	for text != "" {
		length := 1
		upTo := func(closer string) {
			_, after, _ := strings.Cut(text[2:], closer)
			length = len(text) - len(after)
		}
		switch c := text[0]; {
		case c <= ' ':
		case strings.HasPrefix(text, "//"), isDirective(text):
			upTo("\n")
		case strings.HasPrefix(text, "/*"):
			upTo("*/")
		case strings.HasPrefix(text, "[{"):
			upTo("}]")
			all = append(all, "?")
		case c == '"':
			for ; length < len(text) && text[length] != '"'; length++ {
				if text[length] == '\\' && length+1 < len(text) {
					length++
				}
			}
			all, length = append(all, text[:length]), min(length+1, len(text))
		default:
			for (isNameByte(c) || c == '!') && length < len(text) && isNameByte(text[length]) {
				length++
			}
			all = append(all, text[:length])
		}
		text = text[length:]
	}
	return all
}

func isDirective(text string) bool {
	for _, word := range []string{"#ifdef", "#ifndef", "#define", "#else", "#endif"} {
		if rest, ok := strings.CutPrefix(text, word); ok && (rest == "" || !isNameByte(rest[0])) {
			return true
		}
	}
	return false
}

// cut splits at the first of the separators that lies outside all brackets, and returns which it was.
func (t tokens) cut(separators string) (before tokens, separator string, after tokens) {
	depth := 0
	for i, token := range t {
		if len(token) != 1 {
			continue
		} else if depth <= 0 && strings.Contains(separators, token) {
			return t[:i], token, t[i+1:]
		} else if strings.Contains("<([{", token) {
			depth++
		} else if strings.Contains(">)]}", token) {
			depth--
		}
	}
	return t, "", nil
}

func (t tokens) split(separator string) (parts []tokens) {
	for len(t) > 0 {
		var part tokens
		part, _, t = t.cut(separator)
		parts = append(parts, part)
	}
	return parts
}

func (t tokens) first() string {
	if len(t) == 0 {
		return ""
	}
	return t[0]
}

func (t tokens) last() string { return t[max(0, len(t)-1):].first() }

// enclosed returns what lies in the brackets that the second token opens, as in Name<…>.
func (t tokens) enclosed() tokens {
	inside, _, _ := t[min(2, len(t)):].cut(">)]")
	return inside
}
