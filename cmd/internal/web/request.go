package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"litscope/cmd/internal/browse"
)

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
	if params.Get("r") != "" { // OpenGrok's revision
		return nil, errRevision
	}
	if params.Has(patience) {
		in = &s.tables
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
