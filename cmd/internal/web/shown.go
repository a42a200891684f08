package web

import (
	"cmp"
	"net/http"
	"net/url"
	"weak"

	"litscope/cmd/internal/browse"
	"litscope/corpus"
)

// A fileView is what a request asks to see in a file.
type fileView struct {
	search browse.Search
	run    browse.RunChoice
	params url.Values // those that say so
}

func (r *request) fileView() (view fileView, err error) {
	view.search, view.params, err = r.search()
	line, badRun := r.whole("run", 0)
	view.run = browse.RunChoice{Test: r.params.Get("test"), Line: line}
	for _, name := range []string{"run", "test"} {
		if err == nil && r.params.Get(name) != "" {
			view.params.Set(name, r.params.Get(name))
		}
	}
	return view, cmp.Or(err, badRun)
}

func (r *request) annotate(file *browse.File, view fileView) error {
	if view.search.Query != "" {
		if err := r.Mark(r.ctx, file, view.search); err != nil {
			return err
		}
	}
	return r.Annotate(r.ctx, file, view.run)
}

// A shown is the file of the last page. The script asks for each further chunk of it, and to read, audit and match all
// of it each time would make scrolling quadratic. The pointer is weak, so this holds no memory that is needed.
type shown struct {
	onDisk corpus.File
	params string
	file   weak.Pointer[browse.File]
}

func newShown(listing *browse.Listing, view fileView, file *browse.File) *shown {
	return &shown{listing.Files[0], view.params.Encode(), weak.Make(file)}
}

// shownFile returns the file that a page shows, unless it has changed since. Its notes, if wanted, are no older than the page.
func (s *server) shownFile(r *request, withNotes bool) (file *browse.File, err error) {
	last := s.lastShown.Load()
	listing, err := r.List(r.ctx, r.path)
	view, badView := r.fileView()
	if err := cmp.Or(err, badView); err != nil {
		return nil, err
	}
	if last != nil && listing.IsFile() && listing.Files[0] == last.onDisk && last.onDisk.Stamp != corpus.Unsettled &&
		(!withNotes || last.params == view.params.Encode()) {
		file = last.file.Value()
	}
	if file == nil {
		if file, err = r.File(r.ctx, listing); err == nil && withNotes {
			if err = r.annotate(file, view); err == nil {
				s.lastShown.CompareAndSwap(last, newShown(listing, view, file)) // not in place of a newer page's
			}
		}
	}
	if err == nil && file.Version != r.params.Get("version") {
		err = refusal{http.StatusConflict, "the file has changed; load the page again"}
	}
	return file, err
}
