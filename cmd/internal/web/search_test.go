package web_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// follow returns the address of the first link in a page that reads a text.
func (s *site) follow(address, text string) string {
	s.Helper()
	_, page := s.get(address)
	for _, link := range regexp.MustCompile(`(?s)<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>`).FindAllStringSubmatch(page, -1) {
		if readable(link[2]) == text {
			return html.UnescapeString(link[1])
		}
	}
	s.Fatalf("%s has no link %q: %s", address, text, readable(page))
	return ""
}

func searchFor(query string) string { return "/search?q=" + url.QueryEscape(query) }

func TestOpenGrokFieldsHoldQueries(t *testing.T) {
	s := newSite(t)
	s.expect("/search?refs=IV1&path=-deep", 200, "tile.mlir", "!notes.ll")
	s.expect("/api/v1/search?symbol=IV1&path=-loops", 200, `"resultCount":1`, "script.html")
	s.expect("/search?full=%2Bnamed", 200, "notes.ll")
	s.expect("/search?full=refs:IV1", 200, "notes.ll")
	s.expect("/search?full=refs:iv1", 200, "Nothing matches")
	s.expect("/search?refs=IV1&full=!named&type=-mlir", 200, "script.html", "!notes.ll", "!tile.mlir")
	s.expect("/search?full=RUN:", 200, "ran.test")
}

func TestARevisionIsNotTodaysFile(t *testing.T) {
	s := newSite(t)
	for _, route := range []string{"/raw", "/download", "/xref"} {
		s.expect(route+"/loops/deep/notes.ll?r=5c6ba28", 404, "no revisions", "!only named here")
		s.expect(route+"/loops/deep/notes.ll?r=", 200, "only named here")
	}
	s.expect(s.follow("/xref/loops/deep/notes.ll?r=1", "Open it as it is now"), 200, "only named here")
}

func TestACountOpensWhatItCounted(t *testing.T) {
	s := newSite(t)
	for i := range 12 {
		s.write(fmt.Sprintf("weak/%d.mlir", i), "// fusing, among many other words that say little of anything at all\n")
	}
	for i := range 7 {
		s.write(fmt.Sprintf("strong/%d.mlir", i), "// fusing fusing\n")
	}
	s.expect("/search?q=text:fusing", 200, "the best 10 tests")
	weak := s.follow("/part/counts?q=text:fusing", "weak 3 3")
	s.expect(weak, 200, "among the best 10")
	s.expect(strings.Replace(weak, "/search", "/part/counts", 1), 200, "in 3 files")
	s.expect(strings.Replace(s.follow(weak, "Rank this folder alone"), "/search", "/part/counts", 1), 200, "in 10 files")

	own := s.follow("/part/counts?q=IV1&folder=loops", "in loops itself 1 5")
	s.expect(own, 200, "tile.mlir", "!notes.ll")
	s.write("top.txt", "IV1\n")
	s.expect(s.follow("/part/counts?q=IV1", "in "+filepath.Base(s.root)+" itself 1 1"), 200, "top.txt", "!tile.mlir")
}

func TestPastedTextIsOffered(t *testing.T) {
	s := newSite(t)
	s.write("pasted.mlir", "// RUN: tool -split-input-file\n// CHECK: f(%[[A:.*]], {{.*}})\n")
	for _, text := range []string{"%[[A:.*]]", "{{.*}}", "-split-input-file"} {
		s.expect(s.follow(searchFor(text), `"`+text+`"`), 200, "pasted.mlir", "!as text")
	}
	s.expect(s.follow(searchFor("CHECK: f(%[[A:.*]],"), "Search for it as text"), 200, "pasted.mlir")
	s.expect(searchFor("tens*"), 200, "tile.mlir", "!as text")
}

func TestTheTermThatFailsIsNamed(t *testing.T) {
	s := newSite(t)
	s.write("cases.txt", "SCF.FOR scf.For\n")
	s.write("names.txt", "see notes.ll\n")
	failing := searchFor("pass:canonicalize op:tensor.extrakt in:input")
	s.expect(failing, 200, "Nothing matches: no line has op:tensor.extrakt. Did you mean tensor.extract?")
	s.expect(s.follow(failing, "tensor.extract"), 200, "1 // RUN", "8 %x = tensor.extract")
	s.expect(searchFor("IV1 refs:canonicalise"), 200, "Did you mean canonicalize?")
	s.expect(searchFor("IV1 path:nowhere"), 200, "no file has path:nowhere")
	s.expect(searchFor("scf.fro"), 200, "Did you mean scf.for?")
	s.expect(s.follow(searchFor("tile.mlir"), "path:tile.mlir"), 200, "loops/tile.mlir")
	s.expect(s.follow(searchFor("notes.ll"), "path:notes.ll"), 200, "loops/deep/notes.ll")
	s.expect(searchFor(`"named only"~3`), 400, "per line", "!--scope")
	s.expect(s.follow(searchFor(`"named only"~3`), "Search for these words on one line"), 200, "notes.ll", "per line ×")
}

func TestCompletionsFindSomething(t *testing.T) {
	s := newSite(t)
	s.write("more.mlir", "// RUN: mlir-opt %s -split-input-file\nfunc.func @main(%arg0: !llvm.ptr, %i: index) {\n  // plenty of area inside\n  return\n}\n")
	for typed, want := range map[string][]string{
		"!llvm.p": {"!llvm.ptr"}, "!llv": {"!llvm.ptr", "!llvm"}, "%ar": {"%arg0"}, "split-in": {"split-input-file"}, "@ma": {"@main"},
		`text:"loop in`: {}, "func.re": {}, "defs:ar": {"defs:arg0"}, "IV1 -plen": {"IV1 -plenty"},
		"value:%ar": {"value:%arg0"}, "func:@ma": {"func:@main"}, "pass:-can": {"pass:-canonicalize"}, "irtype:!llvm.p": {"irtype:!llvm.ptr"},
		"op:scf.for inside:func.f": {"op:scf.for inside:func.func"},
		"path:lo":                  {"path:loops"}, "path:loops/": {"path:loops/deep", "path:loops/tile.mlir"}, "path:til": {"path:tile.mlir"},
	} {
		_, body := s.get("/part/complete?q=" + url.QueryEscape(typed))
		var got []string
		check(t, json.Unmarshal([]byte(body), &got))
		if !slices.Equal(got, want) {
			t.Errorf("%s completes to %q, not %q", typed, got, want)
		}
		for _, query := range got {
			s.expect(searchFor(query), 200, "!Nothing matches")
		}
	}
}

func TestEachTermShows(t *testing.T) {
	s := newSite(t)
	s.write("terms.txt", strings.Repeat("common\n", 30)+"rare\n")
	s.expect(searchFor("common rare"), 200, "7 common 31 rare", "all 31 lines")
}
