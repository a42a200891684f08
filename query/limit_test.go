package query_test

import (
	"strings"
	"testing"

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
