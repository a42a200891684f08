package litconfig

import (
	"cmp"
	"strings"
)

func unary(operator string, v value) value {
	if operator == "not" {
		return boolean(truth(v).Not(), v)
	}
	if number, isNumber := v.(int); isNumber && operator == "-" {
		return -number
	}
	return unknownFrom(operator, v)
}

func (m *machine) operate(operator string, a, b value) value {
	switch operator {
	case "==", "is":
		return boolean(equal(a, b), a, b)
	case "!=", "is not":
		return boolean(equal(a, b).Not(), a, b)
	case "in":
		return m.contains(b, a)
	case "not in":
		return unary("not", m.contains(b, a))
	}
	if either, isUnknown := a.(unknown); isUnknown && len(either.options) > 0 && needs(b) == "" {
		return m.eachOption(either, func(option Text) value { return m.operate(operator, option, b) })
	}
	left, leftIsText := a.(Text)
	_, rightIsText := b.(Text)
	x, _ := a.(*object)
	y, _ := b.(*object)
	switch {
	case operator == "+" && (leftIsText || rightIsText):
		return limited(str(a) + str(b))
	case operator == "/" && (leftIsText || rightIsText): // of a pathlib.Path
		return joinPath(a, b)
	case operator == "%" && leftIsText:
		return percentFormat(left, b)
	case x != nil || y != nil:
		return m.combine(operator, cmp.Or(x, y).kind, a, b)
	}
	return arithmetic(operator, a, b)
}

// eachOption applies an operation to each text that a value may be.
func (m *machine) eachOption(either unknown, operation func(Text) value) value {
	result := operation(either.options[0])
	for _, option := range either.options[1:] {
		result = m.merge(result, operation(option), m.doubtful(either.needs))
	}
	return result
}

func (m *machine) combine(operator string, kind objectKind, a, b value) value {
	o := m.newObject(kind)
	switch {
	case kind <= dict && (operator == "+" || operator == "|"):
		m.extend(o, a)
		m.extend(o, b)
	case kind == set && operator == "-":
		m.extend(o, a)
		m.loop(b, nothing, func(item value) flow { m.remove(o, item); return goesOn })
	default:
		return unknownFrom(operator, a, b)
	}
	return o
}

func arithmetic(operator string, a, b value) value {
	x, isNumber := a.(int)
	y, isNumberToo := b.(int)
	if !isNumber || !isNumberToo {
		return bitwise(operator, a, b)
	}
	switch {
	case operator == "+":
		return x + y
	case operator == "-":
		return x - y
	case operator == "*":
		return x * y
	case operator == "%" && x >= 0 && y > 0:
		return x % y
	case operator == "<", operator == ">=":
		return x < y == (operator == "<")
	case operator == ">", operator == "<=":
		return x > y == (operator == ">")
	}
	return unknown{needs: operator}
}

func bitwise(operator string, a, b value) value {
	_, isBool := a.(bool)
	_, isBoolToo := b.(bool)
	switch {
	case operator == "|" && isBool && isBoolToo:
		return a == true || b == true
	case operator == "&" && isBool && isBoolToo:
		return a == true && b == true
	}
	return unknownFrom(operator, a, b)
}

func (m *machine) contains(container, item value) value {
	if text, isText := container.(Text); isText {
		part, known := plain(item)
		if known && strings.Contains(text.Fill(func(string) string { return "\x00" }), part) {
			return true
		}
		if known && text.Known() {
			return false
		}
	}
	o, isObject := container.(*object)
	if !isObject {
		return unknownFrom("in", container, item)
	}
	m.steps += len(o.entries) / 32
	answer, about := o.rest.Truth, value(unknown{needs: o.rest.Needs})
	if name, known := plain(item); known && o.rest.Needs == environment {
		about = unknown{needs: "$" + name}
	}
	for _, e := range o.entries {
		if there := min(e.Truth, equal(o.item(e), item)); there > No && there >= answer {
			answer, about = there, unknownFrom("in", unknown{needs: e.Needs}, o.item(e), item)
		}
	}
	return boolean(answer, about)
}

// percentFormat follows %s, %d, %(name)s and %%.
func percentFormat(format Text, arguments value) Text {
	o, _ := arguments.(*object)
	items := []value{arguments}
	if o != nil && o.kind == tuple {
		items, _ = values(o)
	}
	var out Text
	for rest := string(format); len(out) <= maxText; rest = rest[1:] {
		before, after, found := strings.Cut(rest, "%")
		out, rest = out+Text(before), after
		if !found {
			return out
		}
		var item value = unknownFrom("a format", arguments)
		if name, named := strings.CutPrefix(rest, "("); named && o != nil {
			name, rest, _ = strings.Cut(name, ")")
			item, _ = lookUp(o, Text(name))
		} else if len(items) > 0 && !strings.HasPrefix(rest, "%") {
			item, items = items[0], items[1:]
		}
		switch rest[:min(1, len(rest))] {
		case "%":
			out += "%"
		case "s", "d":
			out += str(item)
		case "r":
			out += "'" + str(item) + "'"
		default:
			return out + hole("a format")
		}
	}
	return limited(out)
}

// braceFormat follows {}, {0} and {name}.
func braceFormat(format Text, args arguments) Text {
	var out Text
	for rest, next := string(format), 0; len(out) <= maxText; {
		at := strings.IndexAny(rest, "{}")
		if at < 0 || at+1 == len(rest) {
			return out + Text(rest)
		}
		if rest[at+1] == rest[at] {
			out, rest = out+Text(rest[:at+1]), rest[at+2:]
			continue
		}
		out += Text(rest[:at])
		var field string
		field, rest, _ = strings.Cut(rest[at+1:], "}")
		position := -1
		if field == "" {
			position, next = next, next+1
		} else if len(field) == 1 && field[0] <= '9' {
			position = int(field[0]) - '0'
		}
		out += str(args.or(position, field, unknown{needs: "a format"}))
	}
	return limited(out)
}
