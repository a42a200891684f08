package rewrite

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
)

// evidence decides, for one call, whether an op that the checks of a function leave out is gone.
// Checks skip what does not matter to them, so silence alone proves nothing.
type evidence struct {
	*checked
	passes   []string
	forbids  []string        // the patterns of --implicit-check-not
	survives map[string]bool // the ops, and the dialects, that the call asserts of any function
}

func newEvidence(c *checked, call int, accounts []*account) *evidence {
	e := &evidence{checked: c, passes: c.Feeds[call].Passes, survives: map[string]bool{}}
	for _, a := range accounts {
		for name := range a.present {
			e.survives[name], e.survives[Dialect(name)+"."] = true, true
		}
	}
	for _, pattern := range c.Calls[call].Options.ImplicitNots {
		e.forbids = append(e.forbids, pattern.Value)
	}
	return e
}

// Dialect returns what comes before the first dot of an op's name, or "".
func Dialect(op string) string { return op[:max(strings.IndexByte(op, '.'), 0)] }

func shortName(op string) string { return op[strings.LastIndexByte(op, '.')+1:] }

// NamesDialect reports whether a pass is named after the dialect of an op.
func NamesDialect(pass, op string) bool {
	dialect := strings.ReplaceAll(Dialect(op), "_", "-")
	return dialect != "" && strings.Contains("-"+pass+"-", "-"+dialect+"-")
}

func lowers(pass, op string) bool {
	from, _, _ := strings.Cut(pass, "-to-")
	return NamesDialect(from, op) && (from != pass || strings.Contains(pass, "convert") || strings.Contains(pass, "lower"))
}

func (e *evidence) isGone(a *account, first Op, added []Op) bool {
	name, i := first.Name, e.Input.OpAt(first.At)
	switch {
	case a.denied[name] || slices.Contains(e.forbids, name):
		return true
	case i == ir.Nothing:
		return false
	case e.Generated && e.Language != corpus.MLIR: // a script wrote a check for each line
		return true
	case a.spells[shortName(name)] || a.spells[Dialect(name)+"."]: // perhaps without its dialect, or with a regex for the rest
		return false
	case e.Input.Ops[i].Span == a.span || e.isTerminator(i): // checks leave these out, unless they have a new form
		return slices.ContainsFunc(added, func(op Op) bool { return strings.EqualFold(shortName(op.Name), shortName(name)) })
	case a.unbroken():
		return true
	}
	isSubject := strings.Contains(squeezed(a.name), squeezed(shortName(name)))
	lowered := !e.survives[Dialect(name)+"."] && slices.ContainsFunc(e.passes, func(pass string) bool { return lowers(pass, name) })
	switch {
	case e.isReturned(a, name):
		return true
	case !e.Input.Ops[i].HasRegion && !e.traits().hasOperands[i]: // such as a constant
		return isSubject && lowered
	case isSubject || lowered:
		return true
	}
	return !e.survives[name] && slices.ContainsFunc(e.passes, func(pass string) bool { return NamesDialect(pass, name) })
}

func squeezed(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "") }

// unbroken reports whether the checks follow the output line by line.
func (a *account) unbroken() bool { return len(a.directives) > 2 && !a.skips }

// note takes in the shape and the words of a directive.
func (a *account) note(kind syntax.Kind, pattern []byte) {
	a.skips = a.skips || kind != syntax.Label && kind != syntax.Next && kind != syntax.Same && kind != syntax.Empty
	if kind == syntax.Not {
		return
	}
	for word := range bytes.FieldsFuncSeq(pattern, endsName) {
		if !a.spells[string(word)] {
			a.spells[string(word)] = true
		}
	}
}

func (e *evidence) isTerminator(i int) bool {
	op, next := &e.Input.Ops[i], e.Input.After(i)
	isLast := next == len(e.Input.Ops) || e.Input.Ops[next].Parent != op.Parent
	return isLast && op.Span.Start >= op.NameSpan.Start-len(`"`) && (!e.traits().hasOperands[i] || returns(op) || bytes.HasSuffix(op.Name, []byte("yield")))
}

func returns(op *ir.Operation) bool {
	return bytes.HasSuffix(op.Name, []byte("return")) || string(op.Name) == "ret"
}

// isReturned reports whether the function returns the result of an op with a name. Checks seldom skip that one.
func (e *evidence) isReturned(a *account, name string) bool {
	return e.traits().returned[returnedOp{a.span.Start, name}]
}

// traits are facts about the input's ops that one pass over its values gives.
type traits struct {
	hasOperands []bool
	returned    map[returnedOp]bool
}

type returnedOp struct {
	function int // its offset
	name     string
}

func (c *checked) traits() *traits {
	if c.known != nil {
		return c.known
	}
	s := c.Input
	c.known = &traits{make([]bool, len(s.Ops)), map[returnedOp]bool{}}
	for i, ref := range s.Refs {
		if ref.Role != ir.Operand || ref.Op == ir.Nothing {
			continue
		}
		c.known.hasOperands[ref.Op] = true
		user, producer := &s.Ops[ref.Op], s.Producer(i)
		if returns(user) && producer != ir.Nothing && user.Parent != ir.Nothing {
			c.known.returned[returnedOp{s.Ops[user.Parent].Span.Start, string(s.Ops[producer].Name)}] = true
		}
	}
	return c.known
}
