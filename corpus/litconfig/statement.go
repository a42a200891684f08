package litconfig

import (
	"cmp"
	"slices"

	"litscope/corpus/python"
)

func (m *machine) block(f *frame, body []*python.Node) flow {
	for i, statement := range body {
		ended := m.statement(f, statement)
		if m.stopped && m.branch == nil { // both sides of a condition did
			m.stop()
			continue
		}
		if m.stopped || m.exhausted() {
			return 0
		}
		if ended != goesOn {
			return m.after(ended, func() flow { return m.block(f, body[i+1:]) })
		}
	}
	return goesOn
}

// after follows what comes next, as surely as the statements before it go on.
func (m *machine) after(ended flow, next func() flow) flow {
	if ended&goesOn == 0 {
		return ended
	}
	return m.fork(m.lastDoubt, next, func() flow { return ended &^ goesOn })
}

func (m *machine) locate(f *frame, n *python.Node) {
	if f.file != "" {
		m.at = Source{f.file, n.Line}
	}
}

func (m *machine) statement(f *frame, n *python.Node) flow {
	m.steps++
	m.locate(f, n)
	body := func() flow { return m.block(f, n.Body) }
	otherwise := func() flow { return m.block(f, n.Else) }
	if endsFile(f, n) {
		return returns
	}
	switch n.Kind {
	case python.Assign:
		v := m.eval(f, n.Parts[0])
		m.locate(f, n)
		for _, target := range n.Parts[1:] {
			m.assign(f, target, v)
		}
	case python.Update:
		m.update(f, n)
	case python.Delete:
		for _, target := range n.Parts {
			m.delete(f, target)
		}
	case python.Global:
		for _, name := range n.Parts {
			f.globals = append(f.globals, name.Text)
		}
	case python.If:
		return m.choose(m.eval(f, n.Parts[0]), body, otherwise)
	case python.While:
		return m.while(f, n)
	case python.For:
		return m.loop(m.eval(f, n.Parts[1]), otherwise, func(item value) flow {
			m.assign(f, n.Parts[0], item)
			return body()
		})
	case python.Try:
		return m.tryExcept(f, n)
	case python.Block:
		return body()
	case python.Return:
		m.giveBack(f, m.eval(f, n.Parts[0]))
		return returns
	case python.Raise:
		m.stop()
	case python.Break:
		return breaks
	case python.Continue:
		return continues
	case python.Unreadable:
		m.escape(m.config, "a statement that can't be read")
	}
	return goesOn
}

// endsFile reports whether a statement is an exit with no argument, which lit takes for the end of the file. One after
// load_config does not count: by that old custom, a site configuration has just read this same file to its end.
func endsFile(f *frame, n *python.Node) bool {
	if f.outer != nil || f.loads || n.Kind != python.Raise && n.Kind != python.Assign || n.Parts[0] == nil {
		return false
	}
	name := n.Parts[0]
	called := name.Kind == python.Call && len(name.Parts) == 1
	if called {
		name = name.Parts[0]
	}
	if n.Kind == python.Raise {
		return name.Kind == python.Name && name.Text == "SystemExit"
	}
	return called && name.Kind == python.Attribute && name.Text == "exit" && name.Parts[0].Kind == python.Name && name.Parts[0].Text == "sys"
}

// stop ends the program. Outside any branch, lit would refuse the suite or the reading has gone wrong, so the
// rest is read as usual and nothing is taken to be complete.
func (m *machine) stop() {
	m.risk = "a raised exception"
	m.stopped = m.branch != nil
	if !m.stopped {
		m.escape(m.config, "a configuration that ends in an error")
	}
}

func (m *machine) giveBack(f *frame, v value) {
	if f.returned {
		v = m.merge(f.result, v, m.lastDoubt)
	}
	f.result, f.returned = v, true
}

func (m *machine) assign(f *frame, target *python.Node, v value) {
	switch target.Kind {
	case python.Name:
		if target.Text == "*" {
			m.importAll(f, v)
			return
		}
		if m.branch != nil && f.outer == nil && (target.Text == "config" || target.Text == "lit_config") {
			return // a stand-in for linters, which lit never gets to
		}
		m.set(f.scopeOf(target.Text), target.Text, v)
	case python.Attribute:
		owner, _ := m.eval(f, target.Parts[0]).(*object)
		if owner == nil || owner.kind < record {
			return
		}
		if f.template && needs(v) != "" {
			v = m.tree.host.siteValue(target.Text, v)
		}
		m.set(owner, target.Text, v)
	case python.Index:
		owner, _ := m.eval(f, target.Parts[0]).(*object)
		switch {
		case owner == nil:
		case target.Parts[1].Kind == python.Slice:
			m.setSlice(f, owner, target.Parts[1], v)
		default:
			m.setItem(owner, m.eval(f, target.Parts[1]), v)
		}
	case python.Tuple, python.List:
		items, _ := values(v)
		for i, part := range target.Parts {
			if len(items) == len(target.Parts) && part.Kind != python.Starred {
				m.assign(f, part, items[i])
			} else {
				m.assign(f, part, unknownFrom("an unpacked value", v))
			}
		}
	case python.Starred:
		m.assign(f, target.Parts[0], v)
	}
}

