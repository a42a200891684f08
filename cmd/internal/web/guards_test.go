package web_test

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"litscope/cmd/internal/browse"
	"litscope/cmd/internal/web"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
)

func TestOnlyIndexedFilesAreServed(t *testing.T) {
	s := newSite(t)
	outside := t.TempDir()
	check(t, os.WriteFile(filepath.Join(outside, "secret"), []byte("password"), 0o666))
	if runtime.GOOS != "windows" {
		check(t, os.Symlink(outside, filepath.Join(s.root, "out")))
		check(t, os.Symlink(filepath.Join(outside, "secret"), filepath.Join(s.root, "link")))
		check(t, os.Symlink("ignored.mlir", filepath.Join(s.root, "inner")))
	}
	up := "%2e%2e%2f" + filepath.Base(outside)
	for _, path := range []string{".hidden", ".hidden/secret.mlir", "ignored.mlir", "excluded/secret.mlir", ".litscope.toml", "link", "inner", "out", "out/secret",
		up, up + "/secret", "loops%2f%2e%2e%2fignored.mlir", "loops%5c..%5cignored.mlir", url.PathEscape(outside) + "/secret", "loops/tile.mlir%00"} {
		for _, route := range []string{"raw", "download", "xref", "more", "findings", "overview", "part/lines", "part/binding"} {
			s.expect("/"+route+"/"+path+"?q=IV1", 404, "!password")
		}
		s.expect("/search?q=IV1&folder="+path, 200, "Nothing matches")
		s.expect("/search?q=text:password&folder="+path, 200, "Nothing matches")
		s.expect("/part/complete?q=passw&folder="+path, 200, "[]")
	}
	s.expect("/static/%2e%2e%2ftemplates%2flayout.html", 404, "!define")
}

func TestOnlyTheNamedFolderIsServed(t *testing.T) {
	s := newSite(t, func(c *web.Config) { c.Site.Dir = filepath.Join(c.Site.Dir, "loops", "deep") })
	s.expect("/xref/", 200, "notes.ll", "!tile.mlir")
	s.expect("/search?q=IV1&folder=loops", 200, "notes.ll", "!tile.mlir")
	s.expect("/api/v1/search?full=IV1", 200, `"resultCount":1`)
	for _, address := range []string{"/raw/loops/tile.mlir", "/more/loops/tile.mlir?q=IV1", "/search?q=IV1&folder=text", "/part/ops/text"} {
		s.expect(address, 404)
	}
}

func TestHostsAndMethods(t *testing.T) {
	s := newSite(t, func(c *web.Config) { c.Public = &url.URL{Host: "tests.example.org"} })
	for host, want := range map[string]int{
		"localhost:7117": 200, "127.0.0.1": 200, "[::1]:80": 200, "Tests.Example.org": 200,
		"other.example.org": 403, "localhost.example.org": 403, "127.0.0.1.example.org": 403,
	} {
		// Only the header has this name. The request goes to the test's server.
		if response, _ := s.get("/raw/loops/tile.mlir", func(r *http.Request) { r.Host = host }); response.StatusCode != want {
			t.Errorf("the host %s gets status %d, not %d", host, response.StatusCode, want)
		}
	}
	for _, method := range []string{"POST", "PUT", "DELETE"} {
		if response, _ := s.get("/raw/loops/tile.mlir", func(r *http.Request) { r.Method = method }); response.StatusCode != 405 {
			t.Errorf("%s gets status %d", method, response.StatusCode)
		}
	}
}

func TestBrowsingRunsNothing(t *testing.T) {
	s := newSite(t)
	s.write("touch.test", "RUN: echo ran > %S/proof\nRUN: echo x | FileCheck %s\nCHECK: x\n")
	for _, address := range []string{"/xref/touch.test?run=2", "/overview/?wait=1", "/findings/"} {
		s.expect(address, 200)
	}
	s.expect("/raw/proof", 404)
}

