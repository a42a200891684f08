package rank_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query/rank"
)

func TestAnUnreadableTestIsNamedEachTime(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	dir, err := filepath.EvalSymlinks(t.TempDir())
	open, closed := filepath.Join(dir, "open.ll"), filepath.Join(dir, "closed.ll")
	if err := errors.Join(err, os.WriteFile(open, []byte("; fusion\n"), 0o600), os.WriteFile(closed, []byte("; fusion\n"), 0)); err != nil {
		t.Fatal(err)
	}
	if _, err := os.ReadFile(closed); err == nil {
		t.Skip("this user can read any file")
	}
	time.Sleep(corpus.Tick) // so that the second search builds nothing
	for range 2 {
		selection, err := indexer.Select(t.Context(), dir, nil, indexer.Options{Symbols: true})
		if err != nil {
			t.Fatal(err)
		}
		ranking, err := rank.Tests(t.Context(), selection, "fusion", 5)
		selection.Close()
		if err != nil || !slices.Equal(ranking.Paths, []string{open}) || len(selection.Problems) == 0 || selection.Problems[0].Path != "closed.ll" {
			t.Fatalf("ranked %q with problems %v and error %v", ranking.Paths, selection.Problems, err)
		}
	}
}
