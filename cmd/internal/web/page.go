package web

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"litscope/query"
	"litscope/query/audit"
	"litscope/query/browse"
	"litscope/query/syntax"
)

//go:embed templates static
var files embed.FS

// A page is what every template gets.
type page struct {
	Title   string
	Corpus  string
	Section string // the tab that it belongs to
	// Folder is where the tabs lead. The search box offers to stay in Within, if that is set.
	Folder, Within string
	Crumbs         []crumb
	Params         url.Values // those that make up the view
	Data           any
}

type crumb struct{ Name, Path string }

// loadAssets cannot fail on any input, since all that it reads is part of the program.
func (s *server) loadAssets() {
	digest := xxhash.New()
	names, _ := fs.Glob(files, "static/*")
	for _, name := range names {
		content, _ := files.ReadFile(name)
		digest.Write(content)
	}
	s.assets = strconv.FormatUint(digest.Sum64(), 36)
	s.templates = template.Must(template.New("").Funcs(template.FuncMap{
		"link":   s.link,
		"asset":  func(name string) string { return s.link("static", name, "v", s.assets) },
		"number": number, "count": count, "size": size, "percent": percent, "shade": shade,
		"text": func(text string) template.HTML { return marked([]byte(text), nil) },
		"hits": hitLine, "plain": plain, "quote": syntax.Quote, "base": path.Base,
		"dir":     func(file string) string { return strings.TrimSuffix(file, path.Base(file)) },
		"inputOp": func(op string) string { return "op:" + syntax.Quote(op) + " in:input" },
		"add":     func(a, b int) int { return a + b },
		"list":    func(values ...any) []any { return values },
		"scopes":  query.ScopeNames, "rule": audit.RuleNamed,
	}).ParseFS(files, "templates/*.html"))
}

func (s *server) static(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("v") == s.assets {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	content, err := files.ReadFile("static/" + r.PathValue("name"))
	if err != nil {
		s.notFound(w, r)
		return
	}
	// The system's table of types is not to be trusted with scripts.
	types := map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}
	send(http.StatusOK, types[path.Ext(r.URL.Path)], content)(w, r)
}

// link returns the address of a route and a path in it. Its parameters are url.Values,
// and names that each have a value after them. An empty value removes its name.
func (s *server) link(route, target string, parameters ...any) string {
	address := s.base + "/" + route
	if target != "" || slices.Contains([]string{"xref", "findings", "overview", "part/ops"}, route) { // these take the root too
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

func (s *server) errorPage(r *http.Request, status int, message string, cause error) http.HandlerFunc {
	data := struct {
		Message       string
		Before, After string // the query, cut at its fault
		File          string // one that can still be opened raw
	}{Message: message}
	title := map[int]string{http.StatusNotFound: "Not found", http.StatusInternalServerError: "A failure"}[status]
	if fault, ok := errors.AsType[*syntax.Error](cause); ok {
		at := min(fault.Offset, len(fault.Query))
		title, data.Message, data.Before, data.After = "A fault in the query", fault.Message, fault.Query[:at], fault.Query[at:]
	}
	if _, ok := errors.AsType[browse.RawOnly](cause); ok {
		data.File = r.PathValue("path")
	}
	params := searchParams(r.URL.Query())
	reply, err := s.render(status, "error", &page{Title: cmp.Or(title, "This cannot be shown"), Params: params, Within: params.Get("folder"), Data: data})
	if err != nil {
		s.Warn(err)
	}
	return reply
}

// whole reads a parameter that counts something.
func (r *request) whole(name string, otherwise int) (int, error) {
	text := r.params.Get(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, browse.Refusal(name + " must be a whole number, from 0 to 2147483647")
	}
	return int(n), nil
}

// A pager leads to the pages around one.
type pager struct {
	First, Last    int // counted from 1
	Previous, Next string
}

func newPager(start, shown, perPage int, more bool, linkTo func(start int) string) pager {
	p := pager{First: start + 1, Last: start + shown}
	if start > 0 {
		p.Previous = linkTo(max(0, start-perPage))
	}
	if more {
		p.Next = linkTo(start + shown)
	}
	return p
}
