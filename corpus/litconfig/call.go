package litconfig

import (
	"slices"

	"litscope/corpus/python"
)

type arguments struct {
	positional []value
	named      []entry
	more       string // what hides further arguments, if something does
}

// or returns an argument by its position or its name, or else a default.
func (a arguments) or(position int, name string, otherwise value) value {
	if position >= 0 && position < len(a.positional) {
		return a.positional[position]
	}
	for _, e := range a.named {
		if identical(e.key, Text(name)) {
			return e.value
		}
	}
	if a.more != "" {
		return unknown{needs: a.more}
	}
	return otherwise
}

func (a arguments) at(position int) value { return a.or(position, "", nil) }

func (m *machine) evalCall(f *frame, n *python.Node) value {
	callee := m.eval(f, n.Parts[0])
	var args arguments
	for _, part := range n.Parts[1:] {
		switch part.Kind {
		case python.Keyword:
			args.named = append(args.named, entry{Text(part.Text), m.eval(f, part.Parts[0]), m.certain()})
		case python.Starred:
			spread := m.eval(f, part.Parts[0])
			items, certain := values(spread)
			switch {
			case !certain:
				args.more = unknownFrom(part.Text, spread).needs
			case part.Text == "*":
				args.positional = append(args.positional, items...)
			default:
				args.named = append(args.named, spread.(*object).entries...)
			}
		default:
			v := m.eval(f, part)
			if args.more == "" {
				args.positional = append(args.positional, v)
			}
		}
	}
	m.locate(f, n)
	return m.call(f, callee, args)
}

func (m *machine) call(f *frame, callee value, args arguments) value {
	switch callee := callee.(type) {
	case *function:
		return m.callFunction(callee, args)
	case external:
		return m.callLibrary(f, string(callee), args)
	case method:
		if text, isText := callee.of.(Text); isText {
			return m.callOnText(text, callee.name, args)
		}
		return m.callOnObject(callee.of.(*object), callee.name, args)
	}
	return m.callUnknown(unknownFrom("a call", callee).needs, args)
}

// callUnknown is for code that can't be read. It may add to whatever it is given.
func (m *machine) callUnknown(name string, args arguments) value {
	m.risk = name
	given := slices.Clone(args.positional)
	for _, e := range args.named {
		given = append(given, e.value)
	}
	for _, v := range given {
		if identical(v, external(llvmConfig)) {
			v = m.config
		}
		if o, isObject := v.(*object); isObject && o.kind != tuple {
			m.escape(o, name)
		}
	}
	return unknown{needs: name}
}

func (m *machine) define(f *frame, n *python.Node) *function {
	defined := &function{Node: n, closure: f}
	for _, parameter := range n.Parts {
		var fallback value = unknown{needs: "a missing argument"}
		if parameter.Kind == python.Keyword && parameter.Parts[0] != nil {
			fallback = m.eval(f, parameter.Parts[0])
		}
		defined.defaults = append(defined.defaults, fallback)
	}
	return defined
}

func (m *machine) callFunction(callee *function, args arguments) value {
	if m.calls >= maxCalls {
		return m.callUnknown("a deep recursion", args)
	}
	m.calls++
	at, f := m.at, m.newFrame(callee.closure)
	m.bind(f, callee, args)
	if m.block(f, callee.Body)&goesOn != 0 {
		m.giveBack(f, nil)
	}
	m.at = at
	m.calls--
	return f.result
}

func (m *machine) bind(f *frame, callee *function, args arguments) {
	for i, parameter := range callee.Parts {
		if parameter.Kind == python.Keyword {
			m.set(f.scope, parameter.Text, args.or(i, parameter.Text, callee.defaults[i]))
			continue
		}
		rest := m.newObject(dict)
		if parameter.Text == "*" {
			rest = m.newObject(tuple, args.positional[min(i, len(args.positional)):]...)
			args.positional = nil
		}
		for _, e := range args.named {
			if rest.kind == dict && f.scope.find(e.key) < 0 {
				m.store(rest, e)
			}
		}
		if args.more != "" {
			m.open(rest, args.more)
		}
		m.set(f.scope, parameter.Parts[0].Text, rest)
	}
}