func TestTextStaysText(t *testing.T) {
	s := newSite(t)
	s.runTests("text/script.html")
	const attack = `"'><script>alert(1)<script>`
	name := url.PathEscape(attack)
	addresses := []string{"/xref/text/script.html?q=script", "/more/text/script.html?q=script", "/search?q=script", "/findings/", "/part/ops/",
		"/search?q=" + name, "/search?q=a&folder=" + name, "/part/counts?q=script", "/overview/?ops=" + name, "/findings/?rule=" + name, "/xref/" + name + "x"}
	if runtime.GOOS != "windows" {
		s.write(attack+"/"+attack+".mlir", "// RUN: mlir-opt | FileCheck %s\n// CHECK-NEXT script\n\"a.<script>alert\"() : () -> ()\n")
		addresses = append(addresses, "/xref/", "/overview/", "/xref/"+name, "/xref/"+name+"/"+name+".mlir")
	}
	for _, address := range addresses {
		response, page := s.get(address)
		if strings.Contains(page, "<script>") || strings.Contains(page, "<img src=x") {
			t.Errorf("%s has markup from outside: %s", address, page)
		}
		if policy := response.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", address, policy)
		}
	}
	response, _ := s.get("/raw/text/script.html")
	if header := response.Header; !strings.HasPrefix(header.Get("Content-Type"), "text/plain") || header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("a raw file could be taken for a page: %v", header)
	}
	s.write("control.txt", "a\x1b[2J \u202eb \xff\n")
	s.expect("/xref/control.txt", 200, "a␛[2J \ufffdb \ufffd")
}

func TestBadRequests(t *testing.T) {
	s := newSite(t)
	s.write("binary.o", "\x00\x01")
	s.write("large.txt", strings.Repeat("x", browse.MaxFileSize+1<<20))
	s.expect("/xref/binary.o", 422, "binary file", "Open it raw")
	s.expect("/xref/large.txt", 422, "17 MB is over the limit of 16 MB")
	s.expect("/xref/old/tile.mlir", 404, "old/tile.mlir may have moved", "Search for its name")
	s.expect("/nothing/here", 404, "no such page")
	for address, message := range map[string]string{
		"/search?q=(a":          "never closed",
		"/more/loops/tile.mlir": "add ?q=",
		"/search?q=/[/":         "missing closing",
		"/search?q=colour:red":  "no field colour",
		"/search?q=" + strings.Repeat("(", syntax.MaxDepth+1):         "nests deeper",
		"/search?q=" + strings.Repeat("a", syntax.MaxLength+1):        "over the limit",
		"/search?q=a&start=-1":                                        "start must be a whole number",
		"/search?q=a&scope=page":                                      "no scope",
		"/search?q=a&in=margin":                                       "in takes one of",
		"/search?q=%zz":                                               "malformed",
		"/findings/?rule=none":                                        "no rule none",
		"/findings/loops/tile.mlir":                                   "name a folder",
		"/api/v1/search?full=a&maxresults=many":                       "maxresults must be",
		"/part/complete?q=" + strings.Repeat("a", syntax.MaxLength+1): "over the limit",
	} {
		s.expect(address, 400, message)
	}
}

func TestAFileOverTheLimitIsNamed(t *testing.T) {
	s := newSite(t)
	s.write("loops/huge.mlir", strings.Repeat("// RUN: tool IV1\n", 10_000))
	check(t, os.Truncate(filepath.Join(s.root, "loops", "huge.mlir"), corpus.MaxFileSize+1))
	s.expect("/search?q=IV1", 200, "huge.mlir", "could not be read", "tile.mlir")
	s.expect("/findings/loops?wait=1", 200, "1 file could not be audited", "loops/huge.mlir: ", "missing-colon")
}

// stuck makes text: work until it is told to stop, and reports each start and end.
func stuck(events chan<- string) func(*web.Config) {
	return func(c *web.Config) {
		c.Site.Request.Rank = func(ctx context.Context, _ *indexer.Selection, _ string, _ int) (query.Ranking, error) {
			events <- "started"
			<-ctx.Done()
			events <- "stopped"
			return query.Ranking{}, ctx.Err()
		}
	}
}

func TestSlowQueryIsRefused(t *testing.T) {
	s := newSite(t, stuck(make(chan string, 4)), func(c *web.Config) { c.Timeout = 50 * time.Millisecond })
	s.expect("/search?q=text:slow", 422, "longer than the limit of 50ms")
	s.expect("/api/v1/search?q=text:slow", 422, "longer than the limit")
}

func TestSlowQueriesHoldUpNoPageAndEndWithTheirClients(t *testing.T) {
	events := make(chan string, 40)
	s := newSite(t, stuck(events), func(c *web.Config) { c.Timeout = time.Hour })
	ctx, leave := context.WithCancel(t.Context())
	for range 8 {
		for _, route := range []string{"/search", "/part/counts"} {
			request, err := http.NewRequestWithContext(ctx, "GET", s.url+route+"?q=text:slow", nil)
			check(t, err)
			go fetch(request)
		}
	}
	<-events
	s.expect("/search?q=IV1", 200, "tile.mlir")
	if len(events) > 0 {
		t.Error("two wide look-ups are made at once")
	}
	leave()
	s.expect("/part/counts?q=IV1", 200, "3 files") // it gets its turn only once they have stopped
}
