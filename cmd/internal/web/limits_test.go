package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"litscope/cmd/internal/browse"
	"litscope/cmd/internal/web"
	"litscope/query/syntax"
)

func TestEveryKindOfPageHasItsTimeLimit(t *testing.T) {
	s := newSite(t, stuck(make(chan string, 10)), func(c *web.Config) { c.Timeout = 20 * time.Millisecond })
	for _, route := range []string{"/part/counts", "/more/loops/tile.mlir", "/xref/loops/tile.mlir"} {
		s.expect(route+"?q=text:slow", 422, "longer than the limit of 20ms")
	}
	s.expect("/part/counts?q=text:slow&wait=1", 422, "longer than the limit of 200ms")

	s = newSite(t, func(c *web.Config) { c.Timeout = time.Nanosecond })
	for _, address := range []string{"/findings/?wait=1", "/overview/?wait=1", "/part/ops/", "/part/rewrites/"} {
		s.expect(address, 422, "longer than the limit of 10ns")
	}
}

func TestSizesUpToTheLimitsAreServed(t *testing.T) {
	s := newSite(t)
	s.write("size/at.txt", strings.Repeat(" ", browse.MaxFileSize))
	s.write("size/over.txt", strings.Repeat(" ", browse.MaxFileSize+1))
	s.write("lines/at.txt", strings.Repeat("\n", browse.MaxLines))
	s.write("lines/over.txt", strings.Repeat("\n", browse.MaxLines+1))
	for address, status := range map[string]int{"/xref/size/at.txt": 200, "/xref/lines/at.txt": 200, "/raw/size/over.txt": 200} {
		response, _ := s.get(address, func(r *http.Request) { r.Method = "HEAD" })
		if response.StatusCode != status {
			t.Errorf("%s gives status %d", address, response.StatusCode)
		}
	}
	s.expect("/xref/size/over.txt", 422, "over the limit of 16 MB", "!16 MB is over", "Open it raw")
	s.expect("/xref/lines/over.txt", 422, "1000001 lines are over the limit", "Open it raw")

	terms := func(n int) string { return "/search?folder=loops&q=" + url.QueryEscape(strings.Repeat("IV1 ", n)) }
	s.expect(terms(syntax.MaxTerms), 200, "tile.mlir")
	s.expect(terms(syntax.MaxTerms+1), 400, "more terms than the limit")
	s.expect("/search?folder=loops&q="+strings.Repeat("a", syntax.MaxLength), 200, "Nothing matches")
}

func TestAPageHasAtMostItsFiles(t *testing.T) {
	s := newSite(t)
	for i := range 201 {
		s.write(fmt.Sprintf("many/%03d.txt", i), "needle\n")
	}
	s.expect("/search?q=needle&n=100000", 200, "199.txt", "!200.txt", "Next")
}
