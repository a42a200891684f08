package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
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

const (
	// ownFiles, at the end of the parameter folder, leaves out the folders in it.
	ownFiles = "*"
	// among is the parameter for browse.Search.Among. It starts with a slash, so that the root has a name.
	among = "among"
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
	if params.Has("folder") && all.Get(among) != "" {
		params.Set(among, all.Get(among))
	}
	return params
}

func (r *request) search() (search browse.Search, params url.Values, err error) {
	params = searchParams(r.params)
	search = browse.Search{Query: params.Get("q"), Folder: params.Get("folder"), Place: params.Get("in"), Kind: params.Get("kind")}
	if path.Base(search.Folder) == ownFiles {
		search.Folder, search.Direct = corpus.Parent(search.Folder), true
	}
	if params.Has(among) {
		search.Among = new(strings.Trim(params.Get(among), "/"))
	}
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
	matches, more, err := r.matches(search, browse.Page{Start: start, Files: perPage, Lines: linesPerFile, EachTerm: true, Reasons: true})
	if _, isFault := errors.AsType[*syntax.Error](err); isFault {
		return nil, pastedText{err, r.AsText(r.ctx, search)}
	}
	if err != nil {
		return nil, err
	}
	data := struct {
		Matches   []*browse.Match
		Pager     pager
		RankLimit int
		Advice    query.Advice
		Other     string // another reading of the query
	}{Matches: matches, RankLimit: r.RankLimit(search)}
	data.Pager = newPager(start, len(matches), perPage, more, func(start int) string { return s.link("search", "", params, "n", files, "start", start) })
	if start == 0 && len(matches) == 0 {
		data.Advice = r.Advise(r.ctx, search)
	} else if start == 0 {
		data.Other = r.OtherReading(r.ctx, search)
	}
	p := r.page("search", cmp.Or(search.Folder, r.Top), data)
	p.Title, p.Params, p.Aside = search.Query, params, "the counts"
	if search.Direct {
		p.Within = params.Get("folder")
	}
	return s.render(http.StatusOK, "search", p)
}

// facets come after the page, since exact counts need all of a result read.
func (s *server) facets(r *request) (http.HandlerFunc, error) {
	search, params, err := r.search()
	if err != nil {
		return nil, err
	}
	counts, err := r.Counts(r.ctx, search, r.params.Has(patience))
	if err != nil {
		return nil, err
	}
	for i := range counts.Folders {
		if folder := &counts.Folders[i]; folder.Direct {
			folder.Name, folder.Label = path.Join(folder.Name, ownFiles), "in "+path.Base("/"+r.Name()+"/"+folder.Name)+" itself"
		}
	}
	inFolder := maps.Clone(params)
	if r.RankLimit(search) > 0 && search.Among == nil {
		inFolder.Set(among, "/"+search.Folder)
	}
	return s.render(http.StatusOK, "counts", struct {
		*browse.Counts
		Params, InFolder url.Values // InFolder is what a link to a folder starts from
	}{counts, params, inFolder})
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
	p.Folder, p.Within, p.Params = corpus.Parent(listing.Path), params.Get("folder"), params
	return s.render(http.StatusOK, "more", p)
}

func (s *server) complete(r *request) (http.HandlerFunc, error) {
	if len(r.params.Get("q")) > syntax.MaxLength {
		return nil, browse.Refusal("the query is over the limit of " + count(syntax.MaxLength, "byte"))
	}
	folder := strings.TrimSuffix(r.params.Get("folder"), ownFiles)
	queries, err := r.Complete(r.ctx, folder, r.params.Get("q"), completions)
	return sendJSON(http.StatusOK, append([]string{}, queries...)), err
}
