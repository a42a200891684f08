package browse

import (
	"context"
	"errors"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
)

// A Search is a query and how it was narrowed.
type Search struct {
	Query  string
	Scope  query.Scope
	Folder string
	// Direct leaves out the folders in Folder.
	Direct bool
	// Among, if set, is a folder above Folder in which text: chooses its best tests, so that a count opens what it counted.
	Among *string
	File  string // if set, the only one to search
	// Place and Kind, if set, keep the hits that have them, so a search shows the very lines that its Counts promised.
	Place, Kind string
}

// A Page picks from the files that match, and from the lines of each.
type Page struct {
	Start, Files     int
	FirstLine, Lines int
	EachTerm         bool // share the lines among the terms, and do not just take the first
	Reasons          bool // set Match.Reason
}

// A Match is one file of a page.
type Match struct {
	Path    string
	Lines   []query.Line
	Total   int     // lines that match, on the page or not
	Problem string  // why the file could not be read
	Reason  *Reason // why the test fails, if the query asks for a status
}

// compile checks a search. Adjust sets what the caller wants to know of each file.
func (v *Visit) compile(search Search, adjust func(*query.Request)) (*query.Query, error) {
	node, err := syntax.Parse(search.Query)
	if err != nil {
		return nil, err
	}
	request := v.site.Request
	request.Query, request.Scope, request.Describe = node, search.Scope, search.sifts()
	adjust(&request)
	compiled, err := query.Compile(request)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		fault.Query = search.Query
	}
	return compiled, err
}

// plan looks a search up. The caller must still sift what it finds.
func (v *Visit) plan(ctx context.Context, search Search, adjust func(*query.Request)) (*query.Plan, error) {
	compiled, err := v.compile(search, adjust)
	if err != nil {
		return nil, err
	}
	folder := search.Folder
	switch {
	case compiled.Ranks() && search.Among != nil:
		folder = *search.Among
	case !compiled.Ranks() && search.File != "":
		folder = corpus.Parent(search.File)
	}
	folder, err = v.confine(folder)
	if err != nil {
		return nil, err
	}
	if isWide(compiled.Query) {
		if err := v.reserve(ctx); err != nil {
			return nil, err
		}
	}
	plan, err := compiled.Plan(ctx, v.narrowed(folder))
	if err != nil {
		return nil, err
	}
	if v.reserved > 0 {
		v.keepOnly(plan.Memory())
	}
	// To leave files out of a ranking would bring in others.
	if search.File != "" || !compiled.Ranks() {
		plan.Keep(func(_ *indexer.Target, file corpus.File) bool { return search.covers(file.Path) })
	}
	return plan, nil
}

// RankLimit is the most tests that a search can give, or 0 if it gives all that match.
func (v *Visit) RankLimit(search Search) int {
	compiled, err := v.compile(search, func(*query.Request) {})
	if err != nil || !compiled.Ranks() {
		return 0
	}
	return compiled.RankLimit
}

func (s *Search) covers(path string) bool {
	switch {
	case s.File != "":
		return path == s.File
	case s.Direct:
		return corpus.Parent(path) == s.Folder
	}
	return corpus.Within(path, s.Folder)
}

func (s *Search) sifts() bool { return s.Place != "" || s.Kind != "" }

// sift drops a file's hits of other places and kinds, and reports whether it still matches.
func (s *Search) sift(file *query.File) bool {
	if !s.covers(file.Path) {
		return false
	}
	if !s.sifts() || file.Err != nil {
		return true
	}
	for i := range file.Lines {
		file.Lines[i].Hits = slices.DeleteFunc(file.Lines[i].Hits, func(hit query.Hit) bool {
			return s.Place != "" && hit.Place.String() != s.Place || s.Kind != "" && hit.KindName() != s.Kind
		})
	}
	file.Lines = slices.DeleteFunc(file.Lines, func(line query.Line) bool { return len(line.Hits) == 0 })
	return len(file.Lines) > 0
}

// Matches yields one page of a search in order, and reads no further than to tell whether more follow.
func (v *Visit) Matches(ctx context.Context, search Search, page Page, yield func(*Match) error) (more bool, err error) {
	plan, err := v.plan(ctx, search, func(*query.Request) {})
	if err != nil {
		return false, err
	}
	keep := func(file *query.File) (*Match, bool) {
		matches := search.sift(file)
		return page.keep(file), matches
	}
	seen := 0
	for match, err := range query.Collect(ctx, plan, keep) {
		seen++
		if err == nil && seen-page.Start > page.Files {
			return true, nil
		}
		if err == nil && seen > page.Start && page.Reasons && plan.UsesStatuses() {
			match.Reason, err = v.Reason(ctx, match.Path)
		}
		if err == nil && seen > page.Start {
			err = yield(match)
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// keep copies the page's part of a file, whose memory the stream uses again.
func (p *Page) keep(file *query.File) *Match {
	match := &Match{Path: file.Path, Total: len(file.Lines)}
	if file.Err != nil {
		match.Problem = corpus.NewProblem(file.Path, file.Err).Cause
	}
	lines := file.Lines[min(p.FirstLine, len(file.Lines)):]
	if p.EachTerm && len(lines) > p.Lines {
		lines = shareAmongTerms(lines, p.Lines)
	}
	match.Lines = query.CloneLines(lines[:min(p.Lines, len(lines))])
	return match
}

// shareAmongTerms picks up to limit lines, in order: the first of each term, then the second of each, and so on.
func shareAmongTerms(lines []query.Line, limit int) []query.Line {
	type turn struct{ round, line int }
	var turns []turn
	seen := map[int]int{} // the lines so far of each term
	for i, line := range lines {
		round := limit
		for _, hit := range line.Hits {
			round = min(round, seen[hit.Term()])
		}
		if round == limit && i >= limit {
			continue
		}
		turns = append(turns, turn{round, i})
		counted := map[int]bool{}
		for _, hit := range line.Hits {
			if !counted[hit.Term()] {
				seen[hit.Term()]++
			}
			counted[hit.Term()] = true
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return a.round - b.round })
	turns = turns[:min(limit, len(turns))]
	slices.SortFunc(turns, func(a, b turn) int { return a.line - b.line })
	picked := make([]query.Line, len(turns))
	for i, turn := range turns {
		picked[i] = lines[turn.line]
	}
	return picked
}

// CountFiles returns the number of files that Matches would yield over all pages.
func (v *Visit) CountFiles(ctx context.Context, search Search) (total int, err error) {
	plan, err := v.plan(ctx, search, func(request *query.Request) { request.PathsOnly = !search.sifts() })
	if err != nil {
		return 0, err
	}
	for _, err := range query.Collect(ctx, plan, func(file *query.File) (struct{}, bool) { return struct{}{}, search.sift(file) }) {
		if err != nil {
			return 0, err
		}
		total++
	}
	return total, nil
}

// Complete returns up to limit queries that go on from one that is being typed.
func (v *Visit) Complete(ctx context.Context, folder, typed string, limit int) ([]string, error) {
	folder, err := v.confine(folder)
	if err == nil && strings.ContainsAny(typed, ":.-%@#![") { // all the names of a kind are many, and so are the words that start alike
		err = v.reserve(ctx)
	}
	if err != nil {
		return nil, err
	}
	return query.CompleteQuery(ctx, v.narrowed(folder), typed, limit)
}
