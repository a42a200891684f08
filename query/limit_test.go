package query_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
)

func TestAFileWithTooManyMatchesIsRefusedByName(t *testing.T) {
	root := newRoot(t)
	write(t, root, "crowded.txt", strings.Repeat("a\n", 25_000))
	write(t, root, "quiet.txt", "a\n")
	node, err := syntax.Parse(strings.Repeat("refs:a ", 500))
	must(t, err)
	found, err := search(t, root, query.Request{Query: node}, indexer.Options{})
	must(t, err)
	if len(found) != 2 || !strings.HasPrefix(found[0], "crowded.txt: the terms match here more often") || found[1] != "quiet.txt:1:a" {
		t.Errorf("got %d results: %.200q", len(found), found[:min(len(found), 2)])
	}
}

func TestASmallFolderOfALargeCorpusGivesWhatItGivesAlone(t *testing.T) {
	root, alone := newRoot(t), filepath.Join(t.TempDir(), "alone")
	var large strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&large, "%%v%d = my.add%d %%0, %%0, %%0\n", i, i)
	}
	write(t, root, "large/a.mlir", large.String())
	for _, root := range []string{root, alone} {
		write(t, root, "small/b.mlir", "%v7 = my.add7 %0\n%w = my.mul %v7\n")
		time.Sleep(corpus.Tick)
		update(t, root)
	}
	answers := func(root string) (all []string) {
		for _, text := range []string{"refs:/.*dd7/", "ad7~1", "value:%0", "op:*.add7 -op:*.sub"} {
			node, err := syntax.Parse(text)
			must(t, err)
			found, err := search(t, root, query.Request{Query: node}, indexer.Options{}, "small")
			must(t, err)
			all = append(all, found...)
		}
		selection, err := indexer.Select(t.Context(), root, []string{"small"}, indexer.Options{Symbols: true})
		must(t, err)
		defer selection.Close()
		usages, err := query.Usages(t.Context(), selection, query.UsageRequest{})
		must(t, err)
		for _, usage := range usages {
			all = append(all, fmt.Sprint(usage.Kind, usage.Name, usage.Count, len(usage.Files)))
		}
		names, err := query.Complete(t.Context(), selection, "v", 5)
		must(t, err)
		return append(all, names...)
	}
	if got, want := answers(root), answers(alone); !slices.Equal(got, want) || len(want) != 10 {
		t.Errorf("got %q, and alone %q", got, want)
	}
}

func TestAPanicOnAnyWorkerReachesTheCaller(t *testing.T) {
	root, _ := filledRoot(t, 100)
	q, err := query.Compile(query.Request{})
	must(t, err)
	selection, err := indexer.Select(t.Context(), root, nil, indexer.Options{})
	must(t, err)
	defer selection.Close()
	plan, err := q.Plan(t.Context(), selection)
	must(t, err)
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "a bug") {
			t.Errorf("the caller got %s", cause)
		}
	}()
	_ = query.Stream(t.Context(), plan, func(*int, *query.File) { panic("a bug") }, func(*int) error { return nil })
}
