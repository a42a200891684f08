package suite

import (
	"context"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
)

// matching returns a Selection.Admits that takes the files which a query finds under some paths, given from the folder dir.
func matching(ctx context.Context, c *corpus.Corpus, q *query.Query, dir string, paths []string, options indexer.Options) (func(string) bool, error) {
	selection, err := indexer.SelectToJudge(ctx, dir, paths, q.Options(options))
	if err != nil {
		return nil, err
	}
	defer selection.Close()
	found := map[string]bool{}
	request := q.Request
	request.WholeTests = true
	for file, err := range query.Search(ctx, selection, request) {
		if err != nil {
			return nil, err
		}
		found[file.Target.View.Corpus.Abs(file.Path)] = true
	}
	return func(path string) bool { return found[c.Abs(path)] }, nil
}
