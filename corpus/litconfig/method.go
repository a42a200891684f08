package litconfig

import (
	"slices"
	"strings"
)

func (m *machine) callOnObject(o *object, name string, args arguments) value {
	first := args.at(0)
	if o.kind == tuple && name != "group" { // folders share their tuples, so none may change
		return method{o, name}.unknown()
	}
	switch name {
	case "append", "add":
		m.add(o, first, m.certain())
	case "extend", "update":
		for _, v := range args.positional {
			m.extend(o, v)
		}
		m.extend(o, &object{kind: dict, contents: contents{entries: args.named}})
	case "insert":
		m.insert(o, first, args.at(1))
	case "remove", "discard":
		m.remove(o, first)
	case "clear":
		m.change(o)
		o.contents = contents{}
	case "copy", "union", "difference":
		return m.combineAll(name, o, args.positional)
	case "group": // of a match
		return m.index(o, args.or(0, "", 0))
	case "keys", "values", "items":
		return m.view(o, name)
	case "get", "pop", "setdefault":
		return m.get(o, name, args)
	case "index", "count", "intersection", "isdisjoint", "issubset", "issuperset", "groups":
		return method{o, name}.unknown()
	default:
		m.blur(o, "the method "+name)
		return method{o, name}.unknown()
	}
	return nil
}

func (m *machine) combineAll(method string, o *object, others []value) value {
	operator := "+"
	if method == "difference" {
		operator = "-"
	}
	result := m.combine("+", o.kind, o, m.newObject(list))
	for _, other := range others {
		result = m.combine(operator, o.kind, result, other)
	}
	return result
}

func (m *machine) insert(o *object, position, item value) {
	at, isNumber := position.(int)
	if at < 0 {
		at += len(o.entries)
	}
	if !isNumber {
		m.add(o, item, m.doubtful(unknownFrom("a position", position).needs))
		return
	}
	m.change(o)
	o.entries = slices.Insert(o.entries, min(max(at, 0), len(o.entries)), entry{item, item, m.certain()})
}

func (m *machine) remove(o *object, item value) {
	m.change(o)
	for i, e := range o.entries {
		switch equal(o.item(e), item) {
		case Yes:
			o.entries = slices.Delete(o.entries, i, i+1)
			return
		case Unknown:
			o.entries[i].Fact = Fact{Unknown, e.Source, unknownFrom("a removal", item, o.item(e)).needs}
		}
	}
}

func (m *machine) view(o *object, name string) *object {
	view := m.newObject(list)
	view.rest = o.rest
	for _, e := range o.entries {
		switch name {
		case "keys":
			m.add(view, e.key, e.Fact)
		case "values":
			m.add(view, e.value, e.Fact)
		default:
			m.add(view, m.newObject(tuple, e.key, e.value), e.Fact)
		}
	}
	return view
}

func (m *machine) get(o *object, name string, args arguments) value {
	if o.kind != dict {
		m.blur(o, "the method "+name)
		return method{o, name}.unknown()
	}
	key := args.at(0)
	v, _ := lookUp(o, key)
	v = m.either(m.contains(o, key), func() value { return v }, func() value { return args.at(1) })
	switch name {
	case "pop":
		m.remove(o, key)
	case "setdefault":
		m.setItem(o, key, v)
	}
	return v
}

// callOnText follows the methods of str, and those of pathlib.Path.
func (m *machine) callOnText(text Text, name string, args arguments) value {
	first, firstKnown := plain(args.at(0))
	second, secondKnown := plain(args.at(1))
	switch name {
	case "format":
		return braceFormat(text, args)
	case "join":
		return m.joinTexts(text, args.at(0))
	case "lower":
		return text.change(strings.ToLower)
	case "upper":
		return text.change(strings.ToUpper)
	case "encode", "decode", "as_posix", "absolute":
		return text
	case "resolve":
		return realpath(text)
	case "joinpath":
		return joinPath(append([]value{text}, args.positional...)...)
	case "startswith", "endswith":
		if len(args.positional) == 1 {
			return affixed(text, name, args.at(0))
		}
	case "replace":
		if firstKnown && secondKnown && len(args.positional) == 2 && len(text)*len(second) < 64*maxText {
			return limited(text.change(func(part string) string { return strings.ReplaceAll(part, first, second) }))
		}
	case "strip", "lstrip", "rstrip":
		if len(args.positional) == 0 {
			first, firstKnown = " \t\r\n", true
		}
		if firstKnown {
			return stripped(text, name, first)
		}
	case "find":
		if firstKnown && text.Known() && len(args.positional) == 1 {
			return strings.Index(string(text), first)
		}
	case "split":
		if text.Known() && (firstKnown || args.at(0) == nil) && len(args.positional) < 2 && len(args.named) == 0 {
			return m.split(string(text), first)
		}
	}
	return m.risky(unknownFrom("the method "+name, text, args.at(0), args.at(1)))
}

// change applies a function to the known parts of a text.
func (t Text) change(with func(string) string) (changed Text) {
	known, needs := t.split()
	for i, name := range needs {
		changed += Text(with(known[i])) + hole(name)
	}
	return changed + Text(with(known[len(needs)]))
}

func stripped(text Text, method, chars string) Text {
	if method != "rstrip" {
		text = Text(strings.TrimLeft(string(text), chars))
	}
	if method != "lstrip" {
		text = Text(strings.TrimRight(string(text), chars))
	}
	return text
}

func (m *machine) split(text, separator string) *object {
	parts := strings.Fields(text)
	if separator != "" {
		parts = strings.Split(text, separator)
	}
	o := m.newObject(list)
	for _, part := range parts {
		m.add(o, Text(part), m.certain())
	}
	return o
}

// joinTexts puts an unknown part in the place of each item that may not be there.
func (m *machine) joinTexts(separator Text, items value) (joined Text) {
	o := m.newObject(list)
	m.extend(o, items)
	if o.rest.Truth == Unknown {
		m.add(o, nil, o.rest)
	}
	for i, e := range o.entries {
		if i > 0 {
			joined += separator
		}
		if e.Truth == Unknown {
			e.value = hole(e.Needs)
		}
		joined = limited(joined + str(e.value))
	}
	return joined
}

func affixed(text Text, method string, affix value) value {
	affixes, isTuple := values(affix)
	if !isTuple {
		affixes = []value{affix}
	}
	parts, _ := text.split()
	end, has := parts[0], strings.HasPrefix
	if method == "endswith" {
		end, has = parts[len(parts)-1], strings.HasSuffix
	}
	answer := No
	for _, v := range affixes {
		wanted, known := plain(v)
		if known && has(end, wanted) {
			return true
		}
		if !known || !text.Known() && has(wanted, end) {
			answer = Unknown
		}
	}
	return boolean(answer, append(affixes, text)...)
}
