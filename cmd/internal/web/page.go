package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A page is what every template gets.
type page struct {
	Title   string
	Corpus  string
	Section string // the tab that it belongs to
	// Folder is where the tabs lead. The search box offers to stay in Within, if that is set.
	Folder, Within string
	Aside          string // what the side column holds, if there is one
	Crumbs         []crumb
	Params         url.Values // those that make up the view
	Data           any
}

type crumb struct{ Name, Path string }

// link returns the address of a route and a path in it. Its parameters are url.Values,
// and names that each have a value after them. An empty value removes its name.
func (s *server) link(route, target string, parameters ...any) string {
	address := s.base + "/" + route
	if target != "" || slices.Contains([]string{"xref", "findings", "overview", "part/ops", "part/rewrites"}, route) { // these take the root too
		address += (&url.URL{Path: "/" + target}).EscapedPath()
	}
	values := url.Values{}
	for i := 0; i < len(parameters); i++ {
		if all, ok := parameters[i].(url.Values); ok {
			for name := range all {
				values.Set(name, all.Get(name))
			}
			continue
		}
		name, value := fmt.Sprint(parameters[i]), parameters[i+1]
		if values.Set(name, fmt.Sprint(value)); value == "" || value == 0 {
			values.Del(name)
		}
		i++
	}
	if len(values) > 0 {
		address += "?" + readable(values.Encode())
	}
	return address
}

// readable undoes the escapes that a query string does not need, as these addresses are shared.
func readable(encoded string) string {
	return strings.ReplaceAll(strings.ReplaceAll(encoded, "%2F", "/"), "%3A", ":")
}

// page starts one about a file or folder.
func (r *request) page(section, at string, data any) *page {
	p := &page{Corpus: r.Name(), Title: path.Base("/" + r.Name() + "/" + at), Section: section, Folder: at, Data: data}
	p.Crumbs = []crumb{{path.Join(r.Name(), r.Top), r.Top}}
	for end := len(r.Top) + 1; end <= len(at); end++ {
		if end == len(at) || at[end] == '/' {
			p.Crumbs = append(p.Crumbs, crumb{path.Base(at[:end]), at[:end]})
		}
	}
	if at != r.Top {
		p.Within = at
	}
	return p
}

func (s *server) render(status int, name string, data any) (http.HandlerFunc, error) {
	var body bytes.Buffer
	err := s.templates.ExecuteTemplate(&body, name, data)
	return send(status, "text/html; charset=utf-8", body.Bytes()), err
}

func send(status int, contentType string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		w.WriteHeader(status)
		w.Write(body)
	}
}

// sendJSON takes a value that can be marshalled.
func sendJSON(status int, value any) http.HandlerFunc {
	body, _ := json.Marshal(value)
	return send(status, "application/json", body)
}

// A pager leads to the pages around one.
type pager struct {
	First, Last    int // counted from 1
	Previous, Next string
	Restart        string // leads to the first page, from one that lies past the end
}

func newPager(start, shown, perPage int, more bool, linkTo func(start int) string) pager {
	p := pager{First: start + 1, Last: start + shown}
	if start > 0 && shown == 0 {
		return pager{Restart: linkTo(0)}
	}
	if start > 0 {
		p.Previous = linkTo(max(0, start-perPage))
	}
	if more {
		p.Next = linkTo(start + shown)
	}
	return p
}
