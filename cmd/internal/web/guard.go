package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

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
