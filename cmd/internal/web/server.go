// Package web is the server behind litscope serve: its routes, guards and limits, and
// the pages that it makes of browse's values. Nothing runs or changes through it.
package web

import (
	"context"
	"errors"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"litscope/cmd/internal/browse"
	"litscope/query/syntax"
)

// Config says what to serve, and to whom.
type Config struct {
	Site *browse.Site
	// Public is the address at which a proxy offers the site, or nil. Its path starts every route.
	Public *url.URL
	// AnyHost answers to all names. Without it only those of this machine's loopback and of Public
	// are served, so that a page elsewhere cannot read the corpus by pointing its own name here.
	AnyHost bool
	// Timeout is how long a query may work.
	Timeout time.Duration
	// Warn hears of the failures that are no client's fault.
	Warn func(error)
}

type server struct {
	Config
	base      string // Public's path, with no slash at its end
	templates *template.Template
	assets    string // changes with the static files, which can then be cached for good

	// Slow work has lanes of its own, so that it never holds up a plain page.
	pages, wide, counts, tables lane

	lastShown atomic.Pointer[shown]
}

// New returns the whole site.
func New(config Config) http.Handler {
	s := &server{
		Config: config,
		pages:  lane{make(chan struct{}, 4), config.Timeout},
		wide:   lane{make(chan struct{}, 3), config.Timeout},
		counts: lane{make(chan struct{}, 2), config.Timeout},
		tables: lane{make(chan struct{}, 1), 10 * config.Timeout},
	}
	if config.Public != nil {
		s.base = strings.TrimSuffix(config.Public.EscapedPath(), "/")
	}
	s.loadAssets()
	routes := http.NewServeMux()
	route := func(pattern string, in *lane, do action) { routes.Handle("GET "+s.base+pattern, s.handler(in, do)) }
	route("/{$}", &s.pages, s.home)
	route("/search", &s.pages, s.search)
	route("/s", &s.pages, s.search)
	route("/more/{path...}", &s.pages, s.more)
	route("/xref/{path...}", &s.pages, s.xref)
	route("/raw/{path...}", &s.pages, s.raw)
	route("/download/{path...}", &s.pages, s.raw)
	route("/findings/{path...}", &s.pages, s.findings)
	route("/overview/{path...}", &s.pages, s.overview)
	route("/part/complete", &s.wide, s.complete)
	route("/part/lines/{path...}", &s.pages, s.lines)
	route("/part/binding/{path...}", &s.pages, s.binding)
	route("/part/counts", &s.counts, s.facets)
	route("/part/ops/{path...}", &s.tables, s.ops)
	route("/part/rewrites/{path...}", &s.tables, s.rewrites)
	route("/api/v1/search", &s.counts, s.apiSearch)
	routes.HandleFunc("GET "+s.base+"/static/{name}", s.static)
	routes.HandleFunc("GET "+s.base+"/", s.notFound)
	return s.guard(routes)
}

// Serve answers on a listener until ctx ends, which also ends the requests that are at work.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:        handler,
		BaseContext:    func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes: 4 * syntax.MaxLength, // a byte of a query can take three in a URL
		ReadTimeout:    30 * time.Second,
		IdleTimeout:    2 * time.Minute,
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// ParsePublic reads a Config's Public.
func ParsePublic(address string) (*url.URL, error) {
	public, err := url.Parse(address)
	if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Hostname() == "" || public.RawQuery != "" {
		return nil, errors.New("give an address such as https://tests.example.org/source")
	}
	public.Path, public.RawPath = path.Clean("/"+public.Path), ""
	return public, nil
}
