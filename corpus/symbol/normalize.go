package symbol

import (
	"fmt"
	"strings"

	"litscope/corpus/ir"
)

// Normalize turns what a user types for a kind into the Name and Value that a
// scan gives. An empty result stands for any: "strides" has no Value, and
// "(i,j)->(j,i)" no Name. The wildcards * and ? pass through.
func Normalize(kind Kind, typed string) (name, value string, err error) {
	name = strings.TrimSpace(typed)
	switch kind {
	case Op:
		name = normalOp(unquote(strings.TrimPrefix(name, "@")))
	case Attr:
		name, value, err = normalAttr(name)
	case Map:
		if strings.Contains(name, "(") {
			value, err = normalMap(name)
			return "", value, err
		}
		name = strings.TrimPrefix(name, "#")
	case Value:
		name = unquote(strings.TrimPrefix(name, "%"))
	case Func:
		name = unquote(strings.TrimPrefix(name, "@"))
	case IRType:
		name = normalType(unquote(strings.TrimLeft(name, "!%")))
	case Capture:
		name, _, _ = strings.Cut(strings.Trim(name, "%[]#"), ":")
	case Tool:
		name = strings.TrimPrefix(name, "%")
	case Pass:
		name = strings.TrimLeft(name, "-")
	case Flag:
		name, value, _ = strings.Cut(strings.TrimLeft(name, "-"), "=")
	case Prefix:
		name = strings.TrimSuffix(name, ":")
	}
	if name == "" && err == nil {
		err = fmt.Errorf("%s:%s names nothing", kind, typed)
	}
	return name, value, err
}

func unquote(name string) string { return strings.Trim(name, `"`) }

func normalOp(name string) string {
	switch {
	case name == "return":
		return "func.return"
	case name == "module":
		return "builtin.module"
	case strings.HasPrefix(name, "llvm."):
		return string(ir.Intrinsic([]byte(name)))
	}
	return name
}

func normalAttr(typed string) (name, value string, err error) {
	split := strings.IndexAny(typed, "=<(")
	if split < 0 {
		return unquote(strings.TrimPrefix(typed, "#")), "", nil
	}
	name = unquote(strings.TrimPrefix(strings.TrimSpace(typed[:split]), "#"))
	text := strings.TrimSpace(strings.TrimPrefix(typed[split:], "="))
	spelt, length := ir.AppendValue(nil, []byte(text))
	if length == 0 {
		return "", "", fmt.Errorf("the value of attr:%s must be whole, with its brackets closed, and at most %d bytes long", name, ir.MaxLength)
	}
	if rest := strings.TrimSpace(text[length:]); rest != "" && rest[0] != ':' {
		return name, text, nil // a string, typed without its quotes
	}
	return name, string(ir.Unwrap(spelt)), nil
}

func normalMap(typed string) (string, error) {
	structure, length := ir.AppendMap(nil, []byte(typed[strings.Index(typed, "("):]))
	if length == 0 {
		return "", fmt.Errorf("%q is no whole affine map: write one like (i, j) -> (j, i)", typed)
	}
	return string(structure), nil
}

func normalType(typed string) string {
	if vector, length := ir.AppendVector(nil, []byte(typed)); length > 0 {
		return string(vector)
	}
	if spelt, length := ir.AppendValue(nil, []byte(typed)); length == len(typed) && typed != "" && typed[0] != '<' {
		return string(spelt)
	}
	return typed
}
