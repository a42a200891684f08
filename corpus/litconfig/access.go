package litconfig

import (
	"slices"

	"litscope/corpus/python"
)

func (m *machine) attribute(of value, name string) value {
	switch of := of.(type) {
	case external:
		return m.library(string(of) + "." + name)
	case Text:
		if name == "parent" { // of a pathlib.Path
			return dirname(of)
		}
		return method{of, name}
	case unknown:
		return method{of, name}.unknown()
	case *object:
		if of.kind < record {
			return method{of, name}
		}
		v, there := m.field(of, name)
		if there != Yes {
			m.risky(v)
		}
		if of.kind == configuration && of.find(Text(name)) < 0 && name != "root" {
			m.relyOnSite()
		}
		return v
	}
	return unknownFrom("the attribute "+name, of)
}

func (b method) unknown() unknown { return unknownFrom("the method "+b.name, b.of) }

// field returns an attribute of a record or a configuration, and whether it has one.
func (m *machine) field(o *object, name string) (value, Truth) {
	e := o.attribute(name)
	switch {
	case e.Truth != No:
		return e.value, e.Truth
	case o.kind != configuration:
		return unknown{needs: name}, o.rest.Truth
	case name == "root": // a local configuration is a copy, and so its own root
		return o, Yes
	case m.site == seenSite && o.rest.Truth == No:
		return unknown{needs: "config." + name}, No
	}
	missing := unknown{needs: "config." + name}
	v := m.tree.host.siteValue(name, missing)
	if identical(v, missing) {
		return v, Unknown
	}
	return v, Yes
}

func (m *machine) index(of, key value) value {
	o, isObject := of.(*object)
	if isObject && o.keyed() {
		v, there := lookUp(o, key)
		if there != Yes {
			m.risky(v)
		}
		return v
	}
	at, isNumber := key.(int)
	items, _ := values(of)
	if text, known := plain(of); known {
		for _, char := range text {
			items = append(items, Text(char))
		}
	}
	m.steps += len(items) / 32
	if at < 0 {
		at += len(items)
	}
	if !isNumber || at < 0 || at >= len(items) {
		return m.risky(unknownFrom("an index", of, key))
	}
	return items[at]
}

// lookUp returns the value that a dict has for a key, and whether it has one.
func lookUp(o *object, key value) (value, Truth) {
	if at := o.find(key); at >= 0 && needs(key) == "" {
		return o.entries[at].value, o.entries[at].Truth
	}
	name := needs(key, unknown{needs: o.rest.Needs})
	if text, known := plain(key); known && o.rest.Needs == environment {
		name = "$" + text
	}
	for _, e := range o.entries {
		if name == "" && equal(e.key, key) != No {
			name = unknownFrom("a key", e.key).needs
		}
	}
	if name == "" {
		return unknown{needs: "the missing key " + str(key).String()}, No
	}
	return unknown{needs: name}, Unknown
}

func (m *machine) setItem(o *object, key, v value) {
	at, isNumber := key.(int)
	switch {
	case o.kind == dict:
		m.store(o, entry{key, v, m.certain()})
	case isNumber && o.kind == list && o.doubt() == "" && at >= 0 && at < len(o.entries):
		m.change(o)
		o.entries[at] = entry{nil, v, m.certain()}
	case o.kind == list:
		m.blur(o, unknownFrom("an index", key, o).needs)
	}
}

// bounds resolves those of a slice without a step.
func (m *machine) bounds(f *frame, n *python.Node, length int) (start, end int, known bool) {
	limits, known := [2]int{0, length}, n.Parts[2] == nil
	for i := range limits {
		switch limit := m.eval(f, n.Parts[i]).(type) {
		case nil:
		case int:
			if limit < 0 {
				limit += length
			}
			limits[i] = min(max(limit, 0), length)
		default:
			known = false
		}
	}
	return limits[0], max(limits[0], limits[1]), known
}

func (m *machine) slice(f *frame, of value, n *python.Node) value {
	if text, known := plain(of); known {
		chars := []rune(text)
		if start, end, known := m.bounds(f, n, len(chars)); known {
			return Text(chars[start:end])
		}
	}
	if o, isObject := of.(*object); isObject && !o.keyed() {
		start, end, known := m.bounds(f, n, len(o.entries))
		if known && (o.doubt() == "" || n.Parts[0] == nil && n.Parts[1] == nil) {
			part := m.newObject(o.kind)
			m.extend(part, &object{contents: contents{o.entries[start:end], o.rest}})
			return part
		}
	}
	return unknownFrom("a slice", of)
}

func (m *machine) setSlice(f *frame, o *object, n *python.Node, v value) {
	start, end, known := m.bounds(f, n, len(o.entries))
	if o.kind != list {
		return
	}
	if !known {
		m.blur(o, "a slice")
		start, end = 0, 0
	}
	inserted := m.newObject(list)
	m.extend(inserted, v)
	m.change(o)
	o.entries = slices.Concat(o.entries[:start], inserted.entries, o.entries[end:])
	if inserted.rest.Truth == Unknown {
		m.open(o, inserted.rest.Needs)
	}
}
