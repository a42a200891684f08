package query_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"litscope/indexer"
	"litscope/query"
)

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// newRoot returns an empty corpus, and gives the test a cache of its own.
func newRoot(t *testing.T) string {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	write(t, root, ".litscope.toml", "")
	return root
}

func write(t fataler, root, path, text string) {
	path = filepath.Join(root, path)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

// search returns "path:line:text" for each line found, and the path alone for a file with none.
func search(t *testing.T, root string, request query.Request, options indexer.Options, paths ...string) (found []string, err error) {
	q, err := query.Compile(request)
	if err != nil {
		return nil, err
	}
	selection, err := indexer.Select(t.Context(), root, paths, q.Options(options))
	if err != nil {
		return nil, err
	}
	defer selection.Close()
	plan, err := q.Plan(t.Context(), selection)
	if err != nil {
		return nil, err
	}
	err = query.Stream(t.Context(), plan, func(batch *[]string, file *query.File) {
		if file.Err != nil {
			*batch = append(*batch, file.Shown+": "+file.Err.Error())
		} else if len(file.Lines) == 0 {
			*batch = append(*batch, file.Shown)
		}
		for _, line := range file.Lines {
			*batch = append(*batch, fmt.Sprintf("%s:%d:%s", file.Shown, line.Number, line.Text))
		}
	}, func(batch *[]string) error {
		found, *batch = append(found, *batch...), nil
		return nil
	})
	return found, err
}
