//go:build unix

package web_test

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"litscope/cmd/internal/web"
	"litscope/internal/testenv"
	"litscope/query/syntax"
)

// startProxy runs nginx on loopback with the manual's own settings, and returns its address.
func startProxy(t *testing.T, program, behind string) string {
	dir := t.TempDir()
	manual, err := os.ReadFile("../../../docs/web.md")
	check(t, err)
	settings := strings.NewReplacer("http://127.0.0.1:7117", behind, "/etc/nginx/", dir+"/").
		Replace(string(regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(manual)[1]))
	listener, err := net.Listen("tcp", "127.0.0.1:0") // only to find a free port
	check(t, err)
	check(t, listener.Close())
	config := "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\nhttp { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += fmt.Sprintf("%s_temp_path %[1]s;\n", kind)
	}
	config += fmt.Sprintf("server { listen %s;\n%s} }\n", listener.Addr(), settings)
	check(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "tests.htpasswd"), []byte("reader:{PLAIN}word\n"), 0o666))
	nginx := exec.CommandContext(t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	check(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() }) // the end of the test's context has killed it
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		_, err = os.Stat(filepath.Join(dir, "nginx.pid")) // it is written once the port is open
		if err == nil {
			break
		}
	}
	check(t, err)
	return listener.Addr().String()
}

func TestBehindNginx(t *testing.T) {
	program := testenv.Program(t, "nginx", "/usr/sbin/nginx")
	s := newSite(t, func(c *web.Config) { c.Public = &url.URL{Scheme: "https", Host: "tests.example.org", Path: "/source"} })
	s.write("odd names/é #1 %41 &.mlir", "// an odd one\n")
	proxy := startProxy(t, program, s.url)
	s.url = "http://" + proxy
	s.expect("/source/raw/loops/tile.mlir", 401, "!IV1")

	s.url = "http://reader:word@" + proxy
	response, _ := s.get("/source", func(r *http.Request) { r.SetBasicAuth("reader", "word") })
	if response.StatusCode != 200 || response.Request.URL.Path != "/source/" {
		t.Errorf("the bare prefix leads to %s, with status %d", response.Request.URL, response.StatusCode)
	}
	s.expect("/source/xref", 200, "loops/")
	s.expect("/source/api/v1/search?symbol=IV1", 200, `"resultCount":3`)
	s.expect(s.follow("/source/search?q=odd", "odd names/é #1 %41 &.mlir"), 200, "an odd one")
	s.expect("/source/search?q="+strings.Repeat("%25", syntax.MaxLength), 200, "Nothing matches")
	for _, address := range []string{"/source/overview/", "/source/xref/loops/tile.mlir", "/source/search?q=IV1"} {
		// Only the header has this name. The request goes to the proxy on loopback.
		response, page := s.get(address, func(r *http.Request) { r.Host = "tests.example.org" })
		if response.StatusCode != 200 {
			t.Errorf("%s gives status %d under its public name", address, response.StatusCode)
		}
		for _, link := range regexp.MustCompile(`="(/[^"]*)`).FindAllStringSubmatch(page, -1) {
			if !strings.HasPrefix(link[1], "/source/") {
				t.Errorf("%s leads out of the prefix, to %s", address, link[1])
			}
			if strings.Contains(link[1], "/static/") {
				s.expect(link[1], 200)
			}
		}
	}
}
