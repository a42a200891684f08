package compose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"litscope/corpus/ir"
)

// Fresh returns a name that tells what a value of a line is, and that no check nearby has. It is then taken.
func (n *Names) Fresh(line string, value Value) string {
	stem := identifier(cmp.Or(n.Hints[value.Name], n.stemOf(line, value)))
	if n.style.LowerCase {
		stem = strings.ToLower(stem)
	} else {
		stem = strings.ToUpper(stem)
	}
	if value.Global() && n.style.Scoped {
		stem = "$" + stem
	}
	separator := n.style.Separator
	if isNumber(stem[len(stem)-1:]) {
		separator = "_"
	}
	name := stem
	for n.isTaken(name) {
		n.numbers[stem]++
		name = stem + separator + strconv.Itoa(n.numbers[stem])
	}
	n.Reserve(name)
	return name
}

func (n *Names) stemOf(line string, value Value) string {
	name := strings.Trim(value.Name[1:], `"`)
	if n.output.Language == ir.MLIR {
		return mlirStem(line, value, name)
	}
	switch {
	case !isNumber(name):
		return name
	case value.Name[0] == '#':
		return "attr" + name
	case value.Name[0] == '@':
		return "glob" + name
	case value.Name[0] == '!':
		return metadataKind(line[:value.Span.Start]) + name
	case n.output.blocks[value.Name]:
		return "bb" + name
	case value.Result:
		return llvmOp(line)
	case value.Defines:
		return "arg" + name
	}
	return "val"
}

// metadataKind is the "dbg" of ", !dbg !7".
func metadataKind(before string) string {
	words := strings.Fields(before)
	if len(words) == 0 {
		return "meta"
	}
	kind, attached := strings.CutPrefix(words[len(words)-1], "!")
	if !attached || nameEnd(kind, 0) < len(kind) {
		return "meta"
	}
	return lastPart(kind)
}

func llvmOp(line string) string {
	op := opOf(line)
	switch op {
	case "getelementptr":
		return "gep"
	case "icmp", "fcmp":
		return "cmp"
	case "tail", "musttail", "notail":
		return "call"
	}
	return op
}

func mlirStem(line string, value Value, name string) string {
	before, rest := line[:value.Span.Start], line[value.Span.End:]
	stem := strings.TrimRight(name, digits)
	switch {
	case stem == "" && value.Result:
		return shortName(opOf(line))
	case stem == "":
		return "val"
	case stem == "arg" && value.Defines && (strings.Contains(before, "iter_args(") || strings.Contains(before, "_outs(")):
		return "acc"
	case stem == "arg" && value.Defines && !strings.HasPrefix(rest, ":") && isLoop(opOf(line)):
		return "iv"
	case strings.HasSuffix(stem, "_") && len(stem) > 1: // the printer's way to tell two of a name apart
		name = stem[:len(stem)-1]
	}
	if strings.HasPrefix(name, "c-") {
		return "cm" + name[2:]
	}
	return name
}

// shortName is an op's name without its dialect, or the last of three words or more, as in unrealized_conversion_cast.
func shortName(op string) string {
	name := lastPart(op)
	if strings.Count(name, "_") < 2 {
		return name
	}
	return name[strings.LastIndexByte(name, '_')+1:]
}

func isLoop(op string) bool {
	return slices.Contains([]string{"for", "forall", "parallel", "do_loop"}, lastPart(op))
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// identifier makes a text fit to name a variable.
func identifier(text string) string {
	name := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r > 'z' || r == '_' || !isWordByte(byte(r)) }), "_")
	if name == "" || isNumber(name[:1]) {
		return "val" + name
	}
	return name
}
