package web

import (
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"litscope/query"
	"litscope/query/syntax"
	"litscope/validate/audit"
)

//go:embed templates static
var files embed.FS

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
		"hits": hitLine, "plain": plain, "breakable": breakable, "quote": syntax.Quote, "base": path.Base,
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
