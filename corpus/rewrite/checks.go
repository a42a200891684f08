package rewrite

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
)

// checked reads a test's checks as an account of its output.
type checked struct {
	*Test
	inputs  []*function
	named   map[string][]*function
	only    map[int]*function // by section, its one function, or nil if it has several
	known   *traits           // nil until asked for
	opsFrom []int             // for each directive and one more, the first op of the checks at or after it
}

// An account is what one call's directives say of one function.
type account struct {
	*function
	directives []*corpus.Directive
	asserted   []Op
	present    map[string]bool // the names in asserted
	denied     map[string]bool // those in a -NOT
	spells     map[string]bool // the words of the assertions
	skips      bool            // some directive may skip lines
}

func newChecked(t *Test, inputs []*function) *checked {
	c := &checked{Test: t, inputs: inputs, named: byName(inputs), only: map[int]*function{}}
	for _, f := range inputs {
		section := t.SectionAt(f.span.Start)
		if _, several := c.only[section]; several {
			f = nil
		}
		c.only[section] = f
	}
	op := 0
	for i := range t.Directives {
		for op < len(t.Checks.Ops) && t.Checks.Ops[op].Span.Start < t.Directives[i].Prefix.Start {
			op++
		}
		c.opsFrom = append(c.opsFrom, op)
	}
	c.opsFrom = append(c.opsFrom, len(t.Checks.Ops))
	return c
}

func (c *checked) changes(call int) (changes []Change) {
	accounts := c.accounts(call)
	evidence := newEvidence(c, call, accounts)
	for _, a := range accounts {
		change := Change{Call: call, New: without(a.asserted, a.has)}
		verdicts := map[string]bool{}
		for _, op := range without(a.ops, a.present) {
			if _, judged := verdicts[op.Name]; !judged {
				verdicts[op.Name] = evidence.isGone(a, op, change.New)
			}
			if verdicts[op.Name] {
				change.Gone = append(change.Gone, op)
			}
		}
		if len(change.Gone) > 0 {
			changes = append(changes, change)
		}
	}
	return changes
}

// accounts shares a call's directives out among the functions.
func (c *checked) accounts(call int) (accounts []*account) {
	of := map[*function]*account{}
	var current *function
	section, labelled := -1, false
	for i := range c.Directives {
		d := &c.Directives[i]
		if _, reads := slices.BinarySearch(c.Readers(d), call); !reads || !d.Kind.Valid() {
			continue
		}
		if at := c.SectionAt(d.Prefix.Start); at != section && !labelled {
			section, current = at, c.only[at]
		}
		if f, starts := c.functionStartedBy(i); starts {
			current, labelled = f, true
		}
		if current == nil {
			continue
		}
		if of[current] == nil {
			of[current] = &account{function: current, present: map[string]bool{}, denied: map[string]bool{}, spells: map[string]bool{}}
			accounts = append(accounts, of[current])
		}
		c.add(of[current], i)
	}
	return accounts
}

func (c *checked) add(a *account, directive int) {
	d := &c.Directives[directive]
	a.directives = append(a.directives, d)
	if !c.Generated || c.Language == corpus.MLIR { // else the evidence needs no words, and they are many
		a.note(d.Kind, d.Pattern.In(c.Text))
	}
	var ops []Op
	for op := c.opsFrom[directive]; op < c.opsFrom[directive+1]; op++ {
		ops = appendOp(ops, c.Checks, op)
	}
	names := a.denied
	if d.Kind != syntax.Not {
		a.asserted, names = append(a.asserted, ops...), a.present
	}
	for _, op := range ops {
		names[op.Name] = true
	}
}

// functionStartedBy reports whether a directive turns to another function, and returns that if it is one of the input.
func (c *checked) functionStartedBy(directive int) (f *function, starts bool) {
	d := &c.Directives[directive]
	if d.Kind == syntax.Not {
		return nil, false
	}
	for _, op := range c.Checks.Ops[c.opsFrom[directive]:c.opsFrom[directive+1]] {
		if op.Symbol.Len() > 0 {
			return c.functionNamed(string(op.Symbol.In(c.Text)), d), true
		}
		starts = starts || bytes.HasSuffix(op.Name, []byte(".func")) || string(op.Name) == ir.Define
	}
	if d.Kind != syntax.Label && !starts {
		return nil, false
	}
	pattern := string(d.Pattern.In(c.Text))
	for word := range strings.FieldsFuncSeq(pattern, endsName) {
		if c.named[word] != nil {
			return c.functionNamed(word, d), true
		}
	}
	return nil, starts || !strings.HasSuffix(pattern, ":") // a label may stand for a basic block
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.$", r)
}

// functionNamed picks, of several with a name, the one in a directive's section.
func (c *checked) functionNamed(name string, d *corpus.Directive) *function {
	named := c.named[name]
	if len(named) == 1 {
		return named[0]
	}
	section := c.Sections[c.SectionAt(d.Prefix.Start)]
	first, _ := slices.BinarySearchFunc(named, section.Start, func(f *function, start int) int { return f.span.Start - start })
	if first == len(named) || !section.Holds(named[first].span.Start) {
		return nil
	}
	return named[first]
}
