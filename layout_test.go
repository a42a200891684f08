package litscope_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// packages returns a line for each package: its path, then those of a field of "go list".
func packages(t *testing.T, field, pattern string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		all[paths[0]] = paths[1:]
	}
	return all
}

// order lists every package after all that it may import.
var order = strings.Fields(`
	internal/testenv
	internal/version
	internal/source
	internal/detach
	internal/diff

	filecheck/ere
	filecheck/syntax
	filecheck

	corpus/ir
	corpus/lit
	corpus/harness
	corpus/python
	corpus/litconfig
	corpus
	corpus/tablegen
	corpus/git
	corpus/symbol
	corpus/rewrite

	store
	store/prose
	store/results
	store/journal

	indexer/watch
	indexer

	query/syntax
	query
	query/rank

	validate/observe
	validate/execute
	validate/cause
	validate/suite
	validate/untouched
	validate/align
	validate/explain
	validate/trial
	validate/compose
	validate/strength
	validate/audit
	validate/rename
	validate/update/repair
	validate/update/expect
	validate/update/add
	validate/update

	cmd/internal/ide
	cmd/internal/browse
	cmd/internal/render
	cmd/internal/render/changes
	cmd/internal/render/testrun
	cmd/internal/render/findings
	cmd/internal/render/weakness
	cmd/internal/lsp
	cmd/internal/web
	cmd/internal/mcp
	cmd/internal/relay
	cmd/internal/relay/serve
	cmd/internal/lookup
	cmd/internal/cli
	cmd/internal/manual
	cmd/filecheck
	cmd/refs
	cmd/litscope

	bench
`)

func TestImportsPointDown(t *testing.T) {
	level := func(path string) int { return slices.Index(order, strings.TrimPrefix(path, "litscope/")) }
	onlyFor := map[string]string{
		"modernc.org/sqlite":     "litscope/store",
		"database/sql":           "litscope/store",
		"github.com/blevesearch": "litscope/store/prose",
		"github.com/spf13/cobra": "litscope/cmd",
		"go.lsp.dev":             "litscope/cmd/internal/lsp",
	}
	for path, imports := range packages(t, "Imports", "./...") {
		if path != "litscope" && level(path) < 0 {
			t.Errorf("%s has no place in the order", path)
		}
		for _, imported := range imports {
			if strings.HasPrefix(imported, "litscope/") && level(imported) > level(path) {
				t.Errorf("%s imports %s, which is above it", path, imported)
			}
			for library, owner := range onlyFor {
				if strings.HasPrefix(imported, library) && !strings.HasPrefix(path, owner) {
					t.Errorf("%s imports %s, which is for %s", path, imported, owner)
				}
			}
		}
	}
}

func TestSmallProgramsStaySmall(t *testing.T) {
	for program, unwanted := range map[string][]string{
		"litscope/cmd/refs":      {"github.com/blevesearch", "net/http", "litscope/validate"},
		"litscope/cmd/filecheck": {"github.com/blevesearch", "modernc.org", "github.com/spf13", "net", "litscope/corpus"},
	} {
		for _, linked := range packages(t, "Deps", program)[program] {
			if slices.ContainsFunc(unwanted, func(prefix string) bool { return strings.HasPrefix(linked, prefix) }) {
				t.Errorf("%s links %s", program, linked)
			}
		}
	}
}

func TestTheRelayStartsFirst(t *testing.T) {
	const relay = "litscope/cmd/internal/relay"
	for _, imported := range packages(t, "Imports", relay)[relay] {
		if imported != "syscall" && imported != "unsafe" {
			t.Errorf("the relay imports %s, and so waits for all that starts before it", imported)
		}
	}
}
