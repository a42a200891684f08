// Package web is the server behind litscope serve: its routes, guards and limits, and
// the pages that it makes of query/browse's values. Nothing runs or changes through it.
package web

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"time"

	"litscope/query/browse"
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
	pages, wide, counts, surveys lane
}

// A lane bounds the requests that work at once, and with that their memory. Others wait their turn.
type lane struct {
	slots   chan struct{}
	timeout time.Duration
}

// A request is one that has its turn, with the corpus as it is now.
type request struct {
	*browse.Visit
	ctx    context.Context
	path   string // what the URL has after its route
	params url.Values
	writer http.ResponseWriter
}

// An action does a request's work. Its reply is sent after its turn, so a slow client holds up nobody.
type action func(*request) (reply http.HandlerFunc, err error)

// New returns the whole site.
func New(config Config) http.Handler {
	s := &server{
		Config:  config,
		pages:   lane{make(chan struct{}, 4), config.Timeout},
		wide:    lane{make(chan struct{}, 3), config.Timeout},
		counts:  lane{make(chan struct{}, 2), config.Timeout},
		surveys: lane{make(chan struct{}, 1), 10 * config.Timeout},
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
	route("/part/ops/{path...}", &s.surveys, s.ops)
	route("/api/v1/search", &s.counts, s.apiSearch)
	routes.HandleFunc("GET "+s.base+"/static/{name}", s.static)
	routes.HandleFunc("GET "+s.base+"/", s.notFound)
	return s.guard(routes)
}

func (s *server) notFound(w http.ResponseWriter, r *http.Request) {
	s.fail(w, r, refusal{http.StatusNotFound, "there is no such page"})
}

// policy allows the site's own files and nothing inline, so markup that slipped through could do nothing.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "private, no-cache")
		if !s.answersTo((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "this server does not answer to that name; to allow it, start 'litscope serve' with --url", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) answersTo(host string) bool {
	address, _ := netip.ParseAddr(host)
	return s.AnyHost || address.IsLoopback() || strings.EqualFold(host, "localhost") ||
		s.Public != nil && strings.EqualFold(host, s.Public.Hostname())
}

// sendTimeout is how long a client has to take a reply.
const sendTimeout = time.Minute

func (s *server) handler(in *lane, do action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply, err := s.work(w, r, in, do)
		allowToSend(w, sendTimeout)
		if err == nil {
			reply(w, r)
		} else if r.Context().Err() == nil {
			s.fail(w, r, err)
		}
	}
}

func allowToSend(w http.ResponseWriter, timeout time.Duration) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(timeout)) // it fails only if the client has gone
}

func (s *server) work(w http.ResponseWriter, r *http.Request, in *lane, do action) (http.HandlerFunc, error) {
	params, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, browse.Refusal("the address is malformed: " + err.Error())
	}
	if params.Has(patience) {
		in = &s.surveys
	} else if in == &s.pages && browse.IsWide(openGrokQuery(params)) {
		in = &s.wide
	}
	select {
	case in.slots <- struct{}{}:
		defer func() { <-in.slots }()
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	// The index may need an update first, which is none of this query's doing.
	visit, err := s.Site.Open(r.Context())
	if err != nil {
		return nil, err
	}
	defer visit.Close()
	tooSlow := refusal{http.StatusUnprocessableEntity, fmt.Sprintf("this took longer than the limit of %v; narrow it to a folder, or use rarer words", in.timeout)}
	ctx, cancel := context.WithTimeoutCause(r.Context(), in.timeout, tooSlow)
	defer cancel()
	reply, err := do(&request{visit, ctx, r.PathValue("path"), params, w})
	if errors.Is(err, context.DeadlineExceeded) {
		err = tooSlow
	}
	return reply, err
}

// A refusal is a fault in a request that has a status of its own.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func statusOf(err error) int {
	_, isSyntax := errors.AsType[*syntax.Error](err)
	_, isRefusal := errors.AsType[browse.Refusal](err)
	_, isRawOnly := errors.AsType[browse.RawOnly](err)
	switch own, hasOwn := errors.AsType[refusal](err); {
	case hasOwn:
		return own.status
	case isSyntax || isRefusal:
		return http.StatusBadRequest
	case isRawOnly:
		return http.StatusUnprocessableEntity
	case errors.Is(err, browse.ErrNotFound):
		return http.StatusNotFound
	}
	return http.StatusInternalServerError
}

// fail answers in the form that the route's clients read.
func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	status, message := statusOf(err), err.Error()
	if status == http.StatusInternalServerError {
		s.Warn(fmt.Errorf("%s: %w", r.URL.Path, err))
		message = "the server failed; its log says why"
	}
	switch route := strings.TrimPrefix(r.URL.EscapedPath(), s.base); {
	case strings.HasPrefix(route, "/api/"):
		sendJSON(status, map[string]string{"message": message})(w, r)
	case strings.HasPrefix(route, "/part/"), strings.HasPrefix(route, "/raw/"), r.URL.Query().Has(patience):
		http.Error(w, message, status)
	default:
		s.errorPage(r, status, message, err)(w, r)
	}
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
