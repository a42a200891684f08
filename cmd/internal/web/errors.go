package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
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

func (s *server) notFound(w http.ResponseWriter, r *http.Request) {
	s.fail(w, r, refusal{http.StatusNotFound, "there is no such page"})
}

func (s *server) errorPage(r *http.Request, status int, message string, cause error) http.HandlerFunc {
	data := struct {
		Message       string
		Before, After string // the query, cut at its fault
		File          string // one that can still be opened raw
		Missing       string // a path that was not found
	}{Message: message}
	title := map[int]string{http.StatusNotFound: "Not found", http.StatusInternalServerError: "A failure"}[status]
	if fault, ok := errors.AsType[*syntax.Error](cause); ok {
		at := min(fault.Offset, len(fault.Query))
		title, data.Message, data.Before, data.After = "A fault in the query", fault.Message, fault.Query[:at], fault.Query[at:]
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
