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

func TestImportsPointDown(t *testing.T) {
	levels := []string{"corpus", "store", "indexer", "query", "cmd", "bench"}
	level := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, "litscope/"), "/")
		return slices.Index(levels, top)
	}
	onlyFor := map[string]string{
		"modernc.org/sqlite":     "litscope/store",
		"database/sql":           "litscope/store",
		"github.com/blevesearch": "litscope/store/prose",
		"github.com/spf13/cobra": "litscope/cmd",
		"go.lsp.dev":             "litscope/cmd/internal/lsp",
	}
	for path, imports := range packages(t, "Imports", "./...") {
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
		"litscope/cmd/refs":      {"github.com/blevesearch", "net/http", "litscope/corpus/run", "litscope/query/audit"},
		"litscope/cmd/filecheck": {"github.com/blevesearch", "modernc.org", "github.com/spf13", "net"},
	} {
		for _, linked := range packages(t, "Deps", program)[program] {
			if slices.ContainsFunc(unwanted, func(prefix string) bool { return strings.HasPrefix(linked, prefix) }) {
				t.Errorf("%s links %s", program, linked)
			}
		}
	}
}
