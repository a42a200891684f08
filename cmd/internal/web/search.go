package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"litscope/cmd/internal/browse"
	"litscope/corpus"
	"litscope/query"
	"litscope/query/syntax"
)

const (
	filesPerPage    = 25
	maxFilesPerPage = 200
	linesPerFile    = 8
	linesPerPage    = 1000 // of one file
	completions     = 12
)

// searchParams keeps the parameters that say what is searched, with OpenGrok's folded into q.
func searchParams(all url.Values) url.Values {
	params := url.Values{}
	for name, value := range map[string]string{
		"q": openGrokQuery(all), "folder": strings.Trim(all.Get("folder"), "/"), "scope": all.Get("scope"), "in": all.Get("in"), "kind": all.Get("kind"),
	} {
		if value != "" && (name != "scope" || value != query.ScopeNames()[0]) {
			params.Set(name, value)
		}
	}
	return params
}

func (r *request) search() (search browse.Search, params url.Values, err error) {
	params = searchParams(r.params)
	search = browse.Search{Query: params.Get("q"), Folder: params.Get("folder"), Place: params.Get("in"), Kind: params.Get("kind")}
	if search.Scope, err = query.ParseScope(cmp.Or(params.Get("scope"), query.ScopeNames()[0])); err != nil {
		return search, nil, browse.Refusal(err.Error())
	}
	for name, values := range map[string][]string{"in": query.PlaceNames(), "kind": browse.KindNames()} {
		if params.Has(name) && !slices.Contains(values, params.Get(name)) {
			return search, nil, browse.Refusal(name + " takes one of " + strings.Join(values, ", "))
		}
	}
	return search, params, nil
}

func (r *request) matches(search browse.Search, page browse.Page) (matches []*browse.Match, more bool, err error) {
	more, err = r.Matches(r.ctx, search, page, func(match *browse.Match) error {
		matches = append(matches, match)
		return nil
	})
	return matches, more, err
}

func (s *server) home(r *request) (http.HandlerFunc, error) {
	return s.render(http.StatusOK, "home", r.page("search", r.Top, nil))
}

func (s *server) search(r *request) (http.HandlerFunc, error) {
	search, params, err := r.search()
	start, badStart := r.whole("start", 0)
	files, badFiles := r.whole("n", 0)
	if err := cmp.Or(err, badStart, badFiles); err != nil {
		return nil, err
	} else if search.Query == "" {
		return s.home(r)
	}
	perPage := min(cmp.Or(files, filesPerPage), maxFilesPerPage)
	matches, more, err := r.matches(search, browse.Page{Start: start, Files: perPage, Lines: linesPerFile})
	if err != nil {
		return nil, err
	}
	p := r.page("search", cmp.Or(search.Folder, r.Top), struct {
		Matches []*browse.Match
		Pager   pager
	}{matches, newPager(start, len(matches), perPage, more, func(start int) string { return s.link("search", "", params, "n", files, "start", start) })})
	p.Title, p.Params = search.Query, params
	return s.render(http.StatusOK, "search", p)
}

// facets come after the page, since exact counts need all of a result read.
func (s *server) facets(r *request) (http.HandlerFunc, error) {
	search, params, err := r.search()
	if err != nil {
		return nil, err
	}
	data := struct {
		*browse.Counts
		Params url.Values
		Near   []string
		Hint   string
	}{Params: params}
	if data.Counts, err = r.Counts(r.ctx, search, r.params.Has(patience)); err == nil && data.Files == 0 {
		data.Near, err = r.Near(r.ctx, search)
		if len(data.Near) == 0 {
			data.Hint = r.Hint(r.ctx, search)
		}
	}
	if err != nil {
		return nil, err
	}
	return s.render(http.StatusOK, "counts", data)
}

// more is OpenGrok's page "Lines Matching": all the hits in one file.
func (s *server) more(r *request) (http.HandlerFunc, error) {
	search, params, err := r.search()
	start, badStart := r.whole("start", 0)
	listing, missing := r.List(r.ctx, r.path)
	if err := cmp.Or(err, badStart, missing); err != nil {
		return nil, err
	} else if !listing.IsFile() {
		return nil, browse.Refusal(listing.Path + " is a folder; name a file")
	} else if search.Query == "" {
		return nil, browse.Refusal("this page shows the lines that match; add ?q=QUERY to its address")
	}
	search.File = listing.Path
	matches, _, err := r.matches(search, browse.Page{Files: 1, FirstLine: start, Lines: linesPerPage})
	if err != nil {
		return nil, err
	}
	match := append(matches, &browse.Match{Path: listing.Path})[0]
	p := r.page("search", listing.Path, struct {
		Match *browse.Match
		Pager pager
	}{match, newPager(start, len(match.Lines), linesPerPage, start+linesPerPage < match.Total,
		func(start int) string { return s.link("more", listing.Path, params, "start", start) })})
	p.Folder, p.Within, p.Params = corpus.Parent(listing.Path), search.Folder, params
	return s.render(http.StatusOK, "more", p)
}

func (s *server) complete(r *request) (http.HandlerFunc, error) {
	if len(r.params.Get("q")) > syntax.MaxLength {
		return nil, browse.Refusal("the query is over the limit of " + count(syntax.MaxLength, "byte"))
	}
	queries, err := r.Complete(r.ctx, r.params.Get("folder"), r.params.Get("q"), completions)
	return sendJSON(http.StatusOK, append([]string{}, queries...)), err
}
