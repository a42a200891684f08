package tablegen

import (
	"maps"
	"strconv"
	"strings"
)

// unknown is, or is part of, any value that cannot be worked out. A record's value is its name.
const unknown = "\x00"

// maxValue keeps a string that doubles at each step from filling memory.
const maxValue = 1 << 10

// scope binds names to values.
type scope map[string]string

func (s scope) with(name, value string) scope {
	inner := scope{}
	maps.Copy(inner, s)
	inner[name] = value
	return inner
}

// evaluate knows the operators that build names.
func (r *reader) evaluate(expression tokens, s scope) string {
	var value string
	for _, part := range expression.split("#") {
		value += r.evaluatePart(part, s)
	}
	if len(expression) == 0 || len(value) > maxValue {
		return unknown
	}
	return value
}

func (r *reader) evaluatePart(part tokens, s scope) string {
	head := part.first()
	if text, isString := strings.CutPrefix(head, `"`); isString {
		return text
	} else if strings.HasPrefix(head, "!") {
		return r.apply(part, s)
	}
	value, bound := s[head]
	if !bound {
		if value, bound = r.globals[head]; !bound {
			value = head
		}
	}
	if len(part) == 3 && part[1] == "." {
		return r.field(value, part[2])
	} else if len(part) != 1 || head == "?" {
		return unknown
	}
	return value
}

func (r *reader) field(record, name string) string {
	if value, known := r.records[record][name]; known {
		return value
	}
	return unknown
}

func (r *reader) apply(call tokens, s scope) string {
	if !r.step() {
		return unknown
	}
	defer r.leave()
	_, _, operands := call.cut("(")
	operands, _, _ = operands.cut(")")
	var values []string
	for _, operand := range operands.split(",") {
		values = append(values, r.evaluate(operand, s))
	}
	truth := map[bool]string{true: "1", false: "0"}
	switch operator := call[0] + "/" + strconv.Itoa(len(values)); {
	case operator == "!if/3" && (values[0] == "0" || values[0] == "false"):
		return values[2]
	case operator == "!if/3" && !strings.Contains(values[0], unknown):
		return values[1]
	case strings.Contains(strings.Join(values, ""), unknown):
		return unknown
	case call[0] == "!strconcat", operator == "!cast/1":
		return strings.Join(values, "")
	case operator == "!subst/3":
		return strings.ReplaceAll(values[2], values[0], values[1])
	case operator == "!tolower/1":
		return strings.ToLower(values[0])
	case operator == "!toupper/1":
		return strings.ToUpper(values[0])
	case operator == "!eq/2", operator == "!ne/2":
		return truth[(values[0] == values[1]) == (call[0] == "!eq")]
	case operator == "!empty/1":
		return truth[values[0] == ""]
	}
	return unknown
}
