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
	File   string // if set, the only one to search
	// Place and Kind, if set, keep the hits that have them, so a search shows the very lines that its Counts promised.
	Place, Kind string
}

// A Page picks from the files that match, and from the lines of each.
type Page struct {
	Start, Files     int
	FirstLine, Lines int
}

// A Match is one file of a page.
type Match struct {
	Path    string
	Lines   []query.Line
	Total   int    // lines that match, on the page or not
	Problem string // why the file could not be read
}

// plan looks a search up. Adjust sets what the caller wants to know of each file.
func (v *Visit) plan(ctx context.Context, search Search, adjust func(*query.Request)) (*query.Plan, error) {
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
	if err != nil {
		return nil, err
	}
	if search.File != "" {
		search.Folder = corpus.Parent(search.File)
	}
	folder, err := v.confine(search.Folder)
	if err != nil {
		return nil, err
	}
	if isWide(node) {
		if err := v.reserve(ctx); err != nil {
			return nil, err
		}
	}
	plan, err := compiled.Plan(ctx, v.narrowed(folder))
	if err != nil {
		return nil, err
	} else if v.reserved > 0 {
		v.keepOnly(plan.Memory())
	}
	if search.File != "" {
		plan.Keep(func(_ *indexer.Target, file corpus.File) bool { return file.Path == search.File })
	}
	return plan, nil
}

func (s *Search) sifts() bool { return s.Place != "" || s.Kind != "" }

// sift drops a file's hits of other places and kinds, and reports whether it still matches.
func (s *Search) sift(file *query.File) bool {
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
	match.Lines = query.CloneLines(lines[:min(p.Lines, len(lines))])
	return match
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
	if err == nil && strings.Contains(typed, ":") { // all the names of a kind are many
		err = v.reserve(ctx)
	}
	if err != nil {
		return nil, err
	}
	return query.CompleteQuery(ctx, v.narrowed(folder), typed, limit)
}

// Near returns queries for names near the one term of a search, if it has just that.
func (v *Visit) Near(ctx context.Context, search Search) (queries []string, err error) {
	node, _ := syntax.Parse(search.Query)
	term, single := node.(*syntax.Term)
	folder, err := v.confine(search.Folder)
	if err != nil || !single || term.Form != syntax.Literal || search.sifts() {
		return nil, err
	} else if compiled, err := query.Compile(query.Request{Query: term}); err != nil || !compiled.FindsNames() {
		return nil, nil // only a name can be misspelt
	}
	names, err := query.Suggest(ctx, v.narrowed(folder), term.Field, term.Text, corpus.Globs{})
	for _, name := range names {
		queries = append(queries, term.Field+":"+syntax.Quote(name))
	}
	return queries, err
}

// Hint says why a search may have matched nothing, or returns "".
func (v *Visit) Hint(ctx context.Context, search Search) string {
	request := v.site.Request
	request.Query, _ = syntax.Parse(search.Query)
	compiled, fault := query.Compile(request)
	folder, err := v.confine(search.Folder)
	if request.Query == nil || fault != nil || err != nil {
		return ""
	}
	return compiled.Hint(ctx, v.narrowed(folder))
}
