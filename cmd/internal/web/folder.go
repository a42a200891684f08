package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"litscope/cmd/internal/browse"
)

// patience is the parameter that asks for a page's slow parts too. The script sends it
// once the rest is shown, and such requests take the slowest lane.
const patience = "wait"

const (
	findingsPerPage = 200
	chartRows       = 20
	rarePerPage     = 40
	mostReasons     = 100 // in a folder's list
)

// folderPage sums up a folder. The template's data gets that summary, or what more makes of it.
func (s *server) folderPage(r *request, name string, listing *browse.Listing, more func(*browse.Folder, url.Values) any) (http.HandlerFunc, error) {
	params := url.Values{}
	for _, name := range []string{"rule", "ops", "start"} {
		if value := r.params.Get(name); value != "" {
			params.Set(name, value)
		}
	}
	folder, err := r.Folder(r.ctx, listing, params.Get("rule"), r.params.Has(patience))
	if err != nil {
		return nil, err
	}
	if name == "xref" {
		err = r.AddReasons(r.ctx, folder, mostReasons)
	}
	if err != nil {
		return nil, err
	}
	p := r.page(name, listing.Path, more(folder, params))
	p.Params = params
	if name == "findings" {
		p.Aside = "the counts"
	}
	return s.render(http.StatusOK, name, p)
}

// xref shows a file or a folder.
func (s *server) xref(r *request) (http.HandlerFunc, error) {
	listing, err := r.List(r.ctx, r.path)
	if err != nil {
		return nil, err
	} else if listing.IsFile() {
		return s.file(r, listing)
	}
	return s.folderPage(r, "xref", listing, func(folder *browse.Folder, _ url.Values) any { return folder })
}

func (s *server) findings(r *request) (http.HandlerFunc, error) {
	listing, err := r.List(r.ctx, r.path)
	start, badStart := r.whole("start", 0)
	if err := cmp.Or(err, badStart); err != nil {
		return nil, err
	}
	return s.folderPage(r, "findings", listing, func(folder *browse.Folder, params url.Values) any {
		rest := folder.Found[min(start, len(folder.Found)):]
		shown := rest[:min(findingsPerPage, len(rest))]
		var byFile [][]browse.Finding
		for i, finding := range shown {
			if i == 0 || finding.Path != shown[i-1].Path {
				byFile = append(byFile, nil)
			}
			byFile[len(byFile)-1] = append(byFile[len(byFile)-1], finding)
		}
		return struct {
			*browse.Folder
			ByFile [][]browse.Finding
			Worst  browse.Chart
			Pager  pager
		}{folder, byFile, folder.Chart(browse.Summary.Findings, chartRows),
			newPager(start, len(shown), findingsPerPage, len(rest) > len(shown),
				func(start int) string { return s.link("findings", folder.Path, params, "start", start) })}
	})
}

func (s *server) overview(r *request) (http.HandlerFunc, error) {
	listing, err := r.List(r.ctx, r.path)
	if err != nil {
		return nil, err
	}
	return s.folderPage(r, "overview", listing, func(folder *browse.Folder, _ url.Values) any {
		ran := folder.Chart(browse.Summary.Verdicts, chartRows)
		if !ran.HasFolders {
			ran = browse.Chart{} // a file has one verdict, and the folder's page lists those
		}
		all := folder.Summary
		all.Name = "All"
		ran.Bars = append(browse.Most([]browse.Summary{all}, browse.Summary.Verdicts, 1), ran.Bars...)
		strength, _ := r.Strength(folder, chartRows) // the verdicts have just been read from the same cache
		return struct {
			*browse.Folder
			Strength   browse.Strength
			Worst, Ran browse.Chart
		}{folder, strength, folder.Chart(browse.Summary.Findings, chartRows), ran}
	})
}

func (s *server) ops(r *request) (http.HandlerFunc, error) {
	start, err := r.whole("start", 0)
	if err != nil {
		return nil, err
	}
	prefix := r.params.Get("ops")
	coverage, err := r.Coverage(r.ctx, browse.CoverageRequest{Folder: r.path, Prefix: prefix, Rows: chartRows, FirstRare: start, Rare: rarePerPage})
	if err != nil {
		return nil, err
	}
	linkTo := func(start int) string {
		return s.link("overview", r.path, "ops", prefix, "start", start) + "#ops-filter"
	}
	return s.render(http.StatusOK, "ops", struct {
		*browse.Coverage
		Folder  string
		Largest int
		Pager   pager
	}{coverage, r.path, slices.Max(append(slices.Concat(coverage.Tests...), 0)), newPager(start, len(coverage.Rarest), rarePerPage, coverage.MoreRare, linkTo)})
}
