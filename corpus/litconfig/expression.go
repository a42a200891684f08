package litconfig

import (
	"strconv"
	"strings"

	"litscope/corpus/python"
)

func (m *machine) eval(f *frame, n *python.Node) value {
	if n == nil || m.exhausted() {
		return nil
	}
	v := m.evalByKind(f, n)
	text, _ := v.(Text)
	m.steps += 1 + len(text)/256 + len(text)*len(text)>>16 // formatting one can take a copy for each part
	return v
}

func (m *machine) evalByKind(f *frame, n *python.Node) value {
	switch n.Kind {
	case python.Name:
		return m.variable(f, n.Text)
	case python.Number:
		number, err := strconv.ParseInt(n.Text, 0, 32)
		if err == nil {
			return int(number)
		}
	case python.String:
		if f.template {
			return withPlaceholders(n.Text)
		}
		return Text(n.Text)
	case python.Joined:
		var text Text
		for _, part := range n.Parts {
			text = limited(text + str(m.eval(f, part)))
		}
		return text
	case python.List:
		return m.collect(f, list, n.Parts)
	case python.Tuple:
		return m.collect(f, tuple, n.Parts)
	case python.Set:
		return m.collect(f, set, n.Parts)
	case python.Dict:
		return m.collect(f, dict, n.Parts)
	case python.Comprehension:
		return m.comprehension(f, n)
	case python.Attribute:
		return m.attribute(m.eval(f, n.Parts[0]), n.Text)
	case python.Index:
		if n.Parts[1].Kind == python.Slice {
			return m.slice(f, m.eval(f, n.Parts[0]), n.Parts[1])
		}
		return m.index(m.eval(f, n.Parts[0]), m.eval(f, n.Parts[1]))
	case python.Call:
		return m.evalCall(f, n)
	case python.Unary:
		return unary(n.Text, m.eval(f, n.Parts[0]))
	case python.Binary:
		if n.Text == "and" || n.Text == "or" {
			return m.logical(f, n)
		}
		return m.operate(n.Text, m.eval(f, n.Parts[0]), m.eval(f, n.Parts[1]))
	case python.Conditional:
		return m.either(m.eval(f, n.Parts[0]), func() value { return m.eval(f, n.Parts[1]) }, func() value { return m.eval(f, n.Parts[2]) })
	case python.Named:
		v := m.eval(f, n.Parts[0])
		m.set(f.scopeOf(n.Text), n.Text, v)
		return v
	case python.Function:
		return m.define(f, n)
	case python.Import:
		return m.imported(f, n.Text)
	}
	if n.Text == "" {
		return unknown{needs: "an expression that can't be read"}
	}
	return unknown{needs: n.Text}
}

func limited(text Text) Text {
	if len(text) > maxText {
		return hole("a very long text")
	}
	return text
}

// withPlaceholders makes each @NAME@ of a template an unknown part.
func withPlaceholders(rest string) (text Text) {
	for {
		at := strings.IndexByte(rest, '@')
		if at < 0 {
			return text + Text(rest)
		}
		length := python.PlaceholderLength(rest[at:])
		if length > 0 {
			text += Text(rest[:at]) + hole(rest[at:at+length])
		} else {
			text += Text(rest[:at+1])
		}
		rest = rest[at+max(length, 1):]
	}
}

func (m *machine) variable(f *frame, name string) value {
	switch name {
	case "None":
		return nil
	case "True", "False":
		return name == "True"
	}
	for ; f != nil; f = f.outer {
		if e := f.scope.attribute(name); e.Truth != No { // had it not been set, the program would have ended
			return e.value
		}
	}
	return external(name)
}

// either gives the value of one side of a condition, or what is known of both.
func (m *machine) either(condition value, yes, no func() value) value {
	var results []value
	side := func(of func() value) func() flow {
		return func() flow {
			v := of()
			if !m.stopped {
				results = append(results, v)
			}
			return goesOn
		}
	}
	m.choose(condition, side(yes), side(no))
	if len(results) == 0 {
		return nil
	}
	return m.merge(results[0], results[len(results)-1], m.doubtful(needs(condition)))
}

func (m *machine) logical(f *frame, n *python.Node) value {
	left := m.eval(f, n.Parts[0])
	var second value
	keep, next := func() value { return left }, func() value { second = m.eval(f, n.Parts[1]); return second }
	var result value
	decisive := Yes
	if n.Text == "and" {
		result, decisive = m.either(left, next, keep), No
	} else {
		result = m.either(left, keep, next)
	}
	// An unknown left side leaves no doubt about "and False" or "or True".
	_, isBool := second.(bool)
	if truth(left) == Unknown && truth(second) == decisive && (isBool || decisive == No) {
		return second
	}
	return result
}

func (m *machine) collect(f *frame, kind objectKind, items []*python.Node) *object {
	o := m.newObject(kind)
	for _, item := range items {
		m.collectItem(f, o, item)
	}
	return o
}

func (m *machine) collectItem(f *frame, o *object, item *python.Node) {
	at := m.at
	m.locate(f, item)
	switch {
	case item.Kind == python.Starred:
		m.extend(o, m.eval(f, item.Parts[0]))
	case o.kind != dict:
		m.add(o, m.eval(f, item), m.certain())
	case item.Kind == python.Tuple && len(item.Parts) == 2:
		m.setItem(o, m.eval(f, item.Parts[0]), m.eval(f, item.Parts[1]))
	}
	m.at = at
}

func (m *machine) comprehension(outer *frame, n *python.Node) *object {
	f, o := m.newFrame(outer), m.newObject(list)
	switch n.Text {
	case "{":
		o.kind = set
	case "{:":
		o.kind = dict
	}
	var follow func(clauses []*python.Node) flow
	follow = func(clauses []*python.Node) flow {
		if len(clauses) == 0 {
			m.collectItem(f, o, n.Parts[0])
			return goesOn
		}
		clause, inner := clauses[0], func() flow { return follow(clauses[1:]) }
		if clause.Kind == python.If {
			return m.choose(m.eval(f, clause.Parts[0]), inner, nothing)
		}
		return m.loop(m.eval(f, clause.Parts[1]), nothing, func(item value) flow {
			m.assign(f, clause.Parts[0], item)
			return inner()
		})
	}
	follow(n.Parts[1:])
	return o
}
