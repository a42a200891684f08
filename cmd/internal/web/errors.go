package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"litscope/cmd/internal/browse"
	"litscope/query/syntax"
)

// A refusal is a fault in a request that has a status of its own.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

var errRevision = refusal{http.StatusNotFound, "this server has only the files as they are now, and no revisions; take r= out of the address"}

// A pastedText is a fault in a query that is itself a text which some line has.
type pastedText struct {
	error
	query string // the one that finds it
}

func (p pastedText) Unwrap() error { return p.error }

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
	case strings.HasPrefix(route, "/part/"), strings.HasPrefix(route, "/raw/"), strings.HasPrefix(route, "/download/"), r.URL.Query().Has(patience):
		http.Error(w, message, status)
	default:
		s.errorPage(r, status, message, err)(w, r)
	}
}

func (s *server) notFound(w http.ResponseWriter, r *http.Request) {
	s.fail(w, r, refusal{http.StatusNotFound, "there is no such page"})
}

func (s *server) errorPage(r *http.Request, status int, message string, cause error) http.HandlerFunc {
	data := struct {
		Message       string
		Before, After string // the query, cut at its fault
		File          string // one that can still be opened raw
		Missing       string // a path that was not found
		Present       string // one that was asked for at a revision
		AsText        string // the query for the text that was typed
		OnOneLine     string // the query with the words of its phrase apart, if that asked for proximity
	}{Message: message}
	title := map[int]string{http.StatusNotFound: "Not found", http.StatusInternalServerError: "A failure"}[status]
	if fault, ok := errors.AsType[*syntax.Error](cause); ok {
		at := min(fault.Offset, len(fault.Query))
		title, data.Message, data.Before, data.After = "A fault in the query", fault.Message, fault.Query[:at], fault.Query[at:]
		if fault.Message == syntax.NoProximity {
			data.Message = "proximity is not supported; for words on one line, choose “per line” beside the search box"
			data.OnOneLine = regexp.MustCompile(`"([^"]*)"~[0-9.]*`).ReplaceAllString(fault.Query, "($1)")
		}
	}
	if pasted, ok := errors.AsType[pastedText](cause); ok {
		data.AsText = pasted.query
	}
	if errors.Is(cause, errRevision) {
		data.Present = r.PathValue("path")
	}
	if _, ok := errors.AsType[browse.RawOnly](cause); ok {
		data.File = r.PathValue("path")
	}
	if errors.Is(cause, browse.ErrNotFound) {
		data.Missing = cmp.Or(r.PathValue("path"), r.URL.Query().Get("folder"))
	}
	params := searchParams(r.URL.Query())
	reply, err := s.render(status, "error", &page{Title: cmp.Or(title, "This cannot be shown"), Params: params, Within: params.Get("folder"), Data: data})
	if err != nil {
		s.Warn(err)
	}
	return reply
}
