package query

import (
	"slices"
	"sort"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/filecheck/syntax"
)

// sift drops the hits that lie where a leaf does not look, and those in checks that its passes do not feed.
func (e *evaluator) sift(l *leaf, hits []Hit) []Hit {
	joined := e.joins(l)
	if !joined && (l.sites == fileSites || l.sites == allSites) {
		return hits
	}
	return slices.DeleteFunc(hits, func(hit Hit) bool {
		e.locate(&hit)
		if !l.sites.hasHit(&hit) {
			return true
		}
		if !joined || hit.Place != corpus.InCheck || symbol.PassesFeedAll(e.asTest()) {
			return false
		}
		return !slices.ContainsFunc(e.test.Readers(e.directiveAt(hit.Start)), func(call int) bool { return l.passes.admit(e.feed(call)) })
	})
}

// joins reports whether a leaf's hits in checks may belong to calls that its passes do not feed.
func (e *evaluator) joins(l *leaf) bool {
	return len(l.passes) > 0 && (!e.trusted || e.from.severalPipelines.Has(e.ID))
}

// locate gives a hit of plain text its place.
func (e *evaluator) locate(hit *Hit) {
	if hit.IsSymbol || hit.Place == corpus.InOutput {
		return
	}
	hit.Place = e.asTest().PlaceAt(hit.Start)
	hit.Negated = hit.Place == corpus.InCheck && e.directiveAt(hit.Start).Kind == syntax.Not
}

// directiveAt returns the directive for an offset that lies in a check.
func (d *document) directiveAt(offset int) *corpus.Directive {
	all := d.asTest().Directives
	return &all[sort.Search(len(all)-1, func(i int) bool { return all[i].Pattern.End >= offset })]
}

// needsTest reports whether sifting a leaf's postings takes the whole file, read as a test.
func (e *evaluator) needsTest(l *leaf, n narrowing) bool {
	if n.exact {
		return e.joins(l) && slices.ContainsFunc(n.postings, isInCheck)
	}
	return len(n.postings) > 0 && (e.Describe || l.sites != fileSites || e.joins(l))
}
