package ir

import (
	"bytes"
	"slices"
	"strconv"
)

// AppendValue appends the attribute value or type that starts text, with no
// spacing outside its strings and without a trailing ": type". It returns the
// length of text that it read, or 0 if the value is cut short, hidden by a hole
// or too long.
func AppendValue(out, text []byte) ([]byte, int) {
	cut := len(text) > 4*MaxLength
	if cut {
		text = text[:4*MaxLength]
	}
	start, depth, at := len(out), 0, 0
scan:
	for at < len(text) && len(out)-start <= MaxLength {
		switch c := text[at]; {
		case c == Gap && depth == 0 && len(out) > start:
			break scan
		case c == Hole || c == Gap:
			return out[:start], 0
		case c == '"':
			quoted := readString(text, at)
			if !quoted.known && !has(text, at, `""`) {
				return out[:start], 0
			}
			out, at = append(out, text[at:quoted.next]...), quoted.next
		case has(text, at, "->") || has(text, at, "::") || depth > 0 && (has(text, at, ">=") || has(text, at, "<=")):
			out, at = append(out, text[at:at+2]...), at+2
		case classes[c]&blank != 0 || c == '\n' || has(text, at, "//"):
			next := skipSpace(text, at)
			if depth == 0 && len(out) > start && peek(text, next) != '<' && !has(text, next, "->") && !bytes.HasSuffix(out, []byte("->")) {
				break scan
			}
			if bytes.IndexByte(text[at:next], Gap) >= 0 {
				return out[:start], 0
			}
			at = next
		case c == '(' || c == '[' || c == '{' || c == '<':
			out, at, depth = append(out, c), at+1, depth+1
		case c == ')' || c == ']' || c == '}' || c == '>':
			if depth == 0 {
				break scan
			}
			out, at, depth = append(out, c), at+1, depth-1
		case depth == 0 && (c == ',' || c == ':'):
			break scan
		default:
			out, at = append(out, c), at+1
		}
	}
	if depth > 0 || len(out) == start || len(out)-start > MaxLength || cut && at == len(text) {
		return out[:start], 0
	}
	return out, at
}

// AppendMap appends the structure of the affine map or set that starts text at
// its first '(': no spacing, dimensions named d0, d1... and symbols s0, s1...
// It returns the length of text that it read, or 0 as AppendValue does.
func AppendMap(out, text []byte) ([]byte, int) {
	text = text[:min(len(text), 4*MaxLength)]
	var room [2][16][]byte
	dimensions, symbols := room[0][:0], room[1][:0]
	start, depth, inSymbols, inResults := len(out), 0, false, false
	for at := 0; len(out)-start <= MaxLength; {
		next := skipSpace(text, at)
		if next == len(text) || text[next] == Hole || bytes.IndexByte(text[at:next], Gap) >= 0 || at == 0 && text[next] != '(' {
			break
		}
		c := text[next]
		if classes[c]&letter != 0 {
			at = skip(text, next, bareName)
			name := text[next:at]
			if !inResults && inSymbols {
				symbols = append(symbols, name)
			} else if !inResults {
				dimensions = append(dimensions, name)
			}
			out = appendMapName(out, name, dimensions, symbols)
			continue
		}
		out, at = append(out, c), next+1
		switch c {
		case '[':
			inSymbols = true
		case ']':
			out = bytes.TrimSuffix(out, []byte("[]"))
		case '>', ':':
			inResults = true
		case '<':
			if !inResults {
				return out[:start], 0
			}
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 && inResults {
				return out, at
			}
		}
	}
	return out[:start], 0
}

func appendMapName(out, name []byte, dimensions, symbols [][]byte) []byte {
	same := func(other []byte) bool { return bytes.Equal(name, other) }
	if i := slices.IndexFunc(dimensions, same); i >= 0 {
		return strconv.AppendInt(append(out, 'd'), int64(i), 10)
	}
	if i := slices.IndexFunc(symbols, same); i >= 0 {
		return strconv.AppendInt(append(out, 's'), int64(i), 10)
	}
	return append(append(append(out, ' '), name...), ' ') // mod, floordiv, ceildiv
}

// AppendVector appends the vector type of LLVM IR or MIR that starts text,
// spaced as in "<vscale x 4 x i32>". It returns the length of text that it read,
// or 0 if no such type is there.
func AppendVector(out, text []byte) ([]byte, int) {
	start := len(out)
	out = append(out, '<')
	at := skip(text, 1, blank)
	if has(text, at, "vscale") {
		out = append(out, "vscale x "...)
		at = skip(text, skip(text, at+len("vscale"), blank)+1, blank)
	}
	count := skip(text, at, digit)
	times := skip(text, count, blank)
	element := skip(text, times+1, blank)
	end := skip(text, element, letter|digit)
	closer := skip(text, end, blank)
	if peek(text, 0) != '<' || count == at || peek(text, times) != 'x' || end == element || peek(text, closer) != '>' {
		return out[:start], 0
	}
	out = append(append(out, text[at:count]...), " x "...)
	return append(append(out, text[element:end]...), '>'), closer + 1
}

// Intrinsic returns the name of an LLVM intrinsic without the types that
// overload it: llvm.memcpy for llvm.memcpy.p0.p0.i64.
func Intrinsic(name []byte) []byte {
	for {
		last := bytes.LastIndexByte(name, '.')
		if last <= len("llvm") || !isMangledType(name[last+1:]) {
			return name
		}
		name = name[:last]
	}
}

func isMangledType(name []byte) bool {
	for at := 0; at < len(name); {
		number := skip(name, at, letter)
		switch string(name[at:number]) {
		case "i", "f", "p", "v", "nxv", "bf", "ppcf":
		default:
			return false
		}
		if at = skip(name, number, digit); at == number {
			return false
		}
	}
	return len(name) > 0
}

// Unwrap takes the quotes, parentheses or angle brackets off a value that
// AppendValue wrote, since a query would be awkward with them.
func Unwrap(value []byte) []byte {
	if len(value) < 3 {
		return value
	}
	inner := value[1 : len(value)-1]
	switch first, last := value[0], value[len(value)-1]; {
	case first == '"' && last == '"', first == '<' && last == '>', first == '(' && last == ')' && bytes.IndexByte(inner, ')') < 0:
		return inner
	}
	return value
}
