package web_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"litscope/cmd/internal/web"
	"litscope/corpus"
)

func TestSearch(t *testing.T) {
	s := newSite(t)
	s.expect("/search?q=iv1", 200, "loops/tile.mlir", "4 // CHECK: scf.for %[[IV1:.+]] =", "loops/deep/notes.ll", "!password")
	s.expect("/search?q=IV1&folder=loops/deep", 200, "notes.ll", "!tile.mlir")
	s.expect("/search?q=IV1&in=dead", 200, "14 // CHECK-NEXT use", "!scf.for", "!notes.ll")
	s.expect("/search?q=IV1&kind=capture", 200, "tile.mlir", "!notes.ll")
	s.expect("/search?q=op:scf.for+op:arith.muli&scope=block", 200, "13 // CHECK: scf.for", "!4 // CHECK")
	s.expect("/search?q=text:named", 200, "notes.ll", "!tile.mlir")
	s.expect("/search?q=text:loops&n=1", 200, "Next")
	s.expect("/search?q=nowhere", 200, "Nothing matches")
	s.expect("/part/counts?q=IV1", 200, "7 lines in 3 files", "loops 2 6", "text 1 1", "check 1 4", "dead 1 1", "comment 1 1", "capture 1 5", "word 2 2")
	s.expect("/part/counts?q=IV1&in=check", 200, "4 lines in 1 file")
	s.expect("/search?q=op:scf.for&folder=text", 200, "Search without the filters")
	s.expect("/part/complete?q=op:tensor.e", 200, `["op:tensor.extract"]`)
	s.expect("/part/complete?q=passw", 200, `[]`)
}

