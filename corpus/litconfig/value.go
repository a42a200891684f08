package litconfig

import (
	"slices"
	"strconv"

	"litscope/corpus/python"
)

// A value of Python is nil, a bool, an int, Text, or of one of the types below.
type value = any

// unknown is a value that can't be read.
type unknown struct {
	needs   string
	options []Text // if there are any, it is one of these
}

// external is the dotted name of something imported or built in. Unless the library knows it, it is unknown.
type external string

// method is one of a text or a collection, not yet called.
type method struct {
	of   value
	name string
}

type function struct {
	*python.Node
	defaults []value // for each parameter
	closure  *frame
}

type objectKind uint8

const (
	list objectKind = iota
	tuple
	set
	dict
	record // named attributes: a scope, a module, a ToolSubst
	configuration
)

// An object is any value that holds others.
type object struct {
	kind objectKind
	born int // its number among the objects of one machine
	contents
	shared bool // the entries are also someone else's, so a change must copy them
}

type contents struct {
	entries []entry
	rest    Fact // Unknown if there may be more entries
}

// An entry of a list or a tuple has no key, and one of a set has its value for a key. Its Fact says whether it is there.
type entry struct {
	key, value value
	Fact
}

func (o *object) keyed() bool { return o.kind != list && o.kind != tuple }

// find returns the index of a key, or -1.
func (c *contents) find(key value) int {
	name, isText := key.(Text)
	return slices.IndexFunc(c.entries, func(e entry) bool {
		if isText {
			other, _ := e.key.(Text)
			return name == other && (name != "" || e.key == key)
		}
		return identical(e.key, key)
	})
}

func (c *contents) sharesEntries(other contents) bool {
	return len(c.entries) == len(other.entries) && (len(c.entries) == 0 || &c.entries[0] == &other.entries[0])
}

// attribute returns an entry whose Truth is No if there is none of the name.
func (o *object) attribute(name string) entry {
	if at := o.find(Text(name)); at >= 0 {
		return o.entries[at]
	}
	return entry{}
}

// doubt names what leaves it open which entries there are, or is empty.
func (c *contents) doubt() string {
	for _, e := range c.entries {
		if e.Truth != Yes {
			return e.Needs
		}
	}
	return c.rest.Needs
}

// values returns those of a collection whose entries are certain.
func values(v value) (all []value, certain bool) {
	o, isObject := v.(*object)
	if !isObject || o.doubt() != "" {
		return nil, false
	}
	for _, e := range o.entries {
		all = append(all, o.item(e))
	}
	return all, true
}

// item is what a loop gets for an entry.
func (o *object) item(e entry) value {
	if o.kind == dict {
		return e.key
	}
	return e.value
}

// needs names what is unknown in some values, or is empty.
func needs(all ...value) string {
	for _, v := range all {
		name := ""
		switch v := v.(type) {
		case unknown:
			name = v.needs
		case external:
			name = string(v)
		case Text:
			name = v.Needs()
		case *object:
			name = v.doubt()
		}
		if name != "" {
			return name
		}
	}
	return ""
}

// unknownFrom is the result of an operation that can't be followed: it blames an operand, or else the operation.
func unknownFrom(operation string, operands ...value) unknown {
	if name := needs(operands...); name != "" {
		return unknown{needs: name}
	}
	return unknown{needs: operation}
}

// identical reports whether two values are the same as far as they are known.
func identical(a, b value) bool {
	switch a := a.(type) {
	case unknown:
		b, same := b.(unknown)
		return same && a.needs == b.needs && slices.Equal(a.options, b.options)
	case method:
		return false
	case *object:
		b, isObject := b.(*object)
		return a == b || isObject && a.kind == tuple && b.kind == tuple &&
			slices.EqualFunc(a.entries, b.entries, func(x, y entry) bool { return identicalLeaves(x.value, y.value) })
	}
	return a == b
}

// identicalLeaves looks into no object, so that comparing takes no longer than the objects are long.
func identicalLeaves(a, b value) bool {
	if o, isObject := a.(*object); isObject {
		return o == b
	}
	return identical(a, b)
}

func truth(v value) Truth {
	switch v := v.(type) {
	case nil:
		return No
	case bool:
		return truthOf(v)
	case int:
		return truthOf(v != 0)
	case Text:
		if v.Known() || v.Fill(func(string) string { return "" }) != "" {
			return truthOf(v != "")
		}
	case *function, method:
		return Yes
	case *object:
		if v.kind >= record || slices.ContainsFunc(v.entries, func(e entry) bool { return e.Truth == Yes }) {
			return Yes
		}
		if v.doubt() == "" {
			return No
		}
	}
	return Unknown
}

// boolean turns an answer about some values into a value.
func boolean(answer Truth, about ...value) value {
	if answer == Unknown {
		return unknownFrom("a comparison", about...)
	}
	return answer == Yes
}

func equal(a, b value) Truth {
	switch a.(type) {
	case unknown, external, method: // the last may be a property, such as a path's name
		return Unknown
	}
	switch b := b.(type) {
	case unknown, external, method:
		return Unknown
	case Text:
		a, isText := a.(Text)
		switch {
		case !isText:
			return No
		case a.Known() && b.Known():
			return truthOf(a == b)
		case a.Known() && !b.MayBe(string(a)), b.Known() && !a.MayBe(string(b)):
			return No
		}
		return Unknown
	case *object:
		if _, isObject := a.(*object); isObject {
			return max(Unknown, truthOf(identical(a, b)))
		}
	case bool:
		if number, isNumber := a.(int); isNumber {
			return truthOf(b && number == 1 || !b && number == 0)
		}
	case int:
		if _, isBool := a.(bool); isBool {
			return equal(b, a)
		}
	}
	return truthOf(identical(a, b))
}

// str is Python's.
func str(v value) Text {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case int:
		return Text(strconv.Itoa(v))
	case Text:
		return v
	case unknown:
		return v.text()
	}
	return hole(unknownFrom("the text of an object", v).needs)
}

// plain returns a text of which no part is unknown.
func plain(v value) (text string, known bool) {
	t, isText := v.(Text)
	return string(t), isText && t.Known()
}
