package query

import (
	"slices"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/query/syntax"
)

// A siteSet is what in: and role: allow. It has a bit for each role in each place,
// where a -NOT counts as a place of its own and plain text as a role of its own.
type siteSet uint32

const (
	rolesPerPlace = 4
	plainText     = symbol.RoleCount
	inNot         = corpus.PlaceCount

	allSites    siteSet = 1<<((inNot+1)*rolesPerPlace) - 1
	outputSites siteSet = (1<<rolesPerPlace - 1) << (corpus.InOutput * rolesPerPlace)
	// fileSites are where a term is looked for by default.
	fileSites = allSites &^ outputSites
)

func sitesIn(place corpus.Place) siteSet { return (1<<rolesPerPlace - 1) << (place * rolesPerPlace) }

func sitesWith(role symbol.Role) (sites siteSet) {
	for place := range inNot + 1 {
		sites |= 1 << (uint(place)*rolesPerPlace + uint(role))
	}
	return sites
}

func (s siteSet) has(place corpus.Place, negated bool, role symbol.Role) bool {
	if negated && place == corpus.InCheck {
		place = inNot
	}
	return s>>(uint(place)*rolesPerPlace+uint(role))&1 == 1
}

func (s siteSet) hasHit(hit *Hit) bool {
	if !hit.IsSymbol {
		return s.has(hit.Place, hit.Negated, plainText)
	}
	return s.has(hit.Place, hit.Negated, hit.Role)
}

// PlaceNames lists the places that a hit can have, in their order.
func PlaceNames() (names []string) {
	for place := range corpus.PlaceCount {
		names = append(names, place.String())
	}
	return names
}

func roleNames() (names []string) {
	for role := range symbol.RoleCount {
		names = append(names, role.String())
	}
	return names
}

// sitesOfTerm reads a valid in: or role: term.
func sitesOfTerm(term *syntax.Term) (sites siteSet, valid bool) {
	place, isPlace := corpus.ParsePlace(term.Text)
	role := slices.Index(roleNames(), term.Text)
	switch {
	case term.Field == "role" && role >= 0:
		return sitesWith(symbol.Role(role)), true
	case term.Field != "in":
		return 0, false
	case term.Text == "assertion":
		return sitesIn(corpus.InCheck), true
	case term.Text == "not":
		return sitesIn(inNot), true
	case isPlace && place == corpus.InCheck:
		return sitesIn(corpus.InCheck) | sitesIn(inNot), true
	}
	return sitesIn(place), isPlace
}

// sitesOf evaluates a node that has nothing but valid in: and role: terms.
func sitesOf(node syntax.Node) (sites siteSet, onlySites bool) {
	combine := func(nodes []syntax.Node, sites siteSet, join func(a, b siteSet) siteSet) (siteSet, bool) {
		for _, node := range nodes {
			named, ok := sitesOf(node)
			if !ok {
				return 0, false
			}
			sites = join(sites, named)
		}
		return sites, true
	}
	switch node := node.(type) {
	case syntax.And:
		return combine(node, allSites, func(a, b siteSet) siteSet { return a & b })
	case syntax.Or:
		return combine(node, 0, func(a, b siteSet) siteSet { return a | b })
	case syntax.Not:
		return combine([]syntax.Node{node.Node}, allSites, func(a, b siteSet) siteSet { return a &^ b })
	case *syntax.Term:
		return sitesOfTerm(node)
	}
	return 0, false
}
