package main

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A site is a process of litscope serve.
type site struct {
	server *exec.Cmd
	url    string
}

func (b *bench) startSite() site {
	server := b.command([]string{"litscope", "serve", "--listen", "127.0.0.1:0"})
	out := bufio.NewReader(must(server.StdoutPipe()))
	must(0, server.Start())
	return site{server, regexp.MustCompile(`http://[^/]*`).FindString(must(out.ReadString('\n')))}
}

func (s site) get(address string) (status int, body []byte) {
	reply := must(http.Get(s.url + address))
	defer reply.Body.Close()
	return reply.StatusCode, must(io.ReadAll(reply.Body))
}

func (s site) stop() {
	s.server.Process.Signal(os.Interrupt)
	s.server.Wait()
}

// web times every route over loopback, for random words and tests.
func (b *bench) web() {
	tests, words := b.drawTests(), b.drawWords(*nameCount)
	var s samples
	var site site
	s.time("start", func() { site = b.startSite() })
	defer site.stop()
	get := func(label, address string) (body []byte) {
		status := 0
		s.time(label, func() { status, body = site.get(address) })
		if status != http.StatusOK {
			s.add(fmt.Sprint("  refused: ", status, " ", address), absent)
		}
		return body
	}
	get("the root folder, at its first audit", "/xref/?wait=1")
	var ratios []float64
	firstPage := func(label, word string) {
		get(label, "/search?q="+word)
		rg := b.time(1, "rg", "-nw", word, ".")
		s.add("  rg -nw"+strings.TrimPrefix(label, "/search"), rg)
		ratios = append(ratios, rg/s.times[label][len(s.times[label])-1])
	}
	for _, word := range slices.Repeat([]string{"i32", "CHECK"}, 3) {
		firstPage("/search for "+word, word)
	}
	for i, word := range words {
		test := (&url.URL{Path: tests[i%len(tests)]}).EscapedPath()
		firstPage("/search", word)
		get("/part/counts", "/part/counts?q="+word)
		get("/api/v1/search", "/api/v1/search?symbol="+word)
		get("/part/complete", "/part/complete?q="+[]string{"", "op:", "func:"}[i%3]+word[:min(3, len(word))])
		get("/more", "/more/"+test+"?q=CHECK")
		get("/raw", "/raw/"+test)
		page := get("/xref of a file", "/xref/"+test)
		if parts := regexp.MustCompile(`data-lines="(.*)" data-bindings="(.*)"`).FindSubmatch(page); parts != nil {
			first := 1 + 400*b.random.IntN(strings.Count(string(page), `class="chunk"`))
			get("/part/lines", html.UnescapeString(string(parts[1]))+"&first="+strconv.Itoa(first))
			get("/part/binding", html.UnescapeString(string(parts[2]))+"&symbol="+strconv.Itoa(b.random.IntN(5)))
		}
		get("/", "/")
		for _, route := range []string{"/xref/", "/findings/", "/overview/", "/part/ops/"} {
			get(route+" of the test's folder", route+strings.TrimSuffix(test, path.Base(test)))
			if i < 5 {
				get(route+" of the root", route)
			}
		}
	}
	s.print()
	fmt.Printf("first pages against ripgrep: geometric mean %.1fx, worst %.1fx\n", geometricMean(ratios), slices.Min(ratios))
}
