package web_test

import (
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"litscope/cmd/internal/browse"
	"litscope/cmd/internal/web"
	"litscope/corpus"
	"litscope/query"
	"litscope/query/rank"
	"litscope/store/results"
	"litscope/validate/suite"
)

// A site serves a copy of testdata/corpus.txtar.
type site struct {
	*testing.T
	root, url string
}

func newSite(t *testing.T, changes ...func(*web.Config)) *site {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	archive, err := txtar.ParseFile("testdata/corpus.txtar")
	check(t, err)
	check(t, txtar.Write(archive, root))
	config := web.Config{
		Site:    &browse.Site{Dir: root, Request: query.Request{Rank: rank.Tests, RankLimit: 10, Statuses: statuses, Outputs: suite.Outputs}},
		Timeout: time.Minute,
		Warn:    func(err error) { t.Error("the server failed:", err) },
	}
	for _, change := range changes {
		change(&config)
	}
	server := httptest.NewServer(web.New(config))
	t.Cleanup(server.Close)
	return &site{t, root, server.URL}
}

func statuses(c *corpus.Corpus) (map[string]string, error) {
	states, err := suite.States(c, "")
	names := map[string]string{}
	for path, state := range states {
		names[path] = string(state)
	}
	return names, err
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *site) write(path, text string) {
	s.Helper()
	file := filepath.Join(s.root, path)
	check(s, os.MkdirAll(filepath.Dir(file), 0o777))
	check(s, os.WriteFile(file, []byte(text), 0o666))
}

func (s *site) runTests(paths ...string) { s.runWith(suite.Options{}, paths...) }

func (s *site) runWith(options suite.Options, paths ...string) {
	c, err := corpus.Open(s.root)
	check(s, err)
	plan, err := suite.Select(s.Context(), c, suite.Selection{Targets: paths})
	check(s, err)
	check(s, plan.Run(s.Context(), options, func(*results.Record) {}))
}

func fetch(request *http.Request) (*http.Response, string, error) {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return response, string(body), err
}

func (s *site) get(address string, changes ...func(*http.Request)) (*http.Response, string) {
	s.Helper()
	request, err := http.NewRequest("GET", s.url+address, nil)
	check(s, err)
	for _, change := range changes {
		change(request)
	}
	response, body, err := fetch(request)
	check(s, err)
	return response, body
}

// readable is what a person reads in a page: its text without the header and the help, with single blanks.
func readable(page string) string {
	page = regexp.MustCompile(`(?s)<head>.*?</table>\s*</div>`).ReplaceAllString(page, "")
	page = regexp.MustCompile(`</(small|td|th|i)>|<(code|small|td|samp|var)\b[^>]*>`).ReplaceAllString(page, " ")
	return strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, ""))), " ")
}

// expect checks a page's status, and that it reads each of the texts, or does not where one starts with "!".
func (s *site) expect(address string, status int, texts ...string) {
	s.Helper()
	response, body := s.get(address)
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		body = readable(body)
	}
	if response.StatusCode != status {
		s.Errorf("%.200s gives status %d, not %d: %.500s", address, response.StatusCode, status, body)
		return
	}
	for _, text := range texts {
		if plain, absent := strings.CutPrefix(text, "!"); strings.Contains(body, plain) == absent {
			s.Errorf("%.200s should read %q, but reads: %.2000s", address, text, body)
		}
	}
}
