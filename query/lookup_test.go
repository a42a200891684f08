package query

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/store"
)

// A term of several kinds, such as defs:, gathers each within the bound and can pass it with all.
func TestATermWithNoRoomLeftIsLookedForInTheFiles(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.ll"), []byte("IV1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	time.Sleep(corpus.Tick)
	selection, err := indexer.Select(t.Context(), root, nil, indexer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer selection.Close()
	l, _, err := groupByView(selection)[0].lookup(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, l.held = range []int{0, maxPostings, maxPostings + 1} {
		l.begin(searchCost)
		n, err := l.postings(store.Word, exactName("IV1", false), nil)
		if err != nil || n.everywhere != (l.held > 0) {
			t.Errorf("with %d postings held: %+v, %v", l.held, n, err)
		}
	}
}