// scopeOf returns the scope in which a variable is set.
func (f *frame) scopeOf(name string) *object {
	if !slices.Contains(f.globals, name) {
		return f.scope
	}
	for f.outer != nil {
		f = f.outer
		if f.scope.attribute(name).Truth != No {
			break
		}
	}
	return f.scope
}

func (m *machine) update(f *frame, n *python.Node) {
	left, right := m.eval(f, n.Parts[0]), m.eval(f, n.Parts[1])
	m.locate(f, n)
	o, _ := left.(*object)
	if o != nil && o.kind != tuple && (n.Text == "+" || n.Text == "|") {
		m.extend(o, right)
		return
	}
	m.assign(f, n.Parts[0], m.operate(n.Text, left, right))
}

func (m *machine) delete(f *frame, target *python.Node) {
	if target.Kind != python.Index {
		m.assign(f, target, unknown{needs: "a deleted value"})
		return
	}
	owner, _ := m.eval(f, target.Parts[0]).(*object)
	key := m.eval(f, target.Parts[1])
	if owner != nil && owner.kind == dict {
		m.remove(owner, key)
	} else if owner != nil && owner.kind == list {
		m.blur(owner, "a deleted item")
	}
}

// loop follows a body for each item that a value may hold, and once more if it may hold others.
func (m *machine) loop(over value, otherwise func() flow, body func(item value) flow) flow {
	o, isObject := over.(*object)
	if !isObject {
		o = m.newObject(list)
		m.extend(o, over)
	}
	var rounds []entry
	for _, e := range o.entries {
		rounds = append(rounds, entry{value: o.item(e), Fact: e.Fact})
	}
	if o.rest.Truth == Unknown {
		rounds = append(rounds, entry{value: unknown{needs: o.rest.Needs}, Fact: o.rest})
	}
	return leave(m.rounds(rounds, otherwise, body))
}

func (m *machine) rounds(rounds []entry, otherwise func() flow, body func(item value) flow) flow {
	for i, round := range rounds {
		m.steps++
		ended := m.choose(boolean(round.Truth, unknown{needs: round.Needs}), func() flow { return body(round.value) }, nothing)
		if m.stopped || m.exhausted() {
			return 0
		}
		ended = nextRound(ended)
		if ended != goesOn {
			return m.after(ended, func() flow { return m.rounds(rounds[i+1:], otherwise, body) })
		}
	}
	return otherwise()
}

func nextRound(ended flow) flow {
	if ended&continues != 0 {
		return ended&^continues | goesOn
	}
	return ended
}

func leave(ended flow) flow {
	if ended&breaks != 0 {
		return ended&^breaks | goesOn
	}
	return ended
}

// while goes round as long as its condition is known, and then once more.
func (m *machine) while(f *frame, n *python.Node) flow {
	body := func() flow { return nextRound(m.block(f, n.Body)) }
	for !m.exhausted() {
		condition := m.eval(f, n.Parts[0])
		ended := m.choose(condition, body, nothing)
		if truth(condition) != Yes || ended != goesOn {
			return leave(ended)
		}
	}
	return 0
}

// tryExcept counts the handlers only if something in the body could raise an exception.
func (m *machine) tryExcept(f *frame, n *python.Node) flow {
	why, outer := m.doubtful(""), m.risk
	m.risk = ""
	defer func() { m.risk = cmp.Or(m.risk, outer) }()
	body := m.try(func() flow {
		ended := m.block(f, n.Body)
		why.Needs = m.risk
		if ended != goesOn {
			return m.after(ended, func() flow { return m.block(f, n.Else) })
		}
		return m.block(f, n.Else)
	})
	var handle func(handlers []*python.Node) flow
	handle = func(handlers []*python.Node) flow {
		if why.Needs == "" || len(handlers) == 0 {
			return 0
		}
		return m.fork(why, func() flow { return m.block(f, handlers[0].Body) }, func() flow { return handle(handlers[1:]) })
	}
	return m.join(why, body, m.try(func() flow { return handle(n.Parts) }))
}
