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
	p := r.page(name, listing.Path, more(folder, params))
	p.Params = params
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
			Worst  []browse.Summary
			Pager  pager
		}{folder, byFile, browse.Most(folder.Folders(), browse.Summary.Findings, chartRows),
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
		all := folder.Summary
		all.Name = "All"
		ran := browse.Most([]browse.Summary{all}, browse.Summary.Verdicts, 1)
		strength, _ := r.Strength(folder, chartRows) // the verdicts have just been read from the same cache
		return struct {
			*browse.Folder
			Strength   browse.Strength
			Worst, Ran []browse.Summary
		}{folder, strength, browse.Most(folder.Entries, browse.Summary.Findings, chartRows), append(ran, browse.Most(folder.Folders(), browse.Summary.Verdicts, chartRows)...)}
	})
}

func (s *server) ops(r *request) (http.HandlerFunc, error) {
	coverage, err := r.Coverage(r.ctx, r.path, r.params.Get("ops"), chartRows)
	if err != nil {
		return nil, err
	}
	return s.render(http.StatusOK, "ops", struct {
		*browse.Coverage
		Folder  string
		Largest int
	}{coverage, r.path, slices.Max(append(slices.Concat(coverage.Tests...), 0))})
}
