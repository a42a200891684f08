package compose

import (
	"strings"

	"litscope/corpus/ir"
	"litscope/internal/source"
)

// A Value is a mention, in a line of output, of something whose name is the printer's choice:
// an SSA value, a block, an alias, or numbered metadata or attributes.
type Value struct {
	Span    source.Span // in the line
	Name    string      // with its sigil, which the line lacks where it defines an LLVM label
	Defines bool
	Result  bool // it is defined left of the line's first "="
}

// Global reports whether the value outlives a function.
func (v Value) Global() bool { return v.Name[0] != '%' && v.Name[0] != '^' }

const digits = "0123456789"

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, digits) == "" }

func nameEnd(line string, at int) int {
	for at < len(line) && (isWordByte(line[at]) || strings.IndexByte("$.-", line[at]) >= 0) {
		at++
	}
	return at
}

func stringEnd(line string, at int, language ir.Language) int {
	for at++; at < len(line) && line[at] != '"'; at++ {
		if line[at] == '\\' && language == ir.MLIR {
			at++
		}
	}
	return min(at+1, len(line))
}

// Values lists the values of a line, in order. Output that is no IR has none.
func (o *Output) Values(line string) (values []Value) {
	if o.Language == ir.None {
		return nil
	}
	at := 0
	label, isLabel := o.labelOf(line)
	if isLabel {
		values, at = append(values, Value{Span: source.Span{End: len(label)}, Name: "%" + label, Defines: true}), len(label)
	}
	leading := true // all so far could be a list of results
	for at < len(line) {
		if line[at] == '"' {
			at, leading = stringEnd(line, at, o.Language), false
			continue
		}
		end := o.valueEnd(line, at)
		if end == at {
			leading = leading && strings.IndexByte(" \t,:"+digits, line[at]) >= 0
			at++
			continue
		}
		value := Value{Span: source.Span{Start: at, End: end}, Name: line[at:end]}
		value.Result = leading && o.endsResults(line[end:])
		value.Defines = value.Result || o.isParameter(line, value)
		values, at = append(values, value), end
	}
	return values
}

// labelOf returns the name of the LLVM block that a line starts.
func (o *Output) labelOf(line string) (label string, found bool) {
	end := nameEnd(line, 0)
	return line[:end], o.Language == ir.LLVM && end > 0 && strings.HasPrefix(line[end:], ":")
}

// valueEnd returns where the value that starts at an offset ends, or that offset.
func (o *Output) valueEnd(line string, at int) int {
	sigil := line[at]
	if strings.IndexByte("%^#!@", sigil) < 0 {
		return at
	}
	end := nameEnd(line, at+1)
	if o.Language == ir.LLVM && sigil == '%' && strings.HasPrefix(line[end:], `"`) {
		end = stringEnd(line, end, o.Language)
	}
	name := line[at+1 : end]
	var isValue bool
	switch {
	case name == "":
	case o.Language == ir.MIR:
		return at + len(mirRegister(line[at:end]))
	case o.Language == ir.LLVM && sigil == '%':
		isValue = !o.types[line[at:end]]
	case o.Language == ir.LLVM:
		isValue = sigil != '^' && isNumber(name)
	case sigil == '#' || sigil == '!':
		isValue = o.aliases[line[at:end]] && !strings.HasPrefix(line[end:], "<")
	default:
		isValue = sigil != '@'
	}
	if !isValue {
		return at
	}
	return end
}

// mirRegister returns the "%4" of "%4.sub0", and nothing for a block or a stack slot.
func mirRegister(name string) string {
	register, _, _ := strings.Cut(name, ".")
	if name[0] != '%' || !isNumber(register[1:]) {
		return ""
	}
	return register
}

// endsResults reports whether nothing but other results stands between a value and an "=".
func (o *Output) endsResults(rest string) bool {
	others, _, found := strings.Cut(rest, " =")
	for _, word := range strings.Fields(others) {
		if strings.IndexByte("%:,", word[0]) < 0 {
			return false
		}
	}
	return found
}

// isParameter knows the values that a function, a block or a loop binds.
func (o *Output) isParameter(line string, value Value) bool {
	head, rest := strings.TrimLeft(line, blanks), line[value.Span.End:]
	switch {
	case value.Global() || o.Language == ir.MIR:
		return false
	case o.Language == ir.LLVM:
		return strings.HasPrefix(head, "define ")
	case head[0] == '^':
		return true
	case strings.HasPrefix(rest, ": "):
		return strings.HasSuffix(line, "{") && value.Name[0] == '%'
	case strings.HasPrefix(rest, " = "):
		return value.Name[0] == '%'
	}
	_, afterList, _ := strings.Cut(rest, ")")
	return strings.HasPrefix(value.Name, "%arg") && (strings.HasPrefix(afterList, " = (") || strings.HasPrefix(afterList, " in ("))
}