func TestPagesCoverEveryFileOnce(t *testing.T) {
	s := newSite(t)
	var want, got []string
	for i := range 60 {
		want = append(want, fmt.Sprintf("many/%02d.txt", i))
		s.write(want[i], strings.Repeat("needle\n", 1+i*20))
	}
	for next := "/search?q=needle"; next != ""; {
		_, page := s.get(next)
		for _, file := range regexp.MustCompile(`<h2><a href="/xref/([^?]*)`).FindAllStringSubmatch(page, -1) {
			got = append(got, file[1])
		}
		next = ""
		if link := regexp.MustCompile(`rel="next" href="(.*?)"`).FindStringSubmatch(page); link != nil {
			next = html.UnescapeString(link[1])
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	s.expect("/search?q=needle&start=59", 200, "all 1,181 lines", "8 needle", "!9 needle")
	s.expect("/more/many/59.txt?q=needle", 200, "1000 needle", "!1001 needle", "Next")
	s.expect("/more/many/59.txt?q=needle&start=1000", 200, "1001 needle", "1181 needle", "!Next")
}

func TestSlowPartsComeOnRequest(t *testing.T) {
	s := newSite(t)
	for i := range 7 {
		s.write(fmt.Sprintf("large/%d.txt", i), "IV1\n"+strings.Repeat(strings.Repeat(" ", 1023)+"\n", 14<<10))
	}
	time.Sleep(2 * corpus.Tick)
	s.expect("/part/counts?q=IV1", 200, "14 lines in 10 files", "Count by place and kind", "!check 1 4")
	s.expect("/part/counts?q=IV1&wait=1", 200, "14 lines in 10 files", "check 1 4", "input 8 8")
	s.expect("/findings/", 200, "Auditing", "!finds nothing", "!0 errors")
	s.expect("/findings/?wait=1", 200, "missing-colon")
	s.expect("/findings/", 200, "missing-colon", "!Auditing")
}

func TestFilesAndFolders(t *testing.T) {
	s := newSite(t)
	s.expect("/xref/loops/tile.mlir", 200, "19 lines", "@first 3", "@second 12", "use %[[IV1]] missing-colon")
	s.expect("/xref/loops", 200, "deep/ 1", "tile.mlir test 1")
	s.expect("/xref/", 200, "loops/ 2 1 1", "!ignored", "!excluded", "!hidden")
	s.expect("/findings/loops", 200, "14 // CHECK-NEXT use", "missing-colon 1")
	s.expect("/findings/loops?rule=bad-suppression", 200, "finds nothing")
	s.expect("/overview/loops", 200, "2 files", "1 tests", "missing-colon 1", "No test here has been run")
	s.expect("/part/ops/", 200, "canonicalize", "tensor.extract 1", "arith.muli 1 / 0")
	s.expect("/part/ops/?ops=arith.", 200, "arith.muli", "!tensor.extract")
	s.write("labels.mlir", "// RUN: mlir-opt %s | FileCheck %s\nfunc.func @plain() {}\nfunc.func @above() {}\n// CHECK-LABEL: @above\n")
	s.expect("/xref/labels.mlir", 200, "Outline @plain 2 @above 3")
	s.write("empty.txt", "")
	s.expect("/xref/empty.txt", 200, "0 B")
}

func TestLastRun(t *testing.T) {
	s := newSite(t)
	s.runTests("text/ran.test", "text/fails.test")
	s.expect("/xref/text/ran.test", 200, "PASS", "1 sum 42 apples TOTAL=42")
	s.expect("/xref/text/fails.test", 200, "FAIL", "Failing directives", "output 1 one pear")
	s.write("same.test", "RUN: echo 'one two three' | FileCheck %s\nCHECK: one\nCHECK-SAME: two\n")
	s.runTests("same.test")
	s.expect("/xref/same.test", 200, "CHECK: one 1 one two three", "CHECK-SAME: two 1 …two")
	s.expect("/xref/text", 200, "1 pass 1 fail")
	s.write("text/ran.test", "RUN: echo 'sum 43 apples' | FileCheck %s\nCHECK: sum [[TOTAL:[0-9]+]] apples\n")
	s.expect("/xref/text/ran.test", 200, "PASS, outdated", "!TOTAL=42")
}

func TestAPageNamesTheCause(t *testing.T) {
	s := newSite(t)
	s.write("tool.test", "RUN: sh -c 'echo tool: unknown flag -x >&2; echo half; exit 1' | FileCheck %s\nCHECK-LABEL: whole\n")
	const run = "RUN: echo one two | FileCheck %s --implicit-check-not=two\n"
	s.write("edited.test", run+"CHECK: one\nCHECK: two\n")
	s.write("mended.test", run+"CHECK: won two\n")
	s.runTests("tool.test", "edited.test", "mended.test")
	s.expect("/xref/tool.test", 200, "sh exited with status 1", "$ sh -c", "!Failing directives", "!nothing in output")
	s.write("edited.test", run+"CHECK: one\n")
	s.expect("/xref/edited.test", 200, "Checks fail now", "--implicit-check-not=two fails", "output 1 one two", "!outdated")
	s.write("mended.test", run+"CHECK: one two\n")
	s.expect("/xref/mended.test", 200, "Checks hold now", "last run (FAIL)", "!outdated")
}

// TestEveryLinkLeadsSomewhere crawls the site as it is behind a proxy.
func TestEveryLinkLeadsSomewhere(t *testing.T) {
	s := newSite(t, func(c *web.Config) { c.Public = &url.URL{Host: "tests.example.org", Path: "/source"} })
	s.write("odd names/é #1 %41 &.mlir", "// RUN: mlir-opt %s -cse\n%0 = \"odd.op\"() : () -> i32\n")
	seen, queue := map[string]bool{}, []string{"/source/"}
	links := regexp.MustCompile(`(?:href|src|action)="(/[^"]*)`)
	for ; len(queue) > 0; queue = queue[1:] {
		response, page := s.get(queue[0])
		if response.StatusCode != 200 {
			t.Errorf("%s gives status %d", queue[0], response.StatusCode)
		}
		if strings.Contains(queue[0], "/raw/") || strings.Contains(queue[0], "/search") {
			continue
		}
		_, content, _ := strings.Cut(page, `<main`)
		for _, link := range links.FindAllStringSubmatch(page, -1) {
			address := html.UnescapeString(link[1])
			if seen[address] {
				continue
			}
			seen[address], queue = true, append(queue, address)
			if isSymbol := regexp.MustCompile(`<a class="\w+" href="` + regexp.QuoteMeta(link[1])); isSymbol.MatchString(content) && strings.Contains(address, "/search") {
				s.expect(address, 200, "!Nothing matches")
			}
		}
	}
	if !seen["/source/search?q=op:odd.op"] || !seen["/source/search?q=pass:canonicalize"] {
		t.Errorf("the crawl missed the symbols: %v", seen)
	}
}

func TestAnswersFollowTheFiles(t *testing.T) {
	s := newSite(t)
	settled := func(path, text string) { // so that the server may keep what it finds
		s.write(path, text)
		time.Sleep(2 * corpus.Tick)
	}
	settled("new/checks.txt", "// OWN: first\n// OWN-NEXT %[[A]] = 1\n")
	s.expect("/search?q=refs:first&folder=new", 200, "checks.txt")
	s.expect("/findings/new", 200, "finds nothing")
	settled("reader.test", "RUN: echo | FileCheck %S/new/checks.txt --check-prefix=OWN\n")
	s.expect("/findings/new", 200, "missing-colon 1")
	settled(".litscope.toml", "[[tests]]\nignore = ['missing-colon']\n")
	s.expect("/findings/new", 200, "!missing-colon")
	settled(".litscope.toml", "")
	s.expect("/findings/new", 200, "missing-colon 1")
	s.write("new/checks.txt", "OWN: other\n")
	s.expect("/findings/new", 200, "finds nothing")
	s.expect("/search?q=refs:first&folder=new", 200, "Nothing matches")
	s.expect("/part/lines/new/checks.txt?version=old", 409, "has changed")
	check(t, os.RemoveAll(filepath.Join(s.root, "new")))
	s.expect("/xref/new/checks.txt", 404)
	s.expect("/findings/new", 404)
}

func TestChunksFollowTheFileAndTheirOwnQuery(t *testing.T) {
	s := newSite(t)
	const text = "// RUN: tool | FileCheck %s\n// CHECK: one two\n"
	s.write("a.mlir", text)
	time.Sleep(2 * corpus.Tick)
	_, page := s.get("/xref/a.mlir?q=one")
	chunk := html.UnescapeString(regexp.MustCompile(`data-lines="(.*?)"`).FindStringSubmatch(page)[1])
	for _, word := range []string{"one", "two", "one"} {
		if _, lines := s.get(strings.Replace(chunk, "q=one", "q="+word, 1)); strings.Count(lines, "<mark>") != 1 || !strings.Contains(lines, word+"</mark>") {
			t.Errorf("just %s should be marked in %s", word, lines)
		}
	}
	s.write("a.mlir", strings.Replace(text, "two", "six", 1))
	s.expect(chunk, 409, "has changed")
}

func TestFindingsFollowOtherFiles(t *testing.T) {
	s := newSite(t)
	s.write("own/a.mlir", "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: func\n// CHECK-NOT: tensor.extrakt\n")
	time.Sleep(2 * corpus.Tick)
	s.expect("/findings/own", 200, "unknown-op")
	s.write("loops/new.mlir", "%x = tensor.extrakt %t[%i] : tensor<4xf32>\n")
	s.expect("/findings/own", 200, "!unknown-op")
}

func TestFindingsFollowFilesOutsideTheServedFolder(t *testing.T) {
	s := newSite(t, func(c *web.Config) { c.Site.Dir = filepath.Join(c.Site.Dir, "loops") })
	s.write("loops/a.mlir", "// RUN: tool | FileCheck %s --check-prefixes=CHECK,SPARE\n// CHECK: x\n")
	time.Sleep(2 * corpus.Tick)
	for range 2 { // the first visit may build the index
		s.expect("/findings/", 200, "unused-prefix")
	}
	s.write("lit.cfg", "config.substitutions.append(('FileCheck', 'FileCheck --allow-unused-prefixes'))\n")
	s.expect("/findings/", 200, "!unused-prefix")
}

func TestSavedAnyWay(t *testing.T) {
	s := newSite(t)
	const text = "// RUN: tool | FileCheck %s\n// CHECK: [[É:.*]] [[A:.*]]\n// CHECK-NEXT é\n"
	s.write("plain/a.mlir", text)
	s.write("other/a.mlir", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	code := func(folder string) string {
		_, page := s.get("/xref/" + folder + "/a.mlir")
		return regexp.MustCompile(`(?s)<div class="chunk".*</main>`).FindString(page)
	}
	if diff := cmp.Diff(code("plain"), code("other")); diff != "" || code("plain") == "" {
		t.Error(diff)
	}
	s.expect("/findings/other", 200, "CHECK-NEXT é missing-colon")
}

func TestOpenGrokLinks(t *testing.T) {
	s := newSite(t)
	s.expect("/search?full=&defs=&refs=IV1&path=&hist=&type=&project=llvm", 200, "tile.mlir", "notes.ll")
	s.expect("/search?refs=iv1", 200, "Nothing matches")
	s.expect("/search?full=iv1+named", 200, "notes.ll", "!tile.mlir")
	s.expect("/s?defs=IV1", 200, "4 // CHECK: scf.for", "!tensor.extract")
	s.expect("/search?refs=IV1&path=/loops/deep", 200, "notes.ll", "!tile.mlir")
	s.expect("/search?refs=IV1&type=mlir", 200, "tile.mlir", "!notes.ll")
	s.expect("/search?refs=IV1&type=cxx", 200, "Nothing matches")
	s.expect("/search?hist=fix", 400, "not supported")
	s.expect("/more/loops/tile.mlir?refs=IV1", 200, "Lines Matching refs:IV1", "15 // CHECK: arith.addi %[[IV1]]")
	s.expect("/raw/loops/deep/notes.ll", 200, "; IV1 is only named here\n")
}

func TestOpenGrokAPI(t *testing.T) {
	s := newSite(t)
	for parameters, want := range map[string]string{
		"symbol=IV1&start=2&maxresults=5": `{"resultCount": 3, "startDocument": 2, "endDocument": 2, "results": {"/text/script.html": [
			{"line": "&lt;script&gt;document.title = &quot;owned&quot;&lt;/script&gt; <b>IV1</b>", "lineNumber": "1", "tag": ""}]}}`,
		"full=iv1&maxresults=1": `{"resultCount": 3, "startDocument": 0, "endDocument": 0, "results": {"/loops/deep/notes.ll": [
			{"line": "; <b>IV1</b> is only named here", "lineNumber": "1", "tag": ""}]}}`,
		"def=IV1&maxhitsperfile=1": `{"resultCount": 1, "startDocument": 0, "endDocument": 0, "results": {"/loops/tile.mlir": [
			{"line": "// CHECK: scf.for %[[<b>IV1</b>:.+]] =", "lineNumber": "4", "tag": "capture"}]}}`,
		"path=loops":   `{"resultCount": 2, "startDocument": 0, "endDocument": 1, "results": {"/loops/deep/notes.ll": [], "/loops/tile.mlir": []}}`,
		"full=nowhere": `{"resultCount": 0, "startDocument": 0, "endDocument": -1, "results": {}}`,
	} {
		_, body := s.get("/api/v1/search?" + parameters)
		var got, wanted map[string]any
		check(t, json.Unmarshal([]byte(body), &got))
		check(t, json.Unmarshal([]byte(want), &wanted))
		wanted["time"], _ = got["time"].(float64)
		if diff := cmp.Diff(wanted, got); diff != "" {
			t.Errorf("%s: %s", parameters, diff)
		}
	}
	s.expect("/api/v1/search", 400, `{"message":"give at least one`)
}
