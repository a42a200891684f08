package testrun

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/validate/cause"
	"litscope/validate/explain"
)

// A group is the failures that share a cause.
type group struct {
	cause.Group
	tests   int
	example *explain.Account // the first by path, so that it is the same in every run
}

type groups map[cause.Group]*group

func (all groups) add(a *explain.Account) {
	g := all[a.Cause.Group]
	if g == nil {
		g = &group{Group: a.Cause.Group}
		all[a.Cause.Group] = g
	}
	g.tests++
	if g.example == nil || a.Test < g.example.Test {
		g.example = &explain.Account{Test: a.Test, Stop: a.Stop, Cause: a.Cause} // less the output of its calls
	}
}

// sorted puts the group with the most tests first.
func (all groups) sorted() []*group {
	return slices.SortedFunc(maps.Values(all), func(a, b *group) int { return cmp.Or(b.tests-a.tests, strings.Compare(a.String(), b.String())) })
}

// mostCauses is how many causes get a line of their own. The rest get one for each kind.
const mostCauses = 32

// causes prints a line for each cause, with an example.
func (p *Printer) causes(all groups, every bool) {
	rest, counts := groups{}, map[cause.Kind]int{}
	for i, g := range all.sorted() {
		if every || i < mostCauses || g.Subject == "" {
			p.line("  %s: %s", p.paint(render.Bold, g.String()), p.tests(g))
			continue
		}
		kind := cause.Group{Kind: g.Kind}
		if rest[kind] == nil {
			rest[kind] = &group{Group: kind, example: g.example}
		}
		rest[kind].tests += g.tests
		counts[g.Kind]++
	}
	for _, g := range rest.sorted() {
		if counts[g.Kind] == 1 {
			p.line("  %s: %s", p.paint(render.Bold, g.example.Cause.String()), p.tests(g))
		} else {
			p.line("  %s, %d other causes: %s", p.paint(render.Bold, strings.TrimSuffix(g.String(), ":")), counts[g.Kind], p.tests(g))
		}
	}
}

func (p *Printer) tests(g *group) string {
	example := p.Show(g.example.Test)
	if line := g.example.Cause.Line; line > 0 {
		example += fmt.Sprint(":", line)
	}
	if g.tests == 1 {
		return "1 test, " + example
	}
	return fmt.Sprintf("%d tests, such as %s", g.tests, example)
}
